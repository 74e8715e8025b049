// The whole photo beside the panel, and the tools that mark it. Points are fractions of it.
import { clamp, html, paintBytes, rounded, svg } from "./dom.js";
import { keyboardCursor, listen } from "./gestures.js";
import { boxOf, ovalPath } from "./panel-tools.js";
import { polylinePath } from "./plan.js";
import { attempt } from "./status.js";

const LEAST_BOX = 0.03;
const MASKS = ["subject", "detail"];
const parsed = (box) => box.split(",").map(Number);

export function photoPane(work, brush) {
  const picture = html("canvas", { class: "picture", role: "img", "aria-label": "The photo" });
  const masks = Object.fromEntries(MASKS.map((name) => [name, html("canvas", { class: "mask", hidden: true })]));
  const [outside, faces, trace] = ["outside", "line", "line"].map((kind) => svg("path", { class: kind }));
  const stroke = svg("path", { class: "stroke" });
  const marks = svg("svg", { class: "marks", preserveAspectRatio: "none" }, svg("g", {}, outside, faces, trace), stroke);
  const sheet = html("div", { class: "sheet" }, picture, Object.values(masks), marks);
  const node = html("div", { class: "pane photo", tabindex: 0, role: "application", "aria-label": "Photo: arrow keys move the cross, Space begins and ends a drag" }, sheet);
  let tool;
  let shown = {};

  const showCrop = ([left, top, right, bottom]) => outside.setAttribute("d", `M0 0H1V1H0ZM${left} ${top}H${right}V${bottom}H${left}Z`);
  function follow() {
    const crop = work.value("design.crop");
    showCrop(crop ? parsed(crop) : (shown.box ?? [0, 0, 1, 1]));
    faces.setAttribute("d", work.value("design.face").map(parsed).map(ovalPath).join(""));
    for (const path of [trace, stroke]) path.removeAttribute("d");
    for (const name of MASKS) masks[name].hidden = tool !== name || !shown[name];
  }

  function boxing(start, preview, update) {
    const box = (point) => boxOf(start, point).map((side) => rounded(clamp(side, 0, 1), 3));
    return {
      move: (point) => preview(box(point)),
      cancel: follow,
      async end(point) {
        const [left, top, right, bottom] = box(point);
        if (Math.min(right - left, bottom - top) > LEAST_BOX) await attempt("change", () => work.change(update(box(point).join())));
        follow();
      },
    };
  }

  function brushing(start) {
    const points = [start];
    const draw = () => stroke.setAttribute("d", `${polylinePath(points.map(([x, y]) => [x * picture.width, y * picture.height]))}h0`);
    stroke.setAttribute("stroke-width", 2 * brush.radius * Math.max(picture.width, picture.height));
    draw();
    return {
      move: (point) => (points.push(point), draw()),
      end: () => attempt("change", () => work.call("brush", { which: tool, points, ...brush })),
      cancel: follow,
    };
  }

  const tools = {
    crop: (start) => boxing(start, showCrop, (box) => ({ "design.crop": box })),
    face: (start) =>
      boxing(start, (box) => trace.setAttribute("d", ovalPath(box)), (box) => ({ "design.face": [...work.value("design.face"), box] })),
    subject: brushing,
    detail: brushing,
  };
  const hand = { press: (point) => work.state.design && tools[tool]?.(point) };
  listen(node, hand, sheet);
  keyboardCursor(node, hand, sheet);

  return {
    node,
    use(name) {
      tool = name;
      node.classList.toggle("aim", name in tools);
      follow();
    },
    async show(photos) {
      await Promise.all([[picture, photos.whole], ...MASKS.map((name) => [masks[name], photos[name]])].map(([canvas, bytes]) => bytes && paintBytes(canvas, bytes)));
      shown = photos;
      sheet.style.setProperty("--aspect", picture.width / picture.height);
      marks.setAttribute("viewBox", `0 0 ${picture.width} ${picture.height}`);
      marks.firstChild.setAttribute("transform", `scale(${picture.width} ${picture.height})`);
      follow();
    },
  };
}
