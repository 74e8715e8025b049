// Mouse, pen, touch and keyboard as one kind of gesture. Points are fractions of the element.
import { clamp, html } from "./dom.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
export const arrowOf = (event) => ARROWS[event.key]?.map((unit) => unit * (event.shiftKey ? 4 : 1));

// `hand` may have hover(point), press(point, event), zoom(factor, point) and pan(dx, dy).
// press returns the drag: { move(point), end(point), cancel() }, each of them optional.
export function listen(element, hand, frame = element) {
  const touches = new Map();
  let drag;
  const pointOf = ({ clientX, clientY }) => {
    const { left, top, width, height } = frame.getBoundingClientRect();
    return [(clientX - left) / width, (clientY - top) / height];
  };
  const pinch = () => {
    const [a, b] = touches.values();
    const middle = { clientX: (a.clientX + b.clientX) / 2, clientY: (a.clientY + b.clientY) / 2 };
    return { middle, apart: Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) || 1 };
  };
  const pan = (from, to) => hand.pan?.(...pointOf(to).map((value, axis) => value - pointOf(from)[axis]));
  const cancel = () => (drag = void drag?.cancel?.());

  element.onpointerdown = (event) => {
    event.stopPropagation();
    element.setPointerCapture(event.pointerId);
    touches.set(event.pointerId, event);
    if (touches.size > 1) cancel();
    else if (event.button === 0 && !event.shiftKey) drag = hand.press(pointOf(event), event) ?? {};
  };
  element.onpointermove = (event) => {
    const last = touches.get(event.pointerId);
    if (!last) return hand.hover?.(pointOf(event));
    const before = touches.size === 2 && pinch();
    touches.set(event.pointerId, event);
    if (before) {
      const after = pinch();
      pan(before.middle, after.middle);
      hand.zoom?.(after.apart / before.apart, pointOf(after.middle));
    } else if (drag) drag.move?.(pointOf(event));
    else pan(last, event);
  };
  element.onpointerup = (event) => {
    touches.delete(event.pointerId);
    drag = void drag?.end?.(pointOf(event));
  };
  element.onpointercancel = (event) => (touches.delete(event.pointerId), cancel());
  element.onpointerleave = () => hand.hover?.(null);
  element.oncontextmenu = (event) => event.preventDefault();
  element.addEventListener("keydown", (event) => {
    const factor = { "+": 1.15, "=": 1.15, "-": 1 / 1.15 }[event.key];
    if (factor && !event.ctrlKey && !event.metaKey) hand.zoom?.(factor, element.cursor ?? [0.5, 0.5]);
    if (event.key === "Escape") cancel();
  });
  if (!hand.zoom) return;
  element.onwheel = (event) => {
    event.preventDefault();
    hand.zoom(Math.exp(clamp(-event.deltaY * (event.deltaMode ? 0.04 : 0.0015), -0.3, 0.3)), pointOf(event));
  };
}

// Arrow keys move a cross. Enter clicks there, and Space begins and ends a drag.
export function keyboardCursor(element, hand, frame) {
  const cross = frame.appendChild(html("div", { class: "cross" }));
  let drag;
  element.cursor = [0.5, 0.5];
  element.addEventListener("keydown", (event) => {
    if (event.target !== element) return;
    const arrow = arrowOf(event);
    if (arrow) {
      const point = (element.cursor = element.cursor.map((value, axis) => clamp(value + 0.0125 * arrow[axis], 0, 1)));
      Object.assign(cross.style, { left: `${100 * point[0]}%`, top: `${100 * point[1]}%` });
      if (drag) drag.move?.(point);
      else hand.hover?.(point);
    } else if (event.key === " " && !drag) drag = hand.press(element.cursor, event) ?? {};
    else if (event.key === " " || event.key === "Enter") drag = void (drag ?? hand.press(element.cursor, event))?.end?.(element.cursor);
    else if (event.key === "Escape") drag = void drag?.cancel?.();
    else return;
    cross.classList.toggle("pressed", Boolean(drag));
    event.preventDefault();
  });
}
