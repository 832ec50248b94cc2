import { test as base, expect } from "@playwright/test";

import { settled } from "./page.js";
import { ROOT, serveHub, serveSite, serveStatic } from "./servers.js";

export { expect };

const managed = (start) => async (use) => {
  const server = await start();
  await use(server);
  await server.close();
};

export const test = base.extend({
  // Playwright reads a fixture's dependencies from its first parameter, so that must be a pattern.
  /* eslint-disable no-empty-pattern */
  site: [({}, use) => managed(serveSite)(use), { scope: "worker" }],
  hub: ({}, use) => managed(serveHub)(use),
  /* eslint-enable no-empty-pattern */

  page: async ({ page }, use) => {
    const errors = [];
    // Firefox also reports each load that a navigation cut short.
    const isCutShort =
      /downloadable font: .*status=2152398850|A ServiceWorker intercepted|Loading failed for the module/;
    page.on("pageerror", ({ stack }) => isCutShort.test(stack) || errors.push(stack));
    await use(page);
    expect(errors, "uncaught errors in the page").toEqual([]);
  },

  /** A page on the site's origin that has only imported the module, as `atlas`. */
  api: async ({ page, site }, use) => {
    await importAtlas(page, site);
    await use(page);
  },

  /** A teacher's site, on another origin. `open` shows a page that has the module's script and this markup. */
  host: async ({ page, site }, use) => {
    const pages = {};
    const server = await serveStatic("/reveal/", `${ROOT}/node_modules/reveal.js/dist`, pages);
    const script = `<script type="module" src="${site.url}attention-atlas.js"></script>`;
    const open = async (markup, { headers, bare } = {}) => {
      pages["/page.html"] = { headers, body: `<!doctype html><title>Host</title>${bare ? "" : script}<body>${markup}` };
      await page.goto("about:blank");
      await page.goto(`${server.url}/page.html`);
    };
    await use({ url: server.url, pages, open });
    server.close();
  },

  /** Opens a route with these link parameters. */
  visit: ({ page, site }, use) =>
    use(async (route, parameters = {}, status = "ready") => {
      await page.goto("about:blank");
      await page.goto(`${site.url}#/${route}?${new URLSearchParams(parameters)}`);
      await settled(page, status);
    }),

  explore: ({ visit }, use) => use((parameters, status) => visit("explore", parameters, status)),
});

export async function importAtlas(page, site) {
  await page.goto(`${site.url}site.json`);
  await page.evaluate(async () => {
    window.atlas = await import("/attention-atlas.js");
    window.refusal = (promise) =>
      promise.then(
        () => "resolved",
        (error) => (error instanceof window.atlas.AtlasError ? `${error.code}: ${error.message}` : `foreign: ${error}`),
      );
  });
}

export function largestDifference(found, expected) {
  expect(found.length).toBe(expected.length);
  // A NaN carries through Math.max, and then fails any comparison.
  return [...found].reduce((largest, value, index) => Math.max(largest, Math.abs(value - expected[index])), 0);
}
