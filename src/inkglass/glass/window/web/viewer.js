// Lights the window that page.py embeds. Dragging moves the sun and turns the view.
const data = JSON.parse(document.getElementById("window").textContent);
const canvas = document.querySelector("canvas");
const [status, settingMenu, finishMenu, resetButton] =
  ["status", "setting", "finish", "reset"].map((id) => document.getElementById(id));
const gl = canvas.getContext("webgl2", { alpha: false, antialias: false, preserveDrawingBuffer: true });

const radians = (degrees) => (degrees * Math.PI) / 180;
const clamp = (value, limit) => Math.min(Math.max(value, -limit), limit);
const scaled = (vector, factor) => vector.map((value) => value * factor);

function makeTexture(width, height, texels) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, texels);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
  return texture;
}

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
  return makeTexture(width, height, texels);
}

async function unpackAll(maps) {
  const textures = {};
  for (const [name, packed] of Object.entries(maps)) textures[name] = await unpack(packed);
  return textures;
}

function makeTarget({ width, height }) {
  const texture = makeTexture(width, height, null);
  const framebuffer = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  return { width, height, texture, framebuffer };
}

function makeProgram(fragment) {
  const program = gl.createProgram();
  for (const [kind, source] of [[gl.VERTEX_SHADER, data.shaders.screen], [gl.FRAGMENT_SHADER, fragment]]) {
    const shader = gl.createShader(kind);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
  return program;
}

function run(program, target, textures, uniforms) {
  gl.useProgram(program);
  gl.bindFramebuffer(gl.FRAMEBUFFER, target.framebuffer ?? null);
  gl.viewport(0, 0, target.width, target.height);
  Object.entries(textures).forEach(([name, texture], unit) => {
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.uniform1i(gl.getUniformLocation(program, name), unit);
  });
  for (const [name, value] of Object.entries(uniforms)) {
    const values = [value].flat();
    gl[`uniform${values.length > 4 ? 1 : values.length}fv`](gl.getUniformLocation(program, name), values);
  }
  gl.drawArrays(gl.TRIANGLES, 0, 3);
}

// The part of build_rig in rig.py that dragging changes.
function uniformsFor(rig, { view, sun }, target) {
  const [yaw, pitch, azimuth, elevation] = [...view, ...sun].map(radians);
  const { sin, cos, hypot } = Math;
  const back = [sin(yaw) * cos(pitch), -sin(pitch), cos(yaw) * cos(pitch)];
  const widen = 1 / (1 - (hypot(...rig.half_size) * hypot(back[0], back[1])) / data.eyeDistance);
  const moved = {
    ...rig,
    eye: scaled(back, data.eyeDistance),
    right: scaled([cos(yaw), 0, -sin(yaw)], widen),
    down: scaled([sin(yaw) * sin(pitch), cos(pitch), cos(yaw) * sin(pitch)], widen),
    pixel: widen / Math.max(target.width, target.height),
    sun: [sin(azimuth) * cos(elevation), -sin(elevation), -cos(azimuth) * cos(elevation)],
    metal: data.metals[finishMenu.value],
  };
  const [x, y] = rig.half_size;
  const box = [-x, -y, 2 * x, 2 * y];
  return {
    ...Object.fromEntries(Object.entries(moved).map(([name, value]) => [`rig_${name}`, value])),
    maps_box: box,
    picture_box: target === canvas ? [-x, y, 2 * x, -2 * y] : box, // A canvas has its first row last.
  };
}

async function makePainter() {
  if (!gl) throw new Error("this browser has no WebGL2");
  const [lightProgram, blurProgram] = [data.shaders.window, data.shaders.blur].map(makeProgram);
  const [maps, smallMaps] = [await unpackAll(data.maps), await unpackAll(data.smallMaps)];
  const [first, second] = [0, 1].map(() => makeTarget(data.smallMaps.colour_map));
  const scenes = {};
  for (const [name, setting] of Object.entries(data.settings)) scenes[name] = await unpackAll(setting.maps);
  const blur = (from, to, stride) =>
    run(blurProgram, to, { glow_map: from.texture }, { stride, weights: data.glowWeights });
  return (pose) => {
    const { rig, smallRig } = data.settings[settingMenu.value];
    const scene = scenes[settingMenu.value];
    run(lightProgram, first, { ...smallMaps, ...scene, glow_map: second.texture }, uniformsFor(smallRig, pose, first));
    blur(first, second, [1 / first.width, 0]);
    blur(second, first, [0, 1 / first.height]);
    run(lightProgram, canvas, { ...maps, ...scene, glow_map: first.texture }, uniformsFor(rig, pose, canvas));
  };
}

function start(paint) {
  let pose;
  let frame;
  function show(next) {
    pose = next;
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => {
      paint(pose);
      canvas.dataset.pose = JSON.stringify(pose);
    });
  }
  const reset = () => show({ view: data.view, sun: data.settings[settingMenu.value].sun });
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
    if (step) move(...scaled(step, 0.04));
  };
  resetButton.onclick = settingMenu.onchange = reset;
  finishMenu.onchange = () => show(pose);
  status.textContent = "Drag to move the sun and the view.";
  reset();
}

canvas.width = data.maps.colour_map.width;
canvas.height = data.maps.colour_map.height;
canvas.addEventListener("webglcontextlost", () => {
  status.textContent = "The graphics driver was reset. Reload the page.";
});
settingMenu.append(...Object.keys(data.settings).map((name) => new Option(name)));
finishMenu.append(...Object.keys(data.metals).map((name) => new Option(name)));
finishMenu.value = data.finish;
makePainter().then(start, (error) => {
  status.textContent = `The window cannot be shown: ${error.message}.`;
});
