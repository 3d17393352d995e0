// Keeps a served page honest about its server: the dashboard's session, the heartbeat and the way back.

const jittered = (ms) => ms * (0.4 + 1.2 * Math.random()); // So that a class does not act in one instant.
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const loadScript = (src) =>
  new Promise((onload, onerror) => document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror })));

// Frames through a Panel session. Each reply holds the pieces that differ from the one before.
function sessionSource(figure, model, onSilence) {
  const page = Math.random().toString(36).slice(2);
  const waiting = new Map();
  let [count, last] = [0, { id: null, frame: {} }];
  model.on("msg:custom", ({ id, base, pieces, error, values }) => {
    if (values) return figure.set(values);
    if (!waiting.has(id)) return;
    if (pieces) last = { id, frame: base ? { ...last.frame, ...pieces } : pieces };
    waiting.get(id)(error ? Promise.reject(new Refusal(error)) : last.frame);
  });
  return {
    get: (values) =>
      new Promise((resolve) => {
        const id = `${page}${(count += 1)}`;
        const silence = onSilence && setTimeout(onSilence, 3000);
        waiting.set(id, (answer) => {
          clearTimeout(silence);
          waiting.delete(id);
          resolve(answer);
        });
        model.send_msg({ id, base: last.id, query: figure.frameQuery(values) });
      }),
    abandon: () => waiting.forEach((settle) => settle(Promise.reject(new Error("The session has ended")))),
  };
}

// Resolves when the session ends. Until it opens, and after it ends, frames come over HTTP.
async function holdSession(figure, token) {
  const { root, build, slug } = figure.spec;
  if (!Bokeh.Panel) await loadScript(`${root}assets/${build}/panel.js`);
  const url = new URL(`${root}${slug}/ws`, location.href);
  url.protocol = url.protocol.replace("http", "ws");
  const client = await Bokeh.require("client/connection").pull_session(url.href, token, "");
  const socket = client._connection.socket;
  const holder = figure.root.appendChild(Object.assign(document.createElement("div"), { hidden: true }));
  let views;
  await new Promise((end) => {
    socket.onclose = socket.onerror = end; // Replaces Bokeh's own retries, whose token would expire.
    window.figurebook.attach = (model) => {
      figure.session = sessionSource(figure, model, end);
      figure.root.dataset.session = "open";
    };
    figure.on("unreachable", end);
    views = Bokeh.require("embed/standalone").add_document_standalone(client.document, holder).catch(end);
  });
  const ended = figure.session;
  figure.session = null;
  delete figure.root.dataset.session;
  ended?.abandon();
  client.close();
  views.then((manager) => manager?.clear());
  holder.remove();
  if (ended) figure.emit("unreachable");
}

function watchConnection(figure) {
  const { root, spec } = figure;
  const answers = () => request(`${spec.root}healthz`, { signal: AbortSignal.timeout(2000) }).then(() => true, () => false);
  let down = false;

  figure.on("unreachable", async () => {
    if (down) return;
    down = true;
    root.classList.add("unreachable");
    root.querySelector(".connection").textContent = "Cannot reach the server. Reconnecting…";
    do await sleep(jittered(1200));
    while (root.isConnected && !(await answers()));
    down = false;
    root.classList.remove("unreachable");
    root.querySelector(".connection").textContent = "";
    figure.emit("reachable");
  });

  (async function heartbeat() {
    while (root.isConnected) {
      await sleep(jittered(2000));
      // An embed in a course site stays quiet until it is used.
      const watched = !document.hidden && (spec.kind === "dashboard" || figure.options.present || figure.waiting);
      if (watched && !down && !(await answers()) && !(await answers())) figure.emit("unreachable");
    }
  })();

  (async function keepSession() {
    let { token } = spec.kind === "dashboard" ? JSON.parse(document.getElementById("session").textContent) : {};
    if (!token) return;
    await figure.painted;
    for (let failures = 0; ; failures += 1) {
      const start = Date.now();
      try {
        token ??= (await (await request(`${spec.root}${spec.slug}/token`)).json()).token;
        await holdSession(figure, token);
      } catch {
        // No session is to be had just now. Frames still come over HTTP.
      }
      if (Date.now() - start > 10_000) failures = 0;
      token = null;
      while (down) await sleep(200);
      await sleep(jittered(Math.min(1000 * 2 ** failures, 60_000)));
    }
  })();
}
