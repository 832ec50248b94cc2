// Takes the README's screenshot of the model page. `cargo xtask screenshot` passes it the path of the PNG to write.

import { chromium } from "@playwright/test";

import { QUIET, executable } from "../../playwright.config.js";
import { serve } from "../bench/harness.js";

const [path] = process.argv.slice(2);
const url = await serve();
const browser = await chromium.launch({ ...executable, args: [...QUIET, "--disable-gpu"] });
try {
  const page = await browser.newPage({
    viewport: { width: 1280, height: 760 },
    deviceScaleFactor: 2,
    locale: "en",
    colorScheme: "light",
    reducedMotion: "reduce",
    serviceWorkers: "block",
  });
  await page.goto(`${url}#/model`);
  await page.locator("body[status=ready] .model-picture").waitFor();
  await page.evaluate(() => document.fonts.ready);
  await page.screenshot({ path });
  console.log(`The screenshot is in ${path}`);
} finally {
  await browser.close();
}
// The server is still running, and stops when this process exits.
process.exit();
