// Translation, generation and grouped heads in the explorer, and stopping a long run.

import { showAdvanced } from "./support/explorer.js";
import { expect, test } from "./support/fixtures.js";
import { button, parameters, settled } from "./support/page.js";
import { readCase } from "./support/reference.js";

const caption = (page) => page.locator(".caption");
const shape = (page) => page.locator(".heatmap canvas").evaluate(({ height, width }) => [height, width]);
const shown = async (page, selector) => Number((await page.locator(selector).textContent()).replace("−", "-"));

test("T5 shows three kinds of attention, for a typed target or its own", async ({ page, explore, hub }) => {
  const { input, ids, decoderIds, rows, weights } = readCase("tiny/t5", "generated");
  const n = decoderIds.length;
  const m = ids.length;
  await explore({
    model: "tiny/t5",
    hub: hub.url,
    text: input.text,
    generate: 9,
    kind: "cross",
    layer: 1,
    query: n - 1,
    key: 3,
  });
  expect(await shape(page)).toEqual([n, m]);
  await expect(page.locator(".chips")).toHaveCount(2);
  await expect
    .poll(() => shown(page, "[data-step=weight] dd"))
    .toBeCloseTo(weights["cross.1"].data[rows.cross.indexOf(n - 1) * m + 3], 3);
  await button(page, "Arcs").click();
  await expect(page.locator(".bridges .node")).toHaveCount(n + m);

  await button(page, "Heatmap").click();
  await button(page, "Decoder").click();
  await expect.poll(() => shape(page)).toEqual([n, n]);
  await expect(page.locator("[data-step=bias]")).toBeVisible();
  const typed = readCase("tiny/t5", "animal");
  await page.getByLabel("Type a target").fill(typed.input.target);
  await expect.poll(() => shape(page)).toEqual([typed.decoderIds.length, typed.decoderIds.length]);
  await button(page, "Encoder").click();
  await expect.poll(() => shape(page)).toEqual([m, m]);

  await explore({ kind: "cross" });
  await expect(page.locator(".notice")).toContainText("no “cross” attention");
});

test("the map grows a token at a time, and a link restores the sampled text @both @firefox-full", async ({
  page,
  explore,
}) => {
  await explore({ text: "red dog green cat red dog", layer: 1 });
  await page.evaluate(() => {
    window.sizes = new Set();
    const note = () => window.sizes.add(document.querySelector(".heatmap canvas").width);
    new MutationObserver(note).observe(document.querySelector(".heatmap"), { subtree: true, attributes: true });
  });
  await button(page, "Generate").click();
  await expect(page.locator(".generation output")).toContainText("12 tokens added");
  await expect(page.locator(".chip").nth(7)).toHaveText("green");
  await expect.poll(() => shape(page)).toEqual([19, 19]);
  expect(await page.evaluate(() => window.sizes.size)).toBeGreaterThan(5);
  await button(page, "Undo").click();
  await expect.poll(() => shape(page)).toEqual([18, 18]);

  const text = async () => {
    await settled(page);
    return page.locator(".chips").textContent();
  };
  const greedy = await text();
  await page.getByRole("slider", { name: "Temperature" }).fill("2");
  await button(page, "Next seed").click();
  await expect.poll(() => parameters(page)).toMatchObject({ generate: "11", temperature: "2", seed: "1" });
  const sampled = await text();
  expect(sampled).not.toBe(greedy);
  await expect
    .poll(async () => (await shown(page, "[data-step=weight] dd")) - (await shown(page, ".share")))
    .toBeCloseTo(0, 1);
  await page.reload();
  expect(await text()).toBe(sampled);
  await page.getByLabel("Top-k").fill("1");
  await page.getByLabel("Top-k").press("Enter");
  await expect.poll(text).toBe(greedy);
});

test("Llama's heads are shown in their groups", async ({ page, explore, hub }) => {
  await explore({ model: "tiny/llama", hub: hub.url, text: "the work", head: 4 });
  await expect(page.locator(".head-row.groups .first")).toHaveText(["KV 0", "KV 1"]);
  await expect(page.locator(".working")).toContainText("those of group 1, which 3 heads share");
});

test("a long run shows its progress, and can be stopped and resumed", async ({ page, site, hub }) => {
  // The worker's replies are held from the second layer on, so that the run is always caught half-way.
  await page.addInitScript(() => {
    const { set } = Object.getOwnPropertyDescriptor(MessagePort.prototype, "onmessage");
    let layers = 0;
    Object.defineProperty(MessagePort.prototype, "onmessage", {
      set(listener) {
        set.call(this, (event) => (event.data.reply?.layer && ++layers > 1 && !window.isReleased) || listener(event));
      },
    });
  });
  await page.goto(`${site.url}#/explore?model=tiny/gpt2&hub=${hub.url}&text=the work&layer=2`);
  await expect(page.locator(".work")).toContainText("layer 2 of 3");
  await button(page, "Stop").click();
  await expect(page.locator(".work")).toContainText("Stopped after 1 of 3 layers");
  await expect(page.locator(".head-grid canvas")).toHaveCount(3);
  await page.evaluate(() => (window.isReleased = true));
  await button(page, "Resume").click();
  await expect(caption(page)).toContainText("In layer 2");
  await expect(page.locator(".work")).toHaveCount(0);
});

test("the API reports each generated token, and its signal stops the generation", async ({ api, hub }) => {
  const { input, decoderIds } = readCase("tiny/t5", "generated");
  const found = await api.evaluate(
    async ([hub, text]) => {
      const model = await window.atlas.loadModel("tiny/t5", { hub });
      const reported = [];
      const stop = new AbortController();
      const run = await model.run({ text }, { onToken: ({ id }) => reported.push(id) });
      const stopped = await window.refusal(model.run({ text }, { signal: stop.signal, onToken: () => stop.abort() }));
      const wrong = await window.refusal(model.run({ text, generate: { tokens: -1 } }));
      return { reported, ids: run.decoderIds, labels: run.decoderTokens.length, stopped, wrong };
    },
    [hub.url, input.text],
  );
  expect(found.ids.slice(0, decoderIds.length)).toEqual(decoderIds);
  expect(found).toMatchObject({ reported: found.ids.slice(1), labels: found.ids.length });
  expect([found.stopped, found.wrong]).toEqual([expect.stringMatching(/^aborted/), expect.stringMatching(/^input/)]);
});

// transformers continues these with `â Ģ Ļ t Ġgo` and `å Į Ĺ ä º ¬`, which it decodes as "’t go" and "北京".
const QUOTE = "I don’t go. I don’t go. I don";
const CITY = "red dog北京 red dog";
const CITY_LABELS = ["北[1/3]", "北[2/3]", "北[3/3]", "京[1/3]", "京[2/3]", "京[3/3]"];

test("generated characters that span tokens read as typed ones do, and as plain text", async ({ page, explore }) => {
  const lastChips = async (count) => (await page.locator(".chip").allTextContents()).slice(-count);
  await explore({ text: QUOTE, generate: 5 });
  await expect(page.locator(".generated-text")).toHaveText(`${QUOTE}’t go`);
  expect(await lastChips(5)).toEqual(["’[1/3]", "’[2/3]", "’[3/3]", "t", "go"]);
  await showAdvanced(page);
  await page.getByLabel("Merge pieces into words").check();
  await expect.poll(() => lastChips(3)).toEqual(["I", "don’t", "go"]);

  await explore({ text: CITY, generate: 5 });
  expect(await lastChips(5)).toEqual([...CITY_LABELS.slice(0, 3), "<0xE4>", "<0xBA>"]);
  await expect(page.locator(".predictions li .token").first()).toHaveText("京[3/3]");
  await button(page, "One token").click();
  await expect.poll(() => lastChips(6)).toEqual(CITY_LABELS);
  await expect(page.locator(".generated-text samp")).toHaveText("北京");
});

test("the API and a saved run label a generated character's tokens with their parts", async ({ api }) => {
  const found = await api.evaluate(async (text) => {
    const model = await window.atlas.loadModel("builtin");
    const generate = async (tokens) => {
      const reported = [];
      const run = await model.run({ text, generate: { tokens } }, { onToken: ({ label }) => reported.push(label) });
      const { keyTokens } = await window.atlas.readFile(await run.save());
      return { reported, labels: run.tokens.slice(-tokens), saved: keyTokens.slice(-tokens), text: run.generatedText };
    };
    return [await generate(6), await generate(4)];
  }, CITY);
  const everywhere = (labels, text) => ({ reported: labels, labels, saved: labels, text });
  expect(found).toEqual([
    everywhere(CITY_LABELS, "北京"),
    everywhere([...CITY_LABELS.slice(0, 3), "<0xE4>"], "北\uFFFD"),
  ]);
});

test("a translation and the newest generated token stay in sight on a phone", async ({ page, explore, hub }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await explore({ text: "red dog green cat ".repeat(12).trim(), generate: 24 });
  await expect(page.locator(".chip").last()).toBeInViewport({ ratio: 0.9 });
  const text = page.locator(".generated-text");
  await expect(text).toBeInViewport({ ratio: 1 });
  expect(await text.evaluate((area) => area.scrollHeight - area.clientHeight)).toBeGreaterThan(20);
  await expect(text.locator("samp")).toBeInViewport({ ratio: 0.5 });
  const area = await text.boundingBox();
  const newest = await text.locator("samp").boundingBox();
  expect(newest.y + newest.height).toBeLessThanOrEqual(area.y + area.height);

  await explore({ model: "tiny/t5", hub: hub.url, text: readCase("tiny/t5", "generated").input.text, generate: 9 });
  await expect(text.locator("samp")).toHaveText(/\S/);
  await expect(text).toBeInViewport({ ratio: 1 });
});
