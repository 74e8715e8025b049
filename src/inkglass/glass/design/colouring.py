"""The colours that the glass should match, which are not quite the photo's."""

import cv2
import numpy as np

from inkglass.arrays import Bytes, Floats, Ints, Mask
from inkglass.glass.design.easel import blur
from inkglass.glass.design.emphasis import emphasis
from inkglass.glass.design.regions import means, totals
from inkglass.glass.design.scene import Scene

_STRAY, _SAME = 45.0, 26.0  # sRGB levels


def colours_to_match(
    scene: Scene, labels: Ints, border: Mask, of_face: Ints, only_subject: bool, kiln: bool
) -> Bytes:
    """The photo with each piece's stray colours replaced by its main one, which keeps it clean."""
    photo = scene.photo
    if only_subject:
        photo = np.where(scene.subject[..., None], photo, _haze(photo, ~scene.subject))
    elif scene.people:
        calmer = cv2.addWeighted(photo, 0.45, _haze(photo, ~scene.subject), 0.55, 0)
        photo = np.where(scene.subject[..., None], photo, calmer).astype(np.uint8)
    owner = labels + 1
    pixels = photo.astype(np.float32)
    some, theirs = pixels[::3, ::3], owner[::3, ::3]
    weights = np.ones(theirs.shape, np.float32)
    for _ in range(3):
        sums = totals(theirs, np.dstack([weights, some * weights[..., None]]), len(border) + 1)
        main = (sums[:, 2:] / (sums[:, 1:2] + 1e-30)).astype(np.float32)
        weights = 1 / (1 + _squared(some - main[theirs]) / _STRAY**2) ** 2
    if scene.ink is not None:
        main = _in_few_colours(main, np.bincount(theirs.ravel(), minlength=len(main)))
    if border.any():
        main[1:][border] = _frame_colour(main[1:][~border])
    flat = main.take(owner, axis=0)
    stray = (_squared(pixels - flat) > (1.4 * _STRAY) ** 2) | np.append(False, border)[owner]
    stray |= scene.ink is not None
    stray &= np.append(True, of_face == 0)[owner]
    pixels[stray] = flat[stray]
    for number in np.unique(of_face[of_face > 0]):  # One face, one glass, as light as its lights.
        if (shared := np.append(False, of_face == number)[owner]).any():
            skin = pixels[shared][::5]  # A pale one has few shadows to paint, and would go white.
            pixels[shared] = np.quantile(skin, np.interp(skin.mean(), (120, 170), (0.75, 0.5)), 0)
    if scene.ink is None:
        subject, face = scene.subject[::3, ::3], scene.face_pieces[::3, ::3] > 0
        gains = emphasis(main, theirs, subject, face)
        pet = means(theirs, scene.pets.painted[::3, ::3], len(main))
        gains = gains ** (1 - pet) * (1 + 0.2 * pet)  # Paint can only darken.
        red, green, blue = cv2.split(some)
        tint = cv2.max(cv2.max(red, green), blue) - cv2.min(cv2.min(red, green), blue)
        wanted = main
        if kiln:
            shaded = np.sqrt(scene.importance[::3, ::3].clip(0, 1)) * (subject & ~face)
            wanted = _under_shading(
                main, photo[::3, ::3], tint, theirs, shaded * (of_face == 0)[theirs - 1]
            )
        # Past white, a colour would only fade.
        gains = np.minimum(gains, np.maximum(1.1, 250 / (wanted.max(axis=1, keepdims=True) + 1)))
        factors = gains * (wanted + 8) / (main + 8)
        factors *= _true_blacks(main, tint, theirs, subject & ~face)
        factors[1:][border] = 1
        pixels *= factors.astype(np.float32).take(owner, axis=0)
    return np.clip(pixels, 0, 255).astype(np.uint8)


def _in_few_colours(colours: Floats, areas: Ints) -> Floats:
    """Each piece takes the colour of the largest that is nearly like it, so flat art stays flat."""
    colours, free = colours.copy(), np.arange(len(colours)) > 0
    while free.any():
        leader = colours[np.where(free, areas, -1).argmax()]
        alike = free & (np.linalg.norm(colours - leader, axis=1) < _SAME)
        colours[alike], free = leader, free & ~alike
    return colours


def _true_blacks(colours: Floats, tint: Floats, owner: Ints, subject: Mask) -> Floats:
    """Factors that take the sheen off a black coat, which purer glass would turn purple or red."""
    grey = colours.mean(axis=1, keepdims=True)
    # A narrow dark part of a colourful thing is only its shadow.
    tint = np.maximum(tint, 0.7 * blur(tint * subject, 0.03 * np.sqrt(tint.size)))
    share, tinted = np.hsplit(means(owner, np.dstack([subject, tint]), len(colours)), 2)
    black = share * np.clip((21 - tinted) / 8, 0, 1) * np.clip((130 - grey) / 40, 0, 1)
    return np.asarray(1 + 0.75 * black * (grey - colours) / (colours + 1))


def _under_shading(
    colours: Floats, photo: Bytes, tint: Floats, owner: Ints, shaded: Floats
) -> Floats:
    """A piece full of detail takes the colour of its lights, and paint supplies the darks."""
    grey = cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY) + np.float32(17)
    lit = shaded * grey * (tint + 12) ** 2
    layers = [shaded, shaded * grey, shaded * grey**2, lit, photo * lit[..., None]]
    sums = means(owner, np.dstack(layers), len(colours))
    amount, mean, square, weight = sums[:, :4].T + 1e-9
    unevenness = np.sqrt(np.maximum(square * amount / mean**2 - 1, 0))
    share = (np.clip((unevenness - 0.15) / 0.3, 0, 1) * np.clip(2.5 * amount - 0.6, 0, 1))[:, None]
    lights = sums[:, 4:] / weight[:, None]
    brighter = (lights.sum(axis=1, keepdims=True) + 24) / (colours.sum(axis=1, keepdims=True) + 24)
    lights = 0.6 * lights / brighter + 0.4 * colours
    # A faint tint gains white, or a black coat would get a colour. Wood and fur grow richer.
    gain = np.clip(1.3 * brighter, 1, 2)
    pure = gain ** np.clip(np.ptp(lights, axis=1, keepdims=True) / 35, 0.5, 1.3)
    lights = pure * lights + (gain - pure) * lights.mean(axis=1, keepdims=True)
    return np.asarray(colours + share * (lights - colours))


def _squared(differences: Floats) -> Floats:
    return np.asarray(np.einsum("ijk,ijk->ij", differences, differences))


def _haze(photo: Bytes, where: Mask) -> Bytes:
    """The colours found `where`, spread smoothly over the whole picture."""
    weighted = np.dstack([photo, np.ones_like(where)]) * (where + np.float32(1e-3))[..., None]
    small = cv2.GaussianBlur(
        cv2.resize(weighted, (24, 24), interpolation=cv2.INTER_AREA), (0, 0), 3
    )
    haze = cv2.resize(small[..., :3] / small[..., 3:], photo.shape[1::-1])
    return np.asarray(haze, np.uint8)


def _frame_colour(colours: Floats) -> Floats:
    """A deep shade of one of the picture's richest colours."""
    order = np.argsort(np.ptp(colours, axis=1), kind="stable")
    return np.asarray(0.6 * colours[order[int(0.93 * len(order))]])
