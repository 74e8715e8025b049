"""The colours that the glass should match, which are not quite the photo's."""

import cv2
import numpy as np

from inkglass.arrays import Bytes, Floats, Ints, Mask
from inkglass.glass.design.regions import totals
from inkglass.glass.design.scene import Scene

_STRAY = 45.0  # sRGB levels


def colours_to_match(
    photo: Bytes, scene: Scene, labels: Ints, border: Mask, only_subject: bool
) -> Bytes:
    """The photo with each piece's stray colours replaced by its main one, which keeps it clean."""
    if only_subject:
        photo = np.where(scene.subject[..., None], photo, _haze(photo, ~scene.subject))
    owner = labels + 1
    pixels = photo.astype(np.float32)
    some, theirs = pixels[::3, ::3], owner[::3, ::3]
    usable = np.ones(theirs.shape, np.float32) if scene.ink is None else 1.001 - scene.ink[::3, ::3]
    weights = usable
    main = np.zeros((len(border) + 1, 3), np.float32)
    for _ in range(3):
        sums = totals(theirs, np.dstack([weights, some * weights[..., None]]))
        main[: len(sums)] = sums[:, 2:] / (sums[:, 1:2] + 1e-30)
        weights = usable / (1 + _squared(some - main[theirs]) / _STRAY**2) ** 2
    if border.any():
        main[1:][border] = _frame_colour(main[1:][~border])
    flat = main.take(owner, axis=0)
    stray = (_squared(pixels - flat) > (1.4 * _STRAY) ** 2) | np.append(False, border)[owner]
    return np.asarray(
        cv2.copyTo(flat.astype(np.uint8), stray.view(np.uint8), photo.copy()), np.uint8
    )


def _squared(differences: Floats) -> Floats:
    return np.asarray(np.einsum("ijk,ijk->ij", differences, differences))


def _haze(photo: Bytes, where: Mask) -> Bytes:
    """The colours found `where`, spread smoothly over the whole picture."""
    weighted = np.dstack([photo, np.ones_like(where)]) * (where + np.float32(1e-3))[..., None]
    small = cv2.GaussianBlur(
        cv2.resize(weighted, (24, 24), interpolation=cv2.INTER_AREA), (0, 0), 5
    )
    haze = cv2.resize(small[..., :3] / small[..., 3:], photo.shape[1::-1])
    return np.asarray(haze, np.uint8)


def _frame_colour(colours: Floats) -> Floats:
    """A deep shade of one of the picture's richest colours."""
    order = np.argsort(np.ptp(colours, axis=1), kind="stable")
    return np.asarray(0.6 * colours[order[int(0.93 * len(order))]])
