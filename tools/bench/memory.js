// Measures BERT base's peak memory on 128 tokens, and whether it grows.

import { randomWords, inBrowser, megabytes, openModel, watchWorker } from "./harness.js";

/** @import { BrowserContext, Page } from "@playwright/test" */
/** @import { Setup, Row } from "./harness.js" */

const WEIGHT_BYTES = 440e6;
/** The peak is sampled during this many runs. */
const PEAK_RUNS = 5;

/**
 * Gives a way to read the JavaScript heaps and array buffers of the page and its worker, together.
 * @param {Page} page
 * @param {BrowserContext} context
 */
async function watchHeaps(page, context) {
  const session = await context.newCDPSession(page);
  const attached = new Promise((resolve) =>
    session.once("Target.attachedToTarget", ({ sessionId }) => resolve(sessionId)),
  );
  await session.send("Target.setAutoAttach", { autoAttach: true, waitForDebuggerOnStart: false, flatten: false });
  const sessionId = await attached;
  /** @param {string} method */
  const askWorker = (method) => {
    const reply = new Promise((resolve) =>
      session.once("Target.receivedMessageFromTarget", ({ message }) => resolve(JSON.parse(message).result)),
    );
    return session
      .send("Target.sendMessageToTarget", { sessionId, message: JSON.stringify({ id: 1, method }) })
      .then(() => reply);
  };
  /** @param {boolean} collectsGarbage Whether to collect garbage first. */
  return async (collectsGarbage) => {
    if (collectsGarbage) {
      await Promise.all([session.send("HeapProfiler.collectGarbage"), askWorker("HeapProfiler.collectGarbage")]);
    }
    const both = await Promise.all([session.send("Runtime.getHeapUsage"), askWorker("Runtime.getHeapUsage")]);
    return both.reduce((sum, { usedSize, backingStorageSize }) => sum + usedSize + backingStorageSize, 0);
  };
}

/**
 * Gives ways to read all the memory in use: the heaps, the WebAssembly memory and the GPU's buffers.
 * @param {Page} page
 * @param {BrowserContext} context
 */
export async function watchMemory(page, context) {
  const worker = await watchWorker(page);
  const heapBytes = await watchHeaps(page, context);
  /** @param {{ collectsGarbage: boolean }} options */
  const usedBytes = async ({ collectsGarbage }) =>
    (await heapBytes(collectsGarbage)) + (await worker.wasmBytes()) + (await worker.counts()).bufferBytes;
  /**
   * @template T
   * @param {() => Promise<T>} work
   */
  async function peakDuring(work) {
    let peak = 0;
    let isWorking = true;
    const working = work().finally(() => (isWorking = false));
    const samplePeak = async () => {
      while (isWorking) {
        await new Promise((resume) => setTimeout(resume, 20));
        peak = Math.max(peak, await usedBytes({ collectsGarbage: false }));
      }
    };
    const [result] = await Promise.all([working, samplePeak()]);
    return { peak, result };
  }
  return { usedBytes, peakDuring };
}

/** @type {(setup: Setup, backend: "cpu" | "webgpu", runs: number) => Promise<Row[]>} */
const measureBackend = (setup, backend, runs) =>
  inBrowser(setup, async (page, context) => {
    const { usedBytes, peakDuring } = await watchMemory(page, context);
    const run = await openModel(page, "google-bert/bert-base-uncased", backend);
    const { peak } = await peakDuring(async () => {
      for (let index = 0; index < Math.min(runs, PEAK_RUNS); index++) await run(randomWords(126), true);
    });
    const peakRow = {
      measure: `Peak memory, BERT base, ${backend}`,
      found: `${megabytes(peak)}: ${(peak / WEIGHT_BYTES).toFixed(2)}×`,
      target: "1.3×",
      isMet: peak <= 1.3 * WEIGHT_BYTES,
    };
    if (runs <= PEAK_RUNS) return [peakRow];

    const before = await usedBytes({ collectsGarbage: true });
    for (let index = 0; index < runs; index++) await run(randomWords(126), true);
    const growth = (await usedBytes({ collectsGarbage: true })) - before;
    const growthRow = {
      measure: `… growth over ${runs} more runs`,
      found: `${(growth / 1e6).toFixed(2)} MB`,
      target: "none: under 1 MB",
      isMet: growth < 1e6,
    };
    return [peakRow, growthRow];
  });

/** @param {Setup} setup */
export async function memory(setup) {
  // A pass of BERT takes a software adapter half a minute.
  const gpuRuns = setup.flags.includes("--enable-gpu") ? 200 : 1;
  const cpuRows = await measureBackend(setup, "cpu", 200);
  const gpuRows = await measureBackend(setup, "webgpu", gpuRuns);
  return [...cpuRows, ...gpuRows];
}
