"""The cartoon: a glazier's word for the finished drawing, before any glass is chosen."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from inkglass.arrays import Bytes, Floats, Ints, Mask
from inkglass.glass.design.canvas import Canvas
from inkglass.glass.design.network import OUTSIDE, Chain, Network
from inkglass.glass.panel import Paint, Seam


@dataclass(frozen=True)
class Cartoon:
    seams: tuple[Seam, ...]
    labels: Ints
    """(H, W) piece numbers, and -1 outside the panel."""
    colours: Bytes
    """(H, W, 3): the photo as the glass should match it."""
    grain_degrees: Floats
    importance: Floats
    painted: Mask
    paint: Callable[[], Paint] = Paint
    """Not done yet, so that it can be while the glass is chosen."""
    sound: bool = True
    """False if some piece could not be made cuttable."""
    drawn: bool = False
    """Whether the picture is a drawing, whose colours somebody chose."""


def in_reading_order(network: Network) -> list[int]:
    """The faces, in rows from the top left."""
    faces = [face for face in network.faces if face != OUTSIDE]
    x, y = np.array([network.points[network.faces[face][0]].mean(axis=0) for face in faces]).T
    rows = np.argsort(np.argsort(y, kind="stable")) // np.ceil(np.sqrt(len(faces)))
    return [faces[i] for i in np.lexsort((x, rows))]


def seams_of(chains: list[Chain], curves_mm: list[Floats], faces: list[int]) -> tuple[Seam, ...]:
    """Seams between pieces that are numbered in the order of `faces`."""
    piece = {face: number for number, face in enumerate(faces)}
    ends = np.unique([chain.nodes[[0, -1]] for chain in chains], return_inverse=True)[1].tolist()
    return tuple(
        Seam(n, ends[n][0], ends[n][1], curves_mm[n], piece.get(chain.left), piece.get(chain.right))
        for n, chain in enumerate(chains)
    )


def labels_of(network: Network, faces: list[int], canvas: Canvas) -> Ints:
    labels = np.full(canvas.photo.shape[:2], OUTSIDE, np.int32)
    corners = np.rint((network.points / canvas.pixel - 0.5) * 16).astype(np.int32)
    for number, face in enumerate(faces):
        cv2.fillPoly(labels, [corners[ring] for ring in network.faces[face]], number, shift=4)
    return labels


def long_axes(network: Network, faces: list[int]) -> Floats:
    """For each face, a complex number at twice its length's angle, near 1 in size if slender."""
    axes = np.empty(len(faces), complex)
    for number, face in enumerate(faces):
        outline = network.points[network.faces[face][0]].view(complex)[:, 0]
        squares = (outline - outline.mean()) ** 2
        axes[number] = squares.sum() / np.abs(squares).sum()
    return axes
