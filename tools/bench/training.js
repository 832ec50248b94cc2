// Measures how long the training page takes to learn induction, and to scrub back.

import { inBrowser, median, milliseconds } from "./harness.js";

/** @import { Page } from "@playwright/test" */
/** @import { Setup, Row } from "./harness.js" */

/** Induction must be learned by this step, which is also where the site's links to the page open. */
const STEPS = 200;
const LEARNED = 0.99;
const SEEDS = [1, 2, 3];
/** Each is as far as can be from the snapshot before it. */
const EARLIER_STEPS = [149, 29, 99, 189, 59];

/**
 * Sets attributes of the page's `<attn-train>`, which it adds if there is none, and times it until it is ready.
 * @param {Page} page
 * @param {Record<string, number>} attributes
 * @returns {Promise<{ time: number; accuracy: number }>}
 */
const timeUntilReady = (page, attributes) =>
  page.evaluate(async (attributes) => {
    const start = performance.now();
    await import(new URL("attention-atlas.js", location.href).href);
    /** @type {any} */
    const element = document.querySelector("attn-train") ?? document.createElement("attn-train");
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
    if (!element.isConnected) document.body.replaceChildren(element);
    await new Promise((resolve, reject) => {
      element.addEventListener("attn-ready", resolve);
      element.addEventListener("attn-error", (/** @type {CustomEvent} */ event) => reject(event.detail));
    });
    return { time: performance.now() - start, accuracy: element.result.accuracy };
  }, attributes);

/** @type {(setup: Setup) => Promise<Row[]>} */
export async function training(setup) {
  const runs = [];
  /** @type {number[]} */
  const scrubs = [];
  for (const seed of SEEDS) {
    const run = await inBrowser({ ...setup, flags: ["--disable-gpu"] }, async (page) => {
      const trained = await timeUntilReady(page, { seed, step: STEPS });
      for (const step of EARLIER_STEPS) scrubs.push((await timeUntilReady(page, { step })).time);
      return trained;
    });
    runs.push(run);
  }
  const time = Math.max(...runs.map((run) => run.time));
  const accuracy = Math.min(...runs.map((run) => run.accuracy));
  return [
    {
      measure: `Training page: ${STEPS} steps of induction, from a cold start`,
      found: `${(time / 1000).toFixed(1)} s, ${(100 * accuracy).toFixed(1)}% right`,
      target: `10 s, ${100 * LEARNED}%`,
      isMet: time <= 10_000 && accuracy >= LEARNED,
    },
    { measure: "Training page: scrubbing back, to nine steps past a snapshot", found: milliseconds(median(scrubs)) },
  ];
}
