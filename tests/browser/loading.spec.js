// `loadModel` against a mock hub: what it reads, what it keeps, and how it fails.

import { readFileSync } from "node:fs";

import { expect, importAtlas, test } from "./support/fixtures.js";
import { WEIGHTS, compute, refusalOf } from "./support/loading.js";
import { COMMIT, ROOT } from "./support/servers.js";

test("layer 0 reads little, the rest reports progress, and a second visit reads no weights", async ({
  api,
  hub,
  site,
}) => {
  await compute(api, "atlas/small", { hub: hub.url }, { layer: 0 });
  expect(hub.weightBytes()).toBeLessThan(WEIGHTS.length / 4);

  const expected = await compute(api, "builtin", {}, { top: true });
  expect(await compute(api, "atlas/small", { hub: hub.url }, { top: true })).toEqual(expected);
  const loaded = await api.evaluate(() => window.reports.map(({ loaded }) => loaded));
  expect(loaded.length).toBeGreaterThan(5);
  expect(loaded).toEqual(loaded.toSorted((a, b) => a - b));
  expect(new Set(hub.requests.filter(({ method }) => method === "GET").map(({ revision }) => revision))).toEqual(
    new Set([COMMIT]),
  );

  hub.requests = [];
  await importAtlas(api, site);
  expect(await compute(api, "atlas/small", { hub: hub.url }, { top: true })).toEqual(expected);
  expect(hub.weightBytes()).toBe(0);

  hub.close();
  await importAtlas(api, site);
  expect(await compute(api, "atlas/small", { hub: hub.url }, { top: true })).toEqual(expected);
});

test("a new commit is read afresh, and so is a changed file on a hub with no commits", async ({ api, hub }) => {
  const bytesRead = async () => {
    hub.requests = [];
    await compute(api, "atlas/small", { hub: hub.url });
    return hub.weightBytes();
  };
  await bytesRead();
  hub.commit = "d".repeat(40);
  expect(await bytesRead()).toBeGreaterThan(0);
  hub.commit = null;
  await bytesRead();
  expect(await bytesRead()).toBe(0);
  hub.files["model.safetensors"] = Buffer.concat([WEIGHTS, Buffer.alloc(1)]);
  expect(await bytesRead()).toBeGreaterThan(0);
});

test("each failure names its cause, and the next load works", async ({ api, hub }) => {
  const options = { hub: hub.url };
  expect(await refusalOf(api, "tiny/nothing", options)).toMatch(
    /^input: The hub has no model .tiny\/nothing.*spelling/,
  );
  expect(await refusalOf(api, "../etc", options)).toMatch(/^input: .*not a model id/);
  expect(await refusalOf(api, "a/b", { hub: "javascript:1" })).toMatch(/^input: .*address of a hub/);
  expect(await refusalOf(api, 7, options)).toMatch(/^input/);
  expect(await refusalOf(api, [], options)).toMatch(/^input: .*no config.json/);

  for (const [status, pattern] of [
    [401, /^input: .*gated/],
    [429, /^network: .*Wait/],
    [503, /^network: .*503/],
  ]) {
    hub.intercept = ({ response }) => response.writeHead(status, { "retry-after": 0 }).end();
    expect(await refusalOf(api, "tiny/bert", options)).toMatch(pattern);
  }
  hub.intercept = ({ response }) => response.destroy();
  expect(await refusalOf(api, "tiny/bert", options)).toMatch(/^network: Could not reach 127.0.0.1/);

  hub.intercept = () => false;
  hub.files = { "config.json": Buffer.from('{"model_type": "mamba"}') };
  expect(await refusalOf(api, "tiny/bert", options)).toMatch(/^unsupported: .*mamba/);
  hub.files = { "model.safetensors": WEIGHTS.subarray(0, 500_000) };
  expect(await refusalOf(api, "atlas/small", options)).toMatch(
    /^input: model.safetensors is cut off: it has 500000 of/,
  );

  hub.files = {};
  expect(await refusalOf(api, "atlas/small", options)).toBe("resolved");
});

test("a lone PEFT adapter is named, on a hub and in a folder", async ({ api, hub }) => {
  hub.files = { "config.json": null, "adapter_config.json": Buffer.from("{}") };
  expect(await refusalOf(api, "tiny/gpt2", { hub: hub.url })).toMatch(/^unsupported: .*adapter/);
  const inFolder = await api.evaluate(() =>
    window.refusal(window.atlas.loadModel([new File(["{}"], "adapter_config.json")])),
  );
  expect(inFolder).toMatch(/^unsupported: .*adapter/);
});

test("cancelling stops the transfer", async ({ api, hub }) => {
  const held = [];
  hub.intercept = ({ first, response }) => first > 0 && held.push(response);
  await api.evaluate(async (hub) => {
    window.controller = new AbortController();
    const run = await (
      await window.atlas.loadModel("atlas/small", { hub })
    ).run({ text: "a" }, { signal: window.controller.signal });
    window.outcome = window.refusal(run.attention(2));
  }, hub.url);
  await expect.poll(() => held.length).toBeGreaterThan(0);
  expect(await api.evaluate(() => (window.controller.abort(), window.outcome))).toMatch(/^aborted/);
  await expect.poll(() => held.every((response) => response.destroyed)).toBe(true);
});

test("a run refuses what it cannot do", async ({ api }) => {
  const refusals = await api.evaluate(async () => {
    const { atlas, refusal } = window;
    const model = await atlas.loadModel("builtin");
    const run = await model.run({ text: "lone surrogate \ud800" });
    const calls = [model.run({}), model.run({ text: "~".repeat(300) }), model.run({ text: "a", image: new Blob() })];
    calls.push(run.attention(3), run.attention(-1), run.attention(0, "cross"), run.attention(0, "self"));
    const refusals = await Promise.all(calls.map(refusal));
    model.dispose();
    return [...refusals, await refusal(run.attention(0)), await refusal(model.run({ text: "a" }))];
  });
  const expected = [
    /^input: There is no text/,
    /^limit: .*302 tokens.*256/,
    /^input: .*image/,
    /^input: .*no layer 3/,
    /^input/,
  ];
  expected.push(/^input: .*cross/, /^resolved$/, /^input: .*disposed/, /^input: .*disposed/);
  expect(refusals).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
});

test("a damaged tokenizer is named", async ({ api, hub }) => {
  // The tokenizers library panics on a damaged character map.
  const tokenizer = JSON.parse(readFileSync(`${ROOT}/www/models/builtin/tokenizer.json`));
  hub.files["tokenizer.json"] = Buffer.from(
    JSON.stringify({ ...tokenizer, normalizer: { type: "Precompiled", precompiled_charsmap: null } }),
  );
  expect(await refusalOf(api, "atlas/small", { hub: hub.url })).toMatch(/^input: tokenizer.json is damaged/);
  expect(await refusalOf(api, "builtin", {})).toBe("resolved");
});

test("a tensor with more bits than 32 bits can count does not stop a model", async ({ api, hub }) => {
  const expected = await compute(api, "builtin", {});
  const start = 8 + WEIGHTS.readUInt32LE(0);
  const stored = WEIGHTS.length - start;
  const extra = 2 ** 29;
  const wide = { dtype: "F32", shape: [extra / 4], data_offsets: [stored, stored + extra] };
  const header = Buffer.from(JSON.stringify({ ...JSON.parse(WEIGHTS.subarray(8, start)), wide }));
  const file = (hub.files["model.safetensors"] = Buffer.alloc(8 + header.length + stored + extra));
  file.writeUInt32LE(header.length);
  file.set(Buffer.concat([header, WEIGHTS.subarray(start)]), 8);
  expect(await compute(api, "atlas/small", { hub: hub.url })).toEqual(expected);
});

test("the bench page checks the GPU against the CPU, and writes a report @both", async ({ page, visit }, {
  project,
}) => {
  await visit("bench");
  await page.getByRole("button", { name: "Measure", exact: true }).click();
  const report = page.getByRole("textbox", { name: "Report" });
  await expect(report).toHaveValue(/^\| 12 heads, n = 512 \| [\d.]+ \| [\d.]+ \|$/m, { timeout: 170_000 });
  if (project.name === "no-webgpu") return expect(page.getByRole("alert")).toContainText("WebGPU");
  const text = await report.inputValue();
  expect(text).toContain("WebGPU in software, with no GPU google, swiftshader");
  // Two products and a norm are three dispatches, and 128 × 768 floats are 0.4 MB.
  expect(text).toMatch(/^\| Feed-forward, n = 128 .* Equal .* \| 3 \| 1 \| 0\.4 MB \|$/m);
  expect(text.match(/Equal/g)).toHaveLength(5);
});
