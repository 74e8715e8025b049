"""A palette for the whole panel, which the paper, choosing piece by piece, does not have.

Colours are first raised to those of lit glass. Pieces are then grouped by Ward's method, and each
group gets one glass. Last, iterated conditional modes (Besag, 1986) moves pieces among those
glasses so that neighbours keep their light-dark order and the subject stands off its ground.
"""

import numpy as np

from inkglass.arrays import Floats, Ints
from inkglass.glass.library import colours

_TONE_CURVE = (0, 20, 45, 70, 88, 100), (17, 35, 56, 75, 88, 97)
_SAME_COLOUR = 3.0  # Lab units within which a second glass is not worth buying


def luminous(lab: Floats, weights: Floats, amount: Floats) -> Floats:
    """(n, 3) colours as a glazier would take them: lighter, purer, and turned away from khaki."""
    lightness, chroma, hue = colours.polar(lab)
    brightest = np.quantile(lightness, 0.95, weights=weights, method="inverted_cdf")
    exposed = np.minimum(lightness * np.clip(90 / max(float(brightest), 1), 1, 1.5) ** 0.6, 100)
    # A vivid colour could only get lighter by getting paler.
    room = np.clip((46 - chroma) / 22, 0, 1)
    lifted = lightness + room * (np.interp(exposed, *_TONE_CURVE) - lightness)
    # Greys stay grey, and colours that are vivid already have no room to gain.
    purer = chroma * np.clip(lifted / np.maximum(lightness, 1), 1, 2)
    purer *= np.interp(purer, [1, 4, 11, 22, 45], [1, 2.1, 1.75, 1.3, 1.08])
    # Dark glass is dark by the depth of its colour, so without any it looks like slate or wood.
    purer *= 1 + 0.45 * np.clip((62 - lifted) / 15, 0, 1) * np.clip((30 - purer) / 14, 0, 1) * (
        chroma > 1.5
    )
    # Vivid glass glows from a deep body, and the purest greens look like plastic.
    lifted -= 4 * (1 - room) * (lightness < 80)
    purer -= 0.55 * np.maximum(purer - 27, 0) * np.exp(-(((hue - 135) / 22) ** 2))
    # Dull yellow is mud. The lighter kind becomes gold, and the darker green or amber.
    amber = np.interp(lifted, [45, 85], [52, 86])
    khaki = np.exp(-(((hue - (amber + 122) / 2) / ((130 - amber) / 2)) ** 4)) * np.clip(
        chroma / 5 - 0.6, 0, 1
    )
    khaki *= np.clip((95 - lifted) / 10, 0, 1) * np.clip((108 - lightness - chroma) / 10, 0, 1)
    greener = np.tanh((hue - np.interp(lightness, [62, 76], [97, 116])) / 4)
    turned = hue + 0.65 * khaki * ((135 + amber + (135 - amber) * greener) / 2 - hue)
    raised = colours.from_polar(lifted + 2 * khaki, purer * (1 + 0.15 * khaki), turned)
    # Dark grey glass looks dead, and a trace of blue revives it.
    raised[:, 2] -= 5 * np.clip(1 - purer / 9, 0, 1) * np.clip((80 - lifted) / 25, 0, 1)
    wanted = lab + amount[:, None] * (raised - lab)
    return colours.lab_from_linear(colours.linear_from_lab(wanted))


def mismatch(wanted: Floats, offered: Floats) -> Floats:
    """(n, m) squared colour errors, in which a wrong hue counts most and a purer colour least."""
    lightness = wanted[:, None, 0] - offered[:, 0]
    tint = (wanted[:, None, 1] - offered[:, 1]) ** 2 + (wanted[:, None, 2] - offered[:, 2]) ** 2
    duller = colours.polar(wanted)[1][:, None] - colours.polar(offered)[1]
    hue = np.maximum(tint - duller**2, 0)
    return np.asarray(lightness**2 + np.where(duller > 0, 1.3, 0.6) * duller**2 + 2.5 * hue)


def group(points: Floats, weights: Floats, most: int) -> Ints:
    """Ward's clustering of (n, d) points into `most` groups, or fewer if they are alike."""
    centres, weights = points.astype(float), weights.astype(float)
    groups, alive = np.arange(len(points)), np.ones(len(points), bool)
    partner, cost = np.zeros(len(points), int), np.zeros(len(points))

    def find_partner(index: int) -> None:
        apart = ((centres - centres[index]) ** 2).sum(axis=1)
        ward = apart * weights * weights[index] / (weights + weights[index])
        costs = np.where(apart < _SAME_COLOUR**2, -1 / (1 + ward), ward)
        costs[~alive] = costs[index] = np.inf
        partner[index], cost[index] = costs.argmin(), costs.min()

    for index in range(len(points)):
        find_partner(index)
    for left in range(len(points), 1, -1):
        first = int(cost.argmin())
        second = partner[first]
        if left <= most and cost[first] >= 0:
            break
        weights[first] += weights[second]
        centres[first] += (centres[second] - centres[first]) * weights[second] / weights[first]
        groups[groups == second], alive[second], cost[second] = first, False, np.inf
        for index in np.flatnonzero(alive & ((partner == first) | (partner == second))).tolist():
            find_partner(index)
    return np.unique(groups, return_inverse=True)[1]


def neighbours(labels: Ints) -> tuple[Ints, Ints]:
    """(m, 2) pairs of regions that touch, each both ways round, and the pixels along which."""
    count = int(labels.max()) + 1
    codes = []
    for first, second in ((labels[1:], labels[:-1]), (labels[:, 1:], labels[:, :-1])):
        border = first != second
        first, second = first[border].astype(np.int64), second[border].astype(np.int64)
        inside = (first >= 0) & (second >= 0)
        codes += [(first * count + second)[inside], (second * count + first)[inside]]
    pairs, lengths = np.unique(np.concatenate(codes), return_counts=True)
    return np.column_stack(np.divmod(pairs, count)), lengths


def keep_contrast(
    wanted: Floats, palette: Floats, costs: Floats, labels: Ints, importance: Floats
) -> Ints:
    """For each region, an index into the (m, 3) `palette`. `costs` is (n, m), for each alone."""
    pairs, lengths = neighbours(labels)
    starts = np.searchsorted(pairs[:, 0], np.arange(len(wanted) + 1))
    own, other = pairs.T
    step = wanted[own] - wanted[other]
    share = lengths / np.bincount(own, lengths, len(wanted))[own]
    outline = importance[own] != importance[other]
    least_apart = np.minimum(np.linalg.norm(step, axis=1), 20) * np.where(outline, 1, 0.5)
    least_lighter = np.minimum(0.5 * np.abs(step[:, 0]), 6)
    order = np.sign(step[:, 0]) * (np.abs(step[:, 0]) > 2)
    apart = np.linalg.norm(palette[:, None] - palette, axis=2)
    chosen: Ints = costs.argmin(axis=1)
    for _ in range(4):
        before = chosen.copy()
        for region in np.argsort(-importance, kind="stable"):
            edges = slice(starts[region], starts[region + 1])
            beside = chosen[other[edges]]
            lighter = (palette[:, :1] - palette[beside, 0]) * order[edges]
            reversed_by = np.maximum(least_lighter[edges] - lighter, 0)
            merged_by = np.maximum(least_apart[edges] - apart[:, beside], 0)
            penalty = (3 * reversed_by**2 + 3 * merged_by**2) @ share[edges]
            chosen[region] = np.argmin(costs[region] + penalty / np.sqrt(importance[region]))
        if np.array_equal(before, chosen):
            break
    return chosen
