// Finding heads, switching them off, comparing runs and saving them.

import { readFileSync } from "node:fs";

import { showAdvanced } from "./support/explorer.js";
import { expect, largestDifference, test } from "./support/fixtures.js";
import { IS_FULL } from "./support/full.js";
import { beforeWorkers } from "./support/loading.js";
import { button, parameters, settled } from "./support/page.js";
import { ROOT } from "./support/servers.js";

const analysis = JSON.parse(readFileSync(`${ROOT}/tests/reference/analysis.json`));
const numbersIn = async (locator) =>
  (await locator.allTextContents()).map((text) => parseFloat(text.replace("−", "-").replace("<", "")));

/** The last table in its CSV. */
async function exported(element) {
  const text = await element.evaluate(async (element) => (await element.export("csv")).text());
  return text
    .trim()
    .split("\r\n\r\n")
    .at(-1)
    .split("\r\n")
    .slice(1)
    .map((line) => line.split(",").slice(1).map(Number));
}

async function expectRanking(page, scores, count) {
  const heads = scores.flatMap((row, layer) => row.map((score, head) => ({ layer, head, score })));
  const best = heads.sort((a, b) => b.score - a.score).slice(0, count);
  for (const [place, { layer, head, score }] of best.entries()) {
    const row = page.locator(".ranking li").nth(place);
    await expect(row).toContainText(new RegExp(`layer ${layer}, head ${head}`, "i"));
    expect(Math.abs((await numbersIn(row.locator(".bar-row > :last-child")))[0] - score)).toBeLessThan(
      6e-4 * Math.max(1, 10 * Math.floor(score)),
    );
  }
  return best;
}

test("heads are ranked as transformers' attention ranks them", async ({ page, explore, hub }) => {
  const { text, scores } = analysis["tiny/gpt2"];
  await explore({ model: "tiny/gpt2", hub: hub.url, text, rank: "induction" });
  await expectRanking(page, scores.induction, 4);
  await page.getByLabel("Order of the heads").selectOption({ label: "Previous token" });
  const [, { layer, head }] = await expectRanking(page, scores.previous, 4);
  await page.locator(".ranking li button").nth(1).click();
  await expect(page.locator(".caption")).toContainText(new RegExp(`layer ${layer}, head ${head}`, "i"));
  await showAdvanced(page);
  await page.getByLabel("Switch this head off").check();
  await expect(page.locator(".ranking button:has(.off)")).toHaveAccessibleDescription(
    `Layer ${layer}, head ${head}, switched off`,
  );
});

if (IS_FULL) {
  test("GPT-2's induction heads are those that transformers finds", async ({ page, explore }) => {
    test.setTimeout(900_000);
    const { text, scores } = analysis["openai-community/gpt2"];
    await explore({ model: "openai-community/gpt2", backend: "cpu", autoload: "", text, rank: "induction" });
    await expect(page.locator(".predictions li").first()).toBeVisible({ timeout: 800_000 });
    await expectRanking(page, scores.induction, 12);
  });
}

test("a head is switched off, and the predictions show before and after @both @firefox", async ({
  page,
  explore,
  hub,
}) => {
  const { text, prediction, without } = analysis["tiny/gpt2"];
  await explore({ model: "tiny/gpt2", hub: hub.url, text, layer: 1, head: 1 });
  await showAdvanced(page);
  await page.getByLabel("Switch this head off").check();
  await expect(page.locator(".predictions .changed").first()).toBeVisible();
  await expect.poll(() => parameters(page).ablate).toBe("1.1");
  const pairs = (await page.locator(".predictions .changed").allTextContents()).map((row) =>
    row
      .match(/(\d\.\d+) →(\d\.\d+)/)
      .slice(1)
      .map(Number),
  );
  expect(Math.min(...pairs.map((pair) => largestDifference(pair, [prediction[1], without[1][1]])))).toBeLessThan(6e-3);
  await button(page, "Restore 1").click();
  await expect(page.locator(".predictions .changed")).toHaveCount(0);
});

test("the sweep maps every head's effect", async ({ page, host, hub }) => {
  const { text, prediction, without } = analysis["tiny/llama"];
  // A comparison waits behind it, and the export waits for its last head.
  await host.open(
    `<attn-explorer model="tiny/llama" hub="${hub.url}" text="${text}" view="sweep" versus-text="a"></attn-explorer>`,
  );
  const changes = (await exported(page.locator("attn-explorer"))).flat();
  await expect(page.locator(".sweep .caption")).toContainText("Without head 0 of layer 0");
  await expect(page.locator(".sweep progress")).toHaveCount(0);
  expect(
    largestDifference(
      changes,
      without.flat().map((after) => after - prediction[1]),
    ),
  ).toBeLessThan(1e-5);
});

test("a sweep stops, and goes on from there", async ({ page, explore, hub }) => {
  // On a busy machine, all the replies could otherwise arrive before the page has drawn one.
  await beforeWorkers(page, () => {
    const { postMessage } = MessagePort.prototype;
    MessagePort.prototype.postMessage = function (...message) {
      const until = performance.now() + (message[0]?.reply ? 50 : 0);
      while (performance.now() < until);
      postMessage.apply(this, message);
    };
  });
  await explore({ model: "tiny/llama", hub: hub.url, text: analysis["tiny/llama"].text });
  // A tiny model's sweep is over in a moment, so the page itself presses Stop, at the third head.
  await page.evaluate(() => {
    const observer = new MutationObserver(() => {
      if (!(document.querySelector(".sweep progress")?.value >= 3)) return;
      observer.disconnect();
      document.querySelector(".sweep output + button").click();
    });
    observer.observe(document.body, { subtree: true, attributes: true, childList: true });
  });
  await showAdvanced(page);
  await button(page, "Sweep").click();
  await expect(button(page, "Resume")).toBeVisible();
  expect(await page.locator(".sweep progress").evaluate(({ value }) => value)).toBeLessThan(18);
  await button(page, "Resume").click();
  await expect(page.locator(".sweep progress")).toHaveCount(0);
  await page.getByRole("application", { name: "The effect of each head" }).press("ArrowDown");
  const [, after] = await numbersIn(page.locator(".sweep .caption").filter({ hasText: "layer 1" }).locator("b"));
  expect(after).toBeCloseTo(analysis["tiny/llama"].without[1][0], 2);
});

test("rollout and value norms stand beside the raw weights", async ({ page, host, hub }) => {
  const { text, norms } = analysis["tiny/bert"];
  await host.open(
    `<attn-explorer model="tiny/bert" hub="${hub.url}" text="${text}" layer="1" head="1"></attn-explorer>`,
  );
  const element = page.locator("attn-explorer");
  const raw = await exported(element);
  await showAdvanced(page);
  await page.getByLabel("Weights", { exact: true }).selectOption("norms");
  await expect(page.locator(".beside .heatmap")).toHaveCount(2);
  const expected = raw.flatMap((row) => {
    const scaled = row.map((weight, key) => weight * norms[1][1][key]);
    return scaled.map((value) => value / scaled.reduce((a, b) => a + b));
  });
  expect(largestDifference((await exported(element)).flat(), expected)).toBeLessThan(1e-5);
  const pageTitle = async () =>
    (await element.evaluate(async (element) => (await element.export("html")).text())).match(/<title>(.*)</)[1];
  expect(await pageTitle(), "a page has no norms").not.toMatch(/norm/i);
  await page.getByLabel("Weights", { exact: true }).selectOption("rollout");
  await expect(page.locator("[data-part=derived]")).toContainText("Rollout");
  expect(await pageTitle()).toMatch(/roll/i);
  await page.getByLabel("Hide special tokens").check();
  expect(await pageTitle(), "a page rolls out before it hides tokens, as the figure does").toMatch(/roll/i);
});

test("two inputs are compared, with their difference where tokens align", async ({ page, explore }) => {
  await explore({ text: "red dog green cat red dog", layer: 1, query: 6, key: 3 });
  await button(page, "Compare").click();
  await page.getByLabel("The second text").fill("red dog big blue cat red dog");
  const shapes = () => page.locator(".beside .heatmap canvas").evaluateAll((all) => all.map(({ width }) => width));
  await expect.poll(shapes).toEqual([7, 8, 6]);

  await page.getByLabel("The second text").fill("red dog blue cat red cat");
  await expect.poll(shapes).toEqual([7, 7, 7]);
  await settled(page);
  const [a, b, change] = await numbersIn(page.locator(".beside .caption b"));
  expect(Math.abs(change)).toBeGreaterThan(0.1);
  expect(Math.abs(b - a - change)).toBeLessThan(0.016);
});

test("a saved run reads back whole, from the API and from an element", async ({ api }) => {
  const [run, ...copies] = await api.evaluate(async () => {
    const text = 'red <s> "dog" red';
    const run = await (await window.atlas.loadModel("builtin")).run({ text });
    const element = document.body.appendChild(document.createElement("attn-explorer"));
    element.setAttribute("text", text);
    const reads = await Promise.all(
      [await run.save(), await element.export("safetensors")].map((file) => window.atlas.readFile(file)),
    );
    const layers = await Promise.all(Array.from({ length: reads[0].shape[0] }, (_, layer) => run.attention(layer)));
    return [
      { tokens: run.tokens, causal: true, data: layers.flatMap(({ data }) => [...data]) },
      ...reads.map(({ keyTokens, causal, data }) => ({ tokens: keyTokens, causal, data: [...data] })),
    ];
  });
  expect(copies).toEqual([run, run]);
});
