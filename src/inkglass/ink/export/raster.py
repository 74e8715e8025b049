"""Strokes as antialiased pixels.

Each segment is a capsule whose width and opacity change along it. Within a stroke a pixel takes
the strongest cover, so joints leave no beads; different strokes darken each other. The picture is
drawn in bands that fit the processor's cache.
"""

import numpy as np
from PIL import Image

from inkglass.arrays import Bytes, Floats, Ints
from inkglass.ink.drawing import Drawing, Strokes
from inkglass.jit import kernel
from inkglass.limits import check_output_size
from inkglass.threads import map_in_threads, thread_count

_BAND_PIXELS = 1 << 15
_POINTS_WORTH_THREADS = 1_000


def picture_size(page: tuple[float, float], size: int) -> tuple[int, int]:
    check_output_size(size)
    return max(1, round(page[0] * size)), max(1, round(page[1] * size))


def ink_cover(
    strokes: Strokes, page: tuple[float, float], size: int, levels: tuple[int, int] = (0, 255)
) -> Bytes:
    """(H, W) between the `levels` of bare paper and solid ink. `size` is the longer side."""
    width, height = picture_size(page, size)
    cover = np.empty((height, width), np.uint8)
    table = np.empty((len(strokes.points), 4), np.float32)
    table[:, 0], table[:, 1] = (strokes.points * size - 0.5).T  # a column at a time is quicker
    table[:, 2], table[:, 3] = strokes.widths * (size / 2), strokes.opacities
    band_height = max(_BAND_PIXELS // width, height // 64, 1)
    workers = thread_count() if len(table) * size > _POINTS_WORTH_THREADS * 1000 else 1

    def draw(worker: int) -> None:
        band, earlier = (
            np.zeros(band_height * width, np.float32),
            np.zeros((band_height * width, 2), np.float32),
        )
        spans = np.empty((len(strokes.starts) - 1, 2), np.float32)
        _draw_bands(strokes.starts, table, worker, workers, band, earlier, spans, levels, cover)

    map_in_threads(draw, range(workers))
    return cover


def rasterize(drawing: Drawing, size: int) -> Image.Image:
    if drawing.paper is not None and len(set(drawing.paper)) == len(set(drawing.ink)) == 1:
        # Greys become RGB six times as fast as a palette does.
        greys = ink_cover(drawing.strokes, drawing.page, size, (drawing.paper[0], drawing.ink[0]))
        return Image.fromarray(greys).convert("RGB")
    picture = Image.fromarray(ink_cover(drawing.strokes, drawing.page, size))
    amounts = np.arange(256)[:, None]
    if drawing.paper is None:
        mode, palette = "RGBA", np.hstack([np.tile(drawing.ink, (256, 1)), amounts])
    else:
        mode, palette = (
            "RGB",
            drawing.paper + np.subtract(drawing.ink, drawing.paper) * amounts / 255,
        )
    picture.putpalette(np.rint(palette).astype(np.uint8).tobytes(), mode)
    return picture.convert(mode)


@kernel
def _draw_bands(
    starts: Ints,
    table: Floats,
    worker: int,
    workers: int,
    band: Floats,
    earlier: Floats,
    spans: Floats,
    levels: tuple[int, int],
    cover: Bytes,
) -> None:
    """`band` is each pixel's cover. `earlier` is the last stroke that touched it, and its cover
    before that stroke."""
    height, width = cover.shape
    band_height = len(band) // width
    zero, half, one = np.float32(0), np.float32(0.5), np.float32(1)
    for stroke in range(len(spans)):
        spans[stroke, 0], spans[stroke, 1] = np.inf, -np.inf
        for point in range(starts[stroke], starts[stroke + 1]):
            spans[stroke, 0] = min(spans[stroke, 0], table[point, 1] - table[point, 2] - one)
            spans[stroke, 1] = max(spans[stroke, 1], table[point, 1] + table[point, 2] + one)
    bare, solid = np.float32(levels[0]) + half, np.float32(levels[1] - levels[0])
    pixels, tag = cover.reshape(-1), zero
    for top in range(worker * band_height, height, workers * band_height):
        bottom = min(top + band_height, height)
        for stroke in range(len(spans)):
            if spans[stroke, 1] < top or spans[stroke, 0] > bottom:
                continue
            tag = tag % np.float32(1 << 24) + one
            for a in range(np.uint64(starts[stroke]), np.uint64(starts[stroke + 1] - 1)):
                b = a + np.uint64(1)
                x, y, radius, opacity = table[a, 0], table[a, 1], table[a, 2], table[a, 3]
                dx, dy = table[b, 0] - x, table[b, 1] - y
                widening, darkening = table[b, 2] - radius, table[b, 3] - opacity
                reach = max(radius, table[b, 2]) + half
                first_row = max(int(y + min(dy, zero) - reach + one), top)
                last_row = min(int(y + max(dy, zero) + reach), bottom - 1)
                if first_row > last_row:
                    continue
                leftmost = max(x + min(dx, zero) - reach + one, zero)
                rightmost = min(x + max(dx, zero) + reach + one, np.float32(width))
                inverse = one / (dx * dx + dy * dy + np.float32(1e-9))
                # Each row is searched only where it crosses the strip that holds the capsule.
                rise = dy if abs(dy) > np.float32(1e-3) else np.float32(1e-3)
                slope = dx / rise
                strip = reach * np.sqrt(one + slope * slope)
                for line in range(first_row, last_row + 1):
                    py = np.float32(line) - y
                    left = int(max(x + slope * py - strip + one, leftmost))
                    for column in range(left, int(min(x + slope * py + strip + one, rightmost))):
                        px = np.float32(column) - x
                        t = min(max((px * dx + py * dy) * inverse, zero), one)
                        ex, ey, r = px - t * dx, py - t * dy, radius + t * widening
                        inside = min(r + half - np.sqrt(ex * ex + ey * ey), min(r + r, one))
                        amount = max(inside, zero) * (opacity + t * darkening)
                        pixel = np.uint64((line - top) * width + column)
                        now, before = band[pixel], earlier[pixel, 1]
                        before = before if earlier[pixel, 0] == tag else now
                        earlier[pixel, 0], earlier[pixel, 1] = tag, before
                        band[pixel] = max(now, before + amount * (one - before))
        target = pixels[top * width : bottom * width]
        for at in range(len(target)):
            target[at] = np.uint8(bare + band[at] * solid)
            band[at] = zero
