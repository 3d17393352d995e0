// The dialog for a visitor's own files, and the renewals that keep them on the server while a page shows them.

import { around, find, findAll, jsonIn, make, optional } from "./dom.js";
import { messageOf, Refusal, request, toQuery } from "./requests.js";

/** @import { Figure } from "./figure.js" */
/** @typedef {{ sheet: string, label: string, positive: string, scores: string[] | null, logits: boolean }} Choice */
/**
 * What the server holds for this visitor.
 * @typedef {object} Status
 * @property {string | null} [tag]
 * @property {string} [description]
 * @property {string[]} [notes]
 * @property {Choice} [chosen]
 * @property {Record<"sheet" | "label" | "positive" | "scores", string[]>} [options]
 * @property {string} [question]
 * @property {string} [problem]
 * @property {string} [example]
 * @property {number} [progress]
 */

const RENEW_MS = 20_000;

/** @param {HTMLDialogElement} dialog @param {Figure} [figure] */
export function wireOwnData(dialog, figure) {
  /** @type {{ kind: string, slug: string, root: string, tag?: string | null, most: number }} */
  const { kind, slug, root, tag, most } = jsonIn(dialog, "script");
  const url = `${root}data/${kind}`;
  const form = find(dialog, ".builder", HTMLFormElement);
  const [problem, progress] = [find(dialog, ".problem"), find(dialog, ".progress")];
  const picker = find(dialog, "[name=file]", HTMLInputElement);
  /** @type {(query?: string, options?: RequestInit) => Promise<Status>} */
  const ask = async (query = "", options = {}) => (await request(url + query, options)).json();
  const showData = () => location.assign(`${root}${slug}?data=own`);
  let [held, pending] = [tag, false];

  /** @param {Status} status */
  function show({ description = "", notes = [], chosen, options, question = "", example, ...status }) {
    find(dialog, ".held").textContent = [description, ...notes].join(" ");
    find(dialog, "[name=remove]").hidden = !status.tag;
    find(dialog, ".asked").textContent = question;
    problem.textContent = status.problem ?? "";
    if (example) optional(dialog, "[name=example]")?.setAttribute("title", example);
    form.hidden = !options;
    if (!options || !chosen) return;
    for (const name of /** @type {const} */ (["sheet", "label", "positive"])) {
      form[name].replaceChildren(
        new Option("automatic", ""),
        ...options[name].filter(Boolean).map((text) => new Option(text, text, false, text === chosen[name])),
      );
      form[name].parentNode.hidden = form[name].length < (name === "sheet" ? 3 : 2);
    }
    form.logits.checked = chosen.logits;
    find(dialog, "[name=scores] .line").replaceChildren(
      ...options.scores.map((name) => {
        const label = make("label");
        label.append(make("input", { type: "checkbox", value: name, checked: chosen.scores?.includes(name) }), name);
        return label;
      }),
    );
  }

  /** @param {string} words @param {number} [share] */
  function advance(words, share) {
    progress.hidden = !words;
    find(progress, ":scope > *").textContent = words;
    find(progress, "progress", HTMLProgressElement).value = share ?? 0;
  }

  /**
   * Unlike fetch, XMLHttpRequest reports how much has been sent.
   * @param {Record<string, string>} query
   * @param {Blob} body
   * @returns {Promise<Status>}
   */
  const send = (query, body) =>
    new Promise((resolve, reject) => {
      if (body.size > most) throw new Refusal(`The file is larger than the limit of ${most / 1e6} MB.`);
      const upload = new XMLHttpRequest();
      let watch = 0;
      upload.upload.onprogress = ({ loaded, total }) => advance("Sending", loaded / total);
      upload.upload.onload = () =>
        (watch = setInterval(
          () =>
            ask().then(
              (status) => watch && advance("Reading", status.progress),
              () => {},
            ),
          250,
        ));
      upload.onloadend = () => {
        clearInterval(watch);
        watch = 0;
        if (upload.status === 200) resolve(upload.response);
        else reject(upload.response?.error ? new Refusal(upload.response.error) : new Error("No answer"));
      };
      upload.open("POST", `${url}/file?${toQuery(query)}`);
      upload.responseType = "json";
      upload.send(body);
    });

  /**
   * Runs one attempt. The page moves on only when it succeeds, so the previous data stays in view.
   * @param {() => Promise<Status>} action
   */
  async function attempt(action, isNewFile = true) {
    if (!dialog.open) dialog.showModal();
    problem.textContent = "";
    try {
      held = (await ask()).tag; // Also gets this browser its cookie.
      const status = await action();
      if (status.question || status.problem) {
        pending ||= isNewFile;
        show(status);
      } else {
        advance("Drawing", 1);
        return showData();
      }
    } catch (error) {
      problem.textContent = messageOf(error, "The server cannot be reached, or did not take the file.");
    }
    advance("");
  }

  /** @param {File[]} files */
  async function sendFiles(files) {
    if (kind === "predictions" && files.length > 1)
      throw new Refusal("Load one file. For several models, give it several score columns.");
    /** @type {Status} */
    let status = {};
    for (const file of files) status = await send({ name: file.name }, file);
    return status;
  }

  picker.onchange = () => {
    const files = [...(picker.files ?? [])];
    picker.value = "";
    if (files.length) attempt(() => sendFiles(files));
  };
  optional(dialog, "[name=example]")?.addEventListener("click", () =>
    attempt(() => send({ example: "1" }, new Blob([" "]))),
  );
  optional(dialog, "[name=paste]")?.addEventListener("click", () =>
    attempt(() => send({ name: "pasted text" }, new Blob([find(dialog, "[name=pasted]", HTMLTextAreaElement).value]))),
  );
  find(dialog, "[name=remove]").onclick = () =>
    ask("", { method: "DELETE" }).finally(() => location.assign(root + slug));
  form.label.onchange = () => (form.positive.value = "");
  form.sheet.onchange = () => choose({ sheet: form.sheet.value });
  /** @param {Partial<Choice>} choice */
  const choose = (choice) =>
    attempt(() => ask(pending ? "?pending" : "", { method: "PUT", body: JSON.stringify(choice) }), false);
  form.onsubmit = (event) => {
    event.preventDefault();
    const scores = findAll(form, "[name=scores] :checked", HTMLInputElement)
      .map((box) => box.value)
      .filter((name) => name !== form.label.value);
    choose({
      sheet: form.sheet.value,
      label: form.label.value,
      positive: form.positive.value,
      scores,
      logits: form.logits.checked,
    });
  };
  document.ondragover = (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  };
  document.ondrop = (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (!files.length) return;
    event.preventDefault();
    attempt(() => sendFiles(files));
  };

  function open() {
    pending = false;
    dialog.showModal();
    ask().then(show, () => (problem.textContent = "The server cannot be reached."));
  }
  document.addEventListener("click", (event) => around(event, "[data-open-data]") && open());

  // When the data has changed or gone, the server's page says so.
  async function renew() {
    const status = await ask().catch(() => null);
    if (status && tag && status.tag !== tag && !dialog.open) location.reload();
    held = status ? status.tag : held;
    const offer = optional(document, ".loaded.offer");
    if (offer) offer.hidden = !held;
  }
  setInterval(() => (held || dialog.open) && renew(), RENEW_MS);
  dialog.onclose = renew;
  if (tag) {
    figure?.on("reachable", renew);
    figure?.on("refused", renew);
  }
  if (document.querySelector(".offer[data-held]")) renew();
}
