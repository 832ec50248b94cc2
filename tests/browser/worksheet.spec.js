// The worksheet, as a teacher, a student and the author of a page use it.

import { expectAccessible } from "./support/accessibility.js";
import { expect, largestDifference, test } from "./support/fixtures.js";
import { button, expectStatus, parameters, restingBox, settled } from "./support/page.js";
import { PHONE, setAttributes, shownParts, snippet } from "./support/teaching.js";

const PROBLEM = { q: "1 2 0; 0 1 1; 2 -1 3", k: "2 1 0; 0 2 1; 3 0 1", v: "1 5; 7 0; -3 2" };

const rowsOf = (text) => text.split(";").map((row) => row.trim().split(" ").map(Number));
const transpose = (matrix) => matrix[0].map((_, column) => matrix.map((row) => row[column]));
const total = (numbers) => numbers.reduce((sum, number) => sum + number);
const times = (left, right) =>
  left.map((row) => transpose(right).map((column) => total(row.map((number, index) => number * column[index]))));
const normalise = (matrix) => matrix.map((row) => row.map((number) => number / total(row)));

/** Attention from its definition. */
function attend({ q, k, v, mask }) {
  const scores = times(rowsOf(q), transpose(rowsOf(k)));
  const scaled = scores.map((row) => row.map((score) => score / Math.sqrt(rowsOf(q)[0].length)));
  const exponentials = scaled.map((row, i) => row.map((score, j) => (mask && j > i ? 0 : Math.exp(score))));
  const weights = normalise(exponentials);
  return { scores, scaled, exponentials, weights, output: times(weights, rowsOf(v)) };
}

const step = (root, name) => root.locator(`[data-step=${name}]`);
const box = (root, name, row, column) =>
  root.getByRole("textbox", { name: `${name}, row ${row}, column ${column}`, exact: true });
const printed = (root, name) => root.getByRole("group", { name, exact: true }).locator("td button");
const written = (matrix, digits = 2) => matrix.flat().map((number) => number.toFixed(digits).replace("-", "−"));
const typedIn = (root) => root.locator("td input").evaluateAll((inputs) => inputs.map((input) => input.value));
const paste = (cell, text) =>
  cell.evaluate((input, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, text);
const resultOf = (element) =>
  element.evaluate(
    ({ result }) =>
      result && {
        shapes: [result.weights.shape, result.output.shape],
        isFloat32: result.weights.data instanceof Float32Array,
        weights: [...result.weights.data],
        output: [...result.output.data],
      },
  );
const markup = (attributes) =>
  `<attn-worksheet ${Object.entries(attributes)
    .map(([name, value]) => `${name}="${value}"`)
    .join(" ")}></attn-worksheet>`;

test("every step shows the definition's numbers, and a chosen cell its arithmetic @both", async ({ page, visit }) => {
  await visit("worksheet", { ...PROBLEM, mask: "causal", digits: 3 });
  const expected = attend({ ...PROBLEM, mask: true });
  await expect(printed(page, "Scores")).toHaveText(written(expected.scores, 0));
  await expect(printed(page, "Scaled scores")).toHaveText(written(expected.scaled, 3));
  await expect(printed(page, "Masked scores").nth(1)).toHaveText("−∞");
  await expect(printed(page, "Exponentials")).toHaveText(written(expected.exponentials, 3));
  await expect(printed(page, "Weights")).toHaveText(written(expected.weights, 3));
  await expect(printed(page, "Output")).toHaveText(written(expected.output, 3));
  expect(page.workers()).toHaveLength(0);

  await printed(page, "Scores").nth(3).click();
  await page.keyboard.press("ArrowDown");
  await expect(step(page, "scores").locator(".worksheet-working")).toContainText("2 × 2 + (−1) × 1 + 3 × 0 = 3");
  await expect(printed(page, "Weights").nth(6)).toHaveAttribute("aria-pressed", "true");
  await expect.poll(() => parameters(page)).toMatchObject({ query: "2", key: "0", v: PROBLEM.v });
});

test("the element has a result, follows its attributes, and reports bad ones @both", async ({ page, host }) => {
  await host.open(markup(PROBLEM));
  const element = page.locator("attn-worksheet");
  await page.evaluate(() => {
    window.events = [];
    document.addEventListener("attn-error", ({ detail, target }) => window.events.push([detail.code, target.result]));
    document.addEventListener("attn-select", ({ detail }) => window.events.push([detail.query, detail.key]));
  });
  const expectResult = async (problem) => {
    await expectStatus(element);
    const result = await resultOf(element);
    const { weights, output } = attend(problem);
    expect(largestDifference(result.weights, weights.flat())).toBeLessThan(1e-6);
    expect(largestDifference(result.output, output.flat())).toBeLessThan(1e-6);
    return result;
  };
  expect(await expectResult(PROBLEM)).toMatchObject({ isFloat32: true, shapes: rowsOf("3 3; 3 2") });
  const changed = { ...PROBLEM, v: "1; 2; 4", mask: "causal" };
  await setAttributes(element, changed);
  await expectResult(changed);
  await box(element, "V", 0, 0).fill("9");
  await expect.poll(async () => (await resultOf(element)).output[0]).toBe(9);
  await printed(element, "Weights").nth(3).click();
  await expect.poll(() => page.evaluate(() => window.events.pop())).toEqual([1, 0]);

  for (const [q, code, message] of [
    ["1 2 0; 0 1; 2 1 3", "input", "Row 1 of Q has 2 numbers, but its longest row has 3"],
    ["1 <b>x</b> 0", "input", "Row 0, column 1 of Q holds “<b>x</b>”"],
    ["1 2", "input", "Q (1 × 2) and K (3 × 3) need the same number of columns"],
    ["1e300 0 0", "limit", "too large"],
    ["1 2 3;".repeat(9), "limit", "Q is 9 × 3, but the worksheet takes at most 8 tokens"],
  ]) {
    await setAttributes(element, { q });
    await expect(element.getByRole("alert")).toContainText(message);
    await expectStatus(element, "error");
    await expect.poll(() => page.evaluate(() => window.events.at(-1))).toEqual([code, null]);
  }
  await setAttributes(element, { q: "1000 0 0; 0 1 0; 0 0 1", mask: "none", lang: "zh", theme: "dark" });
  await expect(step(element, "shifted")).toContainText("平移");
  await expectStatus(element);
  expect((await resultOf(element)).weights.slice(0, 3)).toEqual([0, 0, 1]);
});

test("two heads from X are concatenated and projected", async ({ page, host }) => {
  const given = { x: "1 0; 2 1", wq: "1 0; 1 -1", wk: "0 1; 1 1", wv: "1 2; 0 1", wo: "1 2 0; -1 1 3" };
  await host.open(markup({ ...given, heads: 2 }));
  const element = page.locator("attn-worksheet");
  await expectStatus(element);
  const heads = [0, 1].map((head) => {
    const [q, k, v] = [given.wq, given.wk, given.wv].map((weights) =>
      transpose(times(rowsOf(given.x), rowsOf(weights)))[head].join(";"),
    );
    return attend({ q, k, v });
  });
  const concat = transpose(heads.map(({ output }) => output.flat()));
  const projected = times(concat, rowsOf(given.wo));
  await expect(printed(element, "Weights of head 1")).toHaveText(written(heads[1].weights));
  await expect(printed(element, "Concatenated heads")).toHaveText(written(concat));
  await expect(printed(element, "Projected output")).toHaveText(written(projected));
  const result = await resultOf(element);
  expect(result.shapes).toEqual(rowsOf("2 2 2; 2 3"));
  expect(largestDifference(result.output, projected.flat())).toBeLessThan(1e-6);
});

test("a bad cell is pointed out, and nothing typed or pasted is lost", async ({ page, visit }) => {
  await visit("worksheet", PROBLEM);
  const cell = box(page, "K", 1, 2);
  await cell.selectText();
  await page.keyboard.type("1; x");
  await expect(cell).toHaveAttribute("aria-invalid", "true");
  await expect(cell).toBeFocused();
  await expect(printed(page, "Scores").nth(1)).toHaveText("?");
  await expect.poll(() => parameters(page).k).toContain("1; x");
  await page.reload();
  await expect(cell).toHaveValue("1; x");
  await cell.fill("1/2");
  await settled(page);

  const before = await typedIn(page);
  await page.getByLabel("Tokens", { exact: true }).selectOption("1");
  await expect(printed(page, "Weights")).toHaveText(["1"]);
  await page.getByLabel("Tokens", { exact: true }).selectOption("3");
  await expect.poll(() => typedIn(page)).toEqual(before);
  await button(page, "New problem").click();
  await expect(page.locator(".origin")).toContainText("seed");
  await button(page, "Bring back my numbers").click();
  await expect.poll(() => typedIn(page)).toEqual(before);

  await paste(box(page, "V", 0, 0), "array([[1.5],\n       [2. ],\n       [3. ]])");
  await expect.poll(() => parameters(page).v).toBe("1.5; 2.; 3.");
  await paste(box(page, "Q", 1, 1), "7\t8\r\n9\t6\r\n");
  await expect.poll(() => parameters(page).q).toBe("1 2 0; 0 7 8; 2 9 6");
  await paste(box(page, "Q", 0, 0), "1\t2\n".repeat(9));
  await expect(page.getByRole("alert")).toContainText("Nothing was pasted. It would make Q 9 × 2");
  await expect(box(page, "Q", 2, 2)).toHaveValue("6");
});

test("a student is marked, gets hints, and keeps their answers", async ({ page, visit }) => {
  await visit("worksheet", { ...PROBLEM, hide: "scaled weights" });
  const { scores, exponentials, weights } = attend(PROBLEM);
  const type = async (name, matrix) => {
    for (const [index, text] of written(matrix).entries()) {
      if (index === 0) await box(page, name, 0, 0).selectText();
      await page.keyboard.type(text.replace("−", "-"));
      await page.keyboard.press("Enter");
    }
  };
  await type("Scaled scores", scores);
  await expect(step(page, "scaled").getByRole("status")).toContainText("Did you forget to divide the scores by √d?");
  await type("Weights", transpose(normalise(transpose(exponentials))));
  await expect(step(page, "weights").getByRole("status")).toContainText("softmax down the columns");
  await type("Weights", weights);
  await expect(step(page, "weights").getByRole("status")).toHaveText("All 9 are right.");

  const answers = await typedIn(page);
  expect(page.url()).not.toContain(written(weights)[0]);
  await page.setViewportSize(PHONE.viewport);
  await page.getByLabel("Tokens", { exact: true }).selectOption("2");
  await expect(box(page, "Weights", 0, 0)).toHaveValue("");
  await page.getByLabel("Tokens", { exact: true }).selectOption("3");
  await expect.poll(() => parameters(page).q).toBe(PROBLEM.q);
  await page.reload();
  await expect.poll(() => typedIn(page)).toEqual(answers);

  await box(page, "Scaled scores", 0, 0).click();
  await button(step(page, "scaled"), "Reveal this cell").click();
  await expect(printed(page, "Scaled scores")).toHaveText(["2.31"]);
  await button(step(page, "scaled"), "Reveal all").click();
  await button(step(page, "scaled"), "Hide again").click();
  await expect(box(page, "Scaled scores", 0, 0)).toHaveValue("4.00");
  await button(step(page, "scaled"), "Clear").click();
  await expect(box(page, "Scaled scores", 0, 0)).toHaveValue("");
});

test("a hidden answer is nowhere on the page, or in a copy, a table or an export", async ({ page, host }) => {
  await host.open(markup({ ...PROBLEM, mask: "causal", query: 2, key: 2 }));
  const element = page.locator("attn-worksheet");
  await button(element, "Copy as LaTeX or PyTorch").click();
  const everything = async () => {
    await expectStatus(element);
    await button(element, "Table").click();
    await element.getByRole("dialog").getByRole("combobox").selectOption({ label: "6. Masked scores" });
    const table = await element.getByRole("table").textContent();
    await page.keyboard.press("Escape");
    const [svg, csv] = await element.evaluate((element) =>
      Promise.all(["svg", "csv"].map(async (format) => (await element.export(format)).text())),
    );
    const html = await element.locator("figure").innerHTML();
    const latex = await snippet(element, "LaTeX").inputValue();
    return { html, latex, table, csv, svg: svg.replace(/<style>[^]*<\/style>|<[^>]*>/g, " ") };
  };
  // The last scaled score is 9 / √3.
  const answer = /5\.20|5\.196/;
  for (const [place, text] of Object.entries(await everything())) expect(text, place).toMatch(answer);
  await button(element, "Hide: Scaling").click();
  for (const [place, text] of Object.entries(await everything())) expect(text, place).not.toMatch(answer);
  expect(await snippet(element, "PyTorch").inputValue()).toContain("[2, -1, 3],");
  expect(await element.evaluate(async (element) => (await element.export("png", { width: "6in" })).type)).toBe(
    "image/png",
  );
});

test("a teacher shares a seed's problem, which a student can only answer", async ({ page, visit, host }) => {
  await visit("worksheet");
  await page.getByLabel("Seed").fill("12");
  await page.keyboard.press("Enter");
  await expect(page.locator(".origin")).toHaveText("Random numbers from seed 12.");
  const scores = await printed(page, "Scores").allTextContents();
  await button(page, "Hide: Attention weights").click();
  await box(page, "Weights", 0, 0).fill("0.5");
  await button(page, "Share").click();
  await expect(page.locator(".preview .worksheet-score")).toHaveText(/^Fill in the cells/);
  const link = await snippet(page, "Link").inputValue();
  const element = await snippet(page, "Element").inputValue();

  for (const open of [() => page.goto("about:blank").then(() => page.goto(link)), () => host.open(element)]) {
    await open();
    await expect(printed(page, "Scores")).toHaveText(scores);
    expect(await shownParts(page)).toEqual([]);
    await expect(page.getByRole("textbox")).toHaveCount(9);
  }
  await setAttributes(page.locator("attn-worksheet"), { controls: "reveal matrices" });
  await expect.poll(() => shownParts(page)).toEqual(["matrices", "reveal"]);
  await expect(box(page, "Q", 0, 0)).toBeEditable();
});

test("it is a slide that fits the screen, and whose cells keep the arrow keys", async ({ page, visit }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  const slide = `#/worksheet?${new URLSearchParams({ ...PROBLEM, mask: "causal", controls: "none" })}`;
  await visit("playlist", { slides: `${slide} By hand\n#/worksheet?seed=3&tokens=8 Your turn` });
  await button(page, "Present").click();
  await expect(printed(page, "Output")).toHaveText(written(attend({ ...PROBLEM, mask: true }).output));
  const { y, height } = await restingBox(page.locator(".worksheet-page"));
  expect(y + height).toBeLessThanOrEqual(720);
  await printed(page, "Scores").first().click();
  await page.keyboard.press("ArrowRight");
  await expect(printed(page, "Scores").nth(1)).toBeFocused();
  await page.keyboard.press("PageDown");
  await expect(page.locator(".origin")).toContainText("seed 3");
  // A sheet that is too long for its slide is paged through.
  await page.keyboard.press("PageDown");
  await expect.poll(() => page.locator(".worksheet").evaluate((sheet) => sheet.scrollTop)).toBeGreaterThan(0);
});

test("a printed sheet has its boxes and no controls", async ({ page, visit }) => {
  await visit("worksheet", { hide: "weights", theme: "dark" });
  await page.emulateMedia({ media: "print" });
  expect(await shownParts(page)).toEqual(["explanations"]);
  await expect(box(page, "Weights", "cat", "sat")).toBeVisible();
  await expect(page.locator(".worksheet-page")).toHaveCSS("color", "rgb(0, 0, 0)");
});

for (const [name, options, settings] of [
  ["a desktop", {}, { theme: "light" }],
  ["a phone, in Chinese and in the dark", PHONE, { theme: "dark", lang: "zh" }],
]) {
  test.describe(`on ${name}`, () => {
    test.use(options);
    test("it is accessible", async ({ page, visit }) => {
      await visit("worksheet", settings);
      await page.locator(".worksheet-foot [aria-expanded]").click();
      await expectAccessible(page, "the example");
      await visit("worksheet", { ...settings, from: "x", heads: 2, mask: "causal", hide: "qkv scaled" });
      for (const [index, text] of ["1", "7", "x"].entries()) await page.locator(".asked input").nth(index).fill(text);
      await page.keyboard.press("Enter");
      await expectAccessible(page, "an exercise");
      await visit("worksheet", { ...settings, seed: 1, tokens: 8, "dim-qk": 8, "dim-v": 8, controls: "none" });
      await expectAccessible(page, "the largest problem");
      await visit("worksheet", { ...settings, ...PROBLEM, q: "1 x; 2" }, "error");
      await expectAccessible(page, "bad cells");
    });
  });
}

test("W_O follows a resize that is made with one head, and a pasted 1,500 stays in its cell", async ({
  page,
  visit,
}) => {
  await visit("worksheet", { q: "1 0; 0 1", k: "1 0; 0 1", v: "1 2; 3 4", wo: "1 0; 0 1" });
  await page.getByLabel("Columns of V").selectOption("4");
  await page.getByRole("group", { name: "Heads" }).getByRole("button", { name: "2" }).click();
  await expect.poll(() => parameters(page).heads).toBe("2");
  await settled(page);
  await expect(page.getByRole("alert")).toHaveCount(0);

  await paste(box(page, "Q", 0, 0), "1,500");
  await box(page, "K", 0, 0).fill("7");
  await expect.poll(() => parameters(page).k).toBe("7 0; 0 1");
  expect(parameters(page).q).toBe("1 0; 0 1");
});

test("a teacher is told that the next step may give a hidden one away, and can hide the rest", async ({
  page,
  visit,
}) => {
  await visit("worksheet", { hide: "exponentials" });
  await expect(step(page, "exponentials")).toContainText("may give these numbers away");
  await button(page, "Hide the later steps").click();
  await expect.poll(() => parameters(page).hide).toBe("exponentials weights output");
  await expect(page.locator(".worksheet-warning")).toHaveCount(0);
});

test("Share's iframe is as high as the sheet", async ({ page, visit }) => {
  await visit("worksheet");
  await button(page, "Share").click();
  const sheet = page.locator(".preview attn-worksheet");
  await expect(sheet).toHaveAttribute("status", "ready");
  const { height } = await sheet.boundingBox();
  expect(height).toBeGreaterThan(1000);
  const iframe = page.getByRole("textbox", { name: "Iframe", exact: true });
  await expect
    .poll(async () => Number((await iframe.inputValue()).match(/height="(\d+)"/)[1]))
    .toBeGreaterThan(height - 1);
});
