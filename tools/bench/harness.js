// The server and the browsers that every measure uses.

import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { chromium } from "@playwright/test";

import { QUIET, SOFTWARE_WEBGPU, executable } from "../../playwright.config.js";

/** @import { BrowserContext, Page } from "@playwright/test" */
/**
 * @typedef {object} Setup
 * @property {string} url The site's address.
 * @property {string[]} flags What Chromium starts with.
 * @property {boolean} [hasRelaxedSimd] With `false`, the worker is given its other build.
 */
/** @typedef {{ measure: string, found: string, target?: string, isMet?: boolean }} Row A line of the report. */

/** @param {number[]} values */
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** @param {number} bytes */
export const megabytes = (bytes) => `${(bytes / 1e6).toFixed(bytes < 1e8 ? 1 : 0)} MB`;

/** @param {number} time */
export const milliseconds = (time) => `${time.toFixed(time < 100 ? 1 : 0)} ms`;

/** Common words, each of which is one token in BERT and in GPT-2. */
const WORDS = `
  time year people way day man thing woman life child world school state family student group country problem hand part
  place case week company system program question work government number night point home water room mother area money
  story fact month book eye job word business side kind head house service friend father power hour game line end
  member law car city name team`
  .trim()
  .split(/\s+/);

/**
 * A new text each time, so that no run can reuse the prefix of another.
 * @param {number} count
 */
export const randomWords = (count) =>
  Array.from({ length: count }, () => WORDS[Math.floor(Math.random() * WORDS.length)]).join(" ");

/** Starts `xtask serve` on a free port, and gives its address. */
export async function serve() {
  const flags = ["serve", "--port", "0", "--site", String(process.env.ATLAS_SITE)];
  const server = spawn(String(process.env.ATLAS_XTASK), flags, { stdio: ["ignore", "pipe", "inherit"] });
  process.on("exit", () => server.kill());
  server.unref();
  for await (const line of createInterface(server.stdout)) {
    const [url] = line.match(/http:\S+/) ?? [];
    if (url) return url;
  }
  throw new Error("the server printed no URL");
}

/**
 * Runs `work` in a browser with an empty profile on disk, as a first-time visitor has.
 * @template T
 * @param {Setup} setup
 * @param {(page: Page, context: BrowserContext) => Promise<T>} work
 */
export async function inBrowser({ url, flags, hasRelaxedSimd = true }, work) {
  const profile = mkdtempSync(join(tmpdir(), "attention-atlas-"));
  const options = { ...executable, args: [...QUIET, ...flags], viewport: { width: 1280, height: 800 }, locale: "en" };
  // The service worker would fetch the rest of the site during a measurement.
  const context = await chromium.launchPersistentContext(profile, { ...options, serviceWorkers: "block" });
  context.setDefaultTimeout(900_000);
  try {
    if (!hasRelaxedSimd) {
      await context.route("**/worker_relaxed_bg.wasm", (route) => route.continue({ url: `${url}wasm/worker_bg.wasm` }));
    }
    const page = await context.newPage();
    await page.goto(`${url}site.json`);
    return await work(page, context);
  } finally {
    await context.close();
    rmSync(profile, { recursive: true, force: true });
  }
}

/**
 * Takes a real GPU if Chromium has one, and SwiftShader if not.
 * @param {string} url
 */
export async function findAdapter(url) {
  /** @param {Page} page */
  const describeAdapter = (page) =>
    page.evaluate(async () => {
      const info = (await /** @type {any} */ (navigator).gpu?.requestAdapter())?.info;
      return {
        agent: navigator.userAgent,
        adapter: info && `${info.vendor} ${info.architecture}`,
        isReal: info && !info.isFallbackAdapter,
      };
    });
  const flags = ["--enable-unsafe-webgpu", "--enable-gpu"];
  const found = await inBrowser({ url, flags }, describeAdapter);
  if (found.isReal) return { ...found, flags };
  const software = await inBrowser({ url, flags: SOFTWARE_WEBGPU }, describeAdapter);
  return { ...software, flags: SOFTWARE_WEBGPU };
}

/** @typedef {Record<"dispatches" | "submissions" | "bytesRead" | "bindGroups" | "bufferBytes", number>} GpuCounts */

/**
 * Starts the worker, and has it count what it asks of WebGPU.
 * @param {Page} page
 */
export async function watchWorker(page) {
  const started = page.waitForEvent("worker");
  await page.evaluate(async () => {
    const { attention } = await import(`${location.origin}/attention-atlas.js`);
    const one = { shape: [1, 1, 1], data: Float32Array.of(1) };
    await attention({ q: one, k: one, v: one }, { backend: "cpu" });
  });
  const worker = await started;
  await worker.evaluate(() => {
    const scope = /** @type {any} */ (globalThis);
    const counts = { dispatches: 0, submissions: 0, bytesRead: 0, bindGroups: 0, bufferBytes: 0 };
    scope.counts = counts;
    /** @type {(type: string, method: string, onCall: (self: any, firstArgument: any) => unknown) => void} */
    const watch = (type, method, onCall) => {
      const { prototype } = scope[type];
      const original = prototype[method];
      prototype[method] = function (/** @type {any[]} */ ...values) {
        onCall(this, values[0]);
        return original.apply(this, values);
      };
    };
    watch("GPUComputePassEncoder", "dispatchWorkgroups", () => counts.dispatches++);
    // An empty submission only keeps the queue moving.
    watch("GPUQueue", "submit", (_, commands) => (counts.submissions += Number(commands.length > 0)));
    watch("GPUDevice", "createBindGroup", () => counts.bindGroups++);
    watch("GPUBuffer", "mapAsync", ({ size }) => (counts.bytesRead += size));
    watch("GPUDevice", "createBuffer", (_, { size }) => (counts.bufferBytes += size));
    watch("GPUBuffer", "destroy", ({ size }) => (counts.bufferBytes -= size));
  });
  return {
    /** @returns {Promise<GpuCounts>} */
    counts: () => worker.evaluate(() => /** @type {any} */ (globalThis).counts),
    /** @returns {Promise<number>} The size of the module's memory. It never shrinks, so this is also its peak. */
    wasmBytes: () =>
      worker.evaluate(
        async () => (await (await import(`${location.origin}/wasm/worker.js`)).default()).memory.buffer.byteLength,
      ),
  };
}

/**
 * Loads a model in the page. Gives a function that times one run of it, from the text to every layer's maps.
 * @param {Page} page
 * @param {string} id
 * @param {"cpu" | "webgpu"} backend
 */
export async function openModel(page, id, backend) {
  const model = await page.evaluateHandle(
    async ([id, backend]) =>
      (await import(`${location.origin}/attention-atlas.js`)).loadModel(id, { backend, readRows: false }),
    [id, backend],
  );
  /** @type {(text: string, predicts?: boolean) => Promise<{ time: number, ids: number[] }>} */
  const run = (text, predicts = false) =>
    model.evaluate(
      async (model, { text, predicts }) => {
        const start = performance.now();
        const run = await model.run({ text });
        for (let layer = 0; layer < model.layers; layer++) await run.attention(layer);
        if (predicts) await run.top();
        const time = performance.now() - start;
        run.dispose();
        return { time, ids: run.ids };
      },
      { text, predicts },
    );
  return run;
}
