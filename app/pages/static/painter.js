// Hands a chart's marks to its Bokeh plot.

import { Plot } from "./bokeh-adapter.js";
import { DASHES, PLOT } from "./constants.js";
import { find } from "./dom.js";

/** @import { Areas, Dots, Lines, Mark, Positions } from "./types.js" */
/** @typedef {{ colour: (role: string | null) => string, zoom: number, stroke: number, width: number, height: number }} Look */

/** @type {Record<string, [marker: string, angle: number]>} */
const MARKERS = {
  circle: ["circle", 0],
  square: ["square", 0],
  diamond: ["square", Math.PI / 4],
  star: ["star", 0],
  cross: ["x", 0],
  up: ["triangle", 0],
  down: ["triangle", Math.PI],
  left: ["triangle", Math.PI / 2],
  right: ["triangle", -Math.PI / 2],
};

/** @param {Positions} values */
const coordinates = (values) => new Float32Array(values.map((value) => value ?? NaN));

// Each gives one mark's rows for the layer of its kind.
const ROWS = {
  /** @param {Areas} mark @param {Look} look */
  areas: (mark, { colour }) => [
    {
      xs: coordinates(mark.x),
      ys: coordinates(mark.y),
      fill_color: colour(mark.role),
      fill_alpha: mark.opacity,
      line_color: colour(mark.outline),
    },
  ],
  /** @param {Areas} mark @param {Look} look */
  hatches: (mark, { colour }) => [{ xs: coordinates(mark.x), ys: coordinates(mark.y), hatch_color: colour(mark.role) }],
  /** @param {Lines} mark @param {Look} look */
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
  /** @param {Dots} mark @param {Look} look */
  dots(mark, { colour, zoom, width, height }) {
    const unit = mark.cell ? Math.min(mark.cell[0] * width, mark.cell[1] * height) : zoom;
    const [marker, angle] = MARKERS[mark.shape];
    const sizes = [mark.size].flat();
    const stroked = mark.hollow || mark.shape === "cross";
    return mark.x.map((x, index) => ({
      x: x ?? NaN,
      y: mark.y[index] ?? NaN,
      size: (sizes[index] ?? sizes[0]) * unit * (mark.shape === "diamond" ? 0.8 : 1),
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

/** @param {HTMLElement} element @param {boolean} present @returns {Look} */
export function lookOf(element, present) {
  const style = getComputedStyle(element);
  /** @type {Record<string, string>} */
  const colours = {};
  const zoom = parseFloat(style.fontSize) / 14;
  /** @param {string | null} role */
  function colour(role) {
    return role === null ? "transparent" : (colours[role] ??= style.getPropertyValue(`--${role}`).trim());
  }
  return {
    colour,
    zoom,
    stroke: zoom * (present ? 1.25 : 1),
    width: element.clientWidth,
    height: element.clientHeight,
  };
}

export class Painter {
  #area;
  #plot;
  /** @type {Look | null} */
  #look = null;
  /** @type {Map<string, Mark[]>} */
  #layers = new Map();

  /** @param {HTMLElement} area */
  constructor(area) {
    this.#area = area;
    this.#plot = new Plot(PLOT, find(area, ".canvas"));
  }

  /**
   * Resolves once the plot has taken the place of the still picture.
   * @param {Mark[]} marks
   * @param {Look} look
   */
  async paint(marks, look) {
    const first = !this.#look;
    if (look !== this.#look) this.#layers.clear();
    this.#look = look;
    const areas = marks.filter((mark) => mark.kind === "areas");
    const hatched = areas.filter((mark) => mark.hatched);
    const lines = marks.filter((mark) => mark.kind === "lines");
    const dots = marks.filter((mark) => mark.kind === "dots");
    this.#fill("areas", areas, ROWS.areas, look);
    this.#fill("hatches", hatched, ROWS.hatches, look);
    this.#fill("lines", lines, ROWS.lines, look);
    this.#fill("dots", dots, ROWS.dots, look);
    await this.#plot.paint();
    if (first) this.#area.querySelector(".still")?.remove();
  }

  /**
   * @template {Mark} M
   * @param {string} layer @param {M[]} marks @param {(mark: M, look: Look) => Record<string, unknown>[]} rowsOf @param {Look} look
   */
  #fill(layer, marks, rowsOf, look) {
    const before = this.#layers.get(layer);
    if (before?.length === marks.length && marks.every((mark, i) => mark === before[i])) return;
    this.#layers.set(layer, marks);
    this.#plot.setRows(
      layer,
      marks.flatMap((mark) => rowsOf(mark, look)),
    );
  }

  remove() {
    this.#plot.remove();
  }
}
