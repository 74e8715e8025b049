"""Our own way from a photo to a cartoon.

The main shapes come from the picture and are redrawn in fair strokes. The background gets designed
lines. Relief seams make every piece cuttable, and what is left of the count divides the subject.
"""

from collections.abc import Callable
from functools import partial

import cv2
import numpy as np
from shapely import Polygon

from inkglass import progress
from inkglass.arrays import Floats, Ints, Mask
from inkglass.glass.design.backdrops import with_backdrop
from inkglass.glass.design.borders import add_border, joints, within_border
from inkglass.glass.design.canvas import Canvas
from inkglass.glass.design.cartoon import Cartoon, in_reading_order, labels_of, long_axes, seams_of
from inkglass.glass.design.colouring import colours_to_match
from inkglass.glass.design.curves import FIT_MM, fit_cubics
from inkglass.glass.design.fairing import even_out, fair
from inkglass.glass.design.flow import Flow, find_flow
from inkglass.glass.design.glazier import NEAR_ENOUGH, Glazier
from inkglass.glass.design.network import OUTSIDE, SPACING, Chain, Network, trace
from inkglass.glass.design.outlines import Rim, outline_of, pixels_within
from inkglass.glass.design.painting import paint_panel
from inkglass.glass.design.planning import Plan, Planner
from inkglass.glass.design.retouching import with_snouts
from inkglass.glass.design.rules import limit_scale, working_rules
from inkglass.glass.design.scene import Scene
from inkglass.glass.design.settings import DesignSettings
from inkglass.glass.design.studying import study

_COARSENESS = 4.2
_MOST_LOSS_IN_DRAWING = 12.0


def draw_as_a_designer(canvas: Canvas, settings: DesignSettings, seed: int) -> Cartoon:
    rules = working_rules(settings.limits)
    longest = settings.longest_piece / canvas.scale
    outline = field = outline_of(canvas, settings.shape, rules[1])
    count = min(settings.pieces, max(1, int(outline.area / 300)))
    if settings.border:
        field = within_border(outline, settings.border, settings.limits, canvas.scale)
        mitres = joints(field, count // 7, longest)
        count = max(1, min(count - len(mitres), int(field.area / 300)))

    scene = study(canvas, settings)
    if settings.backdrop and canvas.labels is None:
        scene = with_backdrop(scene)
    if not settings.paint:
        scene = with_snouts(scene, canvas.pixels(1))
    flow = find_flow(scene, canvas, settings.background, seed)
    planner = Planner(scene, canvas, pixels_within(field, canvas), settings)
    network, plan, sound = _draft(
        planner, field, flow, count, lambda n, p: Glazier(n, p, flow, rules, longest)
    )
    strips = add_border(network, outline, mitres) if settings.border else []

    faces = in_reading_order(network)
    border = np.isin(faces, strips)
    origins = np.where(border, 0, [network.origin(face) for face in faces])
    labels = labels_of(network, faces, canvas)
    painted = plan.face[origins] & ~border
    grain = _grain(network, faces, flow, plan.calm[origins], border)
    grain[painted] = 0  # A face is measured against the sheet upright.
    of_face = np.where(painted, _commonest(scene.face_pieces, labels, len(faces)), 0)
    painted &= of_face <= len(scene.people)  # An eye keeps its colour.

    millimetres = network.points * canvas.scale
    chains, _ = network.chains()
    tolerance = FIT_MM * limit_scale(settings.limits)
    curves = [fit_cubics(millimetres[chain.nodes], tolerance) for chain in chains]
    return Cartoon(
        seams_of(chains, curves, faces),
        labels,
        colours_to_match(
            scene, labels, border, of_face, settings.replace_background, settings.paint
        ),
        grain,
        np.where(painted, 6, 1 + 2 * plan.subject[origins] * ~border),
        painted,
        partial(paint_panel, canvas, scene, labels, of_face, border, settings.paint),
        sound,
        scene.ink is not None,
    )


def _draft(
    planner: Planner,
    field: Polygon,
    flow: Flow,
    count: int,
    hire: Callable[[Network, Plan], Glazier],
) -> tuple[Network, Plan, bool]:
    """About `count` pieces, and whether all are cuttable.

    If relief seams overrun the count, or fail, we start again more simply.
    """
    regions = count * (0.8 if planner.scene.ink is not None else 0.52)
    coarseness, lines = _COARSENESS, 1.0
    if planner.canvas.intricate is not None:  # More of the count is left for dividing that part.
        regions, lines = 0.7 * regions, 0.6
    best = None
    for attempt in range(7):
        progress.stage("Drawing the seams" + " more simply" * bool(attempt))
        plan = planner.plan(max(1, round(regions)), coarseness)
        glazier = _drawn(plan, planner, Rim(field), flow, coarseness / _COARSENESS, hire)
        network = glazier.network
        calm = [f for f in network.faces if f != OUTSIDE and plan.calm[network.origin(f)]]
        share = min(1, sum(map(network.area, calm)) / field.area)
        # What a small subject has no room for goes to the background.
        taken = (
            1.3 * glazier.count
            if plan.drawn
            else max((1 - share) * field.area / 380, glazier.count)
        )
        spare = (NEAR_ENOUGH * count - taken) * (np.sqrt(share) if plan.drawn else 0.7 * share**2)
        allowance = lines * max(0.17 * share * count, spare)
        if allowance >= 2:
            glazier.follow(flow.background.guides(share * field.area / allowance))
        sound = glazier.repair()
        glazier.thin_out(count, _MOST_LOSS_IN_DRAWING if plan.drawn and not attempt else np.inf)
        if best is None or (not sound, glazier.count) < best[0]:
            best = (not sound, glazier.count), glazier
        if sound and (glazier.count <= 1.12 * count or (len(plan.colour) == 1 and allowance < 2)):
            break
        overrun = max(1.15, glazier.count / count)
        if plan.drawn and not attempt:  # Fewer shapes, before coarser ones.
            regions, lines = min(regions, len(plan.colour)) / overrun, lines / overrun
            continue
        regions = min(regions, len(plan.colour)) / overrun**1.5
        coarseness, lines = coarseness * min(1.25, overrun**0.6), lines / overrun**3
    assert best is not None
    glazier = best[1]
    progress.stage("Dividing the pieces")
    glazier.divide(count, partial(_wanted, planner.canvas))
    return glazier.network, glazier.plan, not best[0][0]


def _wanted(canvas: Canvas, outline: Floats) -> float:
    """A region may reach beyond where the user brushed for detail, so each piece is looked up."""
    if canvas.intricate is None:
        return 1.0
    inward = (outline + outline.mean(axis=0)) / 2
    return 0.05 + float(canvas.intricate[canvas.pixels_at(inward)].mean())


def _drawn(
    plan: Plan,
    planner: Planner,
    rim: Rim,
    flow: Flow,
    freedom: float,
    hire: Callable[[Network, Plan], Glazier],
) -> Glazier:
    """The plan's regions in fair lines, with none too thin."""
    network = trace(plan.labels)
    network.points *= planner.canvas.pixel
    hinge_length = flow.grounds[0].hinge_length

    def looseness(chains: list[Chain]) -> Floats:
        return freedom * _looseness(chains, network, plan, planner.scene, planner.canvas)

    even_out(network, rim, 3)
    fair(network, looseness, hinge_length)
    glazier = hire(network, plan)
    if grown := glazier.widen():

        def where_merged(chains: list[Chain]) -> Floats:
            merged = [bool(grown & {chain.left, chain.right}) for chain in chains]
            return np.where(merged, 0.7 * looseness(chains), 0.25)

        even_out(network, rim, 0)
        fair(network, where_merged, hinge_length)
        glazier.refresh()
    return glazier


def _commonest(numbers: Ints, labels: Ints, count: int) -> Ints:
    """For each of `count` pieces, which of the (H, W) `numbers` above 0 covers most of it."""
    tally = np.zeros((count, numbers.max() + 1), int)
    where = (numbers > 0) & (labels >= 0)
    np.add.at(tally, (labels[where], numbers[where]), 1)
    return np.asarray(tally.argmax(axis=1))


def _grain(network: Network, faces: list[int], flow: Flow, calm: Mask, border: Mask) -> Floats:
    """Streaks follow a slender piece's length, and otherwise the flow."""
    centres = np.array([network.points[network.faces[face][0]].mean(axis=0) for face in faces])
    angles = np.where(calm, flow.grounds[1].flow_at(centres), flow.grounds[0].flow_at(centres))
    pull = np.where(border, 0, np.where(calm, 2, 0.5)) * np.exp(2j * angles)
    return np.asarray(np.degrees(np.angle(long_axes(network, faces) + pull) / 2))


def _looseness(
    chains: list[Chain], network: Network, plan: Plan, scene: Scene, canvas: Canvas
) -> Floats:
    """Crisp edges that matter are followed closely, and so are the sides of narrow pieces."""
    edges = cv2.dilate(scene.edges, np.ones((3, 3)))[canvas.pixels_at(network.points)]
    thickness = {
        face: 2 * network.area(face) / (SPACING * sum(map(len, rings)))
        if face != OUTSIDE
        else np.inf
        for face, rings in network.faces.items()
    }
    sides = np.array([(network.origin(c.left), network.origin(c.right)) for c in chains])
    edge = np.array([edges[chain.nodes].mean() for chain in chains])
    room = np.array([min(thickness[chain.left], thickness[chain.right]) for chain in chains])
    outline = np.abs(np.diff(plan.subject[sides], axis=1)[:, 0])
    importance = plan.importance[sides].max(axis=1)
    loose = (0.75 + 5 / (edge + 1.2)) * (1 - 0.4 * outline) / importance.clip(0.03, 1.2) ** 0.3
    loose[plan.face[sides].any(axis=1)] = 0.8
    if scene.ink is not None:
        loose[:] = 0.6
    return np.asarray(np.clip(np.minimum(loose, 0.3 + 0.16 * room), 0.5, 6))
