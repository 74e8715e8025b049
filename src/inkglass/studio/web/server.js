// Calls to the studio, over one WebSocket that reconnects. connection.py describes the messages.
import { say, setStage } from "./status.js";

const RETRY_MS = 1000;
const waiting = new Map();
let socket;
let calls = 0;

// Sends "open", "lost", "changed" (a work's state) and "removed" (its name).
export const news = new EventTarget();
const tell = (type, detail) => news.dispatchEvent(new CustomEvent(type, { detail }));

function decode(buffer) {
  const end = 4 + new DataView(buffer).getUint32(0, true);
  const text = new TextDecoder().decode(new Uint8Array(buffer, 4, end - 4));
  const withBytes = (value) => {
    if (Array.isArray(value?.bytes)) return new Uint8Array(buffer, end + value.bytes[0], value.bytes[1]);
    if (value && typeof value === "object") for (const key in value) value[key] = withBytes(value[key]);
    return value;
  };
  return end < buffer.byteLength ? withBytes(JSON.parse(text)) : JSON.parse(text);
}

function receive({ id, changed, removed, stage, share, error, result, notices = [] }) {
  if (changed) return tell("changed", changed);
  if (removed) return tell("removed", removed);
  const { resolve, reject, stop, quiet } = waiting.get(id);
  if (stage) return quiet || setStage(id, { label: stage, share, stop });
  waiting.delete(id);
  setStage(id, null);
  for (const notice of quiet ? [] : notices) say(notice, notice);
  if (error) reject(new Error(error));
  else resolve(result);
}

export function connect() {
  socket = new WebSocket(`ws://${location.host}/socket`);
  socket.binaryType = "arraybuffer";
  socket.onopen = () => tell("open");
  socket.onmessage = ({ data }) => receive(decode(data));
  socket.onclose = () => {
    for (const id of waiting.keys()) receive({ id, error: "The studio stopped before that was finished." });
    tell("lost");
    setTimeout(connect, RETRY_MS);
  };
}

// A waiting call gives way to a newer one with the same `key`, and then resolves to undefined.
// With `interrupt`, so does a running one.
export function call(name, parameters = {}, { key, interrupt, stoppable, quiet } = {}) {
  return new Promise((resolve, reject) => {
    if (socket.readyState !== WebSocket.OPEN) throw new Error("The studio is not running.");
    const stop = stoppable && (() => call("nothing", {}, { key, interrupt: true }));
    waiting.set(++calls, { resolve, reject, stop, quiet });
    socket.send(JSON.stringify({ id: calls, call: name, arguments: parameters, key, interrupt }));
  });
}
