"""Section 3.1 of the paper alone: mean shift, merging by histogram, and vertex reduction."""

import numpy as np

from inkglass.glass.design.canvas import Canvas
from inkglass.glass.design.cartoon import Cartoon, in_reading_order, seams_of
from inkglass.glass.design.merging import merge_by_histogram
from inkglass.glass.design.network import trace
from inkglass.glass.design.reduction import reduce_seams
from inkglass.glass.design.regions import absorb_small, connected
from inkglass.glass.design.segmentation import segment, to_luv
from inkglass.glass.design.settings import DesignSettings


def draw_as_the_paper(canvas: Canvas, settings: DesignSettings) -> Cartoon:
    luv = to_luv(canvas.photo)
    if canvas.labels is None:
        labels = segment(
            canvas.photo,
            spatial_radius=settings.spatial_radius,
            colour_radius=settings.colour_radius,
            min_pixels=settings.min_region,
        )
    else:
        labels = absorb_small(connected(canvas.labels), luv, settings.min_region)
    labels = merge_by_histogram(labels, luv, settings.pieces)
    network = trace(labels)
    network.points *= np.divide(canvas.size_mm, labels.shape[::-1])
    chains, _ = network.chains()
    curves = reduce_seams(
        [network.points[chain.nodes] for chain in chains],
        [chain.is_edge for chain in chains],
        settings.vertex_tolerance / 100 * max(canvas.size_mm),
    )
    faces = in_reading_order(network)
    seams, ones = seams_of(chains, curves, faces), np.ones(len(faces))
    return Cartoon(seams, np.argsort(faces)[labels], canvas.photo, 0 * ones, ones, ones < 0)
