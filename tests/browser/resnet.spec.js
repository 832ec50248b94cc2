// A ResNet through the API, by convolution and by attention, and on the pages that expect attention layers.

import { readFileSync } from "node:fs";

import { expect, largestDifference, test } from "./support/fixtures.js";
import { IS_FULL } from "./support/full.js";
import { readJson, readTensors } from "./support/reference.js";
import { ROOT } from "./support/servers.js";

const dataUrl = (path) => `data:image/png;base64,${readFileSync(`${ROOT}/tests/reference/${path}`, "base64")}`;
const cases = readJson("resnet/cases.json").filter(({ model }) => IS_FULL || model === "tiny/resnet");
const catalogue = JSON.parse(readFileSync(`${ROOT}/www/catalogue.json`));

/** Runs in the page. */
async function load({ model, options, image }) {
  const onProgress = ({ total }) => (window.total = total);
  window.model = await window.atlas.loadModel(model, { ...options, onProgress });
  window.image = await (await fetch(image)).blob();
}

/** Runs in the page. */
async function predict(alpha) {
  const run = await window.model.run({ image: window.image, alpha });
  const found = { logits: [...(await run.logits()).data], top: await run.top(1), backend: run.backend };
  run.dispose();
  return found;
}

for (const backend of ["cpu", "webgpu"]) {
  for (const { model, name, image } of cases) {
    test(`${model} on ${backend} matches transformers, and at alpha 2, dense attention`, async ({ api, hub }) => {
      const isTiny = model.startsWith("tiny/");
      test.setTimeout(isTiny ? 120_000 : 1_800_000);
      const options = { backend, hub: isTiny ? hub.url : undefined };
      await api.evaluate(load, { model, options, image: dataUrl(image) });
      const tensors = readTensors(`resnet/${name}.safetensors`);
      for (const alpha of [undefined, 46, 2]) {
        const expected = tensors[alpha === 2 ? "logits.2" : "logits"].data;
        const found = await api.evaluate(predict, alpha);
        expect(found).toMatchObject({ backend, top: [{ id: expected.indexOf(Math.max(...expected)) }] });
        const difference = largestDifference(found.logits, expected) / Math.max(...expected.map(Math.abs));
        if (!isTiny) console.log(`    ${model} at alpha ${alpha} on ${backend}: ${difference.toExponential(1)}`);
        expect(difference, `alpha ${alpha}`).toBeLessThan(1e-5);
      }
      const listed = catalogue.find(({ id }) => id === model);
      if (listed) expect(await api.evaluate(() => window.total), "the size in the catalogue").toBe(listed.bytes);
    });
  }
}

test("the API says what a ResNet cannot do, and which models take alpha", async ({ api, hub }) => {
  const options = { backend: "cpu", hub: hub.url };
  await api.evaluate(load, { model: "tiny/resnet", options, image: dataUrl(cases[0].image) });
  const found = await api.evaluate(async (options) => {
    const { atlas, model, image, refusal } = window;
    const run = await model.run({ image });
    const edits = [{ site: "z", layer: 0, value: "zero" }];
    const needAttention = [run.attention(0), run.activation("q", 0), run.save(), model.run({ image, edits })];
    return {
      counts: [model.layers, model.heads],
      needAttention: await Promise.all(needAttention.map(refusal)),
      badAlphas: await Promise.all([-1, NaN, "2"].map((alpha) => refusal(model.run({ image, alpha })))),
      otherFamily: await refusal((await atlas.loadModel("tiny/vit", options)).run({ image, alpha: 2 })),
    };
  }, options);
  expect(found).toEqual({
    counts: [0, 0],
    needAttention: Array(4).fill(expect.stringMatching(/^input: .*no attention layers/)),
    badAlphas: [/^input: alpha must/, /^input: alpha must/, /^input: /].map((text) => expect.stringMatching(text)),
    otherFamily: expect.stringMatching(/^input: Only a ResNet/),
  });
});

test("the explorer shows a ResNet's predictions, and other pages say that it has no attention", async ({
  page,
  visit,
  hub,
}) => {
  const link = { model: "tiny/resnet", hub: hub.url, backend: "cpu", image: "cat" };
  const { data: logits } = readTensors("resnet/tiny.safetensors").logits;
  await visit("explore", link);
  // Read without waiting, since "ready" must mean that the predictions are there.
  const [likeliest] = await page.locator(".predictions li").allTextContents();
  expect(likeliest).toContain(`LABEL_${logits.indexOf(Math.max(...logits))}`);
  await page.locator(".main a").click();
  await expect(page.locator('[data-live="heads"]')).toHaveText("193");

  for (const [route, parameters, message] of [
    ["explore", { ...link, model: "tiny/vit", "versus-model": "tiny/resnet" }, "no attention layers"],
    ["model", link, "no attention layers"],
    ["learn/gnn", { ...link, step: "real-head" }, "takes a text model"],
  ]) {
    await visit(route, parameters, "error");
    await expect(page.getByRole("alert")).toContainText(message);
  }
});

test("the lesson opens on the cat whatever picture came before, and marks its question", async ({ page, visit }) => {
  await visit("learn/cnn", { step: "resnet", image: "drawing" });
  await expect(page.locator(".provenance")).toHaveAttribute("data-state", "recorded");
  await expect(page.locator(".verdict")).toHaveClass(/\bequal/);
  await page.getByRole("button", { name: "It rises" }).click();
  await expect(page.getByRole("button", { name: "It rises" })).toHaveClass("right");
  await expect(page.locator('[data-live="attention-probability"]')).toHaveText("0.81");
});
