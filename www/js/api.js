// The operators and models of the public API. The worker checks the arguments.

import { strings } from "../locales/en/glue.js";
import { ask, guarded } from "./calls.js";
import { AtlasError } from "./error.js";
import { Handle } from "./handle.js";

/** @import * as Atlas from "../attention-atlas.js" */

/** @typedef {{ id: number, label: string }} Token */

/**
 * Only the two fields, which may be getters. A view is copied, so that the rest of its buffer is not.
 * @param {any} value
 */
function plain(value) {
  if (!(value?.data instanceof Float32Array)) return value ?? undefined;
  const { shape, data } = value;
  return { shape, data: data.byteLength < data.buffer.byteLength ? data.slice() : data };
}

/**
 * @param {string} name A variant of `Operator` in `src/protocol.rs`.
 * @param {Record<string, unknown>} values
 * @param {Atlas.ComputeOptions} [options]
 */
async function operate(name, values, options) {
  const fields = Object.fromEntries(Object.entries(values).map(([field, value]) => [field, plain(value)]));
  const job = { operate: { operator: { [name]: fields }, backend: options?.backend } };
  return (await ask(() => job, [options?.signal])).computed;
}

/** @type {typeof Atlas.attention} */
export const attention = guarded(async ({ q, k, v }, options) => {
  const { scale, mask, bias, weights } = options ?? {};
  return operate("attention", { q, k, v, scale, mask, bias, weights }, options);
});

/** @type {typeof Atlas.convolveByAttention} */
export const convolveByAttention = guarded(async ({ image, kernel, bias }, options) => {
  const { alpha, stride, dilation, padding } = options ?? {};
  return operate("convolve", { image, kernel, bias, alpha, stride, dilation, padding }, options);
});

/** @type {typeof Atlas.graphAttention} */
export const graphAttention = guarded(async ({ features, edges, weight, attSource, attTarget }, options) =>
  operate("graph", { features, edges, weight, attSource, attTarget }, options),
);

/** @type {typeof Atlas.linearAttention} */
export const linearAttention = guarded(async ({ q, k, v }, options) =>
  operate("linear", { q, k, v, form: options?.form }, options),
);

/** @type {typeof Atlas.loadModel} */
export const loadModel = guarded(async (from, options) => {
  const { hub, revision, backend, readRows, onProgress, signal } = options ?? {};
  const source =
    typeof from === "string"
      ? { named: from }
      : { folder: [...from].map((file) => ({ path: file.webkitRelativePath || file.name, file })) };
  const open = { source, hub: hub && new URL(hub, location.href).href, revision, backend, readRows: readRows ?? true };
  const handle = new Handle(() => ({ open }), onProgress);
  await handle.make(signal);
  const { layers, heads, kvHeads, decoder, revision: opened } = handle.reply.opened.info;
  const about = [typeof from === "string" ? from : "folder", opened].filter(Boolean).join("@");
  // If it has to be opened again, it must be the same model.
  open.revision = opened ?? revision;
  return {
    layers,
    heads,
    groups: kvHeads,
    decoder: decoder ? { layers: decoder.layers, heads: decoder.heads } : null,
    run: guarded((input, options) => startRun(handle, about, input, options)),
    dispose: () => handle.dispose(),
  };
});

/**
 * A run that is made again generates the same tokens again.
 * @param {(token: Token) => void} [onToken]
 */
function withoutRepeats(onToken) {
  let [heard, told] = [0, 0];
  /** @param {Token} token */
  const hear = ({ id, label }) => {
    if (++heard <= told) return;
    told = heard;
    onToken?.({ id, label });
  };
  return { hear, rewind: () => (heard = 0) };
}

/**
 * @param {Handle} model
 * @param {string} about
 * @param {Parameters<Atlas.Model["run"]>[0]} input
 * @param {Parameters<Atlas.Model["run"]>[1]} options The signal also cancels what the run computes later.
 * @returns {Promise<Atlas.Run>}
 */
async function startRun(model, about, { text, textPair, target, image, imageSize, generate, ablate }, options) {
  const { signal, onToken } = options ?? {};
  const { tokens: count, temperature = 0, topK = 0, seed = 0 } = generate ?? {};
  const growth = generate && { tokens: count, sampling: { temperature, topK, seed } };
  const input = { text, textPair, target, image, imageSize, generate: growth, ablate };
  const { hear, rewind } = withoutRepeats(onToken);
  const handle = new Handle(async () => (rewind(), { run: { model: await model.id(), input } }), hear, model);
  await handle.make(signal);
  /** @type {{ tokens: Token[], decoderTokens: Token[], grid: any }} */
  const { tokens, decoderTokens, grid } = handle.reply.started.outline;
  /** @type {(kind: string, fields?: object) => ReturnType<typeof ask>} */
  const compute = (kind, fields) =>
    ask(async () => ({ [kind]: { run: await handle.id(), ...fields } }), [handle.signal, signal]);
  return {
    get backend() {
      return model.reply.opened.info.backend;
    },
    ids: tokens.map((token) => token.id),
    tokens: tokens.map((token) => token.label),
    decoderIds: decoderTokens.length > 0 ? decoderTokens.map((token) => token.id) : null,
    decoderTokens: decoderTokens.length > 0 ? decoderTokens.map((token) => token.label) : null,
    generatedText: handle.reply.started.generatedText ?? null,
    grid: grid ? { rows: grid.rows, columns: grid.columns, leading: grid.leading, box: grid.frame } : null,
    attention: async (layer, kind) => (await compute("layer", { layer, kind })).layer,
    top: async (count = 5) => (await compute("top", { count: Math.min(count, 2 ** 31) })).top,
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
}
