// The panel lit by the generated shader. The server bakes the maps; light and view move here.
import { html } from "./dom.js";
import { Painter } from "./painter.js";
import { lamp, turning } from "./posing.js";
import { say } from "./status.js";

const VIEW = [{ name: "lighting.yaw", span: -60, limit: 45 }, { name: "lighting.pitch", span: 60, limit: 45 }];
const SUN = [{ name: "lighting.sun_azimuth", span: 110, limit: 55 }, { name: "lighting.sun_elevation", span: -110, limit: 55 }];
const MOVED_HERE = new Set([...VIEW, ...SUN].map(({ name }) => name));
const REST_MS = 1500;
export const panelOf = ({ edited, design }) => edited ?? design ?? "as saved";
const withoutPose = (entries) => entries.filter(([name]) => !MOVED_HERE.has(name));

export function litWindow(work, sheet) {
  const canvas = html("canvas", { class: "picture lit", role: "img", "aria-label": "The lit window" });
  let made;
  const painter = () => (made ??= new Painter(canvas, work.optics)); // Without WebGL2, the pattern still works.
  const loaded = {};
  let setting;
  let facing = false;
  let frame;
  let painted;

  const sunAngles = () => SUN.map(({ name }, axis) => work.value(name) ?? setting?.sun[axis] ?? 0);
  const sun = lamp(work, sheet, SUN, sunAngles);

  const poseNow = () => ({ view: VIEW.map(({ name }) => (facing ? 0 : work.value(name))), sun: sunAngles(), finish: setting.finish });

  function paint() {
    frame = undefined;
    const pose = poseNow();
    if (painted === JSON.stringify(pose)) return;
    painted = JSON.stringify(pose);
    painter().paint(setting, pose);
    Object.assign(canvas.dataset, { pose: painted, shows: loaded.maps });
  }

  function repaint() {
    sun.place();
    if (loaded.maps && loaded.scene) frame ??= requestAnimationFrame(paint);
  }

  function relight(light) {
    if (light.scene) painter().setScene(light.scene);
    loaded.scene ||= Boolean(light.scene);
    painted = undefined;
    setting = light.setting;
    repaint();
  }

  let asked;
  let resting;
  let patches = 0;
  function bake(wanted) {
    asked = wanted;
    clearTimeout(resting);
    work.follow("maps", [wanted, patches], { size: wanted.size }, (baked) => {
      painter().setMaps(baked.maps, baked.smallMaps);
      sheet.style.setProperty("--aspect", canvas.width / canvas.height);
      loaded.maps = wanted.panel;
      relight(baked);
    }, { interrupt: true });
  }

  canvas.addEventListener("webglcontextlost", () => work.closed || say("graphics", "The graphics driver was reset. Reload the page.", { error: true }));
  return {
    canvas,
    sun,
    turning: turning(work, VIEW),
    close: () => made && canvas.getContext("webgl2").getExtension("WEBGL_lose_context")?.loseContext(),

    // Between two plans, only `box` changed. That is shown at once, and the rest, which is only
    // its glow on the pieces round it, when the hand has rested.
    async patch(before, after, box) {
      if (!asked || asked.design !== after.design || asked.panel === panelOf(after)) return;
      const wanted = { design: after.design, panel: panelOf(after), size: asked.size };
      if (!box || !facing || !loaded.maps || asked.panel !== panelOf(before)) return bake(wanted);
      asked = wanted;
      patches++;
      clearTimeout(resting);
      resting = setTimeout(() => work.closed || bake(asked), REST_MS);
      const parts = await work.call("patch", { size: wanted.size, box });
      painter().patch(parts, setting, poseNow());
      canvas.dataset.shows = loaded.maps = wanted.panel;
    },

    // While it is out of sight, nothing is baked.
    hide: () => (asked = clearTimeout(resting)),

    // While `faced`, it is seen square on, to be edited.
    follow(size, faced) {
      facing = faced;
      const wanted = { design: work.state.design, panel: panelOf(work.state), size };
      const patchable = faced && asked && asked.design === wanted.design && asked.size === size;
      if (!patchable) bake(wanted);
      const scene = `${work.value("lighting.environment")} ${work.state.scene}`;
      const trial = withoutPose(Object.entries(work.trial));
      const sunIsOwn = SUN.map(({ name }) => work.value(name) === null);
      const lighting = [scene, work.value("preset"), withoutPose(work.changesTo("lighting")), trial, sunIsOwn];
      work.follow("light", lighting, { size, trial: Object.fromEntries(trial) }, relight);
      repaint();
    },
  };
}
