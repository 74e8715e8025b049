// Every file that the command line can write, with its options and the command that writes it.
import { control, helpLine } from "./controls.js";
import { button, choices, html, iconButton } from "./dom.js";

const KEEP_ADDRESS_MS = 60_000;

function save({ name, data }) {
  const href = URL.createObjectURL(new Blob([data]));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_ADDRESS_MS);
}

export function downloadDialog(work) {
  let chosen = work.exports[0];
  const names = Object.keys(work.controls.fields);
  const optionsOf = ({ options }) => names.filter((name) => options.some((option) => name === option || name.startsWith(`${option}.`)));
  const controls = new Map([...new Set(work.exports.flatMap(optionsOf))].map((name) => [name, control(work, name)]));
  const options = html("div", { class: "options" });
  const help = helpLine(options);
  const [line, note, problem] = [html("code"), html("p", { class: "note" }), html("p", { class: "problem", role: "alert" })];
  const copy = button("Copy", () => navigator.clipboard.writeText(line.textContent));
  const command = html("div", { class: "command" }, note, html("div", {}, line, copy));

  const groups = Object.entries(Object.groupBy(work.exports, ({ group }) => group)).map(([title, exports]) => {
    const labels = Object.fromEntries(exports.map(({ label }) => [label, html("span", {}, label)]));
    return choices(title, labels, null, (label) => choose(exports.find((each) => each.label === label)), "chips");
  });
  function choose(each) {
    chosen = each;
    groups.forEach((group) => group.choose(chosen.label));
    options.replaceChildren(...optionsOf(chosen).map((name) => controls.get(name)));
    start.textContent = `Download ${chosen.label.replace(/^\w(?=[a-z]+( |$))/, (first) => first.toLowerCase())}`;
    problem.textContent = help.textContent = "";
    follow();
  }
  function follow() {
    if (!node.open) return;
    const { label } = chosen;
    work.follow("command", [work.state, label], { label }, ({ line: text, needsPanel }) => {
      command.hidden = !text;
      command.dataset.label = label;
      line.textContent = text;
      note.textContent = needsPanel
        ? "From the panel file, which holds your edits, this command writes the same file:"
        : "This command writes the same file:";
    });
  }
  async function download() {
    start.disabled = true;
    try {
      const file = await work.call("download", { label: chosen.label }, { key: "download", stoppable: true });
      if (file) save(file);
      problem.textContent = "";
    } catch (error) {
      problem.textContent = error.message;
    }
    start.disabled = false;
  }

  const start = button("", download, { class: "primary" });
  const footer = html("footer", {}, problem, start);
  const node = html("dialog", { "aria-label": "Download" },
    html("header", {}, html("h1", {}, "Download"), iconButton("close", "Close", () => node.close())),
    html("div", { class: "formats" }, groups.flatMap((group) => [html("h2", {}, group.ariaLabel), group])),
    options, help, command, footer);
  // A modal dialog covers the page, so progress moves into it while it is open.
  const status = document.getElementById("status");
  node.onclose = () => document.body.append(status);
  work.watch(follow);
  return {
    node,
    open() {
      node.showModal();
      footer.before(status);
      choose(chosen);
    },
  };
}
