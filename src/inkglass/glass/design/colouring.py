"""The colours that the glass should match, which are not quite the photo's."""

import cv2
import numpy as np

from inkglass.arrays import Bytes, Floats, Ints, Mask
from inkglass.glass.design.easel import blur
from inkglass.glass.design.regions import means, totals
from inkglass.glass.design.scene import Scene

_STRAY = 45.0  # sRGB levels


def colours_to_match(
    scene: Scene, labels: Ints, border: Mask, of_face: Ints, only_subject: bool, kiln: bool
) -> Bytes:
    """The photo with each piece's stray colours replaced by its main one, which keeps it clean."""
    photo = scene.photo
    if only_subject:
        photo = np.where(scene.subject[..., None], photo, _haze(photo, ~scene.subject))
    elif len(scene.faces) > len(scene.pets.eye_pieces):
        calmer = cv2.addWeighted(photo, 0.45, _haze(photo, ~scene.subject), 0.55, 0)
        photo = np.where(scene.subject[..., None], photo, calmer).astype(np.uint8)
    owner = labels + 1
    pixels = photo.astype(np.float32)
    some, theirs = pixels[::3, ::3], owner[::3, ::3]
    weights = np.ones(theirs.shape, np.float32)
    main = np.zeros((len(border) + 1, 3), np.float32)
    for _ in range(3):
        sums = totals(theirs, np.dstack([weights, some * weights[..., None]]))
        main[: len(sums)] = sums[:, 2:] / (sums[:, 1:2] + 1e-30)
        weights = 1 / (1 + _squared(some - main[theirs]) / _STRAY**2) ** 2
    if border.any():
        main[1:][border] = _frame_colour(main[1:][~border])
    flat = main.take(owner, axis=0)
    stray = (_squared(pixels - flat) > (1.4 * _STRAY) ** 2) | np.append(False, border)[owner]
    stray &= np.append(True, of_face == 0)[owner]
    pixels[stray] = flat[stray]
    for number in np.unique(of_face[of_face > 0]):  # One face, one glass, as light as its lights.
        if (shared := np.append(False, of_face == number)[owner]).any():
            skin = pixels[shared][::5]  # A pale one has few shadows to paint, and would go white.
            pixels[shared] = np.quantile(skin, np.interp(skin.mean(), (120, 170), (0.75, 0.5)), 0)
    if scene.ink is None:
        subject, face = scene.subject[::3, ::3], scene.face_pieces[::3, ::3] > 0
        gains = _emphasis(main, theirs, subject, face)
        pet = _each(theirs, scene.pets.painted[::3, ::3], len(main))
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


def _each(owner: Ints, values: Floats, count: int) -> Floats:
    """(count, C) means, with 0 for a piece too small to own a pixel."""
    found = means(owner, values)
    return np.pad(found, ((0, count - len(found)), (0, 0)))


def _true_blacks(colours: Floats, tint: Floats, owner: Ints, subject: Mask) -> Floats:
    """Factors that take the sheen off a black coat, which purer glass would turn purple or red."""
    grey = colours.mean(axis=1, keepdims=True)
    # A narrow dark part of a colourful thing is only its shadow.
    tint = np.maximum(tint, 0.7 * blur(tint * subject, 0.03 * np.sqrt(tint.size)))
    share, tinted = np.hsplit(_each(owner, np.dstack([subject, tint]), len(colours)), 2)
    black = share * np.clip((21 - tinted) / 8, 0, 1) * np.clip((130 - grey) / 40, 0, 1)
    return np.asarray(1 + 0.75 * black * (grey - colours) / (colours + 1))


def _under_shading(
    colours: Floats, photo: Bytes, tint: Floats, owner: Ints, shaded: Floats
) -> Floats:
    """A piece full of detail takes the colour of its lights, and paint supplies the darks."""
    grey = cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY) + np.float32(17)
    lit = shaded * grey * (tint + 12) ** 2
    layers = [shaded, shaded * grey, shaded * grey**2, lit, photo * lit[..., None]]
    sums = _each(owner, np.dstack(layers), len(colours))
    amount, mean, square, weight = sums[:, :4].T + 1e-9
    unevenness = np.sqrt(np.maximum(square * amount / mean**2 - 1, 0))
    share = (np.clip((unevenness - 0.15) / 0.3, 0, 1) * np.clip(2.5 * amount - 0.6, 0, 1))[:, None]
    lights = sums[:, 4:] / weight[:, None]
    brighter = (lights.sum(axis=1, keepdims=True) + 24) / (colours.sum(axis=1, keepdims=True) + 24)
    lights = 0.6 * lights / brighter + 0.4 * colours
    # Half of the gain is white, or the faint tint of a black coat would become a colour.
    gain = np.clip(1.3 * brighter, 1, 2)
    lights = np.sqrt(gain) * lights + (gain - np.sqrt(gain)) * lights.mean(axis=1, keepdims=True)
    return np.asarray(colours + share * (lights - colours))


def _emphasis(colours: Floats, owner: Ints, subject: Mask, face: Mask) -> Floats:
    """A factor on each piece's brightness, to model the subject and set it off from its ground.

    A piece averages its highlights and shadows away, so we part it further from its neighbours.
    """
    rows, columns = np.indices(owner.shape) / np.sqrt(owner.size)
    sums = np.zeros((len(colours), 5))
    found = totals(owner, np.dstack([columns, rows, subject, face]))
    sums[: len(found)] = found
    sums[0] = 0
    area, mean = sums[:, 0], sums[:, 1:] / np.maximum(sums[:, :1], 1)
    place, within, plain = mean[:, 0] + 1j * mean[:, 1], mean[:, 2] > 0.5, mean[:, 3] < 0.5
    if not (members := np.flatnonzero(within)).size:
        return np.ones((len(colours), 1))
    members = members[:: 1 + len(members) // 400]
    distance = np.abs(place[:, None] - place[members]) ** 2
    level = np.log(colours.mean(axis=1) + 40)

    def nearby(values: Floats, reach: float) -> Floats:
        weights = np.sqrt(area[members]) / (distance + reach**2) ** 3
        return np.asarray(weights @ values[members] / weights.sum(axis=1, keepdims=True))

    modelling = np.clip(0.55 * (level - nearby(level[:, None], 0.16)[:, 0]), -0.14, 0.14)
    beside = nearby(colours, 0.2)
    alike = np.clip(1.5 - np.linalg.norm(colours - beside, axis=1) / 45, 0, 1) * ~within
    alike *= np.exp(-distance.min(axis=1) / 0.6**2)
    lighter = np.average(level - np.log(beside.mean(axis=1) + 40), weights=alike * area + 1e-9) > 0
    away = 0.25 if lighter and np.average(level, weights=alike * area + 1e-9) < 5 else -0.25
    apart = away * alike
    if not face.any():
        apart += _backlight(
            colours.mean(axis=1), nearby(colours, 0.04).mean(axis=1), area * ~within
        )
        around = np.exp(nearby(np.log(colours.max(axis=1, keepdims=True) + 8), 0.1)[:, 0])
        modelling += _lift(colours, place, area * ~within, around)
    return np.asarray(np.exp(np.where(within, modelling * plain, apart)))[:, None]


def _backlight(own: Floats, beside: Floats, ground: Floats) -> Floats:
    """The logarithm of a gain for dark ground, if the subject `beside` much of it is as dark."""
    dark = np.clip((120 - own) / 50, 0, 1)
    lost = np.clip(2 - (beside + 10) / (own + 10), 0, 1) * dark
    share = np.average(lost, weights=ground + 1e-9)
    lacking = np.clip(np.log(125 / (own + 5)), 0, 1.2)  # Shadows gain most, and so vanish.
    near = np.clip((150 - beside) / 60, 0.2, 1)
    return np.asarray(np.clip(8 * share - 2.6, 0, 1) * lacking * near)


def _lift(colours: Floats, place: Floats, ground: Floats, around: Floats) -> Floats:
    """The logarithm of a gain. Seams vanish in dark glass, most of all against a dark ground.

    Black stays nearly black. `ground` is each piece's area of that, and `around` the brightness of
    the subject near it.
    """
    behind = np.flatnonzero(ground)[:: 1 + len(ground) // 400]
    weights = np.sqrt(ground[behind]) / (np.abs(place[:, None] - place[behind]) ** 2 + 0.15**2) ** 3
    backdrop = weights @ colours[behind].mean(axis=1) / (weights.sum(axis=1) + 1e-9)
    brightest = colours.max(axis=1)
    lacking = np.clip(np.log(170 / np.sqrt(around * (brightest + 8))), 0, 1.3)
    coloured = np.clip(4 * np.ptp(colours, axis=1) / (brightest + 20) - 0.5, 0, 1)
    return np.asarray(lacking * np.clip((140 - backdrop) / 55, 0.4, 1) * (0.2 + 0.5 * coloured))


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
