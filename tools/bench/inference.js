// Times forward passes against onnxruntime-web, a pass that reuses a prefix, and the operators on growing inputs.

import { randomWords, inBrowser, median, megabytes, milliseconds, openModel, watchWorker } from "./harness.js";

/** @import { Page } from "@playwright/test" */
/** @import { Setup, Row } from "./harness.js" */

/**
 * Loads MiniLM in onnxruntime-web, and gives a function that times one pass. It takes token ids, and computes no maps.
 * @param {Page} page
 * @param {"cpu" | "webgpu"} backend
 */
async function openOnnxRuntime(page, backend) {
  const peer = await page.evaluateHandle(async (isGpu) => {
    const ort = await import(`${location.origin}/peer/ort.${isGpu ? "webgpu" : "wasm"}.min.mjs`);
    Object.assign(ort.env.wasm, { numThreads: 1, wasmPaths: `${location.origin}/peer/` });
    const file = "/peer/model.onnx";
    return {
      ort,
      session: await ort.InferenceSession.create(file, { executionProviders: [isGpu ? "webgpu" : "wasm"] }),
    };
  }, backend === "webgpu");
  /** @param {number[]} ids */
  return (ids) =>
    peer.evaluate(async ({ ort, session }, ids) => {
      const tensor = (/** @type {number[]} */ values) =>
        new ort.Tensor("int64", BigInt64Array.from(values, BigInt), [1, ids.length]);
      const start = performance.now();
      await session.run({
        input_ids: tensor(ids),
        attention_mask: tensor(ids.map(() => 1)),
        token_type_ids: tensor(ids.map(() => 0)),
      });
      return performance.now() - start;
    }, ids);
}

/**
 * Times MiniLM here and in onnxruntime-web, by turns and on the same tokens.
 * @param {Setup} setup
 * @param {"cpu" | "webgpu"} backend
 * @param {number} maxRatio The target for our time over theirs.
 * @param {{ tokens: number, warmUps: number, runs: number }[]} cases
 * @returns {Promise<Row[]>}
 */
const compareWithOnnxRuntime = (setup, backend, maxRatio, cases) =>
  inBrowser(setup, async (page) => {
    const worker = await watchWorker(page);
    const runOurs = await openModel(page, "sentence-transformers/all-MiniLM-L6-v2", backend);
    const runTheirs = await openOnnxRuntime(page, backend);
    /** @type {Row[]} */
    const rows = [];
    for (const { tokens, warmUps, runs } of cases) {
      const ourTimes = [];
      const theirTimes = [];
      let before = await worker.counts();
      for (let index = -warmUps; index < runs; index++) {
        if (index === 0) before = await worker.counts();
        // [CLS] and [SEP] are the other two tokens.
        const { time, ids } = await runOurs(randomWords(tokens - 2));
        if (ids.length !== tokens) throw new Error(`${ids.length} tokens in place of ${tokens}`);
        ourTimes.push(time);
        theirTimes.push(await runTheirs(ids));
      }
      const ours = median(ourTimes.slice(warmUps));
      const theirs = median(theirTimes.slice(warmUps));
      rows.push({
        measure: `MiniLM, ${backend}, ${tokens} tokens`,
        found: `${milliseconds(ours)} against ${milliseconds(theirs)}: ${(ours / theirs).toFixed(2)}×`,
        target: `${maxRatio}×`,
        isMet: ours <= maxRatio * theirs,
      });
      if (backend === "cpu") continue;

      const after = await worker.counts();
      const perRun = (/** @type {keyof typeof after} */ name) => (after[name] - before[name]) / runs;
      const traffic = [
        `${perRun("dispatches")} dispatches`,
        `${perRun("submissions")} submissions`,
        `${perRun("bindGroups").toFixed(0)} new bind groups`,
        `${(perRun("bytesRead") / 1e3).toFixed(0)} KB read back`,
      ];
      rows.push({ measure: "… each pass", found: traffic.join(", ") });
    }
    return rows;
  });

const CPU_CASES = [
  { tokens: 16, warmUps: 40, runs: 61 },
  { tokens: 128, warmUps: 5, runs: 21 },
  { tokens: 512, warmUps: 2, runs: 11 },
];

/** @param {Setup} setup */
export const cpu = (setup) => compareWithOnnxRuntime(setup, "cpu", 0.75, CPU_CASES);

/**
 * The same, with the build that a browser without relaxed SIMD gets.
 * @type {(setup: Setup) => Promise<Row[]>}
 */
export async function fallback(setup) {
  const rows = await compareWithOnnxRuntime({ ...setup, hasRelaxedSimd: false }, "cpu", 0.75, CPU_CASES);
  return rows.map((row) => ({ ...row, measure: `${row.measure}, without relaxed SIMD` }));
}

/** @param {Setup} setup */
export const webgpu = (setup) =>
  compareWithOnnxRuntime(setup, "webgpu", 1, [
    { tokens: 16, warmUps: 2, runs: 5 },
    { tokens: 128, warmUps: 1, runs: 3 },
  ]);

/**
 * Times a run whose text adds one token to the last run's, against a run of a new text.
 * @type {(setup: Setup) => Promise<Row[]>}
 */
export const prefix = (setup) =>
  inBrowser(setup, async (page) => {
    const run = await openModel(page, "openai-community/gpt2", "cpu");
    const fullTimes = [];
    const oneMoreTimes = [];
    for (let index = 0; index < 8; index++) {
      const text = randomWords(256);
      fullTimes.push((await run(text, true)).time);
      oneMoreTimes.push((await run(`${text} ${randomWords(1)}`, true)).time);
    }
    // The first of each is a warm-up.
    const full = median(fullTimes.slice(1));
    const oneMore = median(oneMoreTimes.slice(1));
    return [
      {
        measure: "GPT-2, one token more on 256, to all maps and the prediction",
        found: `${milliseconds(oneMore)} against ${milliseconds(full)}: ${(oneMore / full).toFixed(3)}×`,
        target: "0.1×",
        isMet: oneMore <= 0.1 * full,
      },
    ];
  });

/** @typedef {{ name: string, size: number, heads: number }} OperatorCase `size` counts tokens, or a graph's nodes. */

/**
 * Times four calls of an operator on random inputs. It runs in the page.
 * @param {OperatorCase} operatorCase
 */
async function timeOperator({ name, size, heads }) {
  const atlas = await import(`${location.origin}/attention-atlas.js`);
  /** @param {number[]} shape */
  const random = (...shape) => ({
    shape,
    data: new Float32Array(shape.reduce((a, b) => a * b)).map(() => Math.random() - 0.5),
  });
  const randomNode = () => Math.floor(Math.random() * size);
  const attentionInput = () => ({ q: random(heads, size, 64), k: random(heads, size, 64), v: random(heads, size, 64) });
  const graphInput = () => ({
    features: random(size, 64),
    edges: Array.from({ length: 5 * size }, () => [randomNode(), randomNode()]),
    weight: random(8 * heads, 64),
    attSource: random(heads, 8),
    attTarget: random(heads, 8),
  });
  const times = [];
  while (times.length < 4) {
    const input = name === "attention" ? attentionInput() : graphInput();
    const start = performance.now();
    await atlas[name](input, { backend: "cpu", weights: heads === 1 });
    times.push(performance.now() - start);
  }
  return times;
}

/** @param {OperatorCase} operatorCase */
function describeCase({ name, size, heads }) {
  if (name !== "attention") return `${name}, ${size} nodes`;
  return `${name}, ${heads === 1 ? "one head with" : "12 heads without"} weights, ${size} tokens`;
}

/**
 * Measures how the operators' time and memory grow with the size of their input.
 * @type {(setup: Setup) => Promise<Row[]>}
 */
export async function growth(setup) {
  /** @type {OperatorCase[]} */
  const cases = [];
  for (const heads of [1, 12]) {
    for (const size of [512, 1024, 2048, 4096]) cases.push({ name: "attention", size, heads });
  }
  for (const size of [3000, 10_000, 30_000]) cases.push({ name: "graphAttention", size, heads: 8 });

  /** @type {Row[]} */
  const rows = [];
  for (const operatorCase of cases) {
    await inBrowser(setup, async (page) => {
      const worker = await watchWorker(page);
      const before = await worker.wasmBytes();
      const times = await page.evaluate(timeOperator, operatorCase);
      const addedBytes = (await worker.wasmBytes()) - before;
      rows.push({
        measure: describeCase(operatorCase),
        found: `${milliseconds(median(times.slice(1)))}, ${megabytes(addedBytes)} of WebAssembly memory`,
      });
    });
  }
  return rows;
}
