// The dialog for a visitor's own files, and the renewals that keep them on the server while a page shows them.

const RENEW_MS = 20_000;

function wireOwnData(dialog, figure) {
  const { kind, slug, root, tag, most } = JSON.parse(dialog.querySelector("script").textContent);
  const url = `${root}data/${kind}`;
  const find = (selector) => dialog.querySelector(selector);
  const [form, problem, progress] = [".builder", ".problem", ".progress"].map(find);
  const ask = async (query = "", options = {}) => (await request(url + query, options)).json();
  const showData = () => location.assign(`${root}${slug}?data=own`);
  let [held, pending] = [tag, false];

  function show({ description = "", notes = [], chosen, options, question = "", example, ...status }) {
    find(".held").textContent = [description, ...notes].join(" ");
    find("[name=remove]").hidden = !status.tag;
    find(".asked").textContent = question;
    problem.textContent = status.problem ?? "";
    if (example) find("[name=example]")?.setAttribute("title", example);
    form.hidden = !options;
    if (!options) return;
    for (const name of ["sheet", "label", "positive"]) {
      form[name].replaceChildren(new Option("automatic", ""), ...options[name].filter(Boolean).map((text) => new Option(text, text, false, text === chosen[name])));
      form[name].parentNode.hidden = form[name].length < (name === "sheet" ? 3 : 2);
    }
    form.logits.checked = chosen.logits;
    find("[name=scores] .line").replaceChildren(
      ...options.scores.map((name) => {
        const label = document.createElement("label");
        label.append(Object.assign(document.createElement("input"), { type: "checkbox", value: name, checked: chosen.scores?.includes(name) }), name);
        return label;
      }),
    );
  }

  function advance(words, share) {
    progress.hidden = !words;
    progress.firstElementChild.textContent = words;
    progress.lastElementChild.value = share ?? 0;
  }

  // Unlike fetch, XMLHttpRequest reports how much has been sent.
  const send = (query, body) =>
    new Promise((resolve, reject) => {
      if (body.size > most) throw new Refusal(`The file is larger than the limit of ${most / 1e6} MB.`);
      const upload = new XMLHttpRequest();
      let watch = null;
      upload.upload.onprogress = ({ loaded, total }) => advance("Sending", loaded / total);
      upload.upload.onload = () => (watch = setInterval(() => ask().then((status) => watch && advance("Reading", status.progress), () => {}), 250));
      upload.onloadend = () => {
        clearInterval(watch);
        watch = null;
        if (upload.status === 200) resolve(upload.response);
        else reject(upload.response?.error ? new Refusal(upload.response.error) : new Error("No answer"));
      };
      upload.open("POST", `${url}/file?${toQuery(query)}`);
      upload.responseType = "json";
      upload.send(body);
    });

  // Runs one attempt. The page moves on only when it succeeds, so the previous data stays in view.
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
      problem.textContent = error instanceof Refusal ? error.message : "The server cannot be reached, or did not take the file.";
    }
    advance("");
  }

  async function sendFiles(files) {
    if (kind === "predictions" && files.length > 1) throw new Refusal("Load one file. For several models, give it several score columns.");
    let status;
    for (const file of files) status = await send({ name: file.name }, file);
    return status;
  }

  find("[name=file]").onchange = ({ target }) => {
    const files = [...target.files];
    target.value = "";
    if (files.length) attempt(() => sendFiles(files));
  };
  find("[name=example]")?.addEventListener("click", () => attempt(() => send({ example: 1 }, new Blob([" "]))));
  find("[name=paste]")?.addEventListener("click", () => attempt(() => send({ name: "pasted text" }, new Blob([find("[name=pasted]").value]))));
  find("[name=remove]").onclick = () => ask("", { method: "DELETE" }).finally(() => location.assign(root + slug));
  form.label.onchange = () => (form.positive.value = "");
  form.sheet.onchange = () => choose({ sheet: form.sheet.value });
  const choose = (choice) => attempt(() => ask(pending ? "?pending" : "", { method: "PUT", body: JSON.stringify(choice) }), false);
  form.onsubmit = (event) => {
    event.preventDefault();
    const scores = [...form.querySelectorAll("[name=scores] :checked")].map((box) => box.value).filter((name) => name !== form.label.value);
    choose({ sheet: form.sheet.value, label: form.label.value, positive: form.positive.value, scores, logits: form.logits.checked });
  };
  document.ondragover = (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  };
  document.ondrop = (event) => {
    const files = [...event.dataTransfer.files];
    if (!files.length) return;
    event.preventDefault();
    attempt(() => sendFiles(files));
  };

  function open() {
    pending = false;
    dialog.showModal();
    ask().then(show, () => (problem.textContent = "The server cannot be reached."));
  }
  document.addEventListener("click", ({ target }) => target.closest("[data-open-data]") && open());

  // When the data has changed or gone, the server's page says so.
  async function renew() {
    const status = await ask().catch(() => null);
    if (status && tag && status.tag !== tag && !dialog.open) location.reload();
    held = status ? status.tag : held;
    const offer = document.querySelector(".loaded.offer");
    if (offer) offer.hidden = !held;
  }
  setInterval(() => (held || dialog.open) && renew(), RENEW_MS);
  dialog.onclose = renew;
  for (const event of tag && figure ? ["reachable", "refused"] : []) figure.on(event, renew);
  if (document.querySelector(".offer[data-held]")) renew();
}
