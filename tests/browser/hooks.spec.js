// Activations, logits and edits through the public API, against PyTorch. `tests/native/hooks.rs` has every family.

import { expect, importAtlas, largestDifference, test } from "./support/fixtures.js";
import { IS_FULL } from "./support/full.js";
import { readJson, readTensors } from "./support/reference.js";

const TEXT = "The dog and the cat went to the street.";

/** Runs in the page. An edit's value may be `{ text }`, which stands for a run of that text. */
async function runEdited({ input, sites, positions, columns, wantsLoss, lensLayers = 0, attributed }) {
  const { model } = window;
  const edits = [];
  for (const edit of input.edits ?? []) {
    edits.push({ ...edit, value: edit.value.text ? await model.run(edit.value) : edit.value });
  }
  const run = await model.run({ ...input, edits });
  const activations = {};
  for (const name of sites) {
    const [site, layer] = name.split(".");
    const { shape, data } = await run.activation(site, Number(layer));
    const [count, width] = shape.slice(-2);
    const heads = shape.length === 3 ? shape[0] : 1;
    activations[name] = [];
    for (let head = 0; head < heads; head++) {
      for (const position of positions) {
        const start = (head * count + ((position + count) % count)) * width;
        activations[name].push(...data.subarray(start, start + Math.min(width, columns)));
      }
    }
  }
  const { data: logits } = await run.logits();
  const found = { ids: run.ids, activations, top: await run.top(3), argmax: logits.indexOf(Math.max(...logits)) };
  if (wantsLoss) found.loss = await run.loss();
  found.lens = [];
  for (let layer = 0; layer < lensLayers; layer++) found.lens.push(...(await run.lens(layer, positions[0], 1)));
  if (attributed) {
    const { heads, mlps, rest, total } = await run.attribution(attributed);
    found.attribution = { parts: [...heads.data, ...mlps.data], rest, total };
  }
  for (const used of [run, ...edits.map((edit) => edit.value)]) used.dispose?.();
  return found;
}

/** The largest difference as a share of the expected numbers' scale. Masked scores must be -Infinity in both. */
function relativeDifference(found, expected) {
  expect(found.map(Number.isFinite)).toEqual(expected.map(Number.isFinite));
  const finite = expected.filter(Number.isFinite);
  const scale = Math.max(Number.MIN_VALUE, ...finite.map(Math.abs));
  return largestDifference(found.filter(Number.isFinite), finite) / scale;
}

/** `expected` has each layer's likeliest token, as its id and its probability. */
function expectLens(found, expected, what) {
  const difference = largestDifference(
    found.map(({ probability }) => probability),
    expected.map(([, probability]) => probability),
  );
  console.log(`    ${what}: the lens within ${difference.toExponential(1)}`);
  expect(
    found.map(({ id }) => id),
    what,
  ).toEqual(expected.map(([id]) => id));
  expect(difference, what).toBeLessThan(2e-3);
}

function expectAttribution({ parts, rest, total }, expected, what) {
  const difference = largestDifference([...parts, total], [...expected.heads.flat(), ...expected.mlps, expected.total]);
  console.log(`    ${what}: attribution within ${difference.toExponential(1)}`);
  expect(difference, what).toBeLessThan(2e-3);
  expect(
    parts.reduce((sum, part) => sum + part, rest),
    what,
  ).toBeCloseTo(total, 3);
}

async function load(page, model, options) {
  const loadModel = async ([model, options]) => void (window.model = await window.atlas.loadModel(model, options));
  await page.evaluate(loadModel, [model, options]);
}

for (const backend of ["cpu", "webgpu"]) {
  test(`a tiny Llama's edits on ${backend} match PyTorch`, async ({ page, site, hub }) => {
    await importAtlas(page, site);
    await load(page, "tiny/llama", { backend, hub: hub.url });
    const { input, source, lastSite, cases } = readJson("hooks/llama.json");
    const tensors = readTensors("hooks/llama.safetensors");
    for (const [number, listed] of cases.entries()) {
      const edits = listed.map((edit) => ({ ...edit, value: edit.value === "source" ? source : edit.value }));
      const sites = { edited: `${edits[0].site}.${edits[0].layer}`, last: lastSite.replace("self.", "") };
      const request = { input: { ...input, edits }, sites: Object.values(sites), positions: [1, 3, -1], columns: 8 };
      const { activations } = await page.evaluate(runEdited, request);
      for (const [part, name] of Object.entries(sites)) {
        const difference = relativeDifference(activations[name], tensors[`case.${number}.${part}`].data);
        expect(difference, `${JSON.stringify(listed)} at ${name}`).toBeLessThan(1e-4);
      }
    }
  });

  const cases = IS_FULL ? readJson("internals/cases.json") : [];
  for (const [model, modelCases] of groupByModel(cases)) {
    test(`the inside of ${model} on ${backend} matches PyTorch`, async ({ page, site }) => {
      test.setTimeout(3_600_000);
      await importAtlas(page, site);
      await load(page, model, { backend });
      for (const { name } of modelCases) {
        const { input, ids, position, top, loss, lens, attribution } = readJson(`internals/${name}.json`);
        const tensors = readTensors(`internals/${name}.safetensors`);
        const sites = Object.keys(tensors).filter((key) => key !== "metadata");
        const wantsLoss = loss !== undefined;
        const attributed = attribution && { token: attribution.token, minus: attribution.minus };
        const request = { input, sites, positions: [position], columns: 16, lensLayers: lens.length, attributed };
        const found = await page.evaluate(runEdited, { ...request, wantsLoss });
        expectLens(found.lens, lens, `${name} on ${backend}`);
        if (attribution) expectAttribution(found.attribution, attribution, `${name} on ${backend}`);
        if (wantsLoss) {
          console.log(`    ${name} on ${backend}: loss within ${Math.abs(found.loss - loss).toExponential(1)}`);
          expect(Math.abs(found.loss - loss), name).toBeLessThan(2e-3);
        }
        expect(found.ids, name).toEqual(ids);
        const worst = Math.max(...sites.map((site) => relativeDifference(found.activations[site], tensors[site].data)));
        console.log(`    ${name} on ${backend}: ${sites.length} activations within ${worst.toExponential(1)}`);
        expect(worst, name).toBeLessThan(5e-4);
        expect(found.top.map(({ id }) => id)).toEqual(top.map(([id]) => id));
        expect(found.argmax).toBe(top[0][0]);
        const probabilities = found.top.map(({ probability }) => probability);
        const expected = top.map(([, probability]) => probability);
        expect(largestDifference(probabilities, expected), name).toBeLessThan(1e-4);
      }
    });
  }
}

function groupByModel(cases) {
  const models = new Set(cases.map(({ model }) => model));
  return [...models].map((model) => [model, cases.filter((entry) => entry.model === model)]);
}

test("activations have the API's shapes, and a position picks its own prediction", async ({ page, site, hub }) => {
  await importAtlas(page, site);
  await load(page, "tiny/llama", { hub: hub.url });
  const found = await page.evaluate(async (text) => {
    const run = await window.model.run({ text });
    const shapes = {};
    for (const site of ["resid_pre", "q", "k", "scores", "z"]) shapes[site] = (await run.activation(site, 1)).shape;
    const { shape, data } = await run.logits(3);
    return { tokens: run.ids.length, shapes, shape, logits: [...data], top: await run.top(1, 3) };
  }, TEXT);

  const config = readJson("tiny/llama/config.json");
  const n = found.tokens;
  const byHead = [config.num_attention_heads, n, config.head_dim];
  expect(found.shapes).toEqual({
    resid_pre: [n, config.hidden_size],
    q: byHead,
    k: [config.num_key_value_heads, n, config.head_dim],
    scores: [config.num_attention_heads, n, n],
    z: byHead,
  });
  expect(found.shape).toEqual([config.vocab_size]);
  const { logits } = readTensors("hooks/llama.safetensors");
  const expected = logits.data.slice(config.vocab_size, 2 * config.vocab_size);
  expect(relativeDifference(found.logits, expected)).toBeLessThan(1e-4);
  expect(found.top[0].id).toBe(expected.indexOf(Math.max(...expected)));
});

test("the last layer's lens is the prediction, and attribution's parts add up to it", async ({ page, site, hub }) => {
  await importAtlas(page, site);
  await load(page, "tiny/llama", { hub: hub.url });
  const found = await page.evaluate(async (text) => {
    const { model } = window;
    const run = await model.run({ text });
    const { heads, mlps, rest, total } = await run.attribution({ token: 7, minus: 9, position: 3 });
    const sum = [...heads.data, ...mlps.data].reduce((sum, part) => sum + part, rest);
    const lens = [await run.lens(0, 3, 2), await run.lens(model.layers - 1, 3, 2)];
    return { shapes: [heads.shape, mlps.shape], sum, total, lens, top: await run.top(2, 3) };
  }, TEXT);

  const config = readJson("tiny/llama/config.json");
  const layers = config.num_hidden_layers;
  const logits = readTensors("hooks/llama.safetensors").logits.data.slice(config.vocab_size);
  expect(found.shapes).toEqual([[layers, config.num_attention_heads], [layers]]);
  expect(found.total).toBeCloseTo(logits[7] - logits[9], 3);
  expect(found.sum).toBeCloseTo(found.total, 3);
  const [firstLayer, lastLayer] = found.lens;
  expect(lastLayer.map(({ id }) => id)).toEqual(found.top.map(({ id }) => id));
  expect(lastLayer[0].probability).toBeCloseTo(found.top[0].probability, 5);
  expect(firstLayer).not.toEqual(lastLayer);
});

test("a wrong site, layer, head, position or source run is an input error", async ({ page, site, hub }) => {
  await importAtlas(page, site);
  await load(page, "tiny/llama", { hub: hub.url });
  const errors = await page.evaluate(
    async ([text, hub]) => {
      const { model } = window;
      const run = await model.run({ text });
      const disposed = await model.run({ text });
      disposed.dispose();
      const otherModel = await window.atlas.loadModel("tiny/gpt2", { hub });
      const edited = (edit) => model.run({ text, edits: [{ site: "z", layer: 0, value: "zero", ...edit }] });
      const calls = {
        "no site “hook_z”": () => run.activation("hook_z", 0),
        "no site “Z”": () => edited({ site: "Z" }),
        "no layer 9": () => run.activation("z", 9),
        "no layer 3": () => edited({ layer: 3 }),
        "no head 6": () => edited({ head: 6 }),
        "no position 99": () => edited({ position: 99 }),
        "no position 98": () => run.logits(98),
        "no position 97": () => run.top(5, 97),
        "no layer 8": () => run.lens(8),
        "no position 96": () => run.lens(0, 96),
        "no position 95": () => run.attribution({ token: 7, position: 95 }),
        99999: () => run.attribution({ token: 7, minus: 99999 }),
        "-1": () => run.logits(-1),
        1.5: () => edited({ head: 1.5 }),
        "must be “zero”, “mean”, or a Run": () => edited({ value: 0 }),
        "same number of tokens": async () => edited({ value: await model.run({ text: "The dog" }) }),
        "another model": async () => edited({ value: await otherModel.run({ text }) }),
        "disposed of": () => edited({ value: disposed }),
      };
      const errors = [];
      for (const [words, call] of Object.entries(calls)) {
        const error = await call().catch((error) => error);
        errors.push({ words, code: error.code, message: error.message });
      }
      return errors;
    },
    [TEXT, hub.url],
  );
  for (const { words, code, message } of errors) {
    expect({ code, message }).toEqual({ code: "input", message: expect.stringContaining(words) });
  }
});

test("an edited run outlives the run that it was patched from", async ({ page, site, hub }) => {
  await importAtlas(page, site);
  await load(page, "tiny/gpt2", { hub: hub.url });
  const { patched, source, plain } = await page.evaluate(async (text) => {
    const { model } = window;
    const logitsOf = async (run) => [...(await run.logits()).data];
    const other = await model.run({ text: "The cat and the dog went to the street." });
    const source = await logitsOf(other);
    const run = await model.run({ text, edits: [{ site: "resid_pre", layer: 1, value: other }] });
    other.dispose();
    return { patched: await logitsOf(run), source, plain: await logitsOf(await model.run({ text })) };
  }, TEXT);
  // With its whole residual stream replaced, a run becomes the other one.
  expect(relativeDifference(patched, source)).toBeLessThan(1e-5);
  expect(relativeDifference(plain, source)).toBeGreaterThan(1e-3);
});
