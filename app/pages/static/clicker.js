// Page Down and Page Up, which a clicker sends. They belong to the page around a figure, and never change a value.

import { around } from "./dom.js";

/** @import { Figure } from "./figure.js" */

/** @type {Record<string, number | undefined>} */
const KEY_CODES = { PageUp: 33, PageDown: 34 };

/**
 * A control that is disabled ignores the key, which then does what it would do with nothing in focus. Cancelling the
 * key would also stop the page from scrolling.
 * @param {HTMLElement} control
 */
function stepAside(control) {
  control.blur();
  control.toggleAttribute("disabled", true);
  setTimeout(() => control.removeAttribute("disabled"));
}

/** No key leaves a frame, so this one goes by reveal.js's messages, and the next goes direct. @param {number} code */
function passOut(code) {
  parent.focus();
  parent.postMessage(JSON.stringify({ method: "triggerKey", args: [code] }), "*");
}

/** @param {Figure} figure @param {HTMLElement} keysOn */
export function wireClicker(figure, keysOn) {
  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const code = KEY_CODES[event.key];
    if (!code || event.defaultPrevented || around(event, "dialog")) return;
    if (event.key === "PageDown" && figure.options.present && figure.options.hide) {
      event.preventDefault();
      return figure.setOption("hide", null);
    }
    const control = around(event, "input, select, textarea");
    if (control) stepAside(control);
    if (parent !== window && figure.root.classList.contains("fills")) passOut(code);
  }
  keysOn.addEventListener("keydown", onKey, { capture: true, signal: figure.signal });
}
