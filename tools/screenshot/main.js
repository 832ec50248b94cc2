// Takes the README's screenshot of the explorer. `cargo xtask screenshot` passes it the path of the PNG to write.

import { chromium } from "@playwright/test";

import { QUIET, executable } from "../../playwright.config.js";
import { serve } from "../bench/harness.js";

/** @import { Page } from "@playwright/test" */

/**
 * The figure, as the parameters of a link to the explorer. The README's text for the image describes it.
 * The script waits for predictions, so BERT's text must have a [MASK].
 */
const FIGURE = {
  model: "google-bert/bert-base-uncased",
  text: "The animal didn't [MASK] the street because it was too tired.",
  layer: "8",
  head: "10",
  query: "10", // "it"
  key: "2", // "animal"
  autoload: "true",
};

/** Long enough to download the model on a slow connection. */
const TIMEOUT_MS = 900_000;

/**
 * Waits until the explorer has drawn everything, and fails if it shows an error instead.
 * @param {Page} page
 */
async function waitForFigure(page) {
  // Predictions come last, because they need every layer.
  const prediction = page.locator(".predictions li").first();
  const failure = page.locator("body[status=error]");
  await prediction.or(failure).first().waitFor();
  if (await failure.isVisible()) {
    throw new Error(`The explorer failed: ${await page.getByRole("alert").first().innerText()}`);
  }
  await page.locator("body[status=ready]").waitFor();
  await page.getByText("share of the output").waitFor();
  await page.evaluate(() => document.fonts.ready);
}

const [path] = process.argv.slice(2);
const url = await serve();
// The explorer names its backend, and with no GPU that is the CPU on every machine.
const browser = await chromium.launch({ ...executable, args: [...QUIET, "--disable-gpu"] });
try {
  const page = await browser.newPage({
    viewport: { width: 1280, height: 800 },
    locale: "en",
    colorScheme: "light",
    reducedMotion: "reduce",
    serviceWorkers: "block",
  });
  page.setDefaultTimeout(TIMEOUT_MS);
  const parameters = Object.entries(FIGURE).map(([name, value]) => `${name}=${encodeURIComponent(value)}`);
  await page.goto(`${url}#/explore?v=1&${parameters.join("&")}`);
  await waitForFigure(page);
  await page.screenshot({ path });
  console.log(`The screenshot is in ${path}`);
} finally {
  await browser.close();
}
// The server is still running, and stops when this process exits.
process.exit();
