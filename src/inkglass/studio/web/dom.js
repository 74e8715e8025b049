// Elements are built from nodes and text, never from markup, so that a file's name stays text.

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

export const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const ICONS = {
  undo: "M9 5 4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  redo: "m15 5 5 5-5 5m5-5H10a5 5 0 0 0 0 10h3",
  close: "M6 6l12 12M18 6 6 18",
  sun: "M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8M12 2v2m0 16v2M2 12h2m16 0h2M5 5l1.4 1.4M17.6 17.6 19 19M5 19l1.4-1.4M17.6 6.4 19 5",
  glass: "M5 9l8-6 7 7-4 11-10-3zM10 12l4-3m-3 7 4-3",
  merge: "M4 5h16v14H4zM12 5v2m0 4v2m0 4v2",
  draw: "m4 20 1-5L16 4l4 4L9 19zM14 6l4 4",
  move: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3m12-6 3 3-3 3",
  face: "M12 3a8 9 0 1 0 0 18 8 9 0 0 0 0-18M9 10v1m6-1v1m-6 4c2 2 4 2 6 0",
  crop: "M7 2v15h15M2 7h15v15",
  subject: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8M4 21c0-8 16-8 16 0",
  detail: "M4 4h16v16H4zM12 4v16M4 12h16m-4 0v8m-4-4h8",
};

export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));

export const button = (content, onclick, attributes = {}) =>
  html("button", { type: "button", onclick, ...attributes }, content);

export const iconButton = (name, label, onclick) =>
  button(icon(name), onclick, { class: "bare", "aria-label": label, title: label });

let groups = 0;

// One of a few, as radio buttons. `options` maps each value to its text or nodes.
export function choices(label, options, chosen, onchoose, kind = "segments") {
  const name = `group-${groups++}`;
  const option = ([value, content]) =>
    html("label", {}, html("input", { type: "radio", name, value, onchange: () => onchoose(value) }), content);
  const node = html("div", { class: kind, role: "radiogroup", "aria-label": label }, Object.entries(options).map(option));
  node.choose = (value) => node.querySelectorAll("input").forEach((input) => (input.checked = input.value === value));
  node.choose(chosen);
  return node;
}

// A canvas needs no address for its picture, so there is nothing to release afterwards.
export async function paintBytes(canvas, bytes) {
  const turn = (canvas.turn = (canvas.turn ?? 0) + 1);
  const bitmap = await createImageBitmap(new Blob([bytes]));
  if (turn < canvas.shown) return bitmap.close();
  canvas.shown = turn;
  if (canvas.width !== bitmap.width || canvas.height !== bitmap.height || turn === 1) {
    Object.assign(canvas, { width: bitmap.width, height: bitmap.height });
  }
  canvas.getContext("bitmaprenderer").transferFromImageBitmap(bitmap);
}

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const rounded = (value, digits) => Number(value.toFixed(digits));
export const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
