"""Making an edited `Panel` cuttable again, by the designer's own means."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from itertools import count

import numpy as np
import shapely

from inkglass.arrays import Floats, Ints
from inkglass.errors import InkglassError
from inkglass.glass.design.curves import FIT_MM, fit_cubics
from inkglass.glass.design.cutting import panel_faults
from inkglass.glass.design.flow import still_flow
from inkglass.glass.design.glazier import Glazier
from inkglass.glass.design.network import OUTSIDE, Network, Routes, respaced, turns
from inkglass.glass.design.outlines import CORNER
from inkglass.glass.design.planning import Plan
from inkglass.glass.design.rules import Rules, limit_scale, working_rules
from inkglass.glass.panel import Panel, Piece, Seam

Fingerprint = tuple[int, float, float]


def repair_panel(
    panel: Panel, limits: str = "hand", pieces: Collection[int] | None = None
) -> Panel:
    """Add relief seams, ease curves and merge slivers until every piece can be cut.

    `pieces` confines the work to those ids and the neighbours that it disturbs. What is untouched
    keeps its id and its curves, and both halves of a divided piece keep its glass.
    """
    found = set(panel_faults(panel, limits))
    faulty = found if pieces is None else found & set(pieces)
    if not faulty:
        return panel
    scale = limit_scale(limits)
    # At the designer's full margin, neighbours that only just passed would be redrawn in turn.
    for margin in 0.4, 1.0:
        network, lines = _network_of(panel, scale)
        if _Repairer(network, panel, working_rules(limits, margin), scale, faulty).repair():
            repaired = _rebuilt(panel, network, lines, scale)
            if panel_faults(repaired, limits).keys() <= found - faulty:
                return repaired
    raise InkglassError(f"piece {min(faulty) + 1} could not be repaired: move or remove a seam")


def _fingerprint(points: Floats) -> Fingerprint:
    """The same for a line or ring that has not moved, however its nodes are numbered."""
    x, y = np.sort(points, axis=0).sum(axis=0).tolist()
    return len(points), x, y


class _Repairer(Glazier):
    """A glazier who leaves a piece alone until the work on its neighbours changes it."""

    def __init__(
        self,
        network: Network,
        panel: Panel,
        rules: tuple[Rules, Rules],
        scale: float,
        faulty: set[int],
    ) -> None:
        self._accepted = {
            _fingerprint(network.points[network.faces[face][0]])
            for face, piece in enumerate(panel.pieces)
            if piece.id not in faulty
        }
        painted = shapely.get_parts([panel.paint.trace, panel.paint.overlays])
        obstacles = shapely.get_coordinates(shapely.centroid(painted)) / scale
        flow = still_flow(np.array([panel.width_mm, panel.height_mm]) / scale, obstacles)
        colours = np.array([piece.glass.colour for piece in panel.pieces]) / 2.55
        super().__init__(network, Plan.of_colours(colours), flow, rules, np.inf)

    def faults(self, rings: list[Ints]) -> tuple[int, Ints]:
        if _fingerprint(self.network.points[rings[0]]) in self._accepted:
            return 0, np.zeros(len(rings[0]), int)
        return super().faults(rings)


def _network_of(panel: Panel, scale: float) -> tuple[Network, list[Floats]]:
    """A network whose faces are the pieces in order, and each seam's nodes in it."""
    lines = []
    for seam in panel.seams:
        line = shapely.remove_repeated_points(shapely.linestrings(seam.polyline / scale), 1e-9)
        points = shapely.get_coordinates(line)
        lines.append(respaced(points, np.flatnonzero(np.abs(turns(points)) > CORNER) + 1))
    node_of = {junction: node for node, junction in enumerate(panel.junctions)}
    ends = np.array([(node_of[seam.start], node_of[seam.end]) for seam in panel.seams])
    network = Network(np.array(list(panel.junctions.values())) / scale, {})
    network.redraw(ends, lines, _routes(panel))
    for rings in network.faces.values():
        rings.sort(key=lambda ring: -shapely.area(shapely.polygons(network.points[ring])))
    return network, lines


def _routes(panel: Panel) -> Routes:
    face_of = _faces_by_piece(panel)
    leaving: dict[int, dict[int, list[tuple[int, int]]]] = defaultdict(lambda: defaultdict(list))
    for n, seam in enumerate(panel.seams):
        leaving[face_of[seam.right]][seam.start].append((n, seam.end))
        leaving[face_of[seam.left]][seam.end].append((~n, seam.start))
    routes: Routes = defaultdict(list)
    for face, onward in sorted(leaving.items()):
        for junction in list(onward):
            route = []
            while onward[junction]:
                chain, junction = onward[junction].pop()
                route.append(chain)
            routes[face] += [route] if route else []
    return routes


def _faces_by_piece(panel: Panel) -> dict[int | None, int]:
    return {None: OUTSIDE, **{piece.id: face for face, piece in enumerate(panel.pieces)}}


def _rebuilt(panel: Panel, network: Network, lines: list[Floats], scale: float) -> Panel:
    piece_ids = count(max(piece.id for piece in panel.pieces) + 1)
    pieces: dict[int, Piece] = {}
    for face in sorted(network.faces.keys() - {OUTSIDE}):
        parent = panel.pieces[network.origin(face)]
        pieces[face] = (
            parent if network.origin(face) == face else replace(parent, id=next(piece_ids))
        )

    junctions: defaultdict[tuple[float, ...], int] = defaultdict(
        count(max(panel.junctions) + 1).__next__
    )
    junctions.update({tuple(np.divide(at, scale)): n for n, at in panel.junctions.items()})
    unmoved = {
        _fingerprint(line[1:-1]): seam for line, seam in zip(lines, panel.seams, strict=True)
    }
    seam_ids, seams = count(max(seam.id for seam in panel.seams) + 1), []
    for chain in network.chains()[0]:
        line = network.points[chain.nodes]
        start, end = junctions[tuple(line[0])], junctions[tuple(line[-1])]
        left, right = (pieces[f].id if f != OUTSIDE else None for f in (chain.left, chain.right))
        old = unmoved.get(_fingerprint(line[1:-1]))
        if old and start != end and (old.start, old.end) == (start, end):
            seams.append(replace(old, left=left, right=right))
        elif old and start != end and (old.start, old.end) == (end, start):
            seams.append(replace(old, left=right, right=left))
        else:
            controls = fit_cubics(line * scale, FIT_MM * scale)
            controls[[0, -1]] = (
                panel.junctions.get(start, controls[0]),
                panel.junctions.get(end, controls[-1]),
            )
            seams.append(Seam(next(seam_ids), start, end, controls, left, right))
    return replace(
        panel, seams=tuple(sorted(seams, key=lambda s: s.id)), pieces=tuple(pieces.values())
    )
