// The chosen piece: its glass, its grain, and other glass for it.
import { section } from "./controls.js";
import { button, choices, html, iconButton, paintBytes } from "./dom.js";
import { attempt } from "./status.js";

export function inspector(work, edit, close) {
  let piece;
  let stock = "library";
  let page = 0;
  let listed;
  const name = html("p", { class: "glass-name" });
  const swatches = html("div", { class: "swatches" });
  const more = button("More glass", () => list(page + 1));
  const search = html("input", { type: "search", placeholder: "Search all, such as blue streaky", "aria-label": "Search the glass", oninput: () => list(0) });
  const grain = html("input", { type: "range", id: "grain", min: -90, max: 90, step: 5 });
  const degrees = html("output", { for: "grain" });
  grain.oninput = () => (degrees.value = `${grain.value}°`);
  grain.onchange = () => edit("set_grain", piece.id, Number(grain.value));
  const node = section("Piece",
    iconButton("close", "Close", close), name,
    html("div", { class: "control number" }, html("div", { class: "name" }, html("label", { for: "grain" }, "Grain")), grain, degrees),
    choices("Glass from", { library: "Suggested", panel: "In this panel" }, stock, (chosen) => ((stock = chosen), list(0))),
    search, swatches, more);
  node.classList.add("inspector");

  function markChosen() {
    for (const each of swatches.children) each.ariaPressed = each.dataset.code === piece?.glass.code;
  }

  function swatch({ code, name: title, swatch: bytes }) {
    const [canvas, from] = [html("canvas"), stock];
    paintBytes(canvas, bytes);
    const pick = () => edit("set_glass", piece.id, from, code);
    return button([canvas, html("span", {}, code)], pick, { title, "aria-label": `${code} ${title}`, "data-code": code });
  }

  async function list(wanted) {
    const parameters = { piece: piece.id, stock, words: search.value, page: wanted };
    const found = await attempt("offers", () => work.call("offers", parameters, { key: "offers", quiet: true }));
    if (!found) return;
    page = wanted;
    if (!page) swatches.replaceChildren();
    swatches.append(...found.glasses.map(swatch));
    if (!swatches.firstChild) swatches.append(html("p", {}, "No glass matches."));
    more.hidden = !found.more;
    markChosen();
  }

  return {
    node,
    show(chosen) {
      piece = chosen;
      node.hidden = !piece;
      if (!piece) return (listed = undefined);
      node.firstChild.textContent = `Piece ${piece.id + 1}`;
      name.textContent = `${piece.glass.code} · ${piece.glass.name}`;
      grain.value = piece.grain - 180 * Math.round(piece.grain / 180);
      grain.oninput();
      markChosen();
      const signature = [piece.id, work.state.library].join();
      if (listed !== signature) list(0);
      listed = signature;
    },
  };
}
