// Where frames come from. A source has get(values, signal), which gives a frame or a promise of one.

class Refusal extends Error {} // The server answered, and its message is for the reader.

const unpack = ({ pieces, frames }, index) =>
  frames[index] && Object.fromEntries(frames[index].map((at) => pieces[at]));

const toQuery = (values) => new URLSearchParams(values).toString().replaceAll("%2C", ",");
const withQuery = (path, query) => (query ? `${path}?${query}` : path);

async function request(url, options = {}) {
  const response = await fetch(url, options);
  if (response.ok) return response;
  const ours = response.headers.get("Content-Type")?.includes("json");
  throw ours ? new Refusal((await response.json()).error) : new Error(`HTTP ${response.status}`);
}

const KEPT_FRAMES = 1500;
const AHEAD = { chunks: 16, characters: 6e6, lanes: 4 }; // The budget for one touch of a control.

function httpSource(figure) {
  const { spec } = figure;
  const kept = new Map();
  const charts = [...figure.root.querySelectorAll("[data-panel]")].map((panel) => panel.dataset.panel);
  // The server answers the lecture view before the room.
  const base = () => `${spec.root}frames/${spec.tag ?? spec.build}/${spec.slug}?${toQuery({ charts, ...figure.only("present") })}&`;
  let fetching = null;

  function keep(query, frame) {
    kept.set(query, frame);
    if (kept.size > KEPT_FRAMES) kept.delete(kept.keys().next().value);
    return frame;
  }

  function get(values, signal) {
    const query = figure.frameQuery(values);
    return (
      kept.get(query) ??
      request(base() + query, { signal }).then(async (response) => keep(query, await response.json()))
    );
  }

  // Fetch the frames along one input, nearest first, in chunks that every reader shares through caches.
  function ahead(name, index = null) {
    const { stops } = spec.inputs[name];
    const [values, pin] = [{ ...figure.values }, figure.options.pin ?? null]; // Either may change before the last chunk.
    const at = (stop) => figure.frameQuery({ ...values, [name]: withEntry(values[name], index, stop) }, pin);
    const along = `${at(stops[0])}&along=${name}${index === null ? "" : `.${index}`}`;
    if (fetching?.along === along) return;
    fetching?.abort();
    const run = (fetching = Object.assign(new AbortController(), { along }));
    const here = nearestStop(stops, entryOf(values[name], index)) / spec.chunk - 0.5;
    const chunks = Array.from({ length: Math.ceil(stops.length / spec.chunk) }, (_, chunk) => chunk)
      .sort((a, b) => Math.abs(a - here) - Math.abs(b - here))
      .slice(0, AHEAD.chunks);
    let spent = 0;
    async function lane() {
      while (chunks.length && spent < AHEAD.characters) {
        const chunk = chunks.shift();
        const queries = stops.slice(chunk * spec.chunk, (chunk + 1) * spec.chunk).map(at);
        if (queries.every((query) => kept.has(query))) continue;
        const text = await (await request(`${base()}${along}&chunk=${chunk}`, { signal: run.signal })).text();
        const packed = JSON.parse(text);
        packed.frames.forEach((frame, offset) => frame && keep(queries[offset], unpack(packed, offset)));
        spent += text.length;
        figure.emit("fetched");
      }
    }
    // A chunk that fails costs nothing: its frames are asked for one by one.
    Promise.allSettled(Array.from({ length: AHEAD.lanes }, lane)).then(() => fetching === run && (fetching = null));
  }

  return { get, ahead, has: (values) => kept.has(figure.frameQuery(values)) };
}

// An exported page's frames, in the order of its grid.
function storedSource(figure) {
  const { inputs, stored } = figure.spec;
  const bytes = Uint8Array.from(atob(stored.frames), (character) => character.charCodeAt(0));
  let packed = null;
  const ready = new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")))
    .json()
    .then((json) => (packed = json));

  function get(values) {
    if (!packed) return ready.then(() => get(values));
    const position = (index, name) => index * inputs[name].stops.length + inputs[name].stops.indexOf(values[name]);
    return unpack(packed, stored.vary.reduce(position, 0)) ?? Promise.reject(new Refusal("These values conflict."));
  }

  return { get };
}

// Asks for the newest values alone, and never lets a late answer replace a newer one.
function pump(figure, show, refuse) {
  const flying = new Set();
  let [wanted, asked, shown, patience, timer] = [0, 0, 0, 60, null];

  function deliver(turn, frame, values) {
    if (turn < shown) return;
    shown = turn;
    show(frame, values, turn === wanted);
  }

  function ask() {
    clearTimeout(timer);
    timer = null;
    if (shown === wanted) return;
    const [turn, flight, start] = [(asked = wanted), new AbortController(), performance.now()];
    const values = { ...figure.values };
    const answer = figure.source().get(values, flight.signal);
    if (!(answer instanceof Promise)) return deliver(turn, answer, values);
    if (flying.size > 2) {
      // The link is slow, not stuck: ask less often, or no answer would ever be shown.
      [...flying][0].abort();
      patience = Math.min(2 * patience, 1000);
    }
    flying.add(flight);
    answer
      .then(
        (frame) => {
          patience = Math.max(60, Math.min(2 * (performance.now() - start), 2 * patience));
          deliver(turn, frame, values);
        },
        (error) => {
          if (flight.signal.aborted) return;
          if (!(error instanceof Refusal)) figure.emit("unreachable");
          else if (turn === wanted) {
            shown = turn;
            refuse(error.message);
          }
        },
      )
      .finally(() => {
        flying.delete(flight);
        if (asked < wanted) ask();
      });
  }

  const atHand = () => figure.source().has?.(figure.values);
  figure.on("fetched", () => atHand() && ask());
  figure.on("reachable", ask);
  return () => {
    wanted += 1;
    if (!flying.size || atHand()) ask();
    else timer ??= setTimeout(ask, patience); // An answer that is overdue is not waited for.
  };
}
