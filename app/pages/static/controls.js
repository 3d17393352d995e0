// Sliders, fields and buttons. Values stay text here: Python reads and checks them.

const entryOf = (text, index) => (index === null ? text : (text.split(",")[index] ?? text.split(",").at(-1)));

function withEntry(text, index, entry) {
  if (index === null) return entry;
  const entries = text.split(",");
  // A chart may show more entries than the list holds.
  while (entries.length < index) entries.push(entries.at(-1) || entry);
  entries[index] = entry;
  return entries.join(",");
}

function nearestStop(stops, value) {
  const gap = (index) => Math.abs(stops[index] - value);
  return stops.reduce((best, _, index) => (gap(index) < gap(best) ? index : best), 0);
}

const SWEEP_MS = 7000;

// Sweeps one slider back and forth, never ahead of the picture.
function wirePlay(figure) {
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
    const { stops } = figure.spec.inputs[name];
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

function wireControl(figure, control, play) {
  const name = control.dataset.input;
  const { stops } = figure.spec.inputs[name];
  const find = (selector) => control.querySelector(selector);
  const [slider, field, box, menu] = ["[type=range]", ".typed", "[type=checkbox]", "select"].map(find);
  const radios = [...control.querySelectorAll("[type=radio]")];
  const set = (text) => figure.set({ [name]: text });
  let [shown, typed, editing] = [null, null, false]; // Typed text awaits its frame; text being edited is not yet sent.

  if (slider) {
    slider.oninput = () => figure.jump({ [name]: stops[Math.round((slider.value - slider.min) / slider.step)] });
    slider.onfocus = () => figure.touch(name);
    slider.onpointerdown = (down) => {
      if (figure.grab(down)) figure.touch(name);
    };
    find(".play").onclick = ({ currentTarget }) => play(name, currentTarget);
  }
  if (field) {
    field.oninput = () => (editing = true);
    field[field.dataset.live ? "oninput" : "onchange"] = () => {
      editing = false;
      set((shown = typed = field.value));
      if (!figure.waiting) typed = null;
    };
    field.onblur = () => (editing = false);
    figure.on("pause", field.onblur);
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
  for (const option of [menu, ...radios].filter(Boolean)) option.onchange = () => set(option.value);
  for (const button of control.querySelectorAll("[data-append]")) {
    const { append } = button.dataset;
    button.onclick = () => set(append ? figure.values[name] + append : figure.values[name].slice(0, -1));
  }
  find(".reseed")?.addEventListener("click", () => set(String(1 + Math.floor(Math.random() * 999_998))));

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
      slider.value = Number(slider.min) + index * slider.step;
      slider.ariaValueText = text;
      slider.style.setProperty("--filled", `${(100 * index) / (stops.length - 1)}%`);
    }
  }
  figure.on("values", sync);
  figure.on("frame", () => (control.hidden = figure.frame.unused.includes(`"${name}"`)));
}

function wireControls(figure) {
  const { root, spec } = figure;
  const play = wirePlay(figure);
  for (const control of root.querySelectorAll("[data-input]")) wireControl(figure, control, play);

  const chips = [...root.querySelectorAll("[data-preset]")];
  const point = root.querySelector(".point");
  const summary = point.textContent;
  const valuesOf = (chip) => ({ ...figure.defaults, ...spec.presets[chip.dataset.preset] });
  const points = new Map(chips.map((chip) => [chip, chip.title]));
  for (const chip of chips) chip.onclick = () => figure.jump(valuesOf(chip));
  figure.on("options", () => chips.forEach((chip) => (chip.title = figure.options.hide ? "" : points.get(chip))));
  figure.on("values", () => {
    const active = chips.find((chip) => Object.entries(valuesOf(chip)).every(([name, text]) => figure.values[name] === text));
    if (active === figure.activeChip) return;
    figure.activeChip = active;
    for (const chip of chips) chip.ariaPressed = String(chip === active);
    point.textContent = points.get(active) ?? summary;
  });
}
