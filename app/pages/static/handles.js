// Knobs on a chart. Python gives each a path of positions with the input's value at each.

import { UNITS } from "./constants.js";
import { find, make } from "./dom.js";
import { entryOf, nearestStop, withEntry } from "./stops.js";

/** @import { Figure } from "./figure.js" */
/** @import { Handle, Move } from "./types.js" */
/** @typedef {{ x: number, y: number }} Point */

/** @param {Move} move @param {Point} pointer @param {DOMRect} box */
function valueOnPath(move, pointer, box) {
  /** @param {number} i */
  const point = (i) => [
    move.x ? ((move.x[i] ?? NaN) - pointer.x) * box.width : 0,
    move.y ? ((move.y[i] ?? NaN) - pointer.y) * box.height : 0,
  ];
  /** @type {{ distance: number, value: number | null }} */
  let best = { distance: Infinity, value: null };
  for (let i = 0; i + 1 < move.values.length; i += 1) {
    const [[ax, ay], [bx, by]] = [point(i), point(i + 1)];
    const [dx, dy] = [bx - ax, by - ay];
    const share = Math.min(1, Math.max(0, -(ax * dx + ay * dy) / (dx * dx + dy * dy) || 0));
    const distance = Math.hypot(ax + share * dx, ay + share * dy);
    if (distance < best.distance)
      best = { distance, value: move.values[i] + share * (move.values[i + 1] - move.values[i]) };
  }
  return best.value;
}

/** @param {DOMRect} box @param {PointerEvent} event @returns {Point} */
export function pointerIn(box, event, grip = [0, 0]) {
  return {
    x: (UNITS * (event.clientX - grip[0] - box.left)) / box.width,
    y: (UNITS * (box.bottom - event.clientY + grip[1])) / box.height,
  };
}

/** @type {Record<string, ["x" | "y", number]>} */
const ARROWS = { ArrowRight: ["x", 1], ArrowLeft: ["x", -1], ArrowUp: ["y", 1], ArrowDown: ["y", -1] };

/** @param {Figure} figure @param {HTMLElement} area */
export function makeHandles(figure, area) {
  const holder = find(area, ".handles");
  /** @type {{ button: HTMLButtonElement, moves: Move[] }[]} */
  const knobs = [];
  let shown = "";

  /** @param {Move[]} moves @param {(move: Move, stops: string[]) => number} stopFor */
  function moveTo(moves, stopFor) {
    const values = { ...figure.values };
    for (const move of moves) {
      const stops = figure.stops(move.input);
      const stop = stops[stopFor(move, stops)];
      if (stop !== undefined) values[move.input] = withEntry(values[move.input], move.index, stop);
    }
    figure.jump(values);
  }

  function makeKnob() {
    const button = holder.appendChild(make("button"));
    /** @type {(typeof knobs)[number]} */
    const knob = { button, moves: [] };
    const touch = () => knob.moves.length === 1 && figure.touch(knob.moves[0].input, knob.moves[0].index);
    button.setAttribute("aria-roledescription", "drag handle");
    button.onfocus = touch;
    button.onpointerdown = (down) => {
      if (!figure.grab(down)) return;
      const [{ moves }, box, own] = [knob, area.getBoundingClientRect(), button.getBoundingClientRect()];
      const grip = [down.clientX - own.left - own.width / 2, down.clientY - own.top - own.height / 2];
      button.setPointerCapture(down.pointerId);
      touch();
      button.onpointermove = (event) =>
        moveTo(moves, (move, stops) => {
          const value = valueOnPath(move, pointerIn(box, event, grip), box);
          return value === null ? -1 : nearestStop(stops, value);
        });
    };
    button.onlostpointercapture = () => (button.onpointermove = null);
    button.onkeydown = (event) => {
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      const [axis, sign] = ARROWS[event.key];
      const along = knob.moves.filter((move) => move[axis]);
      moveTo(along.length ? along : knob.moves.slice(0, 1), (move, stops) => {
        const known = (move[axis] ?? move.x ?? move.y ?? []).flatMap((at, i) =>
          at === null ? [] : [[at, move.values[i]]],
        );
        const [first, last] = [known[0], known[known.length - 1]];
        const rising = (last[0] - first[0]) * (last[1] - first[1]) >= 0;
        const steps = sign * (rising ? 1 : -1) * (event.shiftKey ? 10 : 1);
        const here = nearestStop(stops, entryOf(figure.values[move.input], move.index));
        return Math.min(stops.length - 1, Math.max(0, here + steps));
      });
    };
    return knob;
  }

  /** @param {string} json */
  function update(json) {
    if (shown === json) return;
    /** @type {Handle[]} */
    const handles = JSON.parse((shown = json));
    for (const { button } of knobs.splice(handles.length)) button.remove();
    handles.forEach((handle, index) => {
      const knob = (knobs[index] ??= makeKnob());
      const { button } = knob;
      knob.moves = handle.moves.filter((move) => figure.stops(move.input).length);
      button.disabled = !knob.moves.length;
      button.className = `knob ${handle.role}${handle.small ? " small" : ""}${handle.answer ? " answer" : ""}`;
      button.style.cssText = `left:${(100 * handle.x) / UNITS}%;bottom:${(100 * handle.y) / UNITS}%`;
      button.ariaLabel = button.title = `${handle.name}: drag, or use the arrow keys`;
    });
  }

  return { update };
}
