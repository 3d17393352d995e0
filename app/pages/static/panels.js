// Keeps each chart and table up to date with the frame.

const REST_MS = 2000; // A chart out of sight is redrawn when it is scrolled to, or after this long with no move.

function patch(element, html) {
  if (html !== undefined && element.piece !== html) element.innerHTML = element.piece = html;
}

// Replaces only the cells that differ, since formulas are slow to lay out again.
function patchTable(holder, html) {
  if (holder.piece === html) return;
  const fresh = Object.assign(document.createElement("template"), { innerHTML: (holder.piece = html) }).content;
  const shape = (root) => [root.firstChild.className, ...[...root.firstChild.rows].map((row) => row.cells.length)].join();
  if (shape(holder) !== shape(fresh)) return holder.replaceChildren(fresh);
  const [old, cells] = [holder, fresh].map((root) => root.querySelectorAll("td, th"));
  cells.forEach((cell, index) => cell.isEqualNode(old[index]) || old[index].replaceWith(cell));
}

// Shrinks a table until its panel holds it.
function fitTable(holder, present) {
  for (let size = present && holder.closest(".row:only-child") ? 136 : 100; size >= 64; size -= 6) {
    holder.style.fontSize = `${size}%`;
    if (holder.scrollHeight <= holder.clientHeight + 1 && holder.scrollWidth <= holder.clientWidth + 1) break;
  }
}

function makePanel(figure, element) {
  const name = element.dataset.panel;
  const [area, table] = [element.querySelector(".frame"), element.querySelector(".table")];
  const parts = [...element.querySelectorAll("[data-part]")];
  const panel = { name, element, area, visible: false, marks: [], scales: null };
  const handles = area && makeHandles(figure, area);
  let [parsed, painter, look, drawn] = [new Map(), null, null, null];

  panel.update = () => {
    const { frame } = figure;
    if (drawn === frame && area) return;
    drawn = frame;
    for (const part of parts) (part === table ? patchTable : patch)(part, frame[`${name}/${part.dataset.part}`]);
    if (!area) return figure.dragging || fitTable(table, figure.options.present);
    const texts = Array.from({ length: frame[`${name}/marks`] }, (_, index) => frame[`${name}/${index}`]);
    parsed = new Map(texts.map((text) => [text, parsed.get(text) ?? JSON.parse(text)]));
    panel.marks = texts.map((text) => parsed.get(text)).filter((mark) => !(mark.answer && figure.options.hide));
    panel.scales = frame[`${name}/scales`];
    handles.update(frame[`${name}/handles`]);
    look ??= lookOf(area, figure.options.present);
    painter ??= makePainter(area);
    return painter.paint(panel.marks, look);
  };
  panel.restyle = () => {
    if (!drawn) return;
    look = drawn = null;
    panel.update();
  };
  panel.remove = () => painter?.remove();
  if (area) wireValues(figure, panel);
  return panel;
}

function wirePanels(figure) {
  const panels = new Map([...figure.root.querySelectorAll("[data-panel]")].map((element) => [element, makePanel(figure, element)]));
  let painted, rest;
  function catchUp() {
    panels.forEach((panel) => (panel.visible || !(figure.dragging || panel.area)) && panel.update());
    clearTimeout(rest);
    if (!figure.dragging) rest = setTimeout(() => panels.forEach((panel) => panel.update()), REST_MS);
  }
  figure.painted = new Promise((resolve) => (painted = resolve)).then(() => figure.root.classList.add("live"));

  const sight = new IntersectionObserver((entries) => {
    const drawing = entries.map(({ target, isIntersecting, intersectionRect }) => {
      const panel = panels.get(target);
      return (panel.visible = isIntersecting && intersectionRect.height > 0) && panel.update();
    });
    Promise.all(drawing).then(painted);
  }, { threshold: [0, 0.05] });
  const sizes = new ResizeObserver((entries) => entries.forEach(({ target }) => panels.get(target.closest(".panel")).restyle()));
  for (const { element, area } of panels.values()) {
    sizes.observe(area ?? element); // A key that wraps shrinks the chart within its panel.
    sight.observe(element);
  }

  const restyle = () => panels.forEach((panel) => panel.restyle());
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", restyle, { signal: figure.signal });
  figure.on("frame", catchUp);
  figure.on("grab", () => clearTimeout(rest));
  figure.on("release", catchUp);
  figure.on("restyle", restyle);
  figure.signal.addEventListener("abort", () => {
    clearTimeout(rest);
    sight.disconnect();
    sizes.disconnect();
    panels.forEach((panel) => panel.remove());
  });
}
