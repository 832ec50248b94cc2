// Measures what crosses the network before a page has something to show.

import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

import { inBrowser, megabytes } from "./harness.js";

/** @import { Page } from "@playwright/test" */
/** @import { Setup, Row } from "./harness.js" */

/**
 * Opens a page of the site, and lists the responses whose requests began before the goal was reached.
 * @param {Page} page
 * @param {Setup} setup
 * @param {string} hash
 * @param {() => Promise<number | void>} goal Waits for the goal, and may give the time at which it was reached.
 */
async function visit(page, { url }, hash, goal) {
  /** @type {{ path: string, bytes: number, began: number }[]} */
  const responses = [];
  /** @param {import("@playwright/test").Response} response */
  const record = (response) => {
    const bytes = response.request().method() === "GET" ? Number(response.headers()["content-length"] ?? 0) : 0;
    responses.push({ path: new URL(response.url()).pathname, bytes, began: response.request().timing().startTime });
  };
  await page.goto("about:blank");
  page.on("response", record);
  await page.goto(url + hash);
  const reachedAt = (await goal()) ?? Infinity;
  // A request that began in time counts, though its response comes later.
  await page.waitForLoadState("networkidle");
  page.off("response", record);
  return responses.filter(({ began }) => began <= reachedAt);
}

/** @param {{ bytes: number }[]} responses */
const totalBytes = (responses) => responses.reduce((sum, { bytes }) => sum + bytes, 0);
/** @param {{ path: string }} response */
const isFromHub = ({ path }) => path.startsWith("/hub/");
/** @param {Record<string, string>} parameters */
const explorer = (parameters) => `#/explore?${new URLSearchParams({ backend: "cpu", ...parameters })}`;
/**
 * The goal of showing an element.
 * @param {Page} page
 * @param {string} selector
 */
const firstSight = (page, selector) => () =>
  page.evaluate(
    /** @returns {Promise<number>} */
    (selector) =>
      new Promise((resolve) => {
        const check = () => {
          if (document.querySelector(selector)) resolve(Date.now());
        };
        new MutationObserver(check).observe(document, { subtree: true, childList: true });
        check();
      }),
    selector,
  );
const HEATMAP = ".heatmap canvas";
const SENTENCE = "The animal didn't cross the street because it was too tired.";

/** @type {(setup: Setup) => Promise<Row[]>} */
export async function firstBytes(setup) {
  /** @type {Row[]} */
  const rows = [];
  const budgets = { "google-bert/bert-base-uncased": 7e6, "openai-community/gpt2": 10e6 };
  for (const [model, maxBytes] of Object.entries(budgets)) {
    const hash = explorer({ model, text: SENTENCE });
    const responses = await inBrowser(setup, (page) => visit(page, setup, hash, firstSight(page, HEATMAP)));
    const bytes = totalBytes(responses.filter(isFromHub));
    rows.push({
      measure: `Bytes before the first map, ${model}`,
      found: megabytes(bytes),
      target: megabytes(maxBytes),
      isMet: bytes <= maxBytes,
    });
  }
  for (const { figure, hash, selector, maxBytes } of [
    { figure: "the home page's first figure", hash: "#/", selector: ".mixing .amount", maxBytes: 1.5e6 },
    { figure: "the built-in model's first map", hash: explorer({}), selector: HEATMAP, maxBytes: 3.5e6 },
  ]) {
    const responses = await inBrowser(setup, (page) => visit(page, setup, hash, firstSight(page, selector)));
    const files = new Set(responses.map(({ path }) => path.replace(/\/$/, "/index.html")));
    const bytes = totalBytes(
      [...files].map((file) => ({ bytes: gzipSync(readFileSync(process.env.ATLAS_SITE + file)).length })),
    );
    rows.push({
      measure: `Everything before ${figure}, gzipped`,
      found: `${(bytes / 1e6).toFixed(2)} MB`,
      target: megabytes(maxBytes),
      isMet: bytes <= maxBytes,
    });
  }
  return rows;
}

/**
 * Counts the requests that open each listed model, and the bytes of weights that a second visit fetches.
 * @type {(setup: Setup) => Promise<Row[]>}
 */
export async function requests(setup) {
  /** @type {{ id: string, example?: string, bytes: number }[]} */
  const catalogue = JSON.parse(readFileSync(`${process.env.ATLAS_SITE}/catalogue.json`, "utf8"));
  /** @type {Row[]} */
  const rows = [];
  for (const { id } of catalogue.filter(({ example, bytes }) => example && bytes > 0)) {
    await inBrowser(setup, async (page) => {
      const untilLoaded = async () => {
        await firstSight(page, HEATMAP)();
        await page.waitForFunction(
          () => document.body.getAttribute("status") === "ready" && !document.querySelector(".banner"),
        );
        await page.waitForLoadState("networkidle");
      };
      const open = async () =>
        (await visit(page, setup, explorer({ model: id, text: SENTENCE, autoload: "" }), untilLoaded)).filter(
          isFromHub,
        );
      const cold = await open();
      const warm = await open();
      const refetchedBytes = totalBytes(warm.filter(({ path }) => path.endsWith(".safetensors")));
      const found = `${cold.length} for ${megabytes(totalBytes(cold))}, and then ${refetchedBytes} bytes of weights`;
      rows.push({
        measure: `Requests, ${id}`,
        found,
        target: "60, and then 0",
        isMet: cold.length <= 60 && refetchedBytes === 0,
      });
    });
  }
  return rows;
}
