// Shows the page that the address names, and keeps it in step with the server.
import { editorPage } from "./editor.js";
import { acceptDrops } from "./files.js";
import { homePage } from "./home.js";
import { call, connect, news } from "./server.js";
import { attempt, clearErrors, say } from "./status.js";

const view = document.getElementById("view");
let about;
let page;
let visits = 0;

async function visit() {
  const [name, turn] = [location.hash.slice(1), ++visits];
  clearErrors();
  const opened = name && (await attempt("opening", () => editorPage(name, about)));
  const next = opened || (await attempt("connection", homePage));
  if (turn !== visits || !next) return next?.close?.();
  if (!opened) history.replaceState(null, "", location.pathname);
  page?.close?.();
  page = next;
  document.title = page.title;
  document.documentElement.dataset.page = page.work?.state.kind ?? "home";
  view.replaceChildren(page.node);
  page.start?.();
}

news.addEventListener("open", async () => {
  view.inert = false;
  about = await call("describe");
  acceptDrops(about.limits);
  visit();
});
news.addEventListener("lost", () => {
  if (view.inert) return;
  view.inert = true;
  view.querySelector("dialog")?.close();
  say("connection", "The studio has stopped. Your work is saved: run inkglass studio to carry on.", { error: true });
});
news.addEventListener("changed", ({ detail: state }) => page?.work?.state.work === state.work && page.work.refresh(state));
news.addEventListener("removed", ({ detail: name }) => (!page?.work || page.work.state.work === name) && visit());
onhashchange = () => about && visit();
onkeydown = (event) => page?.key?.(event);
onpagehide = () => page?.work?.settle();
connect();
