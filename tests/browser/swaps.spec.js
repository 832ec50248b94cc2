// Swapped attention rules and the loss, through the API, in the explorer and in a lesson.
// `tests/native/hooks/swaps.rs` has every family.

import { readFileSync, readdirSync } from "node:fs";

import { expectAccessible } from "./support/accessibility.js";
import { showAdvanced } from "./support/explorer.js";
import { expect, importAtlas, test } from "./support/fixtures.js";
import { button, parameters, settled } from "./support/page.js";
import { readJson, readTensors } from "./support/reference.js";
import { ROOT } from "./support/servers.js";

const mean = (numbers) => numbers.reduce((total, number) => total + number) / numbers.length;

/** PyTorch's loss of each token, in one of the cases of `tools/reference/make_swaps.py`. */
const tokenLosses = (family, number) => [...readTensors(`swaps/${family}.safetensors`)[`case.${number}.losses`].data];
const [INTACT, TOP_3, WINDOW_OF_2] = [0, 1, 2];
const { text } = readJson("swaps/gpt2.json").input;

for (const backend of ["cpu", "webgpu"]) {
  test(`a tiny Llama's loss under each swap on ${backend} matches PyTorch`, async ({ page, site, hub }) => {
    await importAtlas(page, site);
    const { cases } = readJson("swaps/llama.json");
    const losses = await page.evaluate(
      async ({ options, text, cases }) => {
        const model = await window.atlas.loadModel("tiny/llama", options);
        return Promise.all(cases.map(async (swaps) => (await model.run({ text, swaps })).loss()));
      },
      { options: { backend, hub: hub.url }, text, cases },
    );
    for (const [number, loss] of losses.entries()) {
      expect(Math.abs(loss - mean(tokenLosses("llama", number))), JSON.stringify(cases[number])).toBeLessThan(1e-4);
    }
  });
}

test("a wrong swap, or a loss that does not exist, is an input error", async ({ page, site, hub }) => {
  await importAtlas(page, site);
  const errors = await page.evaluate(
    async ([text, hub]) => {
      const gpt2 = await window.atlas.loadModel("tiny/gpt2", { hub });
      const bert = await window.atlas.loadModel("tiny/bert", { hub });
      const swapped = (swap) => gpt2.run({ text, swaps: [swap] });
      const calls = {
        "no rule “topk”": () => swapped({ rule: { type: "topk", k: 2 } }),
        "needs a k of at least 1": () => swapped({ rule: { type: "top-k" } }),
        "needs a size of at least 1": () => swapped({ rule: { type: "window", size: 0 } }),
        "-1": () => swapped({ rule: { type: "window", size: 2, sinks: -1 } }),
        2.5: () => swapped({ rule: { type: "top-k", k: 2.5 } }),
        "needs a rule": () => swapped({ rule: "linear" }),
        "no layer 9": () => swapped({ layer: 9, rule: { type: "linear" } }),
        "no head 9": () => swapped({ head: 9, rule: { type: "linear" } }),
        "causal language model": async () => (await bert.run({ text })).loss(),
        "two tokens": async () => (await gpt2.run({ text: "a" })).loss(),
      };
      const errors = [];
      for (const [words, call] of Object.entries(calls)) {
        const error = await call().catch((error) => error);
        errors.push({ words, code: error.code, message: error.message });
      }
      return errors;
    },
    [text, hub.url],
  );
  for (const { words, code, message } of errors) {
    expect({ code, message }).toEqual({ code: "input", message: expect.stringContaining(words) });
  }
});

test("the explorer swaps a rule, shows each token's loss, and keeps both in its link", async ({
  page,
  explore,
  hub,
}) => {
  const summary = (number) => [INTACT, number].map((at) => mean(tokenLosses("gpt2", at)).toFixed(2)).join(" → ");
  await explore({ model: "tiny/gpt2", hub: hub.url, text, layer: 1, head: 1, query: 5, key: 0 });
  const rule = page.getByRole("combobox", { name: "Attention rule" });
  await expect(rule).toBeHidden();
  await showAdvanced(page);
  await rule.selectOption("top-k");
  await page.getByRole("slider", { name: "Edges per token, k" }).fill("3");
  await expect(page.locator(".loss")).toContainText(summary(TOP_3));
  expect(parameters(page).swaps).toBe("all.top-3");

  await rule.selectOption("window");
  await page.getByRole("slider", { name: "Window size" }).fill("2");
  await expect(page.locator(".loss")).toContainText(summary(WINDOW_OF_2));
  await expect(page.locator("[data-step=mask]")).toContainText("left out");
  await expect(page.locator("[data-step=weight] dd")).toHaveText("0");
  await page.locator(".shaded span").nth(2).click();
  await page.keyboard.press("ArrowRight");
  const ofFourthToken = [INTACT, WINDOW_OF_2].map((at) => tokenLosses("gpt2", at)[2].toFixed(2)).join(" → ");
  await expect(page.locator(".token-losses .chosen")).toContainText(ofFourthToken);
  await expectAccessible(page, "a swapped model");

  await button(page, "This head").click();
  await expect.poll(() => parameters(page).swaps).toBe("1.1.window-2");
  await page.reload();
  await expect(rule).toHaveValue("window");
  await button(page, "Restore softmax").click();
  await expect(page.locator(".loss")).toHaveCount(0);
});

test("a swap changes what a model generates", async ({ page, explore }) => {
  const generated = async (settings) => {
    await explore({ text: "red fox, red", generate: 4, ...settings });
    await settled(page);
    return page.locator(".generated-text samp").textContent();
  };
  // The built-in model copies through its induction head, which equal weights put out of action.
  expect(await generated({})).toBe(" fox, red fox");
  await generated({ swaps: "1.uniform", generate: 0 });
  const lossOfTypedText = await page.locator(".token-losses .after").textContent();
  expect(await generated({ swaps: "1.uniform" })).not.toBe(" fox, red fox");
  await expect(page.locator(".token-losses .after")).toHaveText(lossOfTypedText);
});

test("a link's swap that the model lacks can be taken back", async ({ page, site }) => {
  await page.goto(`${site.url}#/explore?swaps=7.linear`);
  await expect(page.getByRole("alert")).toContainText("no layer 7");
  await button(page, "Restore softmax").click();
  await settled(page);
});

test("convolutions are fitted live, head by head, on the reader's texts", async ({ page, visit, hub }) => {
  for (const file of readdirSync(`${ROOT}/tests/reference/tiny/gpt2`)) {
    hub.files[file] = readFileSync(`${ROOT}/tests/reference/tiny/gpt2/${file}`);
  }
  const fitText = "The man went to the store, and the dog and the cat went to the street.";
  await visit("learn/cnn", { step: "fitted-text", hub: hub.url, passage: text, "fit-text": fitText, replaced: 2 });
  await expect(page.locator(".provenance")).toContainText("was not recorded");
  await page.locator(".provenance button").click();
  await expect(page.locator(".provenance")).toHaveAttribute("data-state", "live");
  await expect(page.locator("[data-live=intact]")).toHaveText(mean(tokenLosses("gpt2", INTACT)).toFixed(2));
  await expect(page.locator(".caption").first()).toContainText(/With the best 2 replaced, the loss is \d/);
  await page.getByLabel("Fitted on").fill("The dog");
  await expect(page.getByRole("alert")).toContainText("at least 13");
});

test("every slide of the walkthroughs' playlist opens with no hub", async ({ page, visit }) => {
  const downloads = [];
  page.on("request", (request) => request.url().includes("/resolve/") && downloads.push(request.url()));
  await visit("learn");
  await page.getByRole("link", { name: /20-minute lecture/ }).click();
  const slides = () => parameters(page).slides?.split("\n") ?? [];
  await expect.poll(() => slides().length).toBe(16);
  for (const slide of slides().slice(0, -1)) {
    await expect(page.locator(".lesson")).toHaveAttribute("data-step-id", slide.match(/step=([\w-]+)/)[1]);
    await settled(page);
    await expect(page.locator(".exhibit .tile").first()).toBeVisible();
    await page.keyboard.press("PageDown");
  }
  await expect(page.locator(".train-figure")).toContainText("After step 100");
  expect(downloads).toEqual([]);
});
