// Puts a frame's pieces of HTML in place, skipping those that have not changed.

import { find, make } from "./dom.js";

/** @type {WeakMap<Element, string>} */
const held = new WeakMap();

/** @param {Element} element @param {string | undefined} html */
export function patch(element, html) {
  if (html === undefined || held.get(element) === html) return;
  held.set(element, html);
  element.innerHTML = html;
}

/** @param {ParentNode} holder */
function shapeOf(holder) {
  const { className, rows } = find(holder, "table", HTMLTableElement);
  return [className, ...[...rows].map((row) => row.cells.length)].join();
}

/**
 * Replaces only the cells that differ, since formulas are slow to lay out again.
 * @param {Element} holder
 * @param {string} html
 */
export function patchTable(holder, html) {
  if (held.get(holder) === html) return;
  held.set(holder, html);
  const fresh = make("template", { innerHTML: html }).content;
  if (shapeOf(holder) !== shapeOf(fresh)) return holder.replaceChildren(fresh);
  const [old, cells] = [holder, fresh].map((root) => root.querySelectorAll("td, th"));
  for (const [index, cell] of cells.entries()) if (!cell.isEqualNode(old[index])) old[index].replaceWith(cell);
}
