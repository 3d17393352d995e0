// One live figure: its values, its view options, and the frame that shows them.

const ADDRESS_MS = 350; // Browsers refuse more frequent changes to the address.

function mount(root) {
  const spec = JSON.parse(root.querySelector("script.spec").textContent);
  const [events, life] = [new EventTarget(), new AbortController()];
  const notice = root.querySelector(".notice");
  const figure = {
    root,
    spec,
    frame: spec.frame,
    values: { ...spec.values },
    defaults: Object.fromEntries(Object.entries(spec.inputs).map(([name, input]) => [name, input.default])),
    options: { ...spec.options },
    session: null,
    dragging: false,
    waiting: false,
    signal: life.signal,
    on: (name, listener) => events.addEventListener(name, listener, { signal: life.signal }),
    emit: (name) => events.dispatchEvent(new Event(name)),
    remove: () => life.abort(),
  };
  const changed = (values) => Object.fromEntries(Object.entries(values).filter(([name, text]) => text !== figure.defaults[name]));
  const only = (...names) => Object.fromEntries(names.filter((name) => figure.options[name]).map((name) => [name, figure.options[name]]));
  figure.inputsQuery = () => toQuery(changed(figure.values));
  figure.frameQuery = (values, pin = figure.options.pin) => toQuery({ ...changed(values), ...(pin && { pin }), ...(spec.tag && only("data")) });
  figure.query = (options = figure.options) => toQuery({ ...changed(figure.values), ...options });
  figure.only = only;
  figure.start = spec.kind === "dashboard" ? figure.defaults : spec.values; // Where Reset goes.

  const ownSource = spec.stored ? storedSource(figure) : httpSource(figure);
  // The lecture view prefers HTTP, where frames can be fetched ahead.
  figure.source = () => (figure.session && !(figure.options.present && spec.root) ? figure.session : ownSource);

  figure.say = (message) => {
    if (notice.hidden && !message) return;
    notice.hidden = !message;
    notice.firstElementChild.textContent = message;
  };
  notice.querySelector("button").onclick = () => figure.say("");

  const parts = [...root.querySelectorAll("[data-piece]")];
  let [good, announcer] = [{ values: { ...figure.values }, pin: figure.options.pin }, null];
  function announce() {
    root.querySelector(".announcer").textContent = root.querySelector(figure.options.hide ? ".question" : ".said").textContent;
  }
  const want = pump(
    figure,
    (frame, asked, newest) => {
      figure.frame = frame;
      figure.waiting = !newest;
      for (const part of parts) patch(part, frame[part.dataset.piece]);
      good = { values: frame.inputs ? JSON.parse(frame.inputs) : asked, pin: figure.options.pin };
      if (newest) figure.values = { ...good.values };
      figure.emit("frame");
      if (newest) figure.emit("values");
      clearTimeout(announcer);
      announcer = setTimeout(announce, 700);
    },
    (message) => {
      figure.emit("pause");
      figure.values = { ...good.values };
      figure.waiting = false;
      figure.setOption("pin", good.pin);
      figure.emit("values");
      figure.emit("refused");
      figure.say(message);
    },
  );

  figure.set = (values, always = false) => {
    figure.say("");
    if (!always && Object.entries(values).every(([name, text]) => figure.values[name] === text)) return figure.emit("values");
    figure.values = { ...figure.values, ...values };
    figure.waiting = true;
    want();
    if (figure.waiting) figure.emit("values");
  };
  figure.jump = (values) => {
    figure.emit("pause");
    figure.set(values);
  };
  figure.setOption = (name, value) => {
    if (value) figure.options[name] = value;
    else delete figure.options[name];
    root.classList.toggle("asking", !!figure.options.hide);
    root.classList.toggle("present", !!figure.options.present);
    root.classList.toggle("pinned", !!figure.options.pin);
    if (name === "hide") announce();
    figure.emit("options");
    figure.emit("restyle");
  };

  figure.touch = (name, index = null) => {
    figure.touched = name;
    figure.source().ahead?.(name, index);
  };
  figure.release = () => {
    figure.dragging = false;
    figure.emit("release");
  };
  figure.grab = ({ button }) => {
    if (button) return false; // Another button opens a menu, which swallows the release.
    figure.emit("grab");
    figure.dragging = true;
    const held = new AbortController();
    held.signal.onabort = figure.release;
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => held.abort(), { signal: held.signal });
    return true;
  };

  wirePanels(figure);
  wireControls(figure);
  wireTools(figure);
  if (spec.root) watchConnection(figure);
  figure.emit("values");
  figure.emit("options");
  return figure;
}

// Keeps the state in the address bar, without adding to the history. The start goes beside it, to outlast a reload.
function keepAddress(figure, reopened, extra = () => ({})) {
  let timer = null;
  if (reopened) figure.start = history.state?.start ?? figure.start;
  function write() {
    clearTimeout(timer);
    timer = null;
    const query = figure.query({ ...figure.options, ...extra() });
    if (!figure.signal.aborted) history.replaceState({ start: figure.start }, "", withQuery(location.pathname, query) + location.hash);
  }
  function soon() {
    timer ??= setTimeout(write, figure.dragging ? ADDRESS_MS : Math.max(0, (keepAddress.next ?? 0) - Date.now()));
    keepAddress.next = Date.now() + ADDRESS_MS;
  }
  figure.on("values", soon);
  figure.on("options", soon);
  figure.on("release", write);
  return soon;
}
