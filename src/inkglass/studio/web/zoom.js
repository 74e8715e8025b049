// Magnifying and sliding a sheet within its pane.
import { clamp } from "./dom.js";

const GREATEST = 6;

export function magnifier(sheet) {
  let scale = 1;
  let shift = [0, 0]; // in sheets as they are at a scale of 1
  function apply() {
    shift = shift.map((value) => clamp(value, (1 - scale) / 2, (scale - 1) / 2));
    sheet.style.setProperty("--zoom", scale);
    sheet.style.translate = shift.map((value) => `${(100 * value) / scale}%`).join(" ");
  }
  return {
    zoom(factor, point) {
      const next = clamp(scale * factor, 1, GREATEST);
      shift = shift.map((value, axis) => value + (scale - next) * (point[axis] - 0.5));
      scale = next;
      apply();
    },
    pan(...by) {
      shift = shift.map((value, axis) => value + scale * by[axis]);
      apply();
    },
  };
}
