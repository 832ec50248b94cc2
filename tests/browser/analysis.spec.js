// The analysis page, on its recordings and on live models. `tests/native/causal.rs` checks every method's numbers.

import { expectAccessible } from "./support/accessibility.js";
import { expect, test } from "./support/fixtures.js";
import { IS_FULL } from "./support/full.js";
import { button, expectStatus, parameters, settled } from "./support/page.js";
import { readTensors } from "./support/reference.js";
import { PHONE, setAttributes, shownParts, snippet } from "./support/teaching.js";

const tile = (root, part) => root.locator(`.tile[data-part=${part}]`);
const leaders = (root) => tile(root, "ranking").locator("li:nth-child(-n + 3) .token");
const caption = (root) => root.locator(".analysis-drawing .caption").first();
const box = (page, name) => page.getByRole("textbox", { name, exact: true });

const TINY_PROMPT = {
  text: "The dog went to the cat and sat in the",
  corrupted: "The dog went to the cat on sat of the",
  answer: "cat",
  rival: "dog",
};
const tiny = (hub, name) => ({ model: `tiny/${name}`, hub: hub.url, autoload: true });

const dropFile = (page, name, text) =>
  page.locator(".analysis-drawing").evaluate(
    (target, [name, text]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], name));
      target.dispatchEvent(new DragEvent("drop", { bubbles: true, cancelable: true, dataTransfer }));
    },
    [name, text],
  );

/** Takes the steps of docs/analysis.md, from the page as it opens. */
async function findTheCircuit(page) {
  await expect(leaders(page)).toHaveText(["9.6", "10.0", "10.10"]);
  await expect(caption(page)).toContainText("The logit of ␣Mary minus that of ␣John is 2.01");
  await expect(tile(page, "promoted").locator(".token").first()).toHaveText("Mary");

  await button(page, "Template").click();
  await expect(caption(page)).toContainText("over 50 prompts", { timeout: 250_000 });
  await settled(page);
  await expect(leaders(page)).toHaveText(["9.9", "9.6", "10.0"]);

  await button(page, "One prompt").click();
  await button(page, "Patching").click();
  await expect(caption(page)).toContainText("2.01 on the clean text, and −1.79 on the corrupted one");
  await settled(page);
  await expect(leaders(page)).toHaveText(["8.10", "7.3", "7.9"]);
}

test("the recordings find GPT-2's circuit, with no model and no worker @no-webgpu", async ({ page, visit }) => {
  await visit("analyse");
  await expect(page.locator(".provenance")).toContainText("Recorded");
  await expectAccessible(page, "attribution");
  await findTheCircuit(page);
  await page.getByRole("combobox", { name: "Patch" }).selectOption("q");
  await expect(leaders(page).first()).toHaveText("9.9");
  await page.getByRole("application").press("ArrowDown");
  await expect(caption(page)).toContainText("Patching head 10.9");
  await expect.poll(() => parameters(page)).toMatchObject({ method: "patching", site: "q", layer: "10", head: "9" });
  await button(page, "Share").click();
  await expect(snippet(page, "Element")).toHaveValue(/<attn-analysis [^>]*site="q"/);
  await page.keyboard.press("Escape");

  await button(page, "Logit lens").click();
  await expect(caption(page)).toContainText("After layer 11, at to, the model would rank ␣Mary number 1");
  await expectAccessible(page, "the logit lens");
  expect(page.workers()).toEqual([]);
});

if (IS_FULL) {
  test("GPT-2, running live, gives the name movers and the S-inhibition heads @no-webgpu", async ({ page, visit }) => {
    test.setTimeout(1_800_000);
    await visit("analyse", { autoload: true });
    await expect(page.locator(".provenance")).toContainText("Live: GPT-2", { timeout: 900_000 });
    await findTheCircuit(page);
    await expect(page.locator(".provenance")).toContainText("Live: GPT-2");
  });
}

test("a cell of a set leads to its prompts, and a sentence can be removed @no-webgpu", async ({ page, visit }) => {
  await visit("analyse", { set: "template" });
  await expect(tile(page, "prompts").getByRole("button")).toHaveCount(10);
  await expect(tile(page, "prompts")).toContainText("and 40 between these");

  await visit("analyse", { method: "text" });
  await expect(page.locator(".text-view figcaption")).toContainText("the spare key inside the piano");
  await expect(tile(page, "sentences")).toContainText("The probability of ␣piano is 0.59");
  await tile(page, "sentences").getByRole("button", { name: "Before they set out" }).click();
  await expect(tile(page, "sentences")).toContainText(/goes from 0\.59 to 0\.00/);
  await expect(page.locator(".running-text .removed").last()).toHaveText(".");
  await expectAccessible(page, "the text view");
});

test("a live sweep exports PyTorch's numbers, and the element says what is wrong @both", async ({
  page,
  host,
  hub,
}) => {
  await host.open("<attn-analysis hidden></attn-analysis>");
  const element = page.locator("attn-analysis");
  await setAttributes(element, { ...tiny(hub, "llama"), ...TINY_PROMPT, method: "patching", controls: "site" });
  await element.evaluate((element) => element.removeAttribute("hidden"));
  await expectStatus(element);
  expect(await shownParts(element)).toEqual(["site"]);

  const exported = (format) =>
    element.evaluate(async (element, format) => (await element.export(format)).text(), format);
  const { metric, "denoising.z": changes } = readTensors("causal/tiny-llama.safetensors");
  const [clean, corrupted] = metric.data;
  const records = [...(await exported("csv")).matchAll(/^\d+,(\d+),(\d+),(-?[\d.e-]+),"",1\r?$/gm)];
  expect(records).toHaveLength(changes.data.length);
  for (const [, layer, head, share] of records) {
    const change = changes.data[Number(layer) * changes.shape[1] + Number(head)];
    expect(Number(share)).toBeCloseTo(change / (clean - corrupted), 3);
  }
  expect(await exported("svg")).toContain("share of the logit difference recovered");

  await page.evaluate(() => document.addEventListener("attn-error", ({ detail }) => (window.error = detail.message)));
  for (const [attributes, message] of [
    [{ corrupted: "The dog went to the <b>cat</b> on sat of the" }, /They part at position \d+, where the clean text/],
    [{ corrupted: TINY_PROMPT.text }, /the same tokens/],
    [{ corrupted: TINY_PROMPT.corrupted, site: "logits" }, /“logits” is not a valid “site”/],
    [{ site: "z", model: "tiny/bert", method: "attribution" }, /pre-norm/],
    [{ model: "tiny/t5" }, /one stack of layers/],
  ]) {
    await setAttributes(element, attributes);
    await expect.poll(() => page.evaluate(() => window.error)).toMatch(message);
  }
});

test("a dropped list keeps its good rows, and names the others @no-webgpu", async ({ page, visit, hub }) => {
  await visit("analyse", { ...tiny(hub, "gpt2"), ...TINY_PROMPT });
  await box(page, "Answer").fill("caterpillar");
  await expect(page.locator(".answer-note").first()).toContainText("is several tokens. Only the first");
  await page.getByRole("combobox", { name: "Metric" }).selectOption("logit");
  await expect(caption(page)).toContainText(/^The logit of \S+ is/);
  await page.getByRole("combobox", { name: "Metric" }).selectOption("logit-difference");

  const rows = ["id,prompt,correct,incorrect", "1,The dog and the,cat,dog", "2,,cat,dog", "3,The cat and the,dog,dog"];
  await dropFile(page, "prompts.csv", [...rows, '4,"<i>A dog</i>, and the",dog,cat'].join("\r\n"));
  await expect(caption(page)).toContainText("over 2 prompts");
  await expect(page.locator(".set-count")).toContainText("Left out: id");
  await expect(page.locator(".skipped-rows li")).toHaveText([/^Row 3: It has no text/, /^Row 4: .*always 0/]);

  const prompt = tile(page, "prompts").getByRole("button", { name: "<i>A dog</i>, and the" });
  const value = await prompt.locator(".amount").textContent();
  await prompt.click();
  await expect(page.getByRole("group", { name: "The chosen prompt" })).toContainText("Prompt 5");
  await expect(caption(page)).toContainText(`adds ${value} to`);
  await page.reload();
  await page.getByRole("button", { name: /Back to all/ }).click();
  await expect(caption(page)).toContainText("over 2 prompts");

  await dropFile(page, "many.txt", "The dog\n".repeat(1001));
  await expect(page.getByRole("alert")).toContainText("at most 1000 prompts");
  await expect(caption(page)).toContainText("over 2 prompts");

  await box(page, "Prompts, one to a line").fill("");
  await expect(page.locator(".analysis-drawing")).toHaveText("There is no prompt to analyse.");
});

test("the built-in model's example finds its induction head @no-webgpu", async ({ page, visit }) => {
  await visit("analyse", { model: "builtin", method: "patching" });
  await expect(leaders(page).first()).toHaveText("1.0");
});

test("a template of the reader's own gives every prompt that its lists allow @no-webgpu", async ({ page, visit }) => {
  await visit("analyse", { model: "builtin", set: "template" });
  const fields = { Text: "The {pet} ran. The", Answer: "{pet}", Rival: "", "Lists of words": "pet: cat, dog, hen" };
  for (const [name, text] of Object.entries(fields)) await box(page, name).fill(text);
  await expect(caption(page)).toContainText("over 3 prompts");
  await expect(page.locator(".set-count")).toContainText("only 3 different ones");
});

test("a set fills in as it goes, and can be stopped and resumed @no-webgpu", async ({ page, visit }) => {
  const promptsDone = async () => parseInt(await page.locator(".set-count").textContent());
  await visit("analyse", { model: "builtin", method: "ablation", set: "template", count: 1000 }, "loading");
  await expect(page.locator(".set-count")).toContainText(/^[1-9]\d* of 1000/);
  await button(page, "Stop").click();
  await settled(page);
  const done = await promptsDone();
  await expect(page.locator(".provenance")).toContainText("Stopped.");
  await expect(tile(page, "map")).toBeVisible();
  await button(page, "Resume").click();
  expect(await promptsDone()).toBeGreaterThanOrEqual(done);
  await expect.poll(promptsDone).toBeGreaterThan(done);
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("each kind of figure fits, in Chinese and the dark theme @no-webgpu", async ({ page, visit }) => {
    await visit("analyse", { lang: "zh", theme: "dark", site: "resid_pre" });
    for (const [name, part] of Object.entries({ 激活修补: "map", "Logit 透镜": "lens", 文本: "sentences" })) {
      await button(page, name).click();
      await expect(tile(page, part)).toBeVisible();
      await expectAccessible(page, `${part} on a phone`);
    }
  });
});
