// A labelled control for each setting, from the descriptions that controls.py reads off the models.
import { button, capitalised, html, iconButton } from "./dom.js";

const NOTCHES = 200;
const WORDS = { "-x": "−x", "-y": "−y", "-z": "−z", cpu: "CPU", gpu: "GPU" };
let made = 0;

function slider({ label, type, range: [low, high] }, { tried, commit }) {
  const logarithmic = low > 0 && high / low > 10 && high > 1;
  const [stretch, shrink] = logarithmic ? [Math.log, Math.exp] : [Number, Number];
  const whole = type === "integer" && high - low <= NOTCHES && !logarithmic;
  const notches = whole ? high - low : NOTCHES;
  const input = html("input", { type: "range", max: notches, "aria-label": `${label} slider` });
  const read = () => {
    const value = shrink(stretch(low) + (input.value / notches) * (stretch(high) - stretch(low)));
    return type === "integer" ? Math.round(value) : Number(value.toPrecision(3));
  };
  input.oninput = () => tried(read());
  input.onchange = () => commit(read());
  input.show = (value) => {
    input.ariaValueText = value ?? "auto";
    // Among small whole numbers several notches mean the same, and a key must get past them.
    if (value !== read()) input.value = (notches * (stretch(value ?? low) - stretch(low))) / (stretch(high) - stretch(low));
  };
  return input;
}

// Each gives { input, extra, show }.
const INPUTS = {
  boolean(field, { commit }) {
    const input = html("input", { type: "checkbox", onchange: () => commit(input.checked) });
    return { input, show: (value) => (input.checked = value) };
  },
  choice({ choices, optional }, { commit }) {
    const options = choices.map((value) => new Option(WORDS[value] ?? (value.length > 1 ? capitalised(value) : value), value));
    const input = html("select", { onchange: () => commit(input.value || null) }, optional && new Option("Auto", ""), options);
    return { input, show: (value) => (input.value = value ?? "") };
  },
  number(field, { tried, commit }) {
    const input = html("input", { type: "number", step: "any", placeholder: "auto" });
    input.onchange = () => commit(input.value === "" ? null : Number(input.value));
    const extra = field.range && slider(field, { tried: (value) => tried((input.value = value)), commit });
    return { input, extra, show: (value) => ((input.value = value ?? ""), extra?.show(value)) };
  },
  string({ example }, { commit }) {
    const input = html("input", { type: "text", placeholder: example ?? "auto", onchange: () => commit(input.value.trim() || null) });
    return { input, show: (value) => (input.value = value ?? "") };
  },
  array(field, { commit }) {
    const item = (word) => (Number.isFinite(Number(word)) ? Number(word) : word);
    const { input, show } = INPUTS.string({ example: "none" }, { commit: (text) => commit(text?.split(/,?\s+/).map(item) ?? null) });
    return { input, show: (value) => show(value.join(" ")) };
  },
  colour(field, { tried, commit }) {
    const { input, show } = INPUTS.string(field, { commit });
    const extra = html("input", { type: "color", "aria-label": `${field.label} colour` });
    extra.oninput = () => tried(extra.value);
    extra.onchange = () => commit(extra.value);
    const namer = document.createElement("canvas").getContext("2d");
    return { input, extra, show: (value) => (show(value), (namer.fillStyle = "white"), (namer.fillStyle = value), (extra.value = namer.fillStyle)) };
  },
};
INPUTS.integer = INPUTS.number;

// A `live` setting is quick enough for the picture to follow its slider.
export function control(work, name, live = () => false) {
  const field = work.controls.fields[name];
  const id = `control-${made++}`;
  const problem = html("p", { class: "problem", role: "alert", id: `${id}-problem` });
  let shown;
  async function commit(value) {
    try {
      await work.change({ [name]: value });
      problem.textContent = "";
      shown = undefined;
      follow();
    } catch (error) {
      problem.textContent = capitalised(error.message.replace(`${name}: `, "").replace(name, "it"));
    }
    input.ariaInvalid = Boolean(problem.textContent);
  }
  const tried = (value) => live(name) && work.try({ [name]: value });
  const { input, extra, show } = INPUTS[field.type](field, { tried, commit });
  input.id = id;
  input.setAttribute("aria-describedby", problem.id);
  const reset = iconButton("undo", `Reset ${field.label.toLowerCase()}`, () => commit(null));
  function follow() {
    const value = JSON.stringify([work.value(name), name in work.state.changes]);
    if (value === shown) return; // so as not to disturb typing
    shown = value;
    show(work.value(name));
    reset.hidden = !(name in work.state.changes);
    problem.textContent = input.ariaInvalid = "";
  }
  work.watch(follow);
  const label = html("label", { for: id }, field.label);
  return html("div", { class: `control ${field.type}`, title: field.help }, html("div", { class: "name" }, label, reset), extra, input, problem);
}

// The help of whichever control in `container` has the focus, since a finger raises no tooltip.
export function helpLine(container) {
  const node = html("p", { class: "help" });
  container.addEventListener("focusin", ({ target }) => (node.textContent = target.closest(".control")?.title ?? ""));
  return node;
}

export const section = (title, ...children) => html("section", { "aria-label": title }, html("h2", {}, title), ...children);

// The plain controls, then the rest folded away. A fold is built when it is first opened.
export function settingsPanel(work, live, applies = () => true) {
  const controlsFor = (names) => names.map((name) => control(work, name, live));
  const groups = (all) =>
    Object.entries(all).map(([title, names]) => [title, names.filter(applies)]).filter(([, names]) => names.length);
  function fold([title, names]) {
    const node = html("details", {}, html("summary", {}, title));
    node.addEventListener("toggle", () => node.append(...controlsFor(names)), { once: true });
    return node;
  }
  const resetAll = () => work.change(Object.fromEntries(Object.keys(work.state.changes).map((name) => [name, null])));
  return [
    ...groups(work.controls.plain).map(([title, names]) => section(title, controlsFor(names))),
    html("details", { class: "more" }, html("summary", {}, "All settings"), groups(work.controls.folded).map(fold), button("Reset all settings", resetAll)),
  ];
}
