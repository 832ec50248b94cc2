// Measures checkpoints of 16 bits: their peak memory, and how fast they generate.

import { withRandomLlama } from "./checkpoint.js";
import { inBrowser, median, megabytes, milliseconds, randomWords } from "./harness.js";
import { watchMemory } from "./memory.js";

/** @import { Setup, Row } from "./harness.js" */
/** @typedef {{ id: string, hub?: string, bytes: number }} Checkpoint `bytes` is the size of its safetensors file. */

export const SMOLLM2 = { id: "HuggingFaceTB/SmolLM2-135M-Instruct", bytes: 269_060_552 };
const SMOLLM2_SHAPE = {
  vocab_size: 49_152,
  hidden_size: 576,
  intermediate_size: 1536,
  num_hidden_layers: 30,
  num_attention_heads: 9,
  num_key_value_heads: 3,
};
const LLAMA_1B_SHAPE = {
  vocab_size: 128_256,
  hidden_size: 2048,
  intermediate_size: 8192,
  num_hidden_layers: 16,
  num_attention_heads: 32,
  num_key_value_heads: 8,
};

/**
 * Loads a model, generates some tokens, and reads every layer's maps. It runs in the page.
 * @param {Checkpoint & { backend: string, text: string, tokens: number }} job
 * @returns {Promise<number[]>} The time from each generated token to the next.
 */
async function generate({ id, hub, backend, text, tokens }) {
  const { loadModel } = await import(`${location.origin}/attention-atlas.js`);
  const model = await loadModel(id, { backend, hub: hub && `${location.origin}/${hub}`, readRows: false });
  /** @type {number[]} */
  const times = [];
  const run = await model.run({ text, generate: { tokens } }, { onToken: () => times.push(performance.now()) });
  for (let layer = 0; layer < model.layers; layer++) {
    const { shape, data } = await run.attention(layer);
    const meanRowSum = data.reduce((/** @type {number} */ a, /** @type {number} */ b) => a + b) / shape[0] / shape[1];
    if (!(Math.abs(meanRowSum - 1) < 1e-4)) throw new Error(`the rows of layer ${layer} sum to ${meanRowSum}`);
  }
  return times.slice(1).map((time, index) => time - times[index]);
}

/**
 * @param {Setup} setup
 * @param {Checkpoint} checkpoint
 * @param {string} backend
 * @param {number} tokens
 */
const measure = (setup, checkpoint, backend, tokens) =>
  inBrowser(setup, async (page, context) => {
    const memory = await watchMemory(page, context);
    // A software adapter takes seconds for each token of a large model.
    const job = { ...checkpoint, backend, text: backend === "cpu" ? randomWords(16) : "a", tokens };
    const { peak, result: gaps } = await memory.peakDuring(() => page.evaluate(generate, job));
    return { peak, tokenTime: median(gaps) };
  });

/** @type {(setup: Setup, name: string, checkpoint: Checkpoint) => Promise<Row[]>} */
async function peakRows(setup, name, checkpoint) {
  /** @type {Row[]} */
  const rows = [];
  for (const backend of ["cpu", "webgpu"]) {
    const { peak, tokenTime } = await measure(setup, checkpoint, backend, backend === "cpu" ? 16 : 3);
    rows.push({
      measure: `Peak memory, ${name}, ${backend}`,
      found: `${megabytes(peak)}: ${(peak / checkpoint.bytes).toFixed(2)}×, at ${milliseconds(tokenTime)} a token`,
      target: "1.35×",
      isMet: peak <= 1.35 * checkpoint.bytes,
    });
  }
  return rows;
}

/** @type {(setup: Setup) => Promise<Row[]>} */
export async function halves(setup) {
  const rows = await peakRows(setup, "SmolLM2", SMOLLM2);
  let float32Time = 0;
  for (const dtype of /** @type {const} */ (["F32", "BF16", "F16"])) {
    const { tokenTime } = await withRandomLlama(SMOLLM2_SHAPE, dtype, (random) => measure(setup, random, "cpu", 64));
    float32Time ||= tokenTime;
    rows.push({
      measure: `A token at SmolLM2's shape, ${dtype}, cpu`,
      found: `${milliseconds(tokenTime)}: ${(tokenTime / float32Time).toFixed(2)}×`,
      ...(dtype !== "F32" && { target: "under 1×", isMet: tokenTime < float32Time }),
    });
  }
  return rows;
}

/** @param {Setup} setup */
export const billion = (setup) =>
  withRandomLlama(LLAMA_1B_SHAPE, "BF16", (random) => peakRows(setup, "Llama 3.2 1B's shape", random));
