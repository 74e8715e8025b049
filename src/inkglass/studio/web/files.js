// Opening files that are dropped or picked.
import { button, html } from "./dom.js";
import { call } from "./server.js";
import { attempt, setStage } from "./status.js";

let limits;

async function send(upload, name, file) {
  const response = await fetch(`uploads/${upload}?${new URLSearchParams({ name })}`, { method: "PUT", body: file });
  if (!response.ok) throw new Error(`${name}: ${await response.text()}`);
}

// `listing` gives each file with its path. `kind` says which job they are for, if the user did.
const open = (listing, kind = null) =>
  attempt("opening", async () => {
    const files = await listing;
    if (!files.length) return;
    if (files.length > limits.files || files.reduce((sum, [, { size }]) => sum + size, 0) > limits.bytes) {
      throw new Error(`That is over the limit of ${limits.bytes / 1e9} GB and ${limits.files} files at a time.`);
    }
    const upload = crypto.randomUUID().replaceAll("-", "").slice(0, 16);
    try {
      for (const [done, [name, file]] of files.entries()) {
        setStage(upload, { label: "Opening", share: files.length > 1 ? done / files.length : null });
        await send(upload, name, file);
      }
    } finally {
      setStage(upload, null);
    }
    location.hash = await call("adopt", { upload, kind, into: location.hash.slice(1) || null });
  });

async function gather(entry, files) {
  const promised = (act) => new Promise((resolve, reject) => act(resolve, reject));
  if (entry.name.startsWith(".") || files.length > limits.files) return;
  if (entry.isFile) return files.push([entry.fullPath, await promised(entry.file.bind(entry))]);
  const reader = entry.createReader();
  for (let batch; (batch = await promised(reader.readEntries.bind(reader))).length; ) {
    for (const child of batch) await gather(child, files);
  }
}

async function dropped({ items }) {
  const tops = [...items].filter(({ kind }) => kind === "file").map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  const files = [];
  for (const [entry, file] of tops) {
    if (entry?.isDirectory) await gather(entry, files);
    else files.push([file.name, file]);
  }
  if (tops.length && !files.length) throw new Error("That folder is empty.");
  return files;
}

export function acceptDrops(uploadLimits) {
  limits = uploadLimits;
  const hint = document.getElementById("drop-hint");
  document.ondragover = (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    hint.hidden = false;
  };
  document.ondragleave = (event) => (hint.hidden = !event.relatedTarget);
  document.ondrop = (event) => {
    event.preventDefault();
    hint.hidden = true;
    open(dropped(event.dataTransfer));
  };
}

export function filePicker(label, { kind, folder = false, accept, primary = false }) {
  const input = html("input", { type: "file", hidden: true, multiple: kind === "portrait", webkitdirectory: folder, accept });
  input.onchange = () => {
    open([...input.files].map((file) => [file.webkitRelativePath || file.name, file]), kind);
    input.value = "";
  };
  return html("span", {}, button(label, () => input.click(), { class: primary && "primary" }), input);
}
