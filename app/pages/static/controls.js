// Sliders, fields and buttons. Values stay text here: Python reads and checks them.

import { dataOf, find, findAll, optional } from "./dom.js";
import { nearestStop } from "./stops.js";

/** @import { Figure } from "./figure.js" */
/** @typedef {(name: string, button: HTMLElement) => void} Play */

const SWEEP_MS = 7000;

/**
 * Sweeps one slider back and forth, never ahead of the picture.
 * @param {Figure} figure
 * @returns {Play}
 */
function wirePlay(figure) {
  /** @type {{ button: HTMLElement, timer: number } | null} */
  let playing = null;
  function pause() {
    if (!playing) return;
    clearInterval(playing.timer);
    playing.button.ariaPressed = "false";
    playing = null;
    figure.release();
  }
  figure.on("grab", pause);
  figure.on("pause", pause);
  figure.signal.addEventListener("abort", pause);
  return (name, button) => {
    const again = playing?.button === button;
    pause();
    if (again) return;
    const stops = figure.stops(name);
    const last = stops.length - 1;
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const tick = calm ? 1000 : Math.min(700, Math.max(30, SWEEP_MS / last));
    const stride = Math.max(1, Math.round((last * tick) / SWEEP_MS));
    let [index, direction] = [nearestStop(stops, figure.values[name]), 1];
    figure.touch(name);
    figure.dragging = true;
    button.ariaPressed = "true";
    const timer = setInterval(() => {
      if (figure.waiting) return;
      direction = index === last ? -1 : index === 0 ? 1 : direction;
      index = Math.min(last, Math.max(0, index + direction * stride));
      figure.set({ [name]: stops[index] });
    }, tick);
    playing = { button, timer };
  };
}

/** @param {Figure} figure @param {HTMLElement} control @param {Play} play */
function wireControl(figure, control, play) {
  const name = dataOf(control, "input");
  const stops = figure.stops(name);
  const slider = optional(control, "[type=range]", HTMLInputElement);
  const field = /** @type {HTMLInputElement | HTMLTextAreaElement | null} */ (optional(control, ".typed"));
  const box = optional(control, "[type=checkbox]", HTMLInputElement);
  const menu = optional(control, "select", HTMLSelectElement);
  const radios = findAll(control, "[type=radio]", HTMLInputElement);
  /** @param {string} text */
  const set = (text) => figure.set({ [name]: text });
  /** @type {string | null} */
  let shown = null;
  /** Text that awaits its frame. @type {string | null} */
  let typed = null;
  let editing = false; // Text being edited is not yet sent.

  if (slider) {
    slider.oninput = () =>
      figure.jump({ [name]: stops[Math.round((slider.valueAsNumber - Number(slider.min)) / Number(slider.step))] });
    slider.onfocus = () => figure.touch(name);
    slider.onpointerdown = (down) => {
      if (figure.grab(down)) figure.touch(name);
    };
    const button = find(control, ".play");
    button.onclick = () => play(name, button);
  }
  if (field) {
    field.oninput = () => (editing = true);
    field[field.dataset.live ? "oninput" : "onchange"] = () => {
      editing = false;
      set((shown = typed = field.value));
      if (!figure.waiting) typed = null;
    };
    field.onblur = () => (editing = false);
    figure.on("pause", () => (editing = false));
    field.onfocus = () => figure.emit("pause");
    // A refused value stays in its field, marked, so that it can be mended.
    figure.on("refused", () => {
      if (typed === null) return;
      field.value = typed;
      field.ariaInvalid = "true";
      typed = null;
    });
    figure.on("frame", () => {
      if (figure.waiting) return;
      // Words come back tidied. Rewriting the field would take the space from before the next word.
      if (field.dataset.live && typed === field.value) shown = figure.values[name];
      typed = null;
    });
  }
  if (box) box.onchange = () => set(box.checked ? "1" : "0");
  for (const option of menu ? [menu] : radios) option.onchange = () => set(option.value);
  for (const button of findAll(control, "[data-append]")) {
    const { append } = button.dataset;
    button.onclick = () => set(append ? figure.values[name] + append : figure.values[name].slice(0, -1));
  }
  optional(control, ".reseed")?.addEventListener("click", () => set(String(1 + Math.floor(Math.random() * 999_998))));

  function sync() {
    const text = figure.values[name];
    if (field?.ariaInvalid) [field.ariaInvalid, field.value] = [null, text];
    if (text === shown && typed === null) return;
    shown = text;
    if (field && !editing && field.value !== text) field.value = text;
    if (box) box.checked = text === "1";
    if (menu) menu.value = text;
    for (const radio of radios) radio.checked = radio.value === text;
    if (slider) {
      const index = nearestStop(stops, text);
      slider.value = String(Number(slider.min) + index * Number(slider.step));
      slider.ariaValueText = text;
      slider.style.setProperty("--filled", `${(100 * index) / (stops.length - 1)}%`);
    }
  }
  figure.on("values", sync);
  figure.on("frame", () => (control.hidden = figure.frame.unused.includes(`"${name}"`)));
}

/** @param {Figure} figure */
export function wireControls(figure) {
  const { root, spec } = figure;
  const play = wirePlay(figure);
  for (const control of findAll(root, "[data-input]")) wireControl(figure, control, play);

  const chips = findAll(root, "[data-preset]");
  const point = find(root, ".point");
  const summary = point.textContent;
  /** @param {HTMLElement} chip */
  const valuesOf = (chip) => ({ ...figure.defaults, ...spec.presets[dataOf(chip, "preset")] });
  const points = new Map(chips.map((chip) => [chip, chip.title]));
  for (const chip of chips) chip.onclick = () => figure.jump(valuesOf(chip));
  figure.on("options", () => {
    for (const [chip, title] of points) chip.title = figure.options.hide ? "" : title;
  });
  /** @type {HTMLElement | undefined} */
  let pressed;
  figure.on("values", () => {
    const active = chips.find((chip) =>
      Object.entries(valuesOf(chip)).every(([name, text]) => figure.values[name] === text),
    );
    if (active === pressed) return;
    pressed = active;
    for (const chip of chips) chip.ariaPressed = String(chip === active);
    point.textContent = (active && points.get(active)) ?? summary;
  });
}
