// The frame that both jobs share: the bar, the stage, the side panel, undo and downloads.
import { helpLine } from "./controls.js";
import { button, html, iconButton } from "./dom.js";
import { downloadDialog } from "./downloads.js";
import { glassJob } from "./glass.js";
import { portraitJob } from "./portrait.js";
import { call } from "./server.js";
import { attempt } from "./status.js";
import { Work } from "./work.js";

export async function editorPage(name, about) {
  const work = new Work(await call("state", { work: name }), about);
  const job = { portrait: portraitJob, glass: glassJob }[work.state.kind](work);
  const downloads = downloadDialog(work);

  function travel(by) {
    work.settle();
    attempt("change", () => work.call("travel", { by }));
  }
  const [undo, redo] = [iconButton("undo", "Undo", () => travel(-1)), iconButton("redo", "Redo", () => travel(1))];
  work.watch(() => ([undo.disabled, redo.disabled] = [!work.state.canUndo, !work.state.canRedo]));
  function key(event) {
    const by = { z: event.shiftKey ? 1 : -1, y: 1 }[event.key.toLowerCase()];
    if (!by || !(event.ctrlKey || event.metaKey) || event.target.matches("[type=text], [type=search]")) return;
    event.preventDefault();
    travel(by);
  }

  const side = html("aside", { "aria-label": "Settings" }, job.side);
  const node = html("div", { class: "editor" },
    html("header", {},
      html("div", { class: "title" },
        html("a", { href: "#", "aria-label": "inkglass: all work" }, html("img", { src: "logo.svg", alt: "" }), html("span", {}, "inkglass")),
        html("h1", {}, work.state.name)),
      html("div", { class: "views" }, job.views),
      html("div", { class: "actions" }, undo, redo, button("Download", () => (work.settle(), downloads.open()), { class: "primary" }))),
    html("main", { class: "stage" }, job.stage),
    html("div", { class: "side" }, side, helpLine(side)),
    downloads.node);
  return {
    node,
    work,
    key,
    title: `${work.state.name} · inkglass`,
    close() {
      work.settle();
      work.closed = true;
      document.body.append(document.getElementById("status"));
      job.close?.();
    },
  };
}
