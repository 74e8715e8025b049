"""Making every piece cuttable, and their number right, by the means that a glazier uses.

Thin pieces are eased wider, or else merged into a neighbour. Islands, inside corners and deep bays
get relief seams, or else are rounded off. What is left of the count goes to dividing the pieces
that matter most. A cut is only made if both halves survive it, so the faults run out.
"""

import heapq
from collections import Counter
from collections.abc import Callable
from itertools import islice

import cv2
import numpy as np
import shapely

from inkglass.arrays import Floats, Ints, Mask
from inkglass.glass.design.backgrounds import Guide
from inkglass.glass.design.cuts import Aim, propose_cuts
from inkglass.glass.design.cutting import (
    BAY,
    CROSSING,
    HOLE,
    SLIVER,
    SMALL,
    THIN,
    TIGHT,
    survey,
)
from inkglass.glass.design.easing import ease
from inkglass.glass.design.flow import Flow
from inkglass.glass.design.network import OUTSIDE, Network, Place, resampled, rolled, turns
from inkglass.glass.design.planning import Plan
from inkglass.glass.design.rules import Rules

LONG = HOLE << 1
NEAR_ENOUGH = 0.89  # of the count
_CORNER = np.radians(33)
_MOST_ROUNDS = 14
_RELIEF = Aim(flow=0.9, contrast=1.5, balance=0.2, shortness=0.022)
_RELIEF_IN_DRAWING = Aim(flow=0.0, contrast=1.5, balance=0.2, shortness=0.06, running_on=0.2)
# For dividing a piece. Their shortness is for a piece of size 1.
_ACROSS_GROUND = Aim(flow=2.0, contrast=0.5, balance=1.0, shortness=0.4, running_on=0.3)
_ACROSS_SUBJECT = Aim(flow=1.7, contrast=4.0, balance=0.8, shortness=0.3, running_on=0.3)
_ACROSS_DRAWING = Aim(flow=0.3, contrast=0.0, balance=1.5, shortness=1.3)


class Glazier:
    def __init__(
        self,
        network: Network,
        plan: Plan,
        flow: Flow,
        rules: tuple[Rules, Rules],
        longest: float,
    ) -> None:
        """`rules` are for inner faces and those at the edge."""
        self.network, self.plan, self.flow = network, plan, flow
        self.rules, self.longest = rules, longest
        self._surveyed: dict[tuple[bytes, Rules], tuple[int, Ints]] = {}
        # A cut that was given up would otherwise be made again, and again.
        self._whim, self._random = 0.0, np.random.default_rng(0)
        self._next_face = max(network.faces) + 1
        self.refresh()

    @property
    def count(self) -> int:
        return len(self.network.faces) - 1

    def refresh(self) -> None:
        """Note where seams meet, after the network was redrawn."""
        network = self.network
        self._rim = np.zeros(len(network.points) + 1, bool)  # The last stands for all new nodes.
        self._rim[np.concatenate(network.faces[OUTSIDE])] = True
        sides = network.sides()
        meeting = np.bincount(sides.ravel(), minlength=len(network.points)) > 2
        self._spokes: dict[int, list[int]] = {}
        for pair in (sides, sides[:, ::-1]):
            for junction, other in pair[meeting[pair[:, 0]]].tolist():
                self._spokes.setdefault(junction, []).append(other)

    def faults(self, rings: list[Ints]) -> tuple[int, Ints]:
        found, flags = self._survey(rings[0])
        outline = self.network.points[rings[0][::2]]
        if len(outline) * 2 > self.longest and _length_of(outline) > self.longest - 2:
            found |= 0 if self._is_face_that_fits(outline) else LONG
        if len(rings) > 1:
            found |= HOLE
        return found, flags

    def faulty(self, faces: set[int] | None = None) -> dict[int, int]:
        known = self.network.faces
        chosen = sorted((set(known) if faces is None else faces & set(known)) - {OUTSIDE})
        return {face: found for face in chosen if (found := self.faults(known[face])[0])}

    def widen(self) -> set[int]:
        """Ease the thin pieces, and merge those that stay thin. Returns the faces that grew."""
        for face in self.faulty():  # so that the gaps round islands are seen too
            while (
                len(self.network.faces[face]) > 1 and not self.plan.calm[self.network.origin(face)]
            ):
                if not self._relieve(face, *self.faults(self.network.faces[face]), 0):
                    break
        changed = self._ease([face for face, found in self.faulty().items() if found & THIN], [])
        changed |= self._ease([f for f, found in self.faulty(changed).items() if found & THIN], [])
        thin = [face for face, found in self.faulty().items() if found & THIN]
        grown = set()
        for face in thin:
            if face in self.network.faces and self.faults(self.network.faces[face])[0] & THIN:
                grown.add(self._give_up(face))
        return grown

    def repair(self) -> bool:
        """Work until no piece has a fault. False if that proved impossible."""
        pending, eased = self.faulty(), Counter[int]()
        for turn in range(_MOST_ROUNDS):
            if not pending:
                break
            self._whim = max(0, turn - 4) / 4
            widen, round_off = [], []
            queue = list(pending)
            while queue:
                face = queue.pop()
                if face not in self.network.faces:
                    continue
                found, flags = self.faults(self.network.faces[face])
                stubborn = eased[face] >= (2 if found & THIN else 4)
                if not found:
                    continue
                if not found & (CROSSING | SMALL) and (
                    halves := self._relieve(face, found, flags, eased[face])
                ):
                    queue += halves
                elif found & (THIN | TIGHT | BAY) and not found & CROSSING and not stubborn:
                    widen += [face] if found & THIN else []
                    round_off += [face] if found & (TIGHT | BAY) else []
                    eased[face] += 1
                elif found != LONG:
                    grown = self._give_up(face)
                    eased[grown], queue = 0, [other for other in queue if other != grown]
            alive = self.network.faces
            widen, round_off = ([f for f in faces if f in alive] for faces in (widen, round_off))
            if changed := self._ease(widen, round_off):
                self.network.respace(changed)
                self.refresh()
            pending = self.faulty()
        self._whim = 0.0
        return not pending

    def follow(self, guides: list[Guide]) -> None:
        """Cut the background along each guide, wherever that leaves nothing thin."""
        network = self.network
        faces = [f for f in network.faces if f != OUTSIDE and self.plan.calm[network.origin(f)]]
        for guide in guides:
            queue = list(faces)
            while queue:
                face = queue.pop()
                for start, end, line in guide.chords(network.points, network.faces[face]):
                    if halves := self._cut_exactly(face, start, end, line):
                        faces += halves[1:]
                        queue += halves
                        break

    def divide(self, count: int, wanted: Callable[[Floats], float]) -> None:
        """Cut the pieces that most deserve it until there are `count`, or none can be.

        `wanted` weighs a piece by its outline. A seam that would only make up the number, across
        background or a drawn shape, is left out once the count is `NEAR_ENOUGH`.
        """
        network, plan = self.network, self.plan

        def entry(face: int) -> tuple[float, int]:
            appetite = plan.appetite[network.origin(face)]
            appetite *= wanted(network.points[network.faces[face][0]])
            return -max(network.area(face) - 330, 1) * appetite, face

        queue = sorted(entry(face) for face in network.faces if face != OUTSIDE)
        while queue and self.count < count:
            urge, face = heapq.heappop(queue)
            calm = plan.calm[network.origin(face)]
            if (calm or plan.drawn) and self.count >= NEAR_ENOUGH * count:
                break
            if urge < 0:
                size = np.sqrt(network.area(face))
                aim = _ACROSS_GROUND if calm else _ACROSS_DRAWING if plan.drawn else _ACROSS_SUBJECT
                aim = aim._replace(shortness=aim.shortness / size)
                for half in self._cut(face, aim, forbidden=-1):
                    heapq.heappush(queue, entry(half))

    def thin_out(self, count: int, most_loss: float = np.inf) -> None:
        """Remove the least telling seams that no piece needs, until there are `count` pieces."""
        network, plan = self.network, self.plan
        if self.count <= count:
            return
        pairs = {(c.left, c.right) for c in network.chains()[0] if not c.is_edge}
        area = {face: network.area(face) for face in network.faces}

        def loss(pair: tuple[int, int]) -> float:
            return plan.loss(*map(network.origin, pair)) * min(area[pair[0]], area[pair[1]])

        used: set[int] = set()
        for pair in sorted(pairs, key=lambda pair: (loss(pair), pair)):
            spare = plan.loss(*map(network.origin, pair)) < most_loss
            if self.count > count and spare and not used & set(pair):
                keep, lose = sorted(pair, key=lambda face: -area[face])
                if not self.faults(rings := network.merged(keep, lose))[0]:
                    network.faces[keep] = rings
                    del network.faces[lose]
                    used.update(pair)
        self.refresh()

    def _is_face_that_fits(self, outline: Floats) -> bool:
        """A face has no grain to follow, so it need only fit a sheet upright."""
        if np.ptp(outline, axis=0).max() > self.longest - 2:
            return False
        return bool(shapely.contains_xy(shapely.Polygon(outline), self.flow.obstacles).sum() > 20)

    def _survey(self, ring: Ints, thinness_only: bool = False) -> tuple[int, Ints]:
        points, rules = self.network.points, self._rules_for(ring)
        key = points[ring].tobytes(), rules
        if thinness_only and key not in self._surveyed:
            rules = rules._replace(inside_radius=0.0, bay_ratio=np.inf)
            key = key[0], rules
        if key not in self._surveyed:
            self._surveyed[key] = survey(points, ring, rules)
        return self._surveyed[key]

    def _rules_for(self, ring: Ints) -> Rules:
        return self.rules[bool(self._rim.take(ring, mode="clip").any())]

    def _ease(self, widen: list[int], round_off: list[int]) -> set[int]:
        if not widen and not round_off:
            return set()
        faces = self.network.faces
        return ease(self.network, lambda face: self._rules_for(faces[face][0]), widen, round_off)

    def _give_up(self, face: int) -> int:
        """Remove as little as will be rid of a face's fault. Returns the face that grew."""
        network = self.network
        rings = network.faces[face]
        found, flags = self.faults(rings)
        if found & HOLE and not found & THIN:
            island = set(
                (min(rings[1:], key=len) if rings[1:] else rings[0][_islands(rings[0])[0]]).tolist()
            )
            on_it = [
                f
                for f, other in network.faces.items()
                if f not in (face, OUTSIDE) and island & set(other[0].tolist())
            ]
            return self._merge(face, min(on_it, key=network.area)) if on_it else self._absorb(face)
        if found & THIN == SLIVER and len(rings) == 1 and network.area(face) > 350:
            shift = int(np.argmin(flags & SLIVER))
            run = np.flatnonzero(rolled(flags & SLIVER, shift))
            run = run[run - run[0] == np.arange(len(run))]
            ends = (shift + run[0] - 1) % len(flags), (shift + run[-1] + 1) % len(flags)
            between = network.add_points(resampled(network.points[rings[0][list(ends)]])[1:-1])
            tail, rest = network.cut(face, (0, ends[0]), (0, ends[1]), between)
            if not (self.faults(tail)[0] | self.faults(rest)[0]) & CROSSING:
                _, stub = self._replace(face, [rest, tail])
                return self._absorb(stub, spare=face)
        return self._absorb(face)

    def _replace(self, face: int, halves: list[list[Ints]]) -> list[int]:
        faces = [face, self._next_face][: len(halves)]
        self.network.parents[self._next_face] = self.network.origin(face)
        self.network.faces.update(zip(faces, halves, strict=True))
        self._next_face += 1
        return faces

    def _merge(self, one: int, other: int) -> int:
        network = self.network
        keep, lose = sorted((one, other), key=lambda face: -network.area(face))
        network.faces[keep] = network.merged(keep, lose)
        del network.faces[lose]
        self.refresh()
        return keep

    def _absorb(self, face: int, spare: int = OUTSIDE) -> int:
        """Merge a face with the neighbour at its fault that is most like it, but not `spare`."""
        network = self.network
        ring = network.faces[face][0]
        found, flags = self.faults(network.faces[face])
        blamed = flags & (found & CROSSING or found & THIN or found) > 0
        share = np.zeros(len(network.points))
        share[ring] = 0.02 + blamed if blamed.any() else 1
        offers = []
        for other, rings in network.faces.items():
            touching = np.concatenate([share[each] for each in rings])
            if other not in (face, OUTSIDE) and np.count_nonzero(touching) > 2:
                loss = min(self.plan.loss(network.origin(face), network.origin(other)), 1e6)
                # A merge with its like, if that has not cured it by now, is only being undone.
                loss = loss if found & THIN and (not self._whim or loss == 1e6) else 1
                loss *= np.sqrt(abs(min(network.area(face), network.area(other))))
                offers.append((other == spare, (loss + 1) / touching.sum() ** 2, other))
        return self._merge(face, min(offers)[2]) if offers else face

    def _relieve(self, face: int, found: int, flags: Ints, eased: int) -> list[int]:
        """Cut from the face's worst fault, if a cut can cure it."""
        rings = self.network.faces[face]
        reflex = -np.concatenate(
            [turns(self.network.points[np.concatenate([r[-1:], r, r[:1]])]) for r in rings]
        )
        flags = np.concatenate([flags, np.zeros(len(reflex) - len(flags), int)])
        corners = (reflex > (0.2 if eased else _CORNER)) & ((flags & TIGHT > 0) | (len(rings) > 1))
        needs = 1.6 * corners + 0.8 * (flags & BAY > 0) + np.clip(reflex, 0, 0.3)
        aim = _RELIEF_IN_DRAWING if self.plan.drawn else _RELIEF
        index = np.arange(len(flags))
        if len(rings) > 1:
            return self._cut(face, aim, needs, index >= len(rings[0]), index < len(rings[0]))
        if found & HOLE:
            free = np.convolve(flags & HOLE, np.ones(5), "same") == 0
            for island in _islands(rings[0])[::-1]:
                if halves := self._cut(face, aim, needs, island & free, ~island & free):
                    return halves
        for corner in index[corners][np.argsort(-reflex[corners])]:
            if halves := self._cut(face, aim, needs, index == corner):
                return halves
        if (
            found & TIGHT
            and len(rings) == 1
            and (halves := self._bring_to_a_point(face, flags, reflex, needs, aim, eased))
        ):
            return halves
        if found & BAY and (halves := self._cut(face, aim, needs, flags & BAY > 0)):
            return halves
        if found & TIGHT and eased and (halves := self._cut(face, aim, needs, flags & TIGHT > 0)):
            return halves
        if found & LONG:
            return self._cut(face, Aim(0.4, 0.5, 2.5, 2.5 / np.sqrt(self.network.area(face)), 0.3))
        return []

    def _bring_to_a_point(
        self, face: int, flags: Ints, reflex: Floats, needs: Floats, aim: Aim, eased: int
    ) -> list[int]:
        """Draw a neighbour's round tip out to a point, and carry a seam on from it."""
        points, ring = self.network.points, self.network.faces[face][0]
        offsets = np.arange(-4, 5)
        around = (np.flatnonzero(flags & TIGHT)[:, None] + offsets) % len(ring)
        profile = (1 - np.abs(offsets) / 5) ** 2
        tip = around[np.argmax(reflex[around] @ np.sqrt(profile))]
        nodes = ring[tip]
        if (
            reflex[tip[1:-1]].sum() < (1.2 if eased else 1.9)
            or reflex[tip[4]] > 1
            or self._rim.take(nodes, mode="clip").any()
        ):
            return []
        before = points[nodes]
        outward = before[4] - (before[1] + before[7]) / 2
        reach = np.clip((reflex[tip[2:-2]].mean() - 0.16) / 0.08, 1, 3.5)
        points[nodes] += np.outer(profile, outward) * reach / np.hypot(*outward)
        halves = self._cut(face, aim, needs, np.arange(len(ring)) == tip[4])
        if not halves:
            points[nodes] = before
        return halves

    def _cut(
        self,
        face: int,
        aim: Aim,
        needs: Floats | None = None,
        starts: Mask | None = None,
        ends: Mask | None = None,
        forbidden: int = 0,
    ) -> list[int]:
        """Make the best cut that adds nothing thin, nor any `forbidden` fault."""
        network, rings = self.network, self.network.faces[face]
        nodes = np.concatenate(rings)
        calm = bool(self.plan.calm[network.origin(face)])
        rules = self.rules[0]
        cuts = propose_cuts(
            network.points,
            rings,
            self._arrivals(nodes),
            self._rim.take(nodes, mode="clip"),
            (0 if needs is None else needs) + self._whim * self._random.random(len(nodes)),
            starts,
            ends,
            self.flow.grounds[calm],
            self.flow.obstacles,
            aim,
            2 * (rules.neck_radius + rules.inset) + (3 if calm else 0.8),
        )
        allowance = self._thinness(rings)
        for start, end, between in islice(cuts, 40 if self._whim else 12):
            if halves := self._try_cut(face, start, end, between, allowance, forbidden):
                return halves
        return []

    def _cut_exactly(self, face: int, start: Place, end: Place, line: Floats) -> list[int]:
        """Cut along a line, sliding the nodes at its ends onto it where they are free to move."""
        network, rings = self.network, self.network.faces[face]
        nodes = [int(rings[number][index]) for number, index in (start, end)]
        if nodes[0] == nodes[1] or (start[0] == end[0] != 0):
            return []
        if all(node in self._spokes for node in nodes) and self._lies_on(line, rings):
            return []
        before = network.points[nodes]
        for (number, index), node, point in zip((start, end), nodes, line[[0, -1]], strict=True):
            bend = turns(
                network.points[rings[number].take(range(index - 1, index + 2), mode="wrap")]
            )
            if node not in self._spokes and abs(bend[0]) < 0.1:
                network.points[node] = point
        share = np.linspace(0, 1, len(line))[1:-1, None]
        miss = network.points[nodes] - line[[0, -1]]
        between = line[1:-1] + (1 - share) * miss[0] + share * miss[1]
        halves = self._try_cut(face, start, end, between, self._thinness(rings), 0)
        if not halves:
            network.points[nodes] = before
        return halves

    def _lies_on(self, line: Floats, rings: list[Ints]) -> bool:
        outline = self.network.points[np.concatenate(rings)]
        return bool(np.abs(outline - line[len(line) // 2]).sum(axis=1).min() < 3)

    def _try_cut(
        self,
        face: int,
        start: Place,
        end: Place,
        between: Floats,
        allowance: int,
        forbidden: int,
    ) -> list[int]:
        network, rings = self.network, self.network.faces[face]
        before = network.points
        nodes = network.add_points(between)
        halves = network.cut(face, start, end, nodes)
        for half in halves:
            found, flags = (
                self.faults(half) if forbidden else self._survey(half[0], thinness_only=True)
            )
            allowance -= int(np.count_nonzero(flags & THIN))
            if (allowance < 0 and len(halves) > 1) or found & (CROSSING | SMALL | forbidden):
                network.points = before
                return []
        for (number, index), spoke in ((start, nodes[0]), (end, nodes[-1])):
            ring = rings[number]
            around = [int(ring[index - 1]), int(ring[(index + 1) % len(ring)])]
            self._spokes.setdefault(int(ring[index]), around).append(int(spoke))
        return self._replace(face, halves)

    def _thinness(self, rings: list[Ints]) -> int:
        flags = self._survey(rings[0], thinness_only=True)[1]
        return int(np.count_nonzero(flags & THIN))

    def _arrivals(self, nodes: Ints) -> Floats:
        """The heading of a seam that arrives at each node from beyond the face, or NaN."""
        points, headings = self.network.points, np.full(len(nodes), np.nan)
        order = nodes.tolist()
        for index, node in enumerate(order):
            if node in self._spokes:
                beyond = set(self._spokes[node]) - {
                    order[index - 1],
                    order[(index + 1) % len(order)],
                }
                if len(beyond) == 1:
                    dx, dy = points[node] - points[beyond.pop()]
                    headings[index] = np.arctan2(dy, dx)
        return headings


def _islands(ring: Ints) -> list[Mask]:
    """The stretches of a ring that lie beyond a seam which it passes twice, shortest first."""
    order = np.argsort(ring, kind="stable")
    twins = np.flatnonzero(np.diff(ring[order]) == 0)
    spans = {(int(order[i]), int(order[i + 1])) for i in twins}
    index = np.arange(len(ring))
    beyond = [(a < index) & (index < b) for a, b in spans if (a + 1, b - 1) not in spans]
    return sorted((min(side, ~side, key=np.count_nonzero) for side in beyond), key=np.count_nonzero)


def _length_of(outline: Floats) -> float:
    hull = cv2.convexHull(outline.astype(np.float32)).view(np.complex64).ravel()
    return float(np.abs(hull[:, None] - hull).max())
