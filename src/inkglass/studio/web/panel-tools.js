// The tools that work on the panel. Points are in millimetres.
import { distance, pointsOf, polylinePath } from "./plan.js";

const REACH_PX = matchMedia("(pointer: coarse)").matches ? 22 : 13;
const LEAST_DRAG_PX = 3;

export const boxOf = ([x0, y0], [x1, y1]) => [Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)];

export function ovalPath([left, top, right, bottom]) {
  const arc = `A${(right - left) / 2} ${(bottom - top) / 2} 0 0 0`;
  const middle = (top + bottom) / 2;
  return `M${left} ${middle}${arc} ${right} ${middle}${arc} ${left} ${middle}`;
}

export function panelTools(plan, edit, choose) {
  const unmark = () => plan.mark();

  // A drag that shows `preview(point)` and, if it went anywhere, ends in `finish(point)`.
  function dragging(start, preview, finish) {
    let went = false;
    return {
      move(point) {
        went ||= distance(start, point) > LEAST_DRAG_PX * plan.millimetresAPixel;
        plan.mark(...preview(point).map((path) => ["line", path]));
      },
      end: (point) => (went ? finish(point) : unmark()),
      cancel: unmark,
    };
  }

  // What a drag at `start` would take hold of: its look when moved to a point, and the edit.
  function handleAt(start) {
    const shifted = (seam, to, weight) =>
      polylinePath(pointsOf(seam).map(([x, y], index, { length }) => {
        const share = weight(index, length - 1);
        return [x + share * (to[0] - start[0]), y + share * (to[1] - start[1])];
      }));
    const junction = plan.junctionNear(start, REACH_PX);
    if (junction !== undefined) {
      const place = (to) => plan.junctions.get(junction).map((value, axis) => value + to[axis] - start[axis]);
      const spokes = plan.inner.filter((seam) => seam.start === junction || seam.end === junction);
      const spoke = (seam, to) => shifted(seam, to, (index, last) => (seam.end === junction ? index / last : 1 - index / last));
      return { preview: (to) => spokes.map((seam) => spoke(seam, to)), finish: (to) => edit("move_junction", junction, place(to)) };
    }
    const { seam, index: held } = plan.seamNear(start, REACH_PX);
    const bow = (index, last) => Math.sin((Math.PI / 2) * (index < held ? index / held : (last - index) / (last - held || 1)));
    return seam && { preview: (to) => [shifted(seam, to, bow)], finish: (to) => edit("move_seam", seam.id, start, to) };
  }

  function pairAt(point) {
    const { seam } = plan.seamNear(point, 3 * REACH_PX);
    return seam && { seam, pieces: [seam.left, seam.right].map((id) => plan.piece(id)).sort((a, b) => b.room - a.room) };
  }

  return {
    glass: {
      hover: (point) => plan.mark(["area", plan.pieceAt(point)?.path]),
      press: () => ({ end: (point) => choose(plan.pieceAt(point)?.id) }),
    },
    merge: {
      hover(point) {
        const pair = pairAt(point);
        if (!pair) return unmark();
        plan.mark(...pair.pieces.map(({ path }) => ["area", path]), ["line", polylinePath(pointsOf(pair.seam))]);
      },
      press: () => ({
        end(point) {
          const pair = pairAt(point);
          if (pair) edit("merge_pieces", ...pair.pieces.map(({ id }) => id));
        },
      }),
    },
    draw: {
      press(start) {
        const points = [start];
        return dragging(start, (point) => (points.push(point), [polylinePath(points)]), () => edit("draw_seam", points));
      },
    },
    move: {
      hover: (point) => plan.mark(...(handleAt(point)?.preview(point) ?? []).map((path) => ["line", path])),
      press(start) {
        const handle = handleAt(start);
        return handle && dragging(start, handle.preview, handle.finish);
      },
    },
    face: {
      press: (start) => dragging(start, (point) => [ovalPath(boxOf(start, point))], (point) => edit("paint_face", boxOf(start, point))),
    },
  };
}
