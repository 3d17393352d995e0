// Hands a chart's marks to its Bokeh plot. PLOT, DASHES and UNITS come from Python.

const MARKERS = {
  circle: ["circle", 0], square: ["square", 0], diamond: ["square", Math.PI / 4], star: ["star", 0], cross: ["x", 0],
  up: ["triangle", 0], down: ["triangle", Math.PI], left: ["triangle", Math.PI / 2], right: ["triangle", -Math.PI / 2],
}; // prettier-ignore

const coordinates = (values) => new Float32Array(values.map((value) => value ?? NaN));

// Each gives one mark's rows for the layer of its kind.
const ROWS = {
  areas: (mark, { colour }) => [
    {
      xs: coordinates(mark.x),
      ys: coordinates(mark.y),
      fill_color: colour(mark.role),
      fill_alpha: mark.opacity,
      line_color: colour(mark.outline),
    },
  ],
  hatches: (mark, { colour }) => [{ xs: coordinates(mark.x), ys: coordinates(mark.y), hatch_color: colour(mark.role) }],
  lines: (mark, { colour, stroke }) => [
    {
      xs: coordinates(mark.x),
      ys: coordinates(mark.y),
      line_color: colour(mark.role),
      line_alpha: mark.opacity,
      line_width: mark.width * stroke,
      line_dash: DASHES[mark.dash].map((length) => Math.round(length * stroke)),
    },
  ],
  dots(mark, { colour, zoom, width, height }) {
    const unit = mark.cell ? Math.min(mark.cell[0] * width, mark.cell[1] * height) : zoom;
    const [marker, angle] = MARKERS[mark.shape];
    const stroked = mark.hollow || mark.shape === "cross";
    return mark.x.map((x, index) => ({
      x: x ?? NaN,
      y: mark.y[index] ?? NaN,
      size: (mark.size[index] ?? mark.size[0] ?? mark.size) * unit * (mark.shape === "diamond" ? 0.8 : 1),
      marker,
      angle,
      fill_color: colour(mark.role),
      fill_alpha: mark.hollow ? 0 : mark.opacity,
      line_color: colour(mark.role),
      line_alpha: stroked ? mark.opacity : 0,
      line_width: mark.cell ? Math.min(1.5 * zoom, unit / 6) : 1.75 * zoom,
    }));
  },
};

function lookOf(element, present) {
  const style = getComputedStyle(element);
  const colours = new Map([[null, "transparent"]]);
  const zoom = parseFloat(style.fontSize) / 14;
  function colour(role) {
    if (!colours.has(role)) colours.set(role, style.getPropertyValue(`--${role}`).trim());
    return colours.get(role);
  }
  return { colour, zoom, stroke: zoom * (present ? 1.25 : 1), width: element.clientWidth, height: element.clientHeight };
}

function makePainter(frameElement) {
  const doc = Bokeh.require("document").Document.from_json(PLOT);
  const layers = Object.keys(ROWS).map((kind) => ({ kind, source: doc.get_model_by_name(kind), marks: [] }));
  let [lastLook, views] = [null, null];

  function paint(marks, look) {
    for (const layer of layers) {
      const own = marks.filter((mark) => (layer.kind === "hatches" ? mark.hatched : mark.kind === layer.kind));
      if (look === lastLook && own.length === layer.marks.length && own.every((mark, i) => mark === layer.marks[i])) continue;
      const rows = own.flatMap((mark) => ROWS[layer.kind](mark, look));
      const columns = Object.keys(layer.source.data).map((column) => [column, rows.map((row) => row[column])]);
      layer.source.setv({ data: Object.fromEntries(columns) }, { check_eq: false, sync: false });
      layer.marks = own;
    }
    lastLook = look;
    // Bokeh would start at the next animation frame, and so miss it. Whichever call comes second finds nothing to do.
    views?.then((manager) => setTimeout(() => frameElement.isConnected && manager.roots[0].paint()));
    views ??= Bokeh.require("embed/standalone")
      .add_document_standalone(doc, frameElement.querySelector(".canvas"))
      .then(async (manager) => {
        await manager.roots[0].ready;
        frameElement.querySelector(".still")?.remove();
        return manager;
      });
    return views;
  }

  return { paint, remove: () => views?.then((manager) => manager.clear()) };
}
