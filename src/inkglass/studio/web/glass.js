// The glass job: the panel, the photo, and the tools for both.
import { section, settingsPanel } from "./controls.js";
import { button, choices, clamp, html, icon, paintBytes } from "./dom.js";
import { filePicker } from "./files.js";
import { keyboardCursor, listen } from "./gestures.js";
import { inspector } from "./inspector.js";
import { litWindow, panelOf } from "./lit-window.js";
import { panelTools } from "./panel-tools.js";
import { photoPane } from "./photo.js";
import { changedBox, Plan } from "./plan.js";
import { attempt, clear, say } from "./status.js";
import { magnifier } from "./zoom.js";

const LARGEST_MAPS_PX = 2560;
const RESIZE_MS = 150;
const MM_PER_UNIT = { mm: 1, cm: 10, in: 25.4 };
const TOOLS = {
  look: { icon: "sun", label: "Look", hint: "Drag the sun to move the light, and the window to look from aside." },
  glass: { label: "Glass", hint: "Click a piece to change its glass or turn its grain." },
  merge: { label: "Merge", hint: "Click a seam to remove it and join its two pieces." },
  draw: { label: "Draw", hint: "Draw a line across pieces to divide them. Its ends find the nearest seams." },
  move: { label: "Move", hint: "Drag a seam to bend it, or a junction to move it." },
  face: { label: "Face", photo: true, hint: "Drag round a face. On the panel it is painted; on the photo it also gets its own piece." },
  crop: { label: "Crop", photo: true, redesigns: true, hint: "Drag a box on the photo." },
  subject: { label: "Subject", photo: true, redesigns: true, hint: "Brush roughly over the subject in the photo." },
  detail: { label: "Detail", photo: true, redesigns: true, hint: "Brush the photo where you want smaller pieces." },
};

function summaryOf({ pieces, width, height, unit }) {
  const length = (mm) => Number((mm / MM_PER_UNIT[unit]).toFixed(unit === "mm" ? 0 : 1));
  const counted = (count, one, many) => `${count} ${count === 1 ? one : many}`;
  const glasses = new Set(pieces.map(({ glass }) => glass.code)).size;
  return `${counted(pieces.length, "piece", "pieces")} · ${counted(glasses, "glass", "glasses")} · ${length(width)} × ${length(height)} ${unit}`;
}

function faultNotice(faulty, repair) {
  const reasons = [...new Set(faulty.flatMap(({ faults }) => faults))].join(", ");
  const subject = faulty.length > 1 ? `${faulty.length} pieces` : `Piece ${faulty[0].id + 1}`;
  return html("p", { class: "pill fault" }, html("span", {}, `${subject} cannot be cut: ${reasons}`), button("Repair", repair));
}

// What goes with a tool of the photo: the brush's size, and a way to clear its marks.
function toolOptions(work, tool, brush) {
  const clearer = (label, act) => button(label, () => attempt("change", act));
  if (tool === "crop") return [clearer("Whole photo", () => work.change({ "design.crop": "0,0,1,1" }))];
  if (tool === "face" && work.state.design) return [clearer("Clear the photo’s marks", () => work.change({ "design.face": null }))];
  if (tool !== "subject" && tool !== "detail") return [];
  const size = html("input", { type: "range", min: 0.01, max: 0.15, step: 0.005, value: brush.radius, oninput: () => (brush.radius = Number(size.value)) });
  const erase = html("input", { type: "checkbox", checked: brush.erase, onchange: () => (brush.erase = erase.checked) });
  return [html("label", {}, "Size", size), html("label", {}, erase, "Erase"), clearer("Clear", () => work.call("forget", { what: tool }))];
}

function ownFiles(work) {
  const row = (what, label, picker) => {
    const name = html("span");
    const forget = button("Remove", () => attempt("change", () => work.call("forget", { what })));
    work.watch(() => {
      name.textContent = work.state[what]?.split("/").at(-1) ?? label;
      [picker.hidden, forget.hidden] = [Boolean(work.state[what]), !work.state[what]];
    });
    return html("div", { class: "own-file" }, name, picker, forget);
  };
  return section("Your own",
    row("library", "Photos of your glass", filePicker("Folder…", { kind: "glass", folder: true })),
    row("scene", "An .hdr panorama", filePicker("File…", { kind: "glass", accept: ".hdr" })));
}

export function glassJob(work) {
  const shown = { view: "window", photo: "off", tool: "look", piece: undefined };
  const brush = { radius: 0.05, erase: false };
  const plan = new Plan();
  const beneath = html("canvas", { class: "picture beneath" });
  const sheet = html("div", { class: "sheet" });
  const lit = litWindow(work, sheet);
  sheet.append(lit.canvas, beneath, plan.node, lit.sun);
  const pane = html("div", { class: "pane panel", tabindex: 0, role: "application", "aria-label": "Panel: arrow keys move the cross, Enter clicks, Space begins and ends a drag" }, sheet);
  const photo = photoPane(work, brush);
  const [faults, hint, summary] = [html("div", { class: "faults-notice", role: "status" }), html("div", { class: "hint" }), html("p", { class: "summary" })];
  const panes = html("div", { class: "panes" }, photo.node, pane, faults);

  async function edit(name, ...parameters) {
    const done = await attempt("change", () => work.call("edit", { design: plan.data.design, name, arguments: parameters }));
    if (done === undefined) plan.mark();
  }
  const details = inspector(work, edit, () => show({ piece: undefined }));
  const tools = panelTools(plan, edit, (piece) => show({ piece }));
  const inMillimetres = (act) => act && ((point) => act(plan.inMillimetres(point)));
  const hand = {
    ...magnifier(sheet),
    hover: (point) => plan.data && (point ? inMillimetres(tools[shown.tool]?.hover)?.(point) : tools[shown.tool]?.hover && plan.mark()),
    press(point) {
      if (shown.tool === "look") return shown.view === "window" && shown.photo !== "beneath" ? lit.turning.press(point) : undefined;
      const { move, end, cancel } = (plan.data && inMillimetres(tools[shown.tool]?.press)?.(point)) ?? {};
      return { move: inMillimetres(move), end: inMillimetres(end), cancel };
    },
  };
  pane.addEventListener("keydown", (event) => {
    if (shown.tool === "look") lit.turning.key(event);
  });
  listen(pane, hand, sheet);
  keyboardCursor(pane, hand, sheet);
  pane.ondblclick = () => shown.tool === "look" && work.change({ "lighting.yaw": null, "lighting.pitch": null });

  const offered = Object.entries(TOOLS).filter(([, { redesigns }]) => work.state.design || !redesigns);
  const toolLabels = Object.fromEntries(offered.map(([name, tool]) => [name, [icon(tool.icon ?? name), html("span", {}, tool.label)]]));
  const toolbar = choices("Tool", toolLabels, shown.tool, (tool) => show({ tool, piece: undefined }), "tools");
  const views = choices("View", { window: "Window", pattern: "Pattern" }, shown.view, (view) => show({ view }));
  const photos = choices("Photo", { off: "No photo", beside: "Beside", beneath: "Beneath" }, shown.photo, (where) => show({ photo: where, tool: TOOLS[shown.tool].redesigns ? "look" : shown.tool }));

  let side = 0;
  let hinted;
  function show(update = {}) {
    if (work.closed) return;
    const { tool, view } = Object.assign(shown, update);
    const { design, subject, detail } = work.state;
    const where = TOOLS[tool].photo && design && !update.photo ? "beside" : shown.photo;
    Object.assign(pane.dataset, { view, tool, photo: where });
    toolbar.choose(tool);
    photos.choose(where);
    photo.node.hidden = where !== "beside";
    const isLit = view === "window" && where !== "beneath";
    const advice = tool === "look" && !isLit ? "Scroll or pinch to zoom, and Shift-drag to pan." : TOOLS[tool].hint;
    if (hinted !== advice) {
      hinted = advice;
      hint.replaceChildren(html("span", {}, advice), ...toolOptions(work, tool, brush));
      photo.use(tool);
      plan.mark();
    }
    plan.node.classList.toggle("tilted", Boolean(work.value("lighting.yaw") || work.value("lighting.pitch")));
    const piece = plan.piece(shown.piece);
    details.show(piece);
    plan.choose(piece);

    if (side && isLit) lit.follow(clamp(Math.round(side * devicePixelRatio), 64, LARGEST_MAPS_PX), tool !== "look");
    else lit.hide();
    work.follow("plan", [panelOf(work.state), work.value("design.limits")], {}, showPlan, { interrupt: true });
    if (where !== "off") work.follow("photos", [design, subject, detail], {}, showPhotos);
  }

  function showPlan(data) {
    if (plan.data?.design !== data.design) shown.piece = undefined;
    attempt("maps", () => lit.patch(plan.data, data, changedBox(plan.data, data)));
    plan.show(data);
    sheet.style.setProperty("--aspect", data.width / data.height);
    summary.textContent = summaryOf(data);
    faults.replaceChildren(...(plan.faulty.length ? [faultNotice(plan.faulty, () => edit("repair_panel"))] : []));
    arrange();
    side ||= Math.max(sheet.clientWidth, sheet.clientHeight);
    show();
  }

  async function showPhotos(pictures) {
    if (!pictures.part) return say("photo", "This panel holds no photo.");
    await Promise.all([paintBytes(beneath, pictures.part), photo.show(pictures)]);
  }

  // The photo goes above the panel where that leaves both larger.
  function arrange() {
    panes.classList.toggle("stacked", plan.data?.width / plan.data?.height > panes.clientWidth / panes.clientHeight);
  }
  new ResizeObserver(arrange).observe(panes);

  let resizing;
  new ResizeObserver(() => {
    clearTimeout(resizing);
    resizing = setTimeout(() => plan.data && ((side = Math.max(sheet.clientWidth, sheet.clientHeight)), show()), RESIZE_MS);
  }).observe(sheet);

  let before = work.state;
  work.watch(() => {
    const { design, canRedo, edited } = work.state;
    if (before.edited && !edited && design !== before.design && !canRedo) {
      say("redesigned", "This is a new design. Undo brings back your hand edits.");
    }
    if (edited) clear("redesigned");
    before = work.state;
    show();
  });

  const designed = (name) => work.state.design || /^(lighting|design\.limits)/.test(name);
  const settings = settingsPanel(work, (name) => name.startsWith("lighting"), designed);
  settings.at(-1).lastChild.before(ownFiles(work));
  return {
    views: [views, photos],
    stage: [toolbar, panes, hint],
    side: [details.node, summary, ...settings],
    close: lit.close,
  };
}
