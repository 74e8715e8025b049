// The panel as an SVG in millimetres: pieces, seams, numbers, faults, and what the tools mark on it.
import { svg } from "./dom.js";

const SAMPLES_A_CUBIC = 12;
const tester = document.createElement("canvas").getContext("2d");

export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
export const polylinePath = (points) => `M${points.join(" ")}`;
const seamPath = ({ controls: [first, ...rest] }) => `M${first}C${rest.join(" ")}`;

export function pointsOf(seam) {
  const { controls } = seam;
  return (seam.points ??= Array.from({ length: ((controls.length - 1) / 3) * SAMPLES_A_CUBIC + 1 }, (_, index) => {
    const cubic = Math.min(Math.floor(index / SAMPLES_A_CUBIC), (controls.length - 4) / 3);
    const t = index / SAMPLES_A_CUBIC - cubic;
    const weights = [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t ** 3];
    return [0, 1].map((axis) => weights.reduce((sum, weight, k) => sum + weight * controls[3 * cubic + k][axis], 0));
  }));
}

function label({ id, centre: [x, y], room, grain }, unit) {
  const size = Math.min(15 * unit, 0.85 * room);
  const arrow = "M-1 0H1M-.7-.16-1 0l.3.16M.7-.16 1 0l-.3.16";
  const clear = 0.7 + 0.25 * Math.abs(Math.sin((grain * Math.PI) / 180)) * (String(id + 1).length - 1);
  return svg("g", { transform: `translate(${x} ${y}) scale(${size})` },
    svg("text", { y: 0.36 }, id + 1),
    svg("path", { d: arrow, transform: `rotate(${grain}) translate(0 ${clear}) scale(0.8)` }));
}

// The left, top, right and bottom of the pieces that differ, or null if that is not all that does.
export function changedBox(before, after) {
  if (before?.design !== after.design || before.paint !== after.paint) return null;
  const key = ({ path, grain, glass }) => `${grain} ${glass.code} ${path}`;
  const kept = new Set(before.pieces.map(key));
  const outlines = after.pieces.filter((piece) => !kept.has(key(piece))).map(({ path }) => path);
  const numbers = outlines.join(" ").match(/[-\d.]+/g)?.map(Number);
  const along = (axis, pick) => numbers.filter((_, index) => index % 2 === axis).reduce((a, b) => pick(a, b));
  return numbers ? [along(0, Math.min), along(1, Math.min), along(0, Math.max), along(1, Math.max)] : null;
}

export class Plan {
  node = svg("svg", { class: "plan", preserveAspectRatio: "none", role: "img" });
  data = null;
  #layers = Object.fromEntries(["pieces", "seams", "labels", "faults", "chosen", "marks"].map((name) => [name, svg("g", { class: name })]));

  constructor() {
    this.node.append(...Object.values(this.#layers));
  }

  show(data) {
    this.data = data;
    const { pieces, seams, labels, faults } = this.#layers;
    const unit = Math.max(data.width, data.height) / 1000;
    const inner = data.seams.filter((seam) => seam.left !== null && seam.right !== null);
    const ends = inner.flatMap(({ start, end, controls }) => [[start, controls[0]], [end, controls.at(-1)]]);
    Object.assign(this, { inner, junctions: new Map(ends) });
    this.node.setAttribute("viewBox", `0 0 ${data.width} ${data.height}`);
    this.node.ariaLabel = `A panel of ${data.pieces.length} pieces`;
    pieces.replaceChildren(...data.pieces.map(({ path, glass }) => svg("path", { d: path, color: glass.colour })), svg("path", { class: "paint", d: data.paint }));
    seams.replaceChildren(
      svg("path", { d: data.seams.map(seamPath).join("") }),
      svg("path", { class: "junctions", d: [...this.junctions.values()].map((point) => `M${point}h0`).join("") }),
    );
    labels.replaceChildren(...data.pieces.map((piece) => label(piece, unit)));
    faults.replaceChildren(...this.faulty.flatMap(({ path, centre: [x, y], faults: reasons }) => [
      svg("path", { d: path }),
      svg("text", { x, y, "font-size": 17 * unit, "stroke-width": 4 * unit }, reasons[0]),
    ]));
    this.mark();
  }

  get faulty() {
    return this.data.pieces.filter((piece) => piece.faults.length);
  }

  inMillimetres([x, y]) {
    return [x * this.data.width, y * this.data.height];
  }

  get millimetresAPixel() {
    return this.data.width / this.node.getBoundingClientRect().width;
  }

  piece(id) {
    return this.data?.pieces.find((piece) => piece.id === id);
  }

  pieceAt(point) {
    return this.data.pieces.find((piece) => tester.isPointInPath((piece.shape ??= new Path2D(piece.path)), ...point, "evenodd"));
  }

  // Of the inner seams within `pixels`, the nearest, and the index of its nearest point.
  seamNear(point, pixels) {
    let best = { gap: pixels * this.millimetresAPixel };
    for (const seam of this.inner) {
      pointsOf(seam).forEach((a, index, points) => {
        const b = points[index + 1] ?? a;
        const along = ((point[0] - a[0]) * (b[0] - a[0]) + (point[1] - a[1]) * (b[1] - a[1])) / distance(a, b) ** 2;
        const t = Math.min(Math.max(along || 0, 0), 1);
        const gap = distance(point, [a[0] + t * (b[0] - a[0]), a[1] + t * (b[1] - a[1])]);
        if (gap < best.gap) best = { gap, seam, index: index + Math.round(t) };
      });
    }
    return best;
  }

  junctionNear(point, pixels) {
    const [[id, place] = []] = [...this.junctions].sort(([, a], [, b]) => distance(a, point) - distance(b, point));
    return place && distance(place, point) < pixels * this.millimetresAPixel ? id : undefined;
  }

  // Each mark is [class, path]. They last until the next marks, or the next plan.
  mark(...marks) {
    this.#layers.marks.replaceChildren(...marks.map(([kind, d]) => svg("path", { class: kind, d })));
  }

  choose(piece) {
    this.#layers.chosen.replaceChildren(...(piece ? [svg("path", { class: "casing", d: piece.path }), svg("path", { d: piece.path }), label(piece, Math.max(this.data.width, this.data.height) / 700)] : []));
  }
}
