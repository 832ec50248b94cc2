// Browsers that lack something. ESLint holds the scripts that give the message to old syntax.

import { readFileSync } from "node:fs";

import { expect, importAtlas, test } from "./support/fixtures.js";
import { expectStatus, giveMaps } from "./support/page.js";
import { ROOT } from "./support/servers.js";

const VERSIONS = "Chrome or Edge 111, Firefox 114, Safari 16.4";

/** Safari 16.3 has no SIMD, and cannot make a style sheet. */
function beOldSafari() {
  WebAssembly.validate = () => false;
  delete Document.prototype.adoptedStyleSheets;
  delete ShadowRoot.prototype.adoptedStyleSheets;
  delete window.DecompressionStream;
  delete URL.canParse;
  delete Object.hasOwn;
  window.CSSStyleSheet = function () {
    throw new TypeError("Illegal constructor");
  };
}

test("the site names what is missing, even if its modules never run @no-webgpu", async ({ page, visit }) => {
  await page.addInitScript(beOldSafari);
  await visit("explore", {}, "error");
  await expect(page.getByRole("alert")).toContainText(`lacks WebAssembly SIMD, adoptedStyleSheets. Use ${VERSIONS}`);

  await page.route("**/js/site.js", (route) => route.abort());
  await visit("learn", { lang: "zh" }, "error");
  await expect(page.getByRole("alert")).toContainText("此浏览器缺少 WebAssembly SIMD");
});

test("an exported page and each element say so in the figure's place @no-webgpu", async ({ page, host }) => {
  await host.open("<attn-heatmap></attn-heatmap>");
  const heatmap = page.locator("attn-heatmap");
  await giveMaps(heatmap);
  const body = await heatmap.evaluate(async (element) => (await element.export("html")).text());
  host.pages["/saved.html"] = { body };

  await page.addInitScript(beOldSafari);
  await page.goto(`${host.url}/saved.html`);
  await expect(page.getByRole("alert")).toContainText(VERSIONS);

  await host.open(`<script>codes = []; addEventListener("attn-error", (event) => codes.push(event.detail.code))</script>
    <attn-explorer></attn-explorer><attn-graph></attn-graph><attn-heatmap></attn-heatmap>
    <attn-lesson name="cnn" lang="zh"></attn-lesson>`);
  await expect(page.getByRole("alert")).toContainText([VERSIONS, VERSIONS, VERSIONS, "此浏览器缺少"]);
  await expectStatus(heatmap, "error");
  expect(await page.evaluate(() => window.codes)).toEqual(Array(4).fill("unsupported"));
  expect(await heatmap.evaluate((element) => element.export("svg").catch(({ code }) => code))).toBe("unsupported");
});

test("the notebook's widget says so @no-webgpu", async ({ page, host }) => {
  host.pages["/widget.js"] = { body: readFileSync(`${ROOT}/python/src/attention_atlas/widget.js`) };
  await page.addInitScript(beOldSafari);
  const script = `import widget from "/widget.js"; widget.render({ model: new Map(), el: document.body })`;
  await host.open(`<script type="module">${script}</script>`, { bare: true });
  await expect(page.getByRole("alert")).toContainText(VERSIONS);
});

test("the oldest supported browsers run without what came after them @no-webgpu", async ({ page, visit, site }) => {
  await page.addInitScript(() => {
    delete URL.canParse;
    delete URL.parse;
    delete AbortSignal.any;
    delete Promise.withResolvers;
    delete HTMLElement.prototype.showPopover;
  });
  await visit("explore", { text: "red dog" });
  await expect(page.locator(".caption")).toContainText("dog");

  await importAtlas(page, site);
  const outcomes = await page.evaluate(async () => {
    window.atlas.setSite("https://example.edu/atlas/");
    const model = await window.atlas.loadModel("builtin");
    const stop = new AbortController();
    const stopped = window.refusal(model.run({ text: "red dog" }, { signal: stop.signal }));
    stop.abort();
    return [(await model.run({ text: "red dog" })).tokens.at(-1), await stopped];
  });
  expect(outcomes).toEqual([expect.stringContaining("dog"), expect.stringMatching(/^aborted/)]);
});
