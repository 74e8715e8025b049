"""Mean-shift segmentation in CIE Luv (Comaniciu and Meer 2002; section 3.1 of the paper).

Every pixel climbs to a mode of the joint density of position and colour. Neighbours whose modes are
close form a region, and small regions join the neighbour nearest in colour.

Departures: the window is centred on the nearest pixel, and a pixel of nearly the same colour as the
first in its 2x2 or 4x4 block takes that pixel's mode without climbing.
"""

import cv2
import numpy as np

from inkglass.arrays import Bytes, Floats, Ints
from inkglass.errors import InkglassError
from inkglass.files.images import ImageSource, read_image
from inkglass.glass.design.regions import absorb_small, connected, resize_labels
from inkglass.jit import kernel
from inkglass.threads import map_in_threads

PAPER_PIXELS = 640 * 480
MAX_STEPS = 20
SETTLED = 0.01  # squared step, in units of the radii
_BAND_ROWS = 16
_FAR_COLOUR = 1e4
_unsigned = np.uint64  # spares Numba the test for negative indices, so that loops vectorise

_LINEAR = np.arange(256, dtype=np.float32) / 255
_LINEAR = np.where(_LINEAR < 0.04045, _LINEAR / 12.92, ((_LINEAR + 0.055) / 1.055) ** 2.4)


def segment(
    image: ImageSource, *, spatial_radius: int = 7, colour_radius: float = 6, min_pixels: int = 150
) -> Ints:
    """The image's regions as (H, W) labels from 0, each of them 4-connected.

    The defaults suit 640x480, so a much larger image is segmented at that area.
    """
    if not (1 <= spatial_radius <= 64 and colour_radius > 0):
        raise InkglassError("the spatial radius is from 1 to 64, and the colour radius above 0")
    photo = on_white(read_image(image))
    height, width = photo.shape[:2]
    if height * width > 1.32 * PAPER_PIXELS:
        photo = with_area(photo, PAPER_PIXELS)
    modes = mean_shift(to_luv(photo), spatial_radius, colour_radius)
    labels = absorb_small(connected(modes, colour_radius / 2), modes, min_pixels)
    return resize_labels(labels, width, height)


def on_white(image: Bytes) -> Bytes:
    """RGB or RGBA as RGB. Transparent parts become white, like clear glass."""
    if image.shape[2] == 3:
        return image
    shortfall = cv2.multiply(255 - image[..., :3], image[..., [3, 3, 3]], scale=1 / 255)
    return np.asarray(255 - shortfall, np.uint8)


def resized(image: Bytes, width: int, height: int) -> Bytes:
    method = cv2.INTER_AREA if width < image.shape[1] else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(image, (width, height), interpolation=method), np.uint8)


def with_area(image: Bytes, pixels: float) -> Bytes:
    factor = np.sqrt(pixels / (image.shape[0] * image.shape[1]))
    return resized(image, *(max(1, round(side * factor)) for side in image.shape[1::-1]))


def to_luv(photo: Bytes) -> Floats:
    """(H, W, 3) sRGB as float32 CIE Luv, with L from 0 to 100."""
    return np.asarray(cv2.cvtColor(cv2.LUT(photo, _LINEAR), cv2.COLOR_LRGB2Luv), np.float32)


def mean_shift(
    colours: Floats, spatial_radius: int, colour_radius: float, *, share_within: float = 0.5
) -> Floats:
    """The colour of the mode that each pixel of (H, W, 3) `colours` climbs to.

    `share_within` is in colour radii. At 0, every pixel makes its own climb.
    """
    height, width = colours.shape[:2]
    span = -(-(2 * spatial_radius + 1) // 8) * 8  # whole vectors
    planes = np.full((3, height + span, width + span), _FAR_COLOUR, np.float32)
    inside = np.s_[
        spatial_radius : spatial_radius + height, spatial_radius : spatial_radius + width
    ]
    for plane, channel in zip(planes, np.moveaxis(colours, 2, 0), strict=True):
        plane[inside] = channel
    down, across = np.mgrid[: 2 * spatial_radius + 1, :span].astype(np.float32) - spatial_radius
    reach = np.where(down**2 + across**2 <= spatial_radius**2, colour_radius**2, -1)
    window = reach.astype(np.float32), across[0].copy()
    modes = np.empty((height, width, 3), np.float32)
    share = float(share_within * colour_radius) ** 2

    def climb_band(top: int) -> None:
        _climb(planes, *window, share, top, min(top + _BAND_ROWS, height), modes)

    climb_band(0)  # Any compiling happens once, here.
    map_in_threads(climb_band, range(_BAND_ROWS, height, _BAND_ROWS))
    return modes


@kernel
def _climb(
    planes: Floats, reach: Floats, across: Floats, share: float, top: int, end: int, modes: Floats
) -> None:
    """`reach` is the squared colour radius at each place in the window, negative off the disc."""
    radius = reach.shape[0] // 2
    zero, one = np.float32(0), np.float32(1)
    for row in range(top, end):
        for column in range(modes.shape[1]):
            light = planes[0, row + radius, column + radius]
            u = planes[1, row + radius, column + radius]
            v = planes[2, row + radius, column + radius]
            block = 2 if (row | column) & 1 else 4
            y, x = row & -block, column & -block
            dl = planes[0, y + radius, x + radius] - light
            du = planes[1, y + radius, x + radius] - u
            dv = planes[2, y + radius, x + radius] - v
            if (row | column) & 3 and (dl * dl + du * du + dv * dv) * (block - 1) < share:
                light, u, v = modes[y, x, 0], modes[y, x, 1], modes[y, x, 2]
            else:
                y, x = row, column
                for _ in range(MAX_STEPS):
                    count = sum_l = sum_u = sum_v = sum_x = sum_y = zero
                    for j in range(_unsigned(reach.shape[0])):
                        line, down = _unsigned(y) + j, across[j]
                        for i in range(_unsigned(reach.shape[1])):
                            dl = planes[0, line, _unsigned(x) + i] - light
                            du = planes[1, line, _unsigned(x) + i] - u
                            dv = planes[2, line, _unsigned(x) + i] - v
                            near = one if dl * dl + du * du + dv * dv <= reach[j, i] else zero
                            count += near
                            sum_l += near * dl
                            sum_u += near * du
                            sum_v += near * dv
                            sum_x += near * across[i]
                            sum_y += near * down
                    if count == 0:
                        break
                    dl, du, dv = sum_l / count, sum_u / count, sum_v / count
                    dx, dy = round(sum_x / count), round(sum_y / count)
                    light, u, v, x, y = light + dl, u + du, v + dv, x + dx, y + dy
                    step = (dl * dl + du * du + dv * dv) / reach[radius, radius]
                    if step + (dx * dx + dy * dy) / (radius * radius) < SETTLED:
                        break
            modes[row, column, 0], modes[row, column, 1], modes[row, column, 2] = light, u, v


def slopes(image: Floats | Bytes, scale: float = 1 / 8) -> tuple[Floats, Floats]:
    """The change across and down. At the default `scale`, it is in levels a pixel."""
    dx, dy = (cv2.Sobel(image, cv2.CV_32F, *order, scale=scale) for order in ((1, 0), (0, 1)))
    return np.asarray(dx, np.float32), np.asarray(dy, np.float32)


def edges_of(luv: Floats) -> Floats:
    """(H, W) contrast, in Luv units a pixel."""
    dx, dy = slopes(np.asarray(cv2.GaussianBlur(luv, (3, 3), 0), np.float32))
    return np.asarray(np.sqrt(cv2.transform(dx * dx + dy * dy, np.array([[1, 0.5, 0.5]]))))
