// Reads values off a chart, for hovering and for its data table, to the precision at which it is drawn.

function valueText(scale, position) {
  if (position < 0 || position > UNITS) return "off the chart";
  const named = scale.names.find(([at]) => Math.abs(at - position) < 2);
  if (named) return named[1];
  const [low, high] = scale.ends.map((end) => (scale.percent ? 100 * end : end));
  const share = position / UNITS;
  const decimals = Math.min(20, Math.max(0, 2 - Math.floor(Math.log10(Math.abs(high - low)))));
  const text = scale.log ? Number((low * (high / low) ** share).toPrecision(2)) : (low + share * (high - low)).toFixed(decimals);
  return `${text}${scale.percent ? "%" : ""}`.replace(/^-(?=[0.]+%?$)/, "").replace(/^-/, "−");
}

function pointText(scales, mark, index) {
  const tip = mark.kind === "dots" && (mark.tips[index] ?? mark.tips[0]);
  const axes = ["x", "y"].filter((axis) => scales[axis]);
  return tip || axes.map((axis) => `${scales[axis].label || axis} ${valueText(scales[axis], mark[axis][index])}`).join(" · ");
}

function polygonBoxes(mark) {
  const polygons = [[]];
  mark.x.forEach((x, i) => (x === null ? polygons.push([]) : polygons.at(-1).push(i)));
  const ends = (values) => [Math.min(...values), Math.max(...values)];
  return polygons.map((indices) => [...ends(indices.map((i) => mark.x[i])), ...ends(indices.map((i) => mark.y[i]))]);
}

function textUnder(panel, pointer, box) {
  const scales = JSON.parse(panel.scales);
  let best = { distance: 22 };
  for (const mark of panel.marks) {
    if (mark.kind === "areas") {
      if (!mark.tips.length) continue;
      const inside = ([left, right, low, high]) => left <= pointer.x && pointer.x <= right && low <= pointer.y && pointer.y <= high;
      const tip = mark.tips[polygonBoxes(mark).findIndex(inside)];
      if (tip && best.distance >= 8) best = { distance: 8, text: tip };
    } else if (mark.name) {
      mark.x.forEach((x, index) => {
        if (x === null || mark.y[index] === null) return;
        const distance = Math.hypot((x - pointer.x) * box.width, (mark.y[index] - pointer.y) * box.height) / UNITS;
        if (distance <= best.distance) best = { distance, text: `${mark.name}\n${pointText(scales, mark, index)}`.trim() };
      });
    }
  }
  return best.text;
}

const TABLE_ROWS_A_MARK = 13;

function dataRows(panel) {
  const scales = JSON.parse(panel.scales);
  const rows = panel.marks.filter((mark) => mark.name).flatMap((mark) => {
    if (mark.kind === "areas") return mark.tips.map((tip) => [mark.name, tip]);
    const indices = [...mark.x.keys()].filter((i) => mark.x[i] !== null && mark.y[i] !== null);
    const stride = indices.length > 30 ? Math.ceil(indices.length / TABLE_ROWS_A_MARK) : 1;
    const texts = indices.filter((_, i) => i % stride === 0 || i === indices.length - 1).map((i) => pointText(scales, mark, i));
    return [...new Set(texts)].filter(Boolean).map((text) => [mark.name, text]);
  });
  const labels = [...panel.area.querySelectorAll(".labels span")].filter((label) => getComputedStyle(label).visibility === "visible");
  return [...rows, ...labels.map((label) => ["Label", label.textContent])];
}

function wireValues(figure, panel) {
  const tip = figure.root.querySelector(".tip");
  panel.area.onpointermove = panel.area.onpointerdown = (event) => {
    const box = panel.area.getBoundingClientRect();
    const text = !figure.dragging && panel.scales && textUnder(panel, pointerIn(box, event), box);
    tip.hidden = !text;
    if (!text) return;
    const sheet = figure.root.getBoundingClientRect();
    tip.textContent = text;
    tip.style.left = `${Math.max(0, Math.min(event.clientX - sheet.left + 12, sheet.width - tip.offsetWidth - 4))}px`;
    tip.style.top = `${event.clientY - sheet.top - tip.offsetHeight - 10}px`;
  };
  panel.area.onpointerleave = () => (tip.hidden ||= true);
  for (const change of ["frame", "options"]) figure.on(change, panel.area.onpointerleave);
  panel.element.querySelector(".as-table").onclick = () => {
    panel.update();
    const dialog = figure.root.querySelector("dialog.data");
    dialog.querySelector("h2").textContent = panel.element.querySelector("h2").textContent;
    dialog.querySelector("p").textContent = figure.options.hide ? "" : panel.element.querySelector("[data-part=description]").textContent;
    const body = dialog.querySelector("tbody");
    body.replaceChildren();
    for (const cells of dataRows(panel)) {
      const row = body.insertRow();
      for (const text of cells) row.insertCell().textContent = text;
    }
    dialog.showModal();
  };
}
