// The lecture being collected. It lives in localStorage, so it outlasts reloads and is shared by every figure's page.

import { find, findAll, make, optional } from "./dom.js";
import { messageOf, request, withQuery } from "./requests.js";
import { storage } from "./storage.js";
import { SHOWING } from "./view.js";

/** @import { Figure } from "./figure.js" */
/** @typedef {{ figure: string, caption: string, query: string }} Step */
/** @typedef {{ version: number, title: string, steps: Step[], saved: boolean }} Draft */

const DRAFT = "figurebook-lecture";
const NO_STORAGE =
  "This browser does not let this site store anything, so it cannot keep steps. Allow site data, or play a file with figurebook serve --lecture.";
const emptyDraft = () => ({ version: 1, title: "", steps: [], saved: true });
/** @returns {Draft} */
export const readDraft = () => JSON.parse(storage?.getItem(DRAFT) ?? "null") ?? emptyDraft();

/** @param {(draft: Draft) => void} change */
function changeDraft(change) {
  const draft = { ...readDraft(), saved: false };
  change(draft);
  storage?.setItem(DRAFT, JSON.stringify(draft));
  return draft;
}

/** @param {Figure} figure */
export function collectStep(figure) {
  if (figure.spec.tag) {
    find(figure.root, "dialog.editor", HTMLDialogElement).close();
    return figure.say("A lecture step cannot carry your own data. Go back to the built-in figure first.");
  }
  const step = {
    figure: figure.spec.slug,
    caption: "",
    query: figure.query(figure.only(...SHOWING)),
  };
  changeDraft((draft) => draft.steps.push(step));
  openEditor(figure);
  optional(figure.root, "dialog.editor li:last-child [name=caption]")?.focus();
}

/** @param {Figure} [figure] */
export function openEditor(figure) {
  const dialog = find(figure?.root ?? document, "dialog.editor", HTMLDialogElement);
  /** @param {string} name */
  const named = (name) => find(dialog, `[name=${name}]`);
  const [titleField, picker] = ["title", "file"].map((name) => find(dialog, `[name=${name}]`, HTMLInputElement));
  const root = figure?.spec.root ?? "./";
  const problem = find(dialog, ".problem");
  const mayReplace = () =>
    readDraft().saved ||
    !readDraft().steps.length ||
    confirm("The steps here have not been saved to a file. Discard them?");

  /** @param {Step} step @param {number} index @param {Step[]} steps */
  function stepRow(step, index, steps) {
    const row = find(document.importNode(find(dialog, "template", HTMLTemplateElement).content, true), "li");
    Object.assign(find(row, "a"), {
      textContent: step.figure,
      href: withQuery(root + encodeURIComponent(step.figure), step.query),
    });
    const caption = Object.assign(find(row, "[name=caption]", HTMLInputElement), {
      value: step.caption,
      ariaLabel: `Caption of step ${index + 1}`,
    });
    caption.oninput = () => changeDraft((draft) => (draft.steps[index].caption = caption.value));
    caption.onkeydown = (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      dialog.close();
    };
    for (const [name, to] of Object.entries({ up: index - 1, down: index + 1, remove: null })) {
      const button = find(row, `[name=${name}]`, HTMLButtonElement);
      button.ariaLabel = button.title = to === null ? `Remove step ${index + 1}` : `Move step ${index + 1} ${name}`;
      button.disabled = to !== null && !steps[to];
      button.onclick = () => {
        changeDraft((draft) => {
          const moved = draft.steps.splice(index, 1);
          if (to !== null) draft.steps.splice(to, 0, ...moved);
        });
        show();
        const after = findAll(dialog, "li")[to ?? index] ?? dialog;
        (optional(after, `[name=${name}]:enabled`) ?? find(after, "input")).focus();
      };
    }
    return row;
  }

  function show() {
    const { title, steps } = readDraft();
    titleField.value = title;
    find(dialog, ".steps").replaceChildren(...steps.map(stepRow));
    find(dialog, ".empty").hidden = steps.length > 0;
    for (const element of [find(dialog, ".start"), named("save"), named("clear")]) element.hidden = !steps.length;
    problem.textContent = storage ? "" : NO_STORAGE;
  }

  /** @param {() => Promise<void>} action */
  const reporting = (action) => () =>
    action().catch(
      (error) => (problem.textContent = messageOf(error, "The server cannot be reached. Your steps are still here.")),
    );

  titleField.oninput = () => changeDraft((draft) => (draft.title = titleField.value));
  if (figure) named("add").onclick = () => collectStep(figure);
  named("clear").onclick = () => {
    if (mayReplace()) storage?.removeItem(DRAFT);
    show();
  };
  named("choose").onclick = () => picker.click();
  picker.onchange = reporting(async () => {
    const [file] = picker.files ?? [];
    // One byte past the limit is enough for the server to refuse it.
    const body = await file.slice(0, 1_000_001).arrayBuffer();
    picker.value = "";
    const lecture = await (await request(`${root}lecture/open`, { method: "POST", body })).json();
    if (mayReplace()) changeDraft((draft) => Object.assign(draft, lecture, { saved: true }));
    show();
  });
  named("save").onclick = reporting(async () => {
    const file = await (
      await request(`${root}lecture/save`, { method: "POST", body: JSON.stringify(readDraft()) })
    ).blob();
    make("a", { href: URL.createObjectURL(file), download: "lecture.toml" }).click();
    changeDraft((draft) => (draft.saved = true));
  });
  window.onstorage = ({ key }) => key === DRAFT && show();
  show();
  if (!dialog.open) dialog.showModal();
}
