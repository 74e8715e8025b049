// The first page: the two jobs with their samples, and earlier work.
import { html, iconButton, paintBytes } from "./dom.js";
import { filePicker } from "./files.js";
import { call } from "./server.js";
import { attempt } from "./status.js";

const JOBS = {
  portrait: { title: "Portrait", line: "A 3D scan, drawn in pen and ink.", pick: "Open a scan…" },
  glass: { title: "Glass", line: "A photo, as a window to cut.", pick: "Open a photo…" },
};

export async function homePage() {
  const works = await call("works");
  const canvases = new Map();
  function card({ work, name, sample, kind }) {
    const label = sample ? `Try the ${name.split(".")[0]}` : name;
    canvases.set(work, html("canvas"));
    const remove = () => confirm(`Remove ${name} and its edits from the studio?`) && attempt("remove", () => call("remove", { work }));
    return html("li", { class: kind },
      html("a", { href: `#${work}` }, canvases.get(work), html("span", {}, label)),
      !sample && iconButton("close", `Remove ${name}`, remove));
  }
  const job = ([kind, { title, line, pick }]) =>
    html("section", { class: "job" },
      html("ul", { class: "samples" }, works.filter((each) => each.sample && each.kind === kind).map(card)),
      html("div", {}, html("div", {}, html("h2", {}, title), html("p", {}, line)), filePicker(pick, { kind, primary: true })));
  const own = works.filter(({ sample }) => !sample);
  const node = html("main", { class: "home" },
    html("header", {}, html("h1", {}, html("img", { src: "logo.svg", alt: "" }), "inkglass"),
      html("p", {}, "Drop a scan, a photo, a panel or a folder of glass photos anywhere. It stays on this computer.")),
    html("div", { class: "jobs" }, Object.entries(JOBS).map(job)),
    own.length > 0 && html("section", {}, html("h2", {}, "Your work"), html("ul", { class: "recent" }, own.map(card))));

  // One at a time, so that opening a work waits for one at most.
  async function illustrate() {
    for (const [work, canvas] of canvases) {
      if (!node.isConnected) return;
      const bytes = await call("thumbnail", { work }).catch(() => null); // Opening it will say why.
      if (bytes) await paintBytes(canvas, bytes);
    }
  }
  return { node, title: "inkglass", start: illustrate };
}
