// Reading a user's file, which the worker does.

import { ask, guarded } from "./calls.js";
import { AtlasError } from "./error.js";

/** @import * as Atlas from "../attention-atlas.js" */
/** @import { Language } from "./language.js" */

/**
 * `ReadOptions` of `src/reading.rs`, in which every switch's value is text.
 * @typedef {Pick<Atlas.ReadOptions, "as" | "batchItem" | "kind" | "axes" | "signal">} FixedOptions
 * @typedef {FixedOptions & { switches: [string, string][] }} WorkerOptions
 */

/** The switches whose values are true and false. */
const FLAGS = ["header", "labels", "comments", "blocks", "padding"];
/** The value of `weight` for a graph without weights. */
const NO_WEIGHT = "none";

/** @param {Record<string, unknown>} fields */
const present = (fields) => Object.fromEntries(Object.entries(fields).filter(([, value]) => value != null));

/**
 * @param {string} name
 * @param {string} text
 */
function typed(name, text) {
  if (FLAGS.includes(name)) return text === "true";
  if (name === "weight" && text === NO_WEIGHT) return null;
  return ["source", "target", "weight"].includes(name) && /^\d+$/.test(text) ? Number(text) : text;
}

/**
 * From the worker's form to the API's.
 * @param {any} reading
 * @returns {Atlas.Reading}
 */
function published({ batch, other = null, axes, choices, ...rest }) {
  /** @type {Atlas.Choice[]} */
  const typedChoices = choices.map((/** @type {any} */ { name, value, options }) => ({
    name,
    value: typed(name, value),
    options: options.map((/** @type {any} */ option) => ({ ...option, value: typed(name, option.value) })),
  }));
  const taken = Object.fromEntries(typedChoices.map(({ name, value }) => [name, value]));
  return { ...taken, other, batch: batch || 1, axes: axes.filter(Boolean), choices: typedChoices, ...rest };
}

/**
 * As `readFile`, but `takes` may also allow an image.
 * @param {Blob} file
 * @param {WorkerOptions} options
 * @param {"data" | "image" | "either"} takes
 * @param {Language} language Of its notes and errors.
 * @param {(reading: any) => object} formOf Gives the reading its form.
 * @returns {Promise<any>}
 */
async function read(file, { signal, ...options }, takes, language, formOf) {
  const reply = await ask(() => ({ read: { file, options, takes } }), [signal], { language });
  if (reply.image) return { type: "image", ...reply.image };
  const reading = formOf((reply.maps ?? reply.graph ?? reply.unread).reading);
  if (reply.unread) throw Object.assign(new AtlasError(reply.unread.code, reply.unread.text), { reading });
  if (reply.graph) {
    const { graph, weights, features } = reply.graph;
    const parts = present({ ...graph, weights, features });
    return { type: "graph", directed: null, ...parts, warnings: [], reading };
  }
  const { maps, description } = reply.maps;
  const { batch } = reply.maps.reading;
  return { type: "map", ...maps, queryTokens: null, keyTokens: null, ...present(description), batch, reading };
}

/**
 * `src/desk` reads its files through this.
 * @param {Language} language
 */
export const readerIn = (language) =>
  guarded((/** @type {[Blob, WorkerOptions, "data" | "image" | "either"]} */ ...values) =>
    read(...values, language, (reading) => reading),
  );

/** @type {typeof Atlas.readFile} */
export const readFile = guarded(async (file, options) => {
  const { as, batchItem, kind, axes, signal, ...rest } = options ?? {};
  const isWeightless = rest.weight === null || rest.weight === false;
  const given = Object.entries(present({ ...rest, weight: isWeightless ? NO_WEIGHT : rest.weight }));
  const switches = given.map(([name, value]) => /** @type {[string, string]} */ ([name, String(value)]));
  return read(file, { as, batchItem, kind, axes, signal, switches }, "data", "en", published);
});
