// The entry point of the Panel component that holds a whole dashboard.

export function render({ model, el }) {
  el.innerHTML = JSON.parse(model.markup);
  // JupyterLab sees only the outermost shadow host, and would take what is typed here for its own shortcuts.
  el.addEventListener("focusin", (event) => {
    const outermost = event.composedPath().findLast((node) => node.host).host;
    outermost.dataset.lmSuppressShortcuts = "true";
  });
  // It would also cancel Enter, which commits a typed value.
  el.addEventListener("beforeinput", (event) => event.stopPropagation());
  const figure = mount(el.querySelector(".figurebook"));
  figure.session = sessionSource(figure, model);
  model.send_msg({ hello: true });
  model.on("remove", figure.remove);
}
