// More models, runs or maps than the page has memory for. Each is refused before it starts, and the page goes on.

import { readFileSync } from "node:fs";

import { expect, importAtlas, test } from "../support/fixtures.js";
import { WEIGHTS, addElement, beforeWorkers } from "../support/loading.js";
import { button, expectStatus } from "../support/page.js";
import { ROOT } from "../support/servers.js";

/** Has the hub claim that the built-in model takes this much memory, by the length of its last tensor. */
function enlarge(hub, bytes) {
  const header = JSON.parse(WEIGHTS.subarray(8, 8 + WEIGHTS.readUInt32LE(0)));
  const table = header["wte.weight"];
  const words = Math.round(bytes / 2 / table.shape[1]);
  table.shape[0] = words;
  table.data_offsets[1] = table.data_offsets[0] + 2 * words * table.shape[1];
  const json = Buffer.from(JSON.stringify(header));
  const start = Buffer.alloc(65_536);
  start.writeUInt32LE(json.length);
  json.copy(start, 8);
  const config = JSON.parse(readFileSync(`${ROOT}/www/models/builtin/config.json`));
  hub.files["config.json"] = Buffer.from(JSON.stringify({ ...config, vocab_size: words }));
  const headers = { "content-range": `bytes 0-65535/${8 + json.length + table.data_offsets[1]}` };
  hub.intercept = ({ name, response }) => name === "model.safetensors" && response.writeHead(206, headers).end(start);
}

/** Opens two copies, by two names for one revision, and the second again once the first is disposed of. */
const openTwo = (page, hub) =>
  page.evaluate(async (hub) => {
    const open = (revision) => window.atlas.loadModel("atlas/small", { hub, revision, backend: "cpu" });
    const first = await open("main");
    const beside = await window.refusal(open("other"));
    first.dispose();
    return [beside, await window.refusal(open("other"))];
  }, hub.url);

const reportNoMemory = () => Object.defineProperty(navigator, "deviceMemory", { value: undefined });
/** The page may then have 16.8 MB. The built-in model takes 1.4. */
const reportLittleMemory = () => Object.defineProperty(navigator, "deviceMemory", { value: 1 / 32 });

test("a model too large for the device is refused from its header", async ({ page, explore, hub }) => {
  await beforeWorkers(page, () => Object.defineProperty(navigator, "deviceMemory", { value: 1 / 512 }));
  await explore({ model: "atlas/small", hub: hub.url, text: "my own words" }, "error");
  await expect(page.getByRole("alert")).toContainText(
    /needs \d\.\d MB of memory, and this device can spare about 1\.0 MB.*attention_atlas\.show/,
  );
  await expect(page.getByLabel("Type a sentence")).toHaveValue("my own words");
  expect(hub.requests.filter(({ first }) => first > 0)).toEqual([]);
});

test("a second large model that WebAssembly could not hold is refused", async ({ page, site, hub }) => {
  await beforeWorkers(page, reportNoMemory);
  await importAtlas(page, site);
  enlarge(hub, 2.2e9);
  expect(await openTwo(page, hub)).toEqual([
    expect.stringMatching(/^limit: The model needs 220\d MB of memory, and this page has only about 139\d MB left/),
    "resolved",
  ]);
});

test.describe("on a touch device that reports no memory", () => {
  test.use({ hasTouch: true });

  test("the page keeps within 1.5 GB", async ({ page, site, hub }) => {
    await beforeWorkers(page, reportNoMemory);
    await importAtlas(page, site);
    enlarge(hub, 0.8e9);
    expect(await openTwo(page, hub)).toEqual([expect.stringMatching(/^limit: .*only about 39\d MB left/), "resolved"]);
  });
});

test("runs count until they are disposed of", async ({ page, site }) => {
  await beforeWorkers(page, reportLittleMemory);
  await importAtlas(page, site);
  const outcomes = await page.evaluate(async () => {
    const model = await window.atlas.loadModel("builtin");
    const runs = [];
    const compute = async () => {
      runs.push(await model.run({ text: "~".repeat(200) }));
      await runs.at(-1).attention(2);
    };
    const outcomes = [];
    for (let count = 0; count < 10; count++) outcomes.push(await window.refusal(compute()));
    for (const run of runs) run.dispose();
    return [outcomes[0], outcomes[9], await window.refusal(compute())];
  });
  expect(outcomes).toEqual(["resolved", expect.stringMatching(/^limit: .*dispose\(\)/), "resolved"]);
});

test("two explorers' maps count together, and Retry works once one has gone", async ({ page, site }) => {
  await page.setViewportSize({ width: 1280, height: 1800 });
  await beforeWorkers(page, reportLittleMemory);
  await importAtlas(page, site);
  const first = await addElement(page, "attn-explorer", { text: "~".repeat(220) });
  await expectStatus(first);
  const second = await addElement(page, "attn-explorer", { text: "~".repeat(220) });
  await expect(second.getByRole("alert")).toContainText(/This input needs about .* this page has only about/);
  await first.getByLabel("Type a sentence").fill("short");
  await expect(first.locator(".chips")).not.toContainText("~");
  await button(second, "Retry").click();
  await expectStatus(second);
});
