// The buttons above a figure, and their keys.

const typing = (event) => event.composedPath()[0].matches?.("input[type=text], input[type=number], textarea, select");

// Null where the browser forbids storage, as it does when cookies are blocked.
const storage = (() => {
  try {
    return localStorage;
  } catch {
    return null;
  }
})();

async function copy(text, button) {
  if (navigator.clipboard) await navigator.clipboard.writeText(text);
  else {
    // A page on plain http, as when shared in a room, has no clipboard object.
    const field = button.parentNode.appendChild(Object.assign(document.createElement("textarea"), { value: text }));
    field.select();
    document.execCommand("copy");
    field.remove();
    button.focus();
  }
  button.classList.add("copied");
  button.closest(".figurebook").querySelector(".announcer").textContent = "Copied";
  setTimeout(() => button.classList.remove("copied"), 1500);
}

function switchTheme() {
  const page = document.documentElement;
  page.dataset.theme = getComputedStyle(page).colorScheme === "dark" ? "light" : "dark";
  if (page.dataset.remember) storage?.setItem("figurebook-theme", page.dataset.theme);
  return page.dataset.theme;
}

function toggleFullScreen(wanted = !document.fullscreenElement) {
  if (wanted && document.fullscreenEnabled) document.documentElement.requestFullscreen().catch(() => {}); // The view fills the window anyway.
  else if (document.fullscreenElement) document.exitFullscreen();
}

function wireTools(figure) {
  const { root, spec, options } = figure;
  const open = (name) => root.querySelector(`dialog.${name}`).showModal();
  const actions = {
    reset: () => figure.jump(figure.start),
    ask: () => figure.setOption("hide", options.hide ? null : "1"),
    pin() {
      figure.setOption("pin", options.pin ? null : figure.inputsQuery() || "default");
      figure.set({}, true);
    },
    present() {
      if (spec.kind !== "dashboard") return toggleFullScreen();
      figure.setOption("present", options.present ? null : "1");
      toggleFullScreen(!!options.present);
    },
    leave() {
      if (spec.kind === "dashboard") return actions.present();
      location.href = `${spec.root}${spec.slug}?${figure.query(figure.only("pin", "hide", "theme", "data"))}`;
    },
    play: () => (root.querySelector(`[data-input="${figure.touched}"] .play`) ?? root.querySelector(".control:not([hidden]) .play"))?.click(),
    theme: () => figure.setOption("theme", switchTheme()),
    link: (button) => copy(withQuery(location.origin + location.pathname, figure.query()), button),
    python: () => open("python"),
    keys: () => open("keys"),
    share: () => openShare(figure),
    room: () => openRoom(figure),
    lecture: () => openEditor(figure),
    collect: () => collectStep(figure),
  };

  let pressedOn = null; // A selection that ends outside a dialog is also a click on its backdrop.
  root.addEventListener("pointerdown", ({ target }) => (pressedOn = target));
  root.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-action], [data-copy]");
    if (button?.dataset.copy) {
      const source = root.querySelector(button.dataset.copy);
      copy(source.value ?? source.textContent, button);
    } else if (button) actions[button.dataset.action](button);
    else if (target.matches("dialog") && target === pressedOn) target.close();
  });

  function onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || typing(event)) return;
    const key = event.key.toLowerCase();
    const dialog = root.querySelector("dialog[open]");
    if (dialog) return dialog.dataset.key === key && dialog.close();
    const action = spec.keys[key];
    if (/^[1-9]$/.test(key)) root.querySelectorAll("[data-preset]")[key - 1]?.click();
    else if (action) actions[action]();
    else return;
    event.preventDefault();
  }
  (spec.kind === "notebook" ? root : document).addEventListener("keydown", onKey, { signal: figure.signal });

  function reflect() {
    const pressed = { ask: options.hide, pin: options.pin };
    for (const button of root.querySelectorAll("[data-action][aria-pressed]")) button.ariaPressed = String(!!pressed[button.dataset.action]);
  }
  figure.on("options", reflect);

  const [full, report] = [root.querySelector("a.full"), root.querySelector("a.report-link")];
  function relink() {
    if (full) full.search = figure.query(figure.only("pin", "hide", "data"));
    if (report) report.search = figure.inputsQuery();
  }
  for (const change of ["values", "options"]) figure.on(change, relink);
}
