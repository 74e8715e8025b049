"""From a photo to a `Panel`."""

from typing import Any

import numpy as np

from inkglass.files.images import ImageSource, read_image
from inkglass.glass.design.canvas import lay_out
from inkglass.glass.design.merging import merge_by_histogram
from inkglass.glass.design.network import OUTSIDE, trace
from inkglass.glass.design.reduction import reduce_seams
from inkglass.glass.design.segmentation import segment, to_luv
from inkglass.glass.design.settings import DesignSettings
from inkglass.glass.library.library import Library
from inkglass.glass.library.matching import choose_glass
from inkglass.glass.library.settings import MatchingSettings
from inkglass.glass.panel import Panel, Piece, Seam


def design_panel(
    image: ImageSource,
    settings: DesignSettings | None = None,
    *,
    matching: MatchingSettings | None = None,
    library: Library | None = None,
    subject: ImageSource | None = None,
    seed: int = 0,
    **changes: Any,
) -> Panel:
    settings = (settings or DesignSettings()).replace(**changes)
    canvas = lay_out(read_image(image, enough_pixels=700_000), settings)
    labels = merge_by_histogram(segment(canvas.photo), to_luv(canvas.photo), settings.pieces)
    network = trace(labels)
    network.points *= np.divide(canvas.size_mm, labels.shape[::-1])
    chains, _ = network.chains()
    tolerance = settings.vertex_tolerance / 100 * max(canvas.size_mm)
    curves = reduce_seams(
        [network.points[chain.nodes] for chain in chains], [c.is_edge for c in chains], tolerance
    )
    seams = [
        Seam(
            n,
            int(c.nodes[0]),
            int(c.nodes[-1]),
            curve,
            *(None if f == OUTSIDE else f for f in (c.left, c.right)),
        )
        for n, (c, curve) in enumerate(zip(chains, curves, strict=True))
    ]
    glass = choose_glass(canvas.photo, labels, library, matching or MatchingSettings(), seed)
    pieces = [Piece(n, kind) for n, kind in enumerate(glass)]
    return Panel(
        *canvas.size_mm, tuple(seams), tuple(pieces), unit=settings.unit, photo=canvas.photo
    )
