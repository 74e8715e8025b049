"""Calming regions while they are still pixels, when their topology is free to change."""

import cv2
import numpy as np

from inkglass.arrays import Floats, Ints, Mask
from inkglass.glass.design.regions import connected, means, renumbered
from inkglass.jit import kernel

UNCLAIMED = -1
_ANGLES = np.arange(20) * np.pi * (3 - np.sqrt(5))
_SPIRAL = np.sqrt((np.arange(20) + 0.5) / 20) * np.stack([np.cos(_ANGLES), np.sin(_ANGLES)])


def without_threads(labels: Ints, radius: Floats, tail: int) -> Ints:
    """Give away what is thinner than twice the (H, W) `radius`, but for a `tail` in pixels.

    Pixels that are `UNCLAIMED` are shared out between their neighbours, along the middle.
    """
    border = labels < 0
    border[:, 1:] |= labels[:, 1:] != labels[:, :-1]
    border[1:] |= labels[1:] != labels[:-1]
    core = cv2.distanceTransform((~border).view(np.uint8), cv2.DIST_L2, 3) > radius
    if not core.any():
        return np.zeros_like(labels)
    return connected(filled(_grown(np.where(core, labels, UNCLAIMED), labels, tail)))


def filled(labels: Ints) -> Ints:
    """Labels with each `UNCLAIMED` pixel given to the nearest region."""
    return _grown(labels, None, labels.size)


def clipped(labels: Ints, inside: Mask) -> Ints:
    """Connected regions from 0 where `inside`, and -1 elsewhere."""
    if inside.all():
        return labels
    parts = connected(np.where(inside, labels, UNCLAIMED))
    return renumbered(np.where(inside, parts + 1, 0)) - 1


def _grown(labels: Ints, within: Ints | None, steps: int) -> Ints:
    padded = np.pad(labels.astype(np.int32), 1, constant_values=UNCLAIMED - 1)
    allowed = (
        np.zeros(0, np.int32) if within is None else np.pad(within.astype(np.int32), 1).ravel()
    )
    _grow(padded.ravel(), allowed, padded.shape[1], steps, np.empty(padded.size, np.int32))
    return padded[1:-1, 1:-1]


@kernel
def _grow(labels: Ints, allowed: Ints, width: int, steps: int, queue: Ints) -> None:
    tail = 0
    for pixel in range(width, len(labels) - width):
        if labels[pixel] >= 0:
            beside = labels[pixel - 1] == UNCLAIMED or labels[pixel + 1] == UNCLAIMED
            if beside or labels[pixel - width] == UNCLAIMED or labels[pixel + width] == UNCLAIMED:
                queue[tail] = pixel
                tail += 1
    head = 0
    while head < tail and steps:
        steps -= 1
        first, head = head, tail
        for place in range(first, head):
            pixel = queue[place]
            for step in (-width, -1, 1, width):
                near = pixel + step
                if labels[near] == UNCLAIMED and (
                    not len(allowed) or allowed[near] == labels[pixel]
                ):
                    labels[near], queue[tail] = labels[pixel], near
                    tail += 1


def relaxed(labels: Ints, colours: Floats, pull: Floats, reach: Floats, rounds: int) -> Ints:
    """Shorten the borders, against the colours: a Potts model, by iterated conditional modes.

    Each border pixel joins the region that has most of its surroundings, out to `reach` pixels,
    less its difference in colour times `pull`. Both are (H, W), and a `reach` of 0 fixes a pixel.
    """
    labels = renumbered(labels)
    offsets = np.ascontiguousarray(np.concatenate([_SPIRAL, -_SPIRAL], axis=1).T)
    _relax(
        labels, colours, means(labels, colours), pull, reach, offsets, np.zeros_like(labels), rounds
    )
    return connected(labels)


@kernel
def _relax(
    labels: Ints,
    colours: Floats,
    palette: Floats,
    pull: Floats,
    reach: Floats,
    offsets: Floats,
    rested: Ints,
    rounds: int,
) -> None:
    height, width = labels.shape
    for turn in range(rounds):
        for down in range(height):
            y = down if turn % 2 else height - 1 - down
            for across in range(width):
                x = across if turn % 2 else width - 1 - across
                own = rival = labels[y, x]
                if rested[y, x] > 1 or reach[y, x] == 0:
                    continue
                for j, i in ((y - 1, x), (y, x - 1), (y + 1, x), (y, x + 1)):
                    if 0 <= j < height and 0 <= i < width and labels[j, i] != own and reach[j, i]:
                        rival = labels[j, i]
                if rival == own:
                    continue
                votes = 0
                for k in range(len(offsets)):
                    j = min(max(int(y + 0.5 + reach[y, x] * offsets[k, 1]), 0), height - 1)
                    i = min(max(int(x + 0.5 + reach[y, x] * offsets[k, 0]), 0), width - 1)
                    votes += int(labels[j, i] == rival) - int(labels[j, i] == own)
                to_own = to_rival = 0.0
                for channel in range(3):
                    a = colours[y, x, channel] - palette[own, channel]
                    b = colours[y, x, channel] - palette[rival, channel]
                    to_own, to_rival = to_own + a * a, to_rival + b * b
                nearer = np.sqrt(to_own) - np.sqrt(to_rival)
                rested[y, x] += 1
                if votes / len(offsets) + pull[y, x] * nearer / (abs(nearer) + 25) > 0:
                    labels[y, x], rested[y, x] = rival, 0
