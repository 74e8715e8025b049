// Progress and messages, shown over the picture.
import { button, html, iconButton } from "./dom.js";

const PATIENCE_MS = 350;
const NOTICE_MS = 9000;
const progress = document.getElementById("progress");
const messages = document.getElementById("messages");
const stages = new Map();
let patience;

function showProgress() {
  const [{ label, share, stop } = {}] = stages.values();
  if (!label) return progress.replaceChildren();
  if (!progress.firstChild) progress.append(html("p", { class: "pill" }, html("span"), html("progress"), button("Stop")));
  const [text, bar, stopButton] = progress.firstChild.children;
  text.textContent = bar.ariaLabel = label;
  if (share === null) bar.removeAttribute("value");
  else bar.value = share;
  Object.assign(stopButton, { hidden: !stop, onclick: stop });
}

// Quick work passes without a flicker.
export function setStage(job, stage) {
  if (stage) stages.set(job, stage);
  else if (!stages.delete(job)) return;
  if (progress.firstChild || !stages.size) {
    patience = clearTimeout(patience);
    showProgress();
  } else {
    patience ??= setTimeout(showProgress, PATIENCE_MS);
  }
}

// A message replaces the last on its `topic`. Errors stay until they are cleared or dismissed.
export function say(topic, text, { error = false, action } = {}) {
  if ([...messages.children].some((node) => node.textContent === text)) return;
  clear(topic);
  const dismiss = iconButton("close", "Dismiss", () => node.remove());
  const node = html("p", { class: error ? "pill error" : "pill", "data-topic": topic }, html("span", {}, text), action, dismiss);
  messages.append(node);
  if (!error) setTimeout(() => node.remove(), NOTICE_MS);
}

export function clear(topic) {
  for (const node of [...messages.children]) if (node.dataset.topic === topic) node.remove();
}

export const clearErrors = () => messages.querySelectorAll(".error").forEach((node) => node.remove());

// Runs `work`, and shows its failure until the next attempt at that topic succeeds.
export async function attempt(topic, work) {
  try {
    const result = await work();
    clear(topic);
    return result;
  } catch (error) {
    say(topic, error.message, { error: true });
  }
}
