// The worker's two builds. models.spec.js holds each of them to transformers.

import { expect, importAtlas, test } from "./support/fixtures.js";
import { addElement, withoutRelaxedSimd } from "./support/loading.js";
import { expectStatus } from "./support/page.js";

test("a browser fetches only the build that it can run, and training gives the same bits on either", async ({
  page,
  site,
}) => {
  const train = async () => {
    const builds = [];
    const record = (request) => builds.push(...(request.url().match(/worker\w*\.wasm$/) ?? []));
    page.context().on("request", record);
    await importAtlas(page, site);
    const element = await addElement(page, "attn-train", { step: 60, seed: 7 });
    await expectStatus(element);
    const weights = await element.evaluate(async (element) => (await element.export("csv")).text());
    page.context().off("request", record);
    return { builds, weights };
  };
  const relaxed = await train();
  await withoutRelaxedSimd(page);
  const unfused = await train();
  expect([relaxed.builds, unfused.builds]).toEqual([["worker_relaxed_bg.wasm"], ["worker_bg.wasm"]]);
  expect(relaxed.weights).toMatch(/0\.\d{6}/);
  expect(unfused.weights).toBe(relaxed.weights);
});
