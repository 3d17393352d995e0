// The lecture being collected. It lives in localStorage, so it outlasts reloads and is shared by every figure's page.

const DRAFT = "figurebook-lecture";
const NO_STORAGE = "This browser does not let this site store anything, so it cannot keep steps. Allow site data, or play a file with figurebook serve --lecture.";
const emptyDraft = () => ({ version: 1, title: "", steps: [], saved: true });
const readDraft = () => JSON.parse(storage?.getItem(DRAFT) ?? "null") ?? emptyDraft();

function changeDraft(change) {
  const draft = { ...readDraft(), saved: false };
  change(draft);
  storage?.setItem(DRAFT, JSON.stringify(draft));
  return draft;
}

function collectStep(figure) {
  if (figure.spec.tag) {
    figure.root.querySelector("dialog.editor").close();
    return figure.say("A lecture step cannot carry your own data. Go back to the built-in figure first.");
  }
  const step = { figure: figure.spec.slug, caption: "", query: figure.query(figure.only("pin", "hide", "controls", "charts")) };
  changeDraft((draft) => draft.steps.push(step));
  openEditor(figure);
  figure.root.querySelector("dialog.editor li:last-child [name=caption]")?.focus();
}

function openEditor(figure) {
  const dialog = document.querySelector("dialog.editor");
  const named = (name, within = dialog) => within.querySelector(`[name=${name}]`);
  const root = figure?.spec.root ?? "./";
  const problem = dialog.querySelector(".problem");
  const mayReplace = () => readDraft().saved || !readDraft().steps.length || confirm("The steps here have not been saved to a file. Discard them?");

  function stepRow(step, index, steps) {
    const row = dialog.querySelector("template").content.firstElementChild.cloneNode(true);
    Object.assign(row.querySelector("a"), { textContent: step.figure, href: withQuery(root + encodeURIComponent(step.figure), step.query) });
    const caption = Object.assign(named("caption", row), { value: step.caption, ariaLabel: `Caption of step ${index + 1}` });
    caption.oninput = () => changeDraft((draft) => (draft.steps[index].caption = caption.value));
    caption.onkeydown = (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      dialog.close();
    };
    for (const [name, to] of [["up", index - 1], ["down", index + 1], ["remove", null]]) {
      const button = named(name, row);
      button.ariaLabel = button.title = to === null ? `Remove step ${index + 1}` : `Move step ${index + 1} ${name}`;
      button.disabled = to !== null && !steps[to];
      button.onclick = () => {
        changeDraft((draft) => {
          const moved = draft.steps.splice(index, 1);
          if (to !== null) draft.steps.splice(to, 0, ...moved);
        });
        show();
        const after = dialog.querySelectorAll("li")[to ?? index] ?? dialog;
        (after.querySelector(`[name=${name}]:enabled`) ?? after.querySelector("input")).focus();
      };
    }
    return row;
  }

  function show() {
    const { title, steps } = readDraft();
    named("title").value = title;
    dialog.querySelector(".steps").replaceChildren(...steps.map(stepRow));
    dialog.querySelector(".empty").hidden = steps.length > 0;
    for (const element of [dialog.querySelector(".start"), named("save"), named("clear")]) element.hidden = !steps.length;
    problem.textContent = storage ? "" : NO_STORAGE;
  }

  const reporting = (action) => () =>
    action().catch((error) => (problem.textContent = error instanceof Refusal ? error.message : "The server cannot be reached. Your steps are still here."));

  named("title").oninput = ({ target }) => changeDraft((draft) => (draft.title = target.value));
  if (figure) named("add").onclick = () => collectStep(figure);
  named("clear").onclick = () => {
    if (mayReplace()) storage?.removeItem(DRAFT);
    show();
  };
  named("choose").onclick = () => named("file").click();
  named("file").onchange = reporting(async () => {
    const [file] = named("file").files;
    // One byte past the limit is enough for the server to refuse it.
    const body = await file.slice(0, 1_000_001).arrayBuffer();
    named("file").value = "";
    const lecture = await (await request(`${root}lecture/open`, { method: "POST", body })).json();
    if (mayReplace()) changeDraft((draft) => Object.assign(draft, lecture, { saved: true }));
    show();
  });
  named("save").onclick = reporting(async () => {
    const file = await (await request(`${root}lecture/save`, { method: "POST", body: JSON.stringify(readDraft()) })).blob();
    Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: "lecture.toml" }).click();
    changeDraft((draft) => (draft.saved = true));
  });
  window.onstorage = ({ key }) => key === DRAFT && show();
  show();
  if (!dialog.open) dialog.showModal();
}
