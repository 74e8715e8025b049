// Dragging that changes a pair of angles: turning the view, and carrying the lamp.
import { clamp, html, icon, rounded } from "./dom.js";
import { arrowOf, listen } from "./gestures.js";

// Each of the two `axes` is { name, span, limit }: a setting, its degrees across the frame, and its
// bound. Without a bound it wraps round.
export function turning(work, axes, angles = () => axes.map(({ name }) => work.value(name))) {
  const moved = (from, by) =>
    Object.fromEntries(
      axes.map(({ name, span, limit }, axis) => {
        const angle = from[axis] + span * by[axis];
        return [name, rounded(limit ? clamp(angle, -limit, limit) : angle - 360 * Math.round(angle / 360), 1)];
      }),
    );
  return {
    press(start) {
      const from = angles();
      return {
        move: (point) => work.try(moved(from, [point[0] - start[0], point[1] - start[1]])),
        end: () => work.settle(),
        cancel: () => work.settle(),
      };
    },
    key(event) {
      const arrow = arrowOf(event);
      if (!arrow) return;
      event.preventDefault();
      event.stopPropagation();
      work.nudge(moved(angles(), arrow.map((unit) => 0.02 * unit)));
    },
  };
}

// A handle whose place in `frame` shows the light's direction.
export function lamp(work, frame, axes, angles = () => axes.map(({ name }) => work.value(name))) {
  const label = "Light: drag it, or use the arrow keys";
  const node = html("button", { type: "button", class: "lamp", "aria-label": label, title: label }, icon("sun"));
  const carrying = turning(work, axes, angles);
  listen(node, carrying, frame);
  node.onkeydown = carrying.key;
  node.place = () => {
    const [left, top] = angles().map((angle, axis) => `${100 * clamp(0.5 + angle / axes[axis].span, 0.04, 0.96)}%`);
    Object.assign(node.style, { left, top });
  };
  return node;
}
