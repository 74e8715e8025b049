// The portrait job. The server draws every frame.
import { control, section, settingsPanel } from "./controls.js";
import { capitalised, choices, clamp, html, paintBytes, rounded } from "./dom.js";
import { listen } from "./gestures.js";
import { lamp, turning } from "./posing.js";
import { attempt } from "./status.js";

const LARGEST_MOVING_PX = 900;
const LARGEST_STILL_PX = 2400;
const FRAMES_AHEAD = 2; // One is drawn while the last is shown. More would never reach the screen.
const SLOW_MS = 36;
const PAUSE_MS = 300;
const THUMBNAIL_PX = 128;
const POSE = [{ name: "view.yaw", span: 160 }, { name: "view.pitch", span: 120, limit: 90 }];
const LIGHT = [{ name: "style.light.azimuth", span: 160, limit: 110 }, { name: "style.light.elevation", span: -105, limit: 80 }];
const HINTS = {
  drawing: "Drag to turn, scroll or pinch to zoom, Shift-drag to pan. Drag the sun to move the light.",
  plot: "The lines that a plotter would draw, at the pen’s true width.",
};

// The target, moved so that the picture follows a drag of (dx, dy) pages.
function panned(work, dx, dy) {
  const [yaw, pitch, roll] = ["yaw", "pitch", "roll"].map((name) => (work.value(`view.${name}`) * Math.PI) / 180);
  const { sin, cos } = Math;
  const [across, up] = [dx * cos(roll) - dy * sin(roll), -dx * sin(roll) - dy * cos(roll)];
  const rightward = [cos(yaw), 0, sin(yaw)];
  const upward = [sin(pitch) * sin(yaw), cos(pitch), -sin(pitch) * cos(yaw)];
  const step = (axis) => (across * rightward[axis] + up * upward[axis]) / work.value("view.zoom");
  return work.value("view.target").map((value, axis) => rounded(value - step(axis), 4));
}

// Where frames come slowly, those that are drawn while the hand moves are made smaller.
class Pace {
  sharpness = 1;
  #times = [];

  frame() {
    this.#times = [...this.#times.slice(-10), performance.now()];
    const gaps = this.#times.slice(1).map((time, index) => time - this.#times[index]);
    if (gaps.length < 10 || Math.max(...gaps) > PAUSE_MS) return;
    const usual = (this.#times.at(-1) - this.#times[0]) / gaps.length;
    if (usual > SLOW_MS) this.sharpness = 0.7;
    if (usual < SLOW_MS / 2) this.sharpness = 1;
  }
}

function stylePicker(work) {
  const names = work.controls.fields.preset.choices;
  const canvases = Object.fromEntries(names.map((name) => [name, html("canvas")]));
  const options = Object.fromEntries(names.map((name) => [name, [canvases[name], html("span", {}, capitalised(name))]]));
  const node = choices("Style", options, null, (preset) => attempt("change", () => work.change({ preset })), "thumbnails");
  work.watch(() => node.choose(work.value("preset")));
  const show = (pictures) => names.forEach((name) => paintBytes(canvases[name], pictures[name]));
  const draw = () => work.follow("styles", work.changesTo("style.surface"), { size: THUMBNAIL_PX }, show, { quiet: true });
  return { node, draw };
}

export function portraitJob(work) {
  let mode = "drawing";
  const canvas = html("canvas", { class: "picture", role: "img", "aria-label": "The portrait" });
  const sheet = html("div", { class: "sheet paper" }, canvas);
  const pane = html("div", { class: "pane grab", tabindex: 0, role: "application", "aria-label": "Portrait: arrow keys turn it, plus and minus zoom" }, sheet);
  const hint = html("p", { class: "hint" }, HINTS[mode]);
  const sun = pane.appendChild(lamp(work, pane, LIGHT));
  const styles = stylePicker(work);
  const plotter = section("Plotter", work.controls.folded.Plotter.map((name) => control(work, name)));
  plotter.hidden = true;

  const pose = turning(work, POSE);
  const zoom = (factor) => work.nudge({ "view.zoom": rounded(clamp(work.value("view.zoom") * factor, 0.2, 20), 3) });
  listen(pane, { press: pose.press, zoom, pan: (dx, dy) => work.nudge({ "view.target": panned(work, dx, dy) }) }, sheet);
  pane.onkeydown = pose.key;
  pane.ondblclick = () => work.change({ "view.yaw": null, "view.pitch": null, "view.zoom": null, "view.target": null });

  let side = 0;
  async function show(bytes, what) {
    await paintBytes(canvas, bytes);
    sheet.style.setProperty("--aspect", canvas.width / canvas.height);
    canvas.dataset.shows = what;
    if (what !== "trial") styles.draw();
  }
  const pace = new Pace();
  let unseen = 0;
  async function draw() {
    sun.place();
    if (!side || work.closed) return;
    const { trial, state } = work;
    const trying = Object.keys(trial).length > 0;
    if (trying && unseen >= FRAMES_AHEAD) return;
    const size = Math.round(clamp(side * (trying ? pace.sharpness : devicePixelRatio), 64, trying ? LARGEST_MOVING_PX : LARGEST_STILL_PX));
    const name = mode === "plot" && !trying ? "plot" : "frame";
    const parameters = name === "plot" ? { size } : { size, trial };
    const what = trying ? "trial" : mode;
    const shown = work.follow(name, [state.changes, parameters], parameters, (bytes) => show(bytes, what), { key: "picture" });
    if (!shown || !trying) return;
    unseen++;
    await shown;
    requestAnimationFrame(() => (unseen--, pace.frame(), Object.keys(work.trial).length && draw()));
  }
  work.watch(draw);
  new ResizeObserver(([{ contentRect }]) => {
    side = Math.max(contentRect.width, contentRect.height);
    draw();
  }).observe(sheet);

  function choose(chosen) {
    mode = chosen;
    [sun.hidden, plotter.hidden] = [mode === "plot", mode !== "plot"];
    hint.textContent = HINTS[mode];
    draw();
  }

  const live = (name) => !name.startsWith("style.surface") && !name.startsWith("plot");
  return {
    views: [choices("View", { drawing: "Drawing", plot: "Plot" }, mode, choose)],
    stage: [html("div", { class: "panes" }, pane), hint],
    side: [plotter, section("Style", styles.node), ...settingsPanel(work, live)],
  };
}
