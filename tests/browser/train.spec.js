// The training page, as a reader, a teacher and the author of a page use it, and the walkthrough's trained recurrence.

import { expectAccessible } from "./support/accessibility.js";
import { expect, test } from "./support/fixtures.js";
import { button, expectStatus, parameters, settled } from "./support/page.js";
import { PHONE, expectInSight, setAttributes, shownParts, snippet } from "./support/teaching.js";

const tile = (root, part) => root.locator(`.tile[data-part=${part}]`);
const slider = (root) => root.getByRole("slider", { name: "Step" });
const outputs = (root, row) => root.locator(`.train-outputs tr:nth-child(${row}) td`);
const resultOf = (element) => element.evaluate(({ result }) => result);

test("the course leads to a model that has learned induction, and continues the reader's cycle", async ({
  page,
  visit,
}) => {
  await visit("learn");
  await page
    .getByRole("link", { name: /Train a Transformer/ })
    .first()
    .click();
  await expect(page.locator(".train-progress")).toContainText(/After step 200: (99|100)/);
  await expect(tile(page, "head")).toHaveCount(4);
  await expect(tile(page, "head").last()).toContainText(/Mean weight on the answer: (0\.9|1\.0)/);
  await expect(page.locator(".train-race .provenance")).toContainText("recording");
  await expect(page.locator(".train-race .keys li")).toHaveCount(4);

  await page.getByRole("textbox", { name: "Your sequence" }).fill("PINK pink pin");
  await expect(outputs(page, 2)).toHaveText([..."····inkpink"]);
  await expect(page.locator(".train-outputs .right")).toHaveCount(7);
  await tile(page, "head").first().getByRole("application").press("ArrowUp");
  await expect(page.locator(".train-test .caption")).toContainText("At position 9, the model reads i and outputs n");
  await expect(tile(page, "gradient")).toContainText("layer 0, head 0");
  await expectAccessible(page, "the training page");

  await page.getByRole("textbox", { name: "Your sequence" }).fill("<b>");
  await expect(page.getByRole("alert")).toContainText("“<” is not in this model’s vocabulary");
});

test("playing, stepping and scrubbing back reach moments that a link restores @both", async ({ page, visit }) => {
  await visit("train", { task: "shift", mixer: "convolution" });
  await expect(page.locator(".train-progress")).toContainText("still random");
  await button(page, "Play").click();
  await expect.poll(async () => Number(await slider(page).inputValue())).toBeGreaterThan(20);
  await button(page, "Pause").click();
  await slider(page).fill("12");
  await page.locator(".player button").nth(1).click();
  await expect(page.locator(".train-progress")).toContainText("After step 13:");
  await expect.poll(() => parameters(page)).toMatchObject({ task: "shift", mixer: "convolution", step: "13" });
  await settled(page);
  const figure = await page.locator(".train-figure").textContent();
  await page.reload();
  await expect(page.locator(".train-figure")).toHaveText(figure);

  await button(page, "Share").click();
  await expect(snippet(page, "Element")).toHaveValue(/<attn-train mixer="convolution" step="13" task="shift"/);
});

test("a race on this device trains each mixer as the page's own run does", async ({ page, visit }) => {
  await visit("train", { task: "reverse", mixer: "graph", seed: 5, steps: 20, step: 20 });
  await expect(page.locator(".train-race .provenance")).toContainText("no recording");
  await button(page, "Race on this device").click();
  await expect(page.locator(".train-race .keys li")).toHaveCount(4);
  await settled(page);
  const [accuracy] = (await tile(page, "accuracy").locator("h4").textContent()).match(/[\d.]+%/);
  await expect(page.locator(".train-race .keys li").nth(2)).toHaveText(`Graph ${accuracy}`);
});

test("the element has a result, exports, leaves controls out, and reports what is wrong", async ({ page, host }) => {
  await host.open('<attn-train task="shift" layers="1" seed="3" controls="step curves" theme="dark"></attn-train>');
  const element = page.locator("attn-train");
  await expectStatus(element);
  const untrained = await resultOf(element);
  expect(untrained.step).toBe(0);
  expect(Math.abs(untrained.loss - Math.log(16))).toBeLessThan(0.5);
  await setAttributes(element, { step: "100" });
  await expect.poll(() => resultOf(element)).toMatchObject({ step: 100, accuracy: 1 });
  expect(await shownParts(element)).toEqual(["curves", "step"]);

  const [svg, csv] = await element.evaluate(async (element) => [
    await (await element.export("svg")).text(),
    await (await element.export("csv")).text(),
  ]);
  expect(svg).toContain("Layer 0, head 1");
  expect(csv).toContain("task=shift, mixer=attention, layers=1");

  await page.evaluate(() =>
    document.addEventListener("attn-error", ({ detail }) => (window.error = `${detail.code}: ${detail.message}`)),
  );
  for (const [name, value, message] of [
    ["learning-rate", "10", "input: Training diverged after step"],
    ["layers", "9", "limit: A model here has 1 to 4 layers"],
    ["step", "1000000", "limit: A run takes at most 2000 steps"],
    ["mixer", "lstm", "input: “lstm” is not a valid “mixer”"],
  ]) {
    await setAttributes(element, { [name]: value });
    await expect.poll(() => page.evaluate(() => window.error)).toContain(message);
    expect(await resultOf(element)).toBeNull();
    await element.evaluate((element, name) => element.removeAttribute(name), name);
    await expectStatus(element);
  }
});

test("a playlist shows the page as a slide", async ({ page, visit }) => {
  await visit("playlist", { slides: "#/train?task=shift&step=10&controls=step" });
  await expect(page.locator(".train-progress")).toContainText("After step 10:");
});

test("the trained recurrence opens on its recording, breaks, and trains live to the same model @both", async ({
  page,
  visit,
}) => {
  await visit("learn/rnn", { step: "trained-recurrence" });
  await expect(page.locator(".provenance")).toContainText("Recorded parameters");
  await expect(page.locator(".verdict strong")).toHaveText("Equal");
  const verdict = await page.locator(".verdict").getAttribute("data-difference");
  for (const name of ["Go back to softmax", "Clear the state halfway"]) {
    await page.getByRole("checkbox", { name }).check();
    await expect(page.locator(".verdict strong")).toHaveText("Different");
    await page.getByRole("checkbox", { name }).uncheck();
    await expect(page.locator(".verdict strong")).toHaveText("Equal");
  }
  await button(page, "Train it live").click();
  await expect(page.locator(".provenance")).toContainText("Trained on this device for 500 steps");
  // Even the rounding error is the same, so the browser has trained what the native build recorded.
  await expect(page.locator(".verdict")).toHaveAttribute("data-difference", verdict);
  await page.getByRole("link", { name: "Open it on the training page" }).click();
  await expect(button(page, "Recurrent")).toHaveAttribute("aria-pressed", "true");
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("the longest sequence fits in Chinese, and the player stays in sight of the maps", async ({ page, visit }) => {
    await visit("train", { task: "recall", pairs: 16, heads: 4, step: 2, lang: "zh", theme: "dark" });
    await expect(outputs(page, 1)).toHaveCount(40);
    await expect(page.locator(".train-introduction")).toContainText("任务：回忆");
    await expectAccessible(page, "the training page on a phone");
    await tile(page, "head").last().scrollIntoViewIfNeeded();
    await expectInSight(page.locator(".player"));
  });
});
