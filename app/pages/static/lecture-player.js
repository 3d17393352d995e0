// Steps through a lecture in one page, so that full screen lasts from figure to figure.

function playLecture(main) {
  const { root, lecture: given } = JSON.parse(main.querySelector("script").textContent);
  const { steps } = given ?? readDraft();
  const [slide, caption, count] = [".slide", ".caption", ".count"].map((selector) => main.querySelector(selector));
  const { lecture, step: asked, ...left } = Object.fromEntries(new URLSearchParams(location.search));
  const pages = new Map();
  let [at, figure] = [0, null];
  if (!steps.length) {
    caption.textContent = "No steps have been collected in this browser. Add some with a figure's Lecture button.";
    return;
  }

  async function markupOf(index, query = `${steps[index].query}&present=1`) {
    if (!root) {
      if (!window.figurebook.steps[index + 1]) await loadScript(`scripts/step-${index + 1}.js`);
      return window.figurebook.steps[index + 1];
    }
    const url = `${root}${encodeURIComponent(steps[index].figure)}?${query}`;
    if (!pages.has(url)) pages.set(url, await (await request(url)).text());
    return pages.get(url);
  }

  async function go(index, query) {
    at = index;
    let markup;
    while (!(markup = await markupOf(index, query).catch(() => null))) {
      if (at !== index) return;
      caption.textContent = root ? "Cannot reach the server. Reconnecting…" : `The file for step ${index + 1} is missing.`;
      await sleep(jittered(1200));
    }
    if (at !== index) return;
    const wasUnreachable = figure?.root.classList.contains("unreachable");
    figure?.remove();
    slide.replaceChildren(new DOMParser().parseFromString(markup, "text/html").querySelector(".figurebook"));
    caption.textContent = steps[index].caption;
    // The caption of a hidden step is its question, and takes the place of the figure's own.
    if (caption.classList.toggle("asked", !!caption.textContent && new URLSearchParams(steps[index].query).has("hide"))) {
      slide.querySelector(".question").textContent = caption.textContent;
    }
    count.textContent = `${index + 1} / ${steps.length}`;
    figure = window.figurebook.figure = mount(slide.firstElementChild);
    figure.step = index;
    if (wasUnreachable) figure.emit("unreachable");
    keepAddress(figure, !!query, () => ({ ...(lecture && { lecture }), step: index + 1 }))();
  }

  function forward() {
    if (figure?.step === at && figure.options.hide) figure.setOption("hide", null);
    else if (at + 1 < steps.length) go(at + 1);
  }
  const back = () => at > 0 && go(at - 1);
  main.querySelector(".forward").onclick = forward;
  main.querySelector(".back").onclick = back;
  // Captured first, because a focused slider would take these keys for itself.
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const arrows = event.target.matches("input, select, textarea, .knob, .table") ? {} : { ArrowRight: forward, ArrowLeft: back };
    const move = { PageDown: forward, PageUp: back, ...arrows }[event.key];
    if (!move) return;
    event.preventDefault();
    const dialog = main.querySelector("dialog[open]");
    if (dialog) dialog.close();
    else move();
  }, true);
  new ResizeObserver(([{ target }]) => main.style.setProperty("--caption-height", `${target.offsetHeight}px`)).observe(main.querySelector("footer"));

  // After a reload the address holds the step as it was left. Later steps are fetched now, in case the server goes.
  go(Math.min(steps.length, Math.max(1, parseInt(asked) || 1)) - 1, left.present ? toQuery(left) : undefined).then(async () => {
    await figure?.painted;
    if (root) for (const index of steps.keys()) await markupOf(index).catch(() => null);
  });
}
