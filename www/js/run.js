// A `Run` of the public API. The run itself lives in the worker, and each method here sends it a job.

import { strings } from "../locales/en/glue.js";
import { ask } from "./calls.js";
import { AtlasError } from "./error.js";
import { Handle } from "./handle.js";

/** @import * as Atlas from "../attention-atlas.js" */
/** @typedef {{ id: number, label: string, kind?: string }} Token */

/** @type {WeakMap<object, Handle>} Finds the worker's run for an edit whose value is a `Run`. */
const handles = new WeakMap();

/**
 * A run that is lost with its worker is made again, and generates the same tokens again. The caller hears each once.
 * @param {(token: Token) => void} [onToken]
 */
function withoutRepeats(onToken) {
  let received = 0;
  let reported = 0;
  /** @param {Token} token */
  const receive = ({ id, label }) => {
    received += 1;
    if (received <= reported) return;
    reported = received;
    onToken?.({ id, label });
  };
  return { receive, restart: () => (received = 0) };
}

/**
 * Copies an edit, so that the caller may change it afterwards.
 * @param {Atlas.Edit} edit
 */
function readEdit({ site, layer, head, position, value }) {
  const source = value === "zero" || value === "mean" ? value : handles.get(value);
  if (!source) throw new AtlasError("input", strings.editValue);
  return { site, layer, head, position, source };
}

/**
 * As `WireEdit` in `src/protocol.rs`. A source run's id is asked for each time, since it changes if that run is lost.
 * @param {ReturnType<typeof readEdit>} edit
 */
async function wireEdit({ source, ...target }) {
  return { ...target, value: source instanceof Handle ? { run: await source.id() } : source };
}

/**
 * As `WireSwap` in `src/protocol.rs`.
 * @param {Atlas.Swap} swap
 */
function wireSwap({ layer, head, rule }) {
  if (typeof rule?.type !== "string") throw new AtlasError("input", strings.swapRule);
  /** @type {{ type: string, k?: number, size?: number, sinks?: number }} */
  const { type, k, size, sinks } = rule;
  return { layer, head, rule: type, k, size, sinks };
}

/**
 * Where an image lies among a vision-language model's tokens. They cover it as a square.
 * @param {Token[]} tokens
 * @returns {Atlas.Run["imageTokens"]}
 */
function imageTokensOf(tokens) {
  const positions = tokens.flatMap((token, position) => (token.kind === "Image" ? [position] : []));
  const side = Math.sqrt(positions.length);
  return positions.length > 0 ? { start: positions[0], rows: side, columns: side } : null;
}

/**
 * @param {Handle} model
 * @param {string} about What a saved file says that the run came from.
 * @param {Atlas.RunInput} input
 * @param {Parameters<Atlas.Model["run"]>[1]} options The signal also cancels what the run computes later.
 * @returns {Promise<Atlas.Run>}
 */
export async function startRun(model, about, input, options) {
  const { text, textPair, target, image, imageSize, alpha, ablate } = input;
  const { signal, onToken } = options ?? {};
  const { tokens: count, temperature = 0, topK = 0, topP = 1, seed = 0 } = input.generate ?? {};
  const generate = input.generate && { tokens: count, sampling: { temperature, topK, topP, seed } };
  const edits = input.edits?.map(readEdit) ?? [];
  const swaps = input.swaps?.map(wireSwap);
  const messages = input.messages?.map(({ role, content }) => ({ role, content }));

  const generated = withoutRepeats(onToken);
  const makeJob = async () => {
    generated.restart();
    const wireEdits = await Promise.all(edits.map(wireEdit));
    const given = { text, textPair, messages, target, image, imageSize, alpha, generate, ablate, swaps };
    return { run: { model: await model.id(), input: { ...given, edits: wireEdits } } };
  };
  const handle = new Handle(makeJob, generated.receive, model);
  await handle.make(signal);

  /** @type {{ tokens: Token[], decoderTokens: Token[], grid: any }} */
  const { tokens, decoderTokens, grid } = handle.reply.started.tokens;
  /** @type {(job: string, fields?: object) => ReturnType<typeof ask>} */
  const compute = (job, fields) =>
    ask(async () => ({ [job]: { run: await handle.id(), ...fields } }), [handle.signal, signal]);

  /** @type {Atlas.Run} */
  const run = {
    get backend() {
      return model.reply.opened.info.backend;
    },
    ids: tokens.map((token) => token.id),
    tokens: tokens.map((token) => token.label),
    decoderIds: decoderTokens.length > 0 ? decoderTokens.map((token) => token.id) : null,
    decoderTokens: decoderTokens.length > 0 ? decoderTokens.map((token) => token.label) : null,
    generatedText: handle.reply.started.generatedText ?? null,
    grid: grid ? { rows: grid.rows, columns: grid.columns, leading: grid.leading, box: grid.frame } : null,
    imageTokens: imageTokensOf(tokens),
    attention: async (layer, kind) => (await compute("layer", { layer, kind })).layer,
    activation: async (site, layer, kind) => (await compute("activation", { site, layer, kind })).activation,
    logits: async (position) => (await compute("logits", { position })).logits,
    top: async (count = 5, position) => (await compute("top", { count: Math.min(count, 2 ** 31), position })).top,
    lens: async (layer, position, count = 5) =>
      (await compute("lens", { layer, position, count: Math.min(count, 2 ** 31) })).top,
    attribution: async (of) =>
      (await compute("attribution", { token: of?.token, minus: of?.minus, position: of?.position })).attribution,
    loss: async () => (await compute("loss")).loss.mean,
    detections: async (threshold = 0.9) => {
      if (typeof threshold !== "number" || Number.isNaN(threshold)) throw new AtlasError("input", strings.threshold);
      /** @type {Awaited<ReturnType<Atlas.Run["detections"]>>} */
      const all = (await compute("detect")).detections;
      return all
        .filter(({ score }) => score > threshold)
        .map(({ query, label, score, box }) => ({ query, label, score, box }));
    },
    save: async () => new Blob([(await compute("save", { about })).saved]),
    dispose: () => handle.dispose(),
  };
  handles.set(run, handle);
  return run;
}
