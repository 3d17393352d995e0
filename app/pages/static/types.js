// The shapes of what Python sends. Types only: no page loads this module.

/** @typedef {Record<string, string>} Texts Inputs or view options by name, as a link holds them. */
/** @typedef {Record<string, string>} Frame Named pieces, each HTML or JSON. */
/** @typedef {{ pieces: [string, string][], frames: (number[] | null)[] }} Packed */

/**
 * @typedef {object} Spec
 * @property {string} slug
 * @property {string} title
 * @property {"dashboard" | "embed" | "export" | "notebook"} kind
 * @property {string} root The server's top level, or empty where there is no server.
 * @property {string} build
 * @property {string | null} tag Names the visitor's own data.
 * @property {number} chunk
 * @property {Record<string, { default: string, stops: string[] | null }>} inputs
 * @property {Record<string, Texts>} presets
 * @property {Texts} values
 * @property {Texts} options
 * @property {Record<string, string>} keys
 * @property {Frame} frame
 * @property {Stored | null} stored
 */
/** @typedef {{ vary: string[], frames: string }} Stored */

/**
 * Where a figure's frames come from. `get` rejects with a Refusal for bad values; any other error means no answer.
 * @typedef {object} Source
 * @property {(values: Texts, signal: AbortSignal) => Frame | Promise<Frame>} get
 * @property {(values: Texts) => boolean} [has] Whether `get` would answer at once.
 * @property {(name: string, index: number | null) => void} [ahead] Prepares the frames along one input.
 */

/** @typedef {(number | null)[]} Positions Null is a gap. */
/** @typedef {{ name: string, role: string, opacity: number, answer: boolean, x: Positions, y: Positions }} Placed */
/** @typedef {Placed & { kind: "lines", width: number, dash: string }} Lines */
/** @typedef {Placed & { kind: "areas", outline: string | null, hatched: boolean, tips: string[] }} Areas */
/** @typedef {{ size: number | number[], cell: number[] | null, tips: string[], shape: string, hollow: boolean }} DotStyle */
/** @typedef {Placed & DotStyle & { kind: "dots" }} Dots */
/** @typedef {Lines | Areas | Dots} Mark */

/** @typedef {{ input: string, index: number | null, values: number[], x?: Positions, y?: Positions }} Move */
/** @typedef {{ name: string, role: string, small: boolean, answer: boolean, x: number, y: number, moves: Move[] }} Handle */
/** @typedef {{ label: string, ends: number[], log: boolean, percent: boolean, names: [number, string][] }} Scale */
/** @typedef {{ x: Scale | null, y: Scale | null }} Scales */

export {};
