// The page's one Python, in a worker. One request is in flight at a time, and spare moments go to frames not yet needed.

/** @import { Message, Request } from "./worker.js" */
/** @typedef {Omit<Request, "id">} Question */
/** @typedef {{ status: number, body: string }} Answer */

const KEPT_CHARACTERS = 30e6;
const LULL_MS = 24; // A drag's next move comes sooner than this, so nothing is put in its way.

/** @param {Question} question */
const keyOf = ({ route = "frames", slug, query }) => `${route}/${slug}?${query}`;

/** @param {string} url */
function startWorker(url) {
  const [module, script] = [/** @type {const} */ ({ type: "module" }), `import ${JSON.stringify(url)};`];
  if (new URL(url).origin === window.origin) return new Worker(url, module);
  // A worker's own script must have the page's origin, but may import from any other. A sandboxed frame has no origin.
  if (window.origin === "null") return new Worker(`data:text/javascript,${encodeURIComponent(script)}`, module);
  return new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })), module);
}

/** Emits "change" as it loads, and if it fails. */
export class Python extends EventTarget {
  /** How much has been downloaded, from 0 to 1. */
  loaded = 0;
  ready = false;
  /** Why it could not start, or stopped. */
  failure = "";
  #url;
  /** @type {Worker | null} */
  #worker = null;
  #started = false;
  #busy = false;
  #lull = 0;
  /** @type {Map<string, { question: Question, settlers: ((answer: Answer | null) => void)[] }>} */
  #waiting = new Map();
  /** @type {(() => Question | undefined)[]} */
  #spare = [];
  /** @type {Map<string, Answer>} */
  #kept = new Map();
  #characters = 0;

  /** @param {string} url */
  constructor(url) {
    super();
    this.#url = url;
  }

  /** After the next paint. */
  #start() {
    if (!this.#started) requestAnimationFrame(() => setTimeout(() => this.#open()));
    this.#started = true;
  }

  #open() {
    try {
      this.#worker = startWorker(this.#url);
      this.#worker.onmessage = ({ data }) => this.#hear(data);
      this.#worker.onerror = ({ message }) => this.#fail(message || "Its script could not be fetched.");
    } catch (error) {
      this.#fail(String(error));
    }
  }

  /** @param {Question} question */
  known(question) {
    return this.#kept.get(keyOf(question));
  }

  /**
   * Null if Python has failed.
   * @param {Question} question
   * @returns {Promise<Answer | null>}
   */
  async ask(question) {
    this.#start();
    const [key, known] = [keyOf(question), this.known(question)];
    if (known || this.failure) return known ?? null;
    return new Promise((settle) => {
      this.#waiting.set(key, { question, settlers: [...(this.#waiting.get(key)?.settlers ?? []), settle] });
      this.#send();
    });
  }

  /**
   * Gives spare moments to `next`, until it has no more questions. The latest to be given goes first.
   * @param {() => Question | undefined} next
   */
  whenIdle(next) {
    this.#spare = [next, ...this.#spare.filter((other) => other !== next)];
    this.#start();
    this.#send();
  }

  #send() {
    if (!this.ready || this.#busy || this.failure) return;
    let question = this.#waiting.values().next().value?.question;
    while (!question && !this.#lull && this.#spare.length) if (!(question = this.#spare[0]())) this.#spare.shift();
    if (!question) return;
    this.#busy = true;
    this.#worker?.postMessage({ id: keyOf(question), ...question });
  }

  /** @param {Message} message */
  #hear(message) {
    if (message.type === "failed") return this.#fail(message.reason);
    if (message.type === "answer") this.#answered(String(message.id), message);
    else {
      if (message.type === "progress") this.loaded = Math.min(1, message.loaded / message.total);
      else this.ready = true;
      this.dispatchEvent(new Event("change"));
    }
    this.#send();
  }

  /** @param {string} key @param {Answer} answer */
  #answered(key, answer) {
    this.#busy = false;
    this.#kept.set(key, answer);
    this.#characters += answer.body.length;
    for (const [oldest, { body }] of this.#kept) {
      if (this.#characters <= KEPT_CHARACTERS) break;
      this.#kept.delete(oldest);
      this.#characters -= body.length;
    }
    const asked = this.#waiting.get(key);
    if (!asked) return;
    this.#waiting.delete(key);
    for (const settle of asked.settlers) settle(answer);
    clearTimeout(this.#lull);
    this.#lull = setTimeout(() => {
      this.#lull = 0;
      this.#send();
    }, LULL_MS);
  }

  /** @param {string} reason */
  #fail(reason) {
    this.failure ||= reason;
    this.#worker?.terminate();
    for (const { settlers } of this.#waiting.values()) for (const settle of settlers) settle(null);
    this.#waiting.clear();
    this.dispatchEvent(new Event("change"));
  }
}

/**
 * One for all of a page's scripts. A frame of the same origin, such as the Share dialog's preview, borrows its page's.
 * @param {string} address Of the worker's script.
 * @returns {Python}
 */
export function pythonAt(address) {
  const url = new URL(address, document.baseURI).href;
  const key = Symbol.for(`figurebook ${url}`);
  const python = Reflect.get(window, key) ?? (window.frameElement && Reflect.get(parent, key)) ?? new Python(url);
  Reflect.set(window, key, python);
  return python;
}
