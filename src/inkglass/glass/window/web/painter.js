// Lights a baked window on a canvas with WebGL2. page.py describes the data that it takes.
// A map is { width, height, texels }, where texels is a Uint8Array of RGBA.

const radians = (degrees) => (degrees * Math.PI) / 180;
const scaled = (vector, factor) => vector.map((value) => value * factor);

export class Painter {
  #canvas;
  #gl;
  #optics;
  #light;
  #blur;
  #maps = {};
  #smallMaps = {};
  #scene = {};
  #glow = [];

  constructor(canvas, optics) {
    this.#canvas = canvas;
    this.#optics = optics;
    this.#gl = canvas.getContext("webgl2", { alpha: false, antialias: false, preserveDrawingBuffer: true });
    if (!this.#gl) throw new Error("this browser has no WebGL2");
    this.#light = this.#program(optics.shaders.window);
    this.#blur = this.#program(optics.shaders.blur);
  }

  // Each holds colour_map and surface_map. The canvas takes the size of the first.
  setMaps(maps, smallMaps) {
    this.#maps = this.#replaced(this.#maps, maps);
    this.#smallMaps = this.#replaced(this.#smallMaps, smallMaps);
    for (const { texture, framebuffer } of this.#glow) {
      this.#gl.deleteFramebuffer(framebuffer);
      this.#gl.deleteTexture(texture);
    }
    this.#glow = [0, 1].map(() => this.#target(smallMaps.colour_map));
    const { width, height } = maps.colour_map;
    const resized = width !== this.#canvas.width || height !== this.#canvas.height;
    if (resized) Object.assign(this.#canvas, { width, height }); // which clears it
  }

  // Replaces a box of the maps and of the small ones, each as { maps, at }, and relights that box.
  patch({ part, smallPart }, { rig, smallRig }, pose) {
    const gl = this.#gl;
    for (const [textures, { maps, at }] of [[this.#maps, part], [this.#smallMaps, smallPart]]) {
      for (const [name, { width, height, texels }] of Object.entries(maps)) {
        gl.bindTexture(gl.TEXTURE_2D, textures[name]);
        gl.texSubImage2D(gl.TEXTURE_2D, 0, ...at, width, height, gl.RGBA, gl.UNSIGNED_BYTE, texels);
      }
    }
    this.#bloom(smallRig, pose);
    const [[left, top], { width, height }] = [part.at, part.maps.colour_map];
    const headOn = pose.view.every((angle) => angle === 0);
    if (headOn) gl.enable(gl.SCISSOR_TEST);
    gl.scissor(left, this.#canvas.height - top - height, width, height);
    this.#lightPass(this.#canvas, this.#maps, this.#glow[0], rig, pose);
    gl.disable(gl.SCISSOR_TEST);
  }

  // `maps` holds behind_map and front_map.
  setScene(maps) {
    this.#scene = this.#replaced(this.#scene, maps);
  }

  // `pose` is { view: [yaw, pitch], sun: [azimuth, elevation], finish }, in degrees.
  paint({ rig, smallRig }, pose) {
    this.#bloom(smallRig, pose);
    this.#lightPass(this.#canvas, this.#maps, this.#glow[0], rig, pose);
  }

  #bloom(smallRig, pose) {
    const [first, second] = this.#glow;
    const blur = (from, to, stride) =>
      this.#run(this.#blur, to, { glow_map: from.texture }, { stride, weights: this.#optics.glowWeights });
    this.#lightPass(first, this.#smallMaps, second, smallRig, pose);
    blur(first, second, [1 / first.width, 0]);
    blur(second, first, [0, 1 / first.height]);
  }

  #lightPass(target, maps, glow, rig, pose) {
    const textures = { ...maps, ...this.#scene, glow_map: glow.texture };
    this.#run(this.#light, target, textures, this.#uniforms(rig, pose, target));
  }

  #texture({ width, height, texels }) {
    const gl = this.#gl;
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, texels);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
    return texture;
  }

  #replaced(textures, maps) {
    Object.values(textures).forEach((texture) => this.#gl.deleteTexture(texture));
    return Object.fromEntries(Object.entries(maps).map(([name, map]) => [name, this.#texture(map)]));
  }

  #target({ width, height }) {
    const gl = this.#gl;
    const texture = this.#texture({ width, height, texels: null });
    const framebuffer = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    return { width, height, texture, framebuffer };
  }

  #program(fragment) {
    const gl = this.#gl;
    const program = gl.createProgram();
    for (const [kind, source] of [[gl.VERTEX_SHADER, this.#optics.shaders.screen], [gl.FRAGMENT_SHADER, fragment]]) {
      const shader = gl.createShader(kind);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
    return program;
  }

  #run(program, target, textures, uniforms) {
    const gl = this.#gl;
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

  // The part of build_rig in rig.py that a pose changes.
  #uniforms(rig, { view, sun, finish }, target) {
    const { eyeDistance, metals } = this.#optics;
    const [yaw, pitch, azimuth, elevation] = [...view, ...sun].map(radians);
    const { sin, cos, hypot } = Math;
    const back = [sin(yaw) * cos(pitch), -sin(pitch), cos(yaw) * cos(pitch)];
    const widen = 1 / (1 - (hypot(...rig.half_size) * hypot(back[0], back[1])) / eyeDistance);
    const moved = {
      ...rig,
      eye: scaled(back, eyeDistance),
      right: scaled([cos(yaw), 0, -sin(yaw)], widen),
      down: scaled([sin(yaw) * sin(pitch), cos(pitch), cos(yaw) * sin(pitch)], widen),
      pixel: widen / Math.max(target.width, target.height),
      sun: [sin(azimuth) * cos(elevation), -sin(elevation), -cos(azimuth) * cos(elevation)],
      metal: metals[finish],
    };
    const [x, y] = rig.half_size;
    const box = [-x, -y, 2 * x, 2 * y];
    return {
      ...Object.fromEntries(Object.entries(moved).map(([name, value]) => [`rig_${name}`, value])),
      maps_box: box,
      picture_box: target === this.#canvas ? [-x, y, 2 * x, -2 * y] : box, // A canvas has its first row last.
    };
  }
}
