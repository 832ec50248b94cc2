// The arcs view of very long axes, whose elements are bounded by the screen and by the links that are drawn.

import { expect, test } from "./support/fixtures.js";
import { expectStatus } from "./support/page.js";

/** Every query gives half its weight to one key, and spreads the rest evenly. */
async function openArcs(page, host, queries, keys, favourite) {
  await host.open('<attn-heatmap view="arcs"></attn-heatmap>');
  const element = page.locator("attn-heatmap");
  await element.evaluate(
    (element, [queries, keys, favourite]) => {
      const data = new Float32Array(queries * keys).fill(0.5 / (keys - 1));
      for (let query = 0; query < queries; query++) data[query * keys + favourite] = 0.5;
      element.data = { type: "map", shape: [1, 1, queries, keys], data };
    },
    [queries, keys, favourite],
  );
  await expectStatus(element);
}

const label = (page, text) => page.locator(`.arcs .label:text-is("${text}")`);

async function expectBounded(page, keys) {
  await expect(page.locator(".arcs .link")).toHaveCount(512);
  expect(await page.locator(".arcs .node").count()).toBeLessThan(700);
  await expect(page.locator(".links-note")).toContainText(new RegExp(`${keys - 512}`.replace(/\B(?=\d{3}$)/, ",?")));
  await expect(page.locator(".arcs .far-rows")).toBeInViewport();
}

test("at 65,536 keys, it opens on the strongest, and any key can be reached @no-webgpu", async ({ page, host }) => {
  await openArcs(page, host, 1, 65_536, 40_000);
  await expectBounded(page, 65_536);
  await expect(label(page, 40_000)).toBeInViewport();
  await expect(page.locator(".arcs .label.query")).toBeInViewport();

  await page.locator(".arcs").evaluate((scroller) => (scroller.scrollTop = scroller.scrollHeight));
  await expect(label(page, 65_535)).toBeInViewport();
  await expect(page.locator(".arcs .label.query")).toBeInViewport();
  await label(page, 65_535).click();
  await expect(page.locator(".caption")).toContainText("65535");
  await expect(page.locator(".arcs .link")).toHaveCount(513);
});

test("one long text is bounded too, and the arrow keys move through it @no-webgpu", async ({ page, host }) => {
  await openArcs(page, host, 2048, 2048, 5);
  await expectBounded(page, 2048);
  await expect(label(page, 2047)).toBeInViewport();
  await page.locator(".drawing").press("ArrowUp");
  await expect(page.locator(".arcs .label.query")).toHaveText("2046");
  await page.locator(".arcs").evaluate((scroller) => (scroller.scrollTop = scroller.scrollHeight / 2));
  await expect(label(page, 1030)).toBeInViewport();
});
