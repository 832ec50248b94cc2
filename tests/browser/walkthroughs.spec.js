// What is particular to each of the three walkthroughs.

import { chooseStep } from "./support/course.js";
import { expect, test } from "./support/fixtures.js";
import { GPU_IF_FULL } from "./support/full.js";
import { button, drag, parameters, pointOn, settled } from "./support/page.js";

const field = (page, name) => page.getByLabel(name, { exact: true }).and(page.locator("input, select"));
const part = (page, name) => page.locator(`.tile[data-part~="${name}"]`);
const live = (page) => page.locator(".live").allTextContents();

async function difference(page) {
  await settled(page);
  return Number(await page.locator(".verdict").getAttribute("data-difference"));
}

async function expectToBreak(page, harm, mend) {
  expect(await difference(page)).toBeLessThanOrEqual(1e-5);
  await harm();
  expect(await difference(page)).toBeGreaterThan(1e-2);
  await expect(page.locator(".verdict strong")).toHaveText("Different");
  await mend();
  expect(await difference(page)).toBeLessThanOrEqual(1e-5);
}

for (const backend of new Set(["cpu", GPU_IF_FULL])) {
  test(`each broken condition shows, and mends, on ${backend}`, async ({ page, visit }) => {
    for (const [name, step, switches] of [
      ["cnn", "break", ["Remove head 0", "Ignore the query’s position", "Drop the padding"]],
      ["cnn", "shift", ["Ignore the query’s position"]],
      ["gnn", "break", ["Cut the edge, in the list only", "Multiply instead of masking"]],
      ["gnn", "order", ["Add positions"]],
      ["rnn", "break", ["Go back to softmax", "Drop the causal mask"]],
    ]) {
      await visit(`learn/${name}`, { step, backend, shuffle: 1 });
      for (const box of switches.map((label) => field(page, label))) {
        await expectToBreak(
          page,
          () => box.check(),
          () => box.uncheck(),
        );
      }
    }
    await visit("learn/cnn", { step: "break", backend });
    await expectToBreak(
      page,
      () => drag(page, part(page, "heads").locator("svg"), [2.5 / 7, 2.5 / 7], [1 / 7, 0.5 / 7]),
      () => button(page, "Mend it all").click(),
    );
  });
}

test("a step has a link, Back returns to it, and the reader's kernel lasts @both @firefox", async ({ page, visit }) => {
  await visit("learn/cnn");
  await field(page, "Kernel, row 0, column 1").fill("-0,5");
  await page.keyboard.press("ArrowRight");
  await expect.poll(() => parameters(page)).toMatchObject({ step: "kernel", kernel: "-2_-0.5_0_-1_1_1_0_1_2" });
  await page.locator('p [data-term="convolution"]').hover();
  await expect(page.locator(".exhibit [data-lit]")).toHaveAttribute("data-part", "convolution");

  await chooseStep(page, "heads");
  await field(page, "Sharpness α").fill("2");
  await button(page, "5×5").click();
  await expect.poll(() => parameters(page).size).toBe("5");
  await chooseStep(page, "sharpen");
  await expect.poll(() => parameters(page).step).toBe("sharpen");
  await page.goBack();
  await page.reload();
  await settled(page);
  expect(await live(page)).toEqual(["25", "0.62"]);
  await expect(field(page, "Kernel, row 1, column 2")).toHaveValue("-0.5");
});

test("the reader's own photo and drawing are convolved, and a file that is no picture is refused", async ({
  page,
  visit,
}) => {
  await visit("learn/cnn", { kernel: "0_0_0_0_1_0_0_0_0", pixel: "24_24" });
  const upload = page.locator("input[type=file]");
  const caption = page.locator(".exhibit .caption");
  const picture = await page.evaluate(() => {
    const canvas = Object.assign(document.createElement("canvas"), { width: 300, height: 200 });
    Object.assign(canvas.getContext("2d"), { fillStyle: "#3300ff" }).fillRect(100, 0, 100, 200);
    return canvas.toDataURL().split(",")[1];
  });
  await upload.setInputFiles({ name: "blue.png", mimeType: "image/png", buffer: Buffer.from(picture, "base64") });
  await expect(caption).toContainText("red 0.200, green 0, blue 1.000");
  await upload.setInputFiles({ name: "<b>notes.png", mimeType: "image/png", buffer: Buffer.from("words") });
  await expect(page.getByRole("alert")).toContainText("<b>notes.png is not a picture");
  await page.reload();
  await expect(caption).toContainText("red 0.200, green 0, blue 1.000");

  await button(page, "Draw").click();
  await expect(caption).toContainText("red 0.941");
  await drag(page, part(page, "image").locator("svg"), [0.3, 0.51], [0.7, 0.51]);
  await expect(caption).toContainText("red 0.157");
});

test("the centres train live, pause, and settle", async ({ page, visit }) => {
  await visit("learn/cnn", { step: "train" });
  const miss = async () => Number((await live(page))[0]);
  expect(await miss()).toBeGreaterThan(1);
  await button(page, "Play").click();
  await expect.poll(() => Number(parameters(page).steps)).toBeGreaterThan(10);
  await button(page, "Pause").click();
  await field(page, "Step").fill("400");
  await settled(page);
  expect(await miss()).toBeLessThan(0.1);
});

test("messages arrive one at a time, on a graph that the reader edits", async ({ page, visit }) => {
  await visit("learn/gnn");
  const result = page.locator('[data-part="result"] td');
  await expect(result).toHaveText("");
  await button(page, "Play").click();
  await expect(result).toHaveText("1.15  1.05  1.20");
  await button(page, "Edit edges").click();
  await page.mouse.click(...(await pointOn(page.locator('.body[data-name="B"] .disc'))));
  await expect(result).toHaveText("0.70  0.85  1.15");
  await chooseStep(page, "depth");
  await expect.poll(() => live(page)).toEqual(["1", "A", "4", "9"]);
});

test("masks count their edges, a cell draws one, and words stay text", async ({ page, visit }) => {
  await visit("learn/gnn", { step: "masks", text: "<b>a</b> b c d e 猫" });
  await expect(page.locator(".body text").filter({ hasText: "<b>a</b>" })).toHaveCount(1);
  for (const [mask, edges] of Object.entries({ causal: 21, window: 24, dilated: 18, global: 30, full: 36 })) {
    await field(page, "Mask").selectOption(mask);
    await expect.poll(() => live(page)).toEqual([String(edges), "36"]);
  }
  await part(page, "matrix")
    .locator("canvas")
    .click({ force: true, position: { x: 5, y: 5 } });
  await expect.poll(() => live(page)).toEqual(["35", "36"]);
  expect(await difference(page)).toBeLessThanOrEqual(1e-5);
});

test("a real head is the built-in model's, or any other's", async ({ page, visit, hub }) => {
  await visit("learn/gnn", { step: "real-head" });
  await expect(page.locator(".exhibit .caption")).toContainText(/from red to A is 0\.9/);
  await visit("learn/gnn", { step: "real-head", model: "tiny/bert", hub: hub.url, text: "the cat", head: 1 });
  expect(await difference(page)).toBeLessThanOrEqual(1e-5);
  const nodes = await page.locator(".body").count();
  await expect(part(page, "graph").locator("h4")).toContainText(`${nodes * nodes} edges`);
});

test("every rule for forgetting agrees with its parallel form", async ({ page, visit }) => {
  await visit("learn/rnn", { step: "forgetting", backend: "webgpu" });
  for (const [rule, errors] of [
    ["gate", ["0.00", "1.00"]],
    ["decay", [expect.stringMatching(/^0\.[1-6]/), expect.stringMatching(/^0\.[5-9]/)]],
    ["row-gates", ["0.00", "0.00"]],
    ["sum", ["1.00", "0.00"]],
    ["delta", ["0.00", "0.00"]],
  ]) {
    await field(page, "Rule").selectOption(rule);
    expect(await difference(page)).toBeLessThanOrEqual(1e-5);
    expect(await live(page)).toEqual(errors);
  }
});

test("a link's text opens on random vectors, and a text too long for trained ones is refused @no-webgpu", async ({
  page,
  visit,
}) => {
  // Twenty words, which the built-in model reads as far more tokens.
  const text = "zqxj ".repeat(20).trim();
  await visit("learn/rnn", { step: "limits", text });
  await expect(page.locator(".provenance")).toHaveCount(0);
  await expect(part(page, "softmax")).toBeVisible();
  await button(page, "Trained").click();
  await expect(page.getByRole("alert")).toContainText("81 tokens, and the figure takes 40");
  await field(page, "Type a sentence").fill("the cat sat");
  await expect(part(page, "softmax").locator("h4")).toContainText("on a trained head’s vectors");
});

test("the loss of the heads' centres is drawn before their first training step @no-webgpu", async ({ page, visit }) => {
  await visit("learn/cnn", { step: "train" });
  await expect(part(page, "curve").locator("circle")).toHaveCount(1);
});

test("bad text and damaged links get a message, and the lesson goes on", async ({ page, visit }) => {
  await visit("learn/rnn", { step: "chunks", chunk: "99" });
  await expect(page.locator(".notice")).toContainText("“99” is not a valid “chunk”");
  await field(page, "Type a sentence").fill("a ".repeat(30));
  await expect(page.getByRole("alert")).toContainText("30 words");
  await field(page, "Type a sentence").fill("a b");
  expect(await difference(page)).toBeLessThanOrEqual(1e-5);

  await visit("learn/cnn", { step: "99", kernel: "1_2_NaN", pixel: "48_0" });
  await expect(page.locator(".notice")).toHaveCount(3);
  await visit("learn/<i>", {}, "error");
  await expect(page.getByRole("alert")).toContainText("cnn, gnn, rnn");
});

test("an embedded lesson follows its attributes, and leaves its host's address and keys alone", async ({ api }) => {
  const address = api.url();
  await api.evaluate(() => (document.body.innerHTML = '<attn-lesson name="rnn" step="3"></attn-lesson>'));
  const lesson = api.locator("attn-lesson");
  const title = api.locator(".prose h2");
  await expect(lesson).toHaveAttribute("status", "ready");
  await api.keyboard.press("ArrowRight");
  await expect(title).toHaveText("Two forms, one output");
  await title.click();
  await api.keyboard.press("ArrowRight");
  await expect(title).toHaveText("Chunks give the best of both");
  await api.keyboard.press("ArrowRight");
  await expect(title).toHaveText("What one more token costs");
  await lesson.evaluate((element) => {
    element.setAttribute("name", "gnn");
    element.setAttribute("step", "summary");
  });
  await expect(api.getByRole("link", { name: /graph attention networks$/ })).toHaveAttribute("target", "_blank");
  expect(api.url()).toBe(address);
});
