"""Choosing a glass for each region (Setlur and Wilkinson, section 3.2).

The five swatches with the greatest histogram intersection (Swain and Ballard, 1991) are ranked
again by Gabor features, and the seed picks one of the best three. We depart in three ways. Bins are
soft, and colour distance breaks ties, so that flat colours in neighbouring bins still meet. A
swatch much further off in colour than the best is dropped, which a small library needs. And with a
limit on colours, one search serves a whole group of like regions; see `palette`.
"""

import cv2
import numpy as np

from inkglass.arrays import Bytes, Floats, Ints, Mask
from inkglass.errors import InkglassError
from inkglass.glass.library import colours, gabor, palette
from inkglass.glass.library.families import SAMPLES
from inkglass.glass.library.glass import Glass
from inkglass.glass.library.library import Library, load_library, spread_samples
from inkglass.glass.library.settings import MatchingSettings

_GOLDEN = (5**0.5 - 1) / 2
_BIN_WIDTH = 6.0  # Lab units
_BIN_CENTRES = _BIN_WIDTH * np.arange(-4, 5, dtype=np.float32)
_NEAREST = 64  # Swatches further down the order of mean colour never win on their histograms.
_TEXTURE_SIDE = 160  # pixels: on a panel of the default size, the scale of the swatches
_DULL = 7.0  # Glass with less unrest than this looks like paper, and is kept for painting on.
_GAUDY = 18.0  # With more than this, a sheet draws the eye away from the picture.
_UNDER_PAINT = (0, 40, 70, 100), (42, 52, 80, 98)  # lightness, since paint takes some away
_SUBJECT_IMPORTANCE = 4.0  # A painted region that matters more than this is a face.
_LIVELY = 6.5  # the least spread of lightness that a luminous piece asks of its glass


def soft_histogram(samples: Floats, centre: Floats) -> Floats:
    """(..., n, 3) Lab colours as shares of 729 Gaussian bins on a grid around `centre`."""
    offsets = ((samples - centre)[..., None] - _BIN_CENTRES) / _BIN_WIDTH
    weights = np.exp(-np.minimum(offsets**2, 25), dtype=np.float32) / np.float32(np.sqrt(np.pi))
    lightness, a, b = np.moveaxis(weights, -2, 0)
    tints = (a[..., None] * b[..., None, :]).reshape(*a.shape[:-1], -1)
    bins = lightness.swapaxes(-1, -2) @ tints / samples.shape[-2]
    return np.reshape(bins, (*samples.shape[:-2], -1))


def shortlist(
    samples: Floats,
    features: Floats,
    library: Library,
    settings: MatchingSettings,
    handicap: Floats,
) -> Ints:
    """The best swatches, best first, for a region's (n, 3) Lab colours and its Gabor features.

    `handicap` is added to each glass's error of colour.
    """
    mean = samples.mean(axis=0)
    errors = np.sqrt(palette.mismatch(mean[None], library.means)[0]) + handicap
    nearest = np.argsort(errors, kind="stable")[:_NEAREST]
    errors = errors[nearest]
    if settings.tolerance is not None:
        close = errors <= errors.min() + settings.tolerance
        nearest, errors = nearest[close], errors[close]
    histograms = soft_histogram(library.samples[nearest], mean)
    intersections = np.minimum(histograms, soft_histogram(samples, mean)).sum(axis=1)
    best = nearest[np.argsort(1e-3 * errors - intersections, kind="stable")[: settings.by_colour]]
    distances = gabor.feature_distances(features, library.features(best))
    return best[np.argsort(distances, kind="stable")[: settings.by_texture]]


def sample_pixels(labels: Ints, count: int, each: int) -> Ints:
    """(count, each) indices into the flattened picture, of which any first few are well spread."""
    pixels = np.argsort(labels.ravel().astype(np.min_scalar_type(-count)), kind="stable")
    starts = np.searchsorted(labels.ravel()[pixels], np.arange(count + 1))
    # Even steps could all fall in one column of a rectangle.
    places = starts[:-1, None] + np.diff(starts)[:, None] * ((np.arange(each) * _GOLDEN + 0.5) % 1)
    # A region too small to own a pixel takes the next one in this order.
    return np.asarray(pixels[np.minimum(places.astype(int), len(pixels) - 1)])


def _region_samples(photo: Bytes, labels: Ints, count: int, calm: Mask) -> Floats:
    """(count, SAMPLES, 3) Lab colours that are typical of each region."""
    chosen = sample_pixels(labels, count, 256)
    lab = colours.lab_from_srgb(photo.reshape(-1, photo.shape[2])[chosen, :3])
    # Paint can only darken, so the glass under it follows the region's lighter half.
    floor = np.where(calm, np.median(lab[..., 0], axis=1), -1)
    return np.stack([spread_samples(x[x[:, 0] >= low]) for x, low in zip(lab, floor, strict=True)])


def _region_features(photo: Bytes, labels: Ints, count: int) -> Floats:
    shrink = min(1.0, _TEXTURE_SIDE / max(labels.shape))
    width, height = (
        cv2.getOptimalDFTSize(round(side * shrink) or 1) for side in labels.shape[::-1]
    )
    small = np.asarray(cv2.resize(photo, (width, height), interpolation=cv2.INTER_AREA), np.uint8)
    owners = cv2.resize(labels, (width, height), interpolation=cv2.INTER_NEAREST_EXACT)
    lightness = colours.lab_from_srgb(small[..., :3])[..., 0]
    return gabor.region_features(lightness, np.asarray(owners, np.int32), count)


def _enlivened(deviations: Floats, amount: float) -> Floats:
    """A flat region would otherwise always get the flattest glass."""
    lacking = np.sqrt(max((amount * _LIVELY) ** 2 - deviations[:, 0].var(), 0))
    return deviations + np.outer(np.linspace(-1.7, 1.7, SAMPLES), [lacking, 0, 0])


def _wanted_colours(
    means: Floats, area: Floats, importance: Floats, calm: Mask, luminosity: float
) -> Floats:
    """Faces keep nearer to the photo, and so does what has their tint, such as a neck."""
    tints = means[:, 1:] / np.maximum(means[:, :1], 20)
    faces = tints[calm & (importance > _SUBJECT_IMPORTANCE)]
    apart = np.linalg.norm(tints[:, None] - faces, axis=2).min(axis=1, initial=1)
    skin = np.where(importance > importance.min(), np.clip(2 - apart / 0.09, 0, 1), 0)
    wanted = palette.luminous(means, area, luminosity * (1 - 0.55 * np.maximum(skin, calm)))
    wanted[calm, 0] = np.interp(wanted[calm, 0], *_UNDER_PAINT)
    return wanted


def _misfit(colour: Floats, others: Floats, picked: Ints, alike: Mask, library: Library) -> Floats:
    """A handicap for each glass, given those `picked` so far for regions of `others` colours.

    Shades of one colour come from one family, or a plain sky would be a patchwork. But where
    subject and ground (which are not `alike`) share a colour, their families should differ.
    """
    handicap = np.zeros(len(library.families))
    for side, same_family in (alike, True), (~alike, False):
        apart = np.where(side & (picked >= 0), np.linalg.norm(others - colour, axis=1), np.inf)
        kin = library.families == library.families[picked[apart.argmin()]]
        handicap += (kin != same_family) * np.clip((16 - apart.min()) / 1.5, 0, 5)
    return handicap


def choose_glass(
    photo: Bytes,
    labels: Ints,
    library: Library | None = None,
    settings: MatchingSettings | None = None,
    seed: int = 0,
    importance: Floats | None = None,
    calm: Mask | None = None,
) -> list[Glass]:
    """One glass for each region of an (H, W, 3) sRGB photo.

    `labels` is (H, W), numbered from 0; negative labels are left out. For each region, `importance`
    says how much its colour matters (background 1, subject 3, face 6), and `calm` asks
    for plain opal, as under a painted face.
    """
    library, settings = library or load_library(), settings or MatchingSettings()
    if labels.shape != photo.shape[:2] or labels.max() < 0:
        raise InkglassError("labels must have the photo's height and width, and mark a region")
    labels = np.maximum(labels, -1).astype(np.int32)
    count = int(labels.max()) + 1 if importance is None else len(importance)
    importance = np.ones(count) if importance is None else np.asarray(importance, float)
    calm = np.zeros(count, bool) if calm is None else np.asarray(calm, bool)
    if count <= labels.max() or len(calm) != count or importance.min() <= 0:
        raise InkglassError("importance, above 0, and calm need one value for each region")
    area = np.bincount(labels.ravel() + 1, minlength=count + 1)[1:] + 1.0

    samples = _region_samples(photo, labels, count, calm)
    features = _region_features(photo, labels, count)
    means = samples.mean(axis=1)
    wanted = _wanted_colours(means, area, importance, calm, settings.luminosity)
    weights = np.sqrt(area) * importance
    subject = importance > importance.min()
    groups: Ints = np.arange(count)
    if settings.colors is not None:
        groups = palette.group(
            np.column_stack([wanted, 12 * calm, 4 * subject]), weights, settings.colors
        )

    random, picks = np.random.default_rng(seed), np.full(groups.max() + 1, -1)
    dullness = np.maximum(_DULL - library.unrest, 0)
    # A drawing is matched at a third of the luminosity, but its glass should be no duller.
    liveliness = max(settings.luminosity, min(1, 3 * settings.luminosity))
    for each in np.argsort(-np.bincount(groups, area), kind="stable"):
        members = np.flatnonzero(groups == each)
        share = weights[members] / weights[members].sum()
        colour = share @ wanted[members]
        deviations = np.tensordot(share, samples[members] - means[members, None], 1)
        typical = colour + _enlivened(deviations, liveliness)
        if calm[members].any():
            strict = settings.replace(tolerance=0)
            picks[each] = shortlist(typical, features[members[0]], library, strict, library.unrest)[
                0
            ]
            continue
        # Mottles pass for leaves and earth, but look like snow in a sky and a rash on a subject.
        spottiness = np.clip(colour[0] / 5 - 12, 0, 4) + 2 * subject[members].any()
        handicap = liveliness * (dullness + spottiness * library.spotted)
        if settings.colors is not None:
            alike, picked = (
                subject == subject[members[share.argmax()]],
                np.where(calm, -1, picks[groups]),
            )
            handicap = handicap + _misfit(colour, wanted, picked, alike, library)
        best = shortlist(typical, share @ features[members], library, settings, handicap)
        picks[each] = best[int(random.random() * len(best))]
    chosen = picks[groups]

    if settings.colors is not None:
        whole_library = len(library.glasses) <= settings.colors
        stock = np.arange(len(library.glasses)) if whole_library else np.unique(chosen)
        costs = palette.mismatch(wanted, library.means[stock]) + 12 * (stock != chosen[:, None])
        costs += np.maximum(library.unrest[stock] - _GAUDY, 0) ** 2
        costs[calm] += library.unrest[stock] ** 2
        chosen = stock[
            palette.keep_contrast(wanted, library.means[stock], costs, labels, importance)
        ]
    glasses = {index: library.glasses[index] for index in set(chosen.tolist())}
    return [glasses[index] for index in chosen.tolist()]
