// Shows the window that page.py embeds. Dragging moves the sun and turns the view.
import { Painter } from "./painter.js";

const data = JSON.parse(document.getElementById("window").textContent);
const canvas = document.querySelector("canvas");
const [status, settingMenu, finishMenu, resetButton] =
  ["status", "setting", "finish", "reset"].map((id) => document.getElementById(id));

const clamp = (value, limit) => Math.min(Math.max(value, -limit), limit);

async function unpack({ width, height, data: text }) {
  const binary = atob(text);
  const deflated = new Uint8Array(binary.length).map((_, i) => binary.charCodeAt(i));
  const stream = new Blob([deflated]).stream().pipeThrough(new DecompressionStream("deflate"));
  const steps = new Uint8Array(await new Response(stream).arrayBuffer());
  const texels = new Uint8Array(steps.length);
  let level = 0;
  let next = 0;
  for (let channel = 0; channel < 4; channel++) {
    for (let i = channel; i < texels.length; i += 4) texels[i] = level = (level + steps[next++]) & 255;
  }
  return { width, height, texels };
}

async function unpackAll(packed) {
  const maps = {};
  for (const [name, map] of Object.entries(packed)) maps[name] = await unpack(map);
  return maps;
}

async function start() {
  const painter = new Painter(canvas, data.optics);
  painter.setMaps(await unpackAll(data.maps), await unpackAll(data.smallMaps));
  const scenes = {};
  for (const [name, setting] of Object.entries(data.settings)) scenes[name] = await unpackAll(setting.maps);

  let pose;
  let frame;
  function show(next) {
    pose = next;
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => {
      painter.paint(data.settings[settingMenu.value], { ...pose, finish: finishMenu.value });
      canvas.dataset.pose = JSON.stringify(pose);
    });
  }
  function reset() {
    painter.setScene(scenes[settingMenu.value]);
    show({ view: data.view, sun: data.settings[settingMenu.value].sun });
  }
  // `right` and `down` are in picture widths. The sun is carried along with the pointer.
  const move = (right, down) => show({
    view: [clamp(pose.view[0] - 30 * right, 45), clamp(pose.view[1] + 30 * down, 45)],
    sun: [clamp(pose.sun[0] + 65 * right, 90), clamp(pose.sun[1] - 65 * down, 90)],
  });

  let last;
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    last = event;
  };
  canvas.onpointermove = (event) => {
    if (!canvas.hasPointerCapture(event.pointerId) || event.pointerId !== last.pointerId) return;
    const side = Math.max(canvas.clientWidth, canvas.clientHeight);
    move((event.clientX - last.clientX) / side, (event.clientY - last.clientY) / side);
    last = event;
  };
  canvas.onkeydown = (event) => {
    const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (step) move(0.04 * step[0], 0.04 * step[1]);
  };
  resetButton.onclick = settingMenu.onchange = reset;
  finishMenu.onchange = () => show(pose);
  status.textContent = "Drag to move the sun and the view.";
  reset();
}

canvas.addEventListener("webglcontextlost", () => {
  status.textContent = "The graphics driver was reset. Reload the page.";
});
settingMenu.append(...Object.keys(data.settings).map((name) => new Option(name)));
finishMenu.append(...Object.keys(data.optics.metals).map((name) => new Option(name)));
finishMenu.value = data.finish;
start().catch((error) => {
  status.textContent = `The window cannot be shown: ${error.message}.`;
});
