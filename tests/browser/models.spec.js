// Token ids, attention, predictions and boxes against transformers, on both backends and both builds of the CPU's.

import { readFileSync } from "node:fs";

import { test as base, expect, importAtlas, largestDifference } from "./support/fixtures.js";
import { IS_FULL } from "./support/full.js";
import { withoutRelaxedSimd } from "./support/loading.js";
import { cases, readCase } from "./support/reference.js";
import { ROOT } from "./support/servers.js";

/** One page for all the tests of an engine, since a software adapter takes seconds to compile the shaders. */
const sharedPage = (prepare) => [
  async ({ browser, site }, use) => {
    const page = await browser.newPage();
    await prepare?.(page);
    await importAtlas(page, site);
    await use(page);
    await page.close();
  },
  { scope: "worker" },
];
const test = base.extend({ relaxed: sharedPage(), unfused: sharedPage(withoutRelaxedSimd) });

const isRoutine = (model) => model.startsWith("tiny/") || model === "sentence-transformers/all-MiniLM-L6-v2";
const models = [...new Set(cases.map(({ model }) => model))].filter((model) => IS_FULL || isRoutine(model));
const catalogue = JSON.parse(readFileSync(`${ROOT}/www/catalogue.json`));

/** SwiftShader takes minutes over an image, and one is enough to try the shaders of a model that reads them. */
const casesOf = (model, backend) =>
  cases
    .filter((entry) => entry.model === model)
    .filter(({ input }, index) => index === 0 || backend === "cpu" || !input.image);

async function runCase({ input, image, rows, threshold }) {
  const { model } = window;
  const run = await model.run({ ...input, image: image && (await (await fetch(image)).blob()) });
  const weights = {};
  const stacks = { self: model, decoder: model.decoder, cross: model.decoder, vision: image && model.vision };
  for (const [kind, stack] of Object.entries(stacks)) {
    for (let layer = 0; layer < (stack?.layers ?? 0); layer++) {
      const { shape, data } = await run.attention(layer, kind);
      const [heads, n, m] = shape;
      const starts = Array.from({ length: heads }, (_, head) => rows[kind].map((row) => (head * n + row) * m)).flat();
      weights[`${kind}.${layer}`] = starts.flatMap((start) => [...data.subarray(start, start + m)]);
    }
  }
  const { ids, decoderIds, backend } = run;
  const top = await run.top();
  const detections = await run.detections(threshold);
  run.dispose();
  return { ids, decoderIds, labels: run.tokens.length, backend, weights, top, detections };
}

/** PyTorch's own float32 is about 2e-3 from its float64 in Pythia, so that model is held to five times that. */
function toleranceOf({ model, input, ids, float64Difference }) {
  if (model === "EleutherAI/pythia-160m") return 5 * float64Difference;
  return input.image || ids.length >= 512 ? 5e-4 : 1e-4;
}

function expectPredictions(found, expected, name) {
  const column = (list, field) => list.flatMap((entry) => entry[field]);
  const apart = (field) => largestDifference(column(found.detections, field), column(expected.detections, field));
  if (expected.detections) {
    expect(found.detections, name).toMatchObject(expected.detections.map(({ query, label }) => ({ query, label })));
    expect(apart("score"), name).toBeLessThan(1e-4);
    expect(apart("box"), name).toBeLessThan(1);
    if (!name.startsWith("tiny/")) console.log(`    ${name}: boxes within ${apart("box").toExponential(1)} px`);
  } else if (expected.top) {
    expect(column(found.top, "id"), name).toEqual(column(expected.top, 0));
    const tolerance = expected.model === "EleutherAI/pythia-160m" ? toleranceOf(expected) : 1e-4;
    expect(largestDifference(column(found.top, "probability"), column(expected.top, 1)), name).toBeLessThan(tolerance);
  }
}

const MODELS_BY_ENGINE = {
  cpu: models,
  "cpu without relaxed SIMD": models.filter(isRoutine),
  webgpu: models.filter((model) => IS_FULL || model.startsWith("tiny/")),
};

for (const [engine, engineModels] of Object.entries(MODELS_BY_ENGINE)) {
  const [backend] = engine.split(" ");
  for (const model of engineModels) {
    test(`${model} on ${engine}`, async ({ relaxed, unfused, hub }) => {
      const api = engine === backend ? relaxed : unfused;
      test.setTimeout(isRoutine(model) ? 600_000 : 3_600_000);
      const options = { backend, hub: model.startsWith("tiny/") ? hub.url : undefined };
      await api.evaluate(
        async ([model, options]) => {
          window.model?.dispose();
          window.model = await window.atlas.loadModel(model, {
            ...options,
            onProgress: ({ total }) => (window.total = total),
          });
        },
        [model, options],
      );

      for (const entry of casesOf(model, backend)) {
        const expected = readCase(model, entry.name);
        const name = `${model} ${entry.name} on ${engine}`;
        const { input, ids, decoderIds = null, rows, threshold, weights } = expected;
        const image =
          input.image && `data:image/png;base64,${readFileSync(`${ROOT}/tests/reference/${input.image}`, "base64")}`;
        const found = await api.evaluate(runCase, { input, image, rows, threshold });
        expect(found, name).toMatchObject({ ids, decoderIds, labels: ids.length, backend });
        const names = Object.keys(weights).filter((key) => key !== "metadata");
        expect(Object.keys(found.weights).sort()).toEqual(names.sort());
        const worst = Math.max(...names.map((key) => largestDifference(found.weights[key], weights[key].data)));
        if (!model.startsWith("tiny/")) console.log(`    ${name}: ${worst.toExponential(1)}`);
        expect(worst, name).toBeLessThan(toleranceOf(expected));
        expectPredictions(found, expected, name);
      }
      const listed = catalogue.find(({ id }) => id === model);
      if (listed) expect.soft(await api.evaluate(() => window.total), "the size in the catalogue").toBe(listed.bytes);
    });
  }
}
