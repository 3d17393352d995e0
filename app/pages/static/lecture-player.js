// Steps through a lecture in one page, so that full screen lasts from figure to figure.

import { isUnreachable } from "./connection.js";
import { around, find, jsonIn, loadScript, optional } from "./dom.js";
import { readDraft } from "./lecture-editor.js";
import { exposed, keepAddress, mountAsPage } from "./page.js";
import { request, toQuery, waitAbout } from "./requests.js";

/** @import { Figure } from "./figure.js" */
/** @import { Draft } from "./lecture-editor.js" */

/** @param {HTMLElement} main */
export function playLecture(main) {
  /** @type {{ root: string, lecture: Draft | null }} */
  const { root, lecture: given } = jsonIn(main, "script");
  const { steps } = given ?? readDraft();
  const [slide, caption, count] = [".slide", ".caption", ".count"].map((selector) => find(main, selector));
  const { lecture, step: asked, ...left } = Object.fromEntries(new URLSearchParams(location.search));
  /** @type {Map<string, string>} */
  const pages = new Map();
  let at = 0;
  /** @type {Figure | undefined} */
  let figure;
  if (!steps.length) {
    caption.textContent = "No steps have been collected in this browser. Add some with a figure's Lecture button.";
    return;
  }

  /** @param {number} index */
  async function markupOf(index, query = `${steps[index].query}&present=1`) {
    if (!root) {
      if (!exposed.steps[index + 1]) await loadScript(`scripts/step-${index + 1}.js`);
      return exposed.steps[index + 1];
    }
    const url = `${root}${encodeURIComponent(steps[index].figure)}?${query}`;
    if (!pages.has(url)) pages.set(url, await (await request(url)).text());
    return pages.get(url);
  }

  /** @param {number} index @param {string} [query] */
  async function go(index, query) {
    at = index;
    /** @type {string | null | undefined} */
    let markup;
    while (!(markup = await markupOf(index, query).catch(() => null))) {
      if (at !== index) return;
      caption.textContent = root
        ? "Cannot reach the server. Reconnecting…"
        : `The file for step ${index + 1} is missing.`;
      await waitAbout(1200);
    }
    if (at !== index) return;
    const wasUnreachable = figure && isUnreachable(figure);
    figure?.remove();
    slide.replaceChildren(find(new DOMParser().parseFromString(markup, "text/html"), ".figurebook"));
    caption.textContent = steps[index].caption;
    // The caption of a hidden step is its question, and takes the place of the figure's own.
    if (
      caption.classList.toggle("asked", !!caption.textContent && new URLSearchParams(steps[index].query).has("hide"))
    ) {
      find(slide, ".question").textContent = caption.textContent;
    }
    count.textContent = `${index + 1} / ${steps.length}`;
    figure = mountAsPage(find(slide, ".figurebook"));
    exposed.step = index;
    if (wasUnreachable) figure.emit("unreachable");
    keepAddress(figure, !!query, { ...(lecture && { lecture }), step: String(index + 1) })();
  }

  function forward() {
    if (exposed.step === at && figure?.options.hide) figure.setOption("hide", null);
    else if (at + 1 < steps.length) go(at + 1);
  }
  const back = () => at > 0 && go(at - 1);
  find(main, ".forward").onclick = forward;
  find(main, ".back").onclick = back;
  // Captured first, because a focused slider would take these keys for itself.
  addEventListener(
    "keydown",
    (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      const arrows = around(event, "input, select, textarea, .knob, .table:focus")
        ? {}
        : { ArrowRight: forward, ArrowLeft: back };
      /** @type {Record<string, (() => unknown) | undefined>} */
      const moves = { PageDown: forward, PageUp: back, ...arrows };
      const move = moves[event.key];
      if (!move) return;
      event.preventDefault();
      const dialog = optional(main, "dialog[open]", HTMLDialogElement);
      if (dialog) dialog.close();
      else move();
    },
    true,
  );
  const footer = find(main, "footer");
  new ResizeObserver(() => main.style.setProperty("--caption-height", `${footer.offsetHeight}px`)).observe(footer);

  // After a reload the address holds the step as it was left. Later steps are fetched now, in case the server goes.
  go(Math.min(steps.length, Math.max(1, parseInt(asked, 10) || 1)) - 1, left.present ? toQuery(left) : undefined).then(
    async () => {
      await figure?.painted;
      if (root) for (const index of steps.keys()) await markupOf(index).catch(() => null);
    },
  );
}
