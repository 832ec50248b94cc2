// The model page as a reader uses it. `model-numbers.spec.js` checks its numbers.

import { expectAccessible } from "./support/accessibility.js";
import { pickModel } from "./support/explorer.js";
import { expect, test } from "./support/fixtures.js";
import { changeLink, line, printedNumber, stage } from "./support/model-page.js";
import { button, expectStatus, parameters, pointOn, settled } from "./support/page.js";
import { readTensors } from "./support/reference.js";

const PROMPT = ["The", "tired", "dog", "rested", "on", "its"];
const STAGES = [
  "tokens",
  "embedding",
  "earlier-layers",
  "qkv",
  "scores",
  "weighted-sum",
  "projection",
  "mlp",
  "output",
];
const PHONE = { width: 390, height: 844 };

const lanes = (root) => root.locator(".model-tokens button");
const caption = (root) => root.locator(".model-caption .caption");
const heading = (root, name) => stage(root, name).locator(".model-heading");
const chances = (root) => root.locator(".model-bars td.amount");

test("it opens on a labelled recording, with no worker and no hub @firefox", async ({ page, site, visit }) => {
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await visit("model");
  await expect(lanes(page)).toHaveText(PROMPT);
  await expect(page.locator(".provenance")).toContainText("A recording of real GPT-2");
  await expect(button(page, "Run it live (498 MB)")).toBeVisible();
  await expect(caption(page)).toContainText("its attends to dog with weight 0.87");
  await expect(stage(page, "qkv").locator(".model-facts")).toHaveText(/6 × 64\s*1.8M params\s*attn.c_attn/);
  expect(requests.filter((url) => /worker|\/models\//.test(url) || !url.startsWith(site.url))).toEqual([]);
});

test("the first pages go without its module, which the navigation then loads", async ({ page, explore }) => {
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await explore();
  expect(requests.filter((url) => /full/.test(url))).toEqual([]);
  await page.getByRole("link", { name: "Model", exact: true }).click();
  await expect(lanes(page)).toHaveText(PROMPT);
  await page.goBack();
  await expect(page.locator(".explorer .heatmap")).toBeVisible();
});

test("if that module cannot be loaded, the site says so, and Back still works", async ({ page, explore }) => {
  await explore();
  await page.route("**/full_bg.wasm", (route) => route.abort());
  await page.getByRole("link", { name: "Model", exact: true }).click();
  await expectStatus(page.locator("body"), "error");
  await page.goBack();
  await expect(page.locator(".explorer .heatmap")).toBeVisible();
});

test("going back while that module loads leaves the running page alone", async ({ page, explore }) => {
  await explore();
  const request = new Promise((resolve) => page.route("**/full_bg.wasm", resolve));
  await page.getByRole("link", { name: "Model", exact: true }).click();
  await expect(page.getByText("Loading this page")).toBeVisible();
  await page.goBack();
  await expect(page.locator(".explorer .heatmap")).toBeVisible();
  await page.unrouteAll({ behavior: "ignoreErrors" });
  await (await request).abort().catch(() => {});
  await page.getByLabel("Type a sentence").fill("still here");
  await expect(page.locator(".chip").last()).toContainText("e");
  await settled(page);
});

test("Enter adds no token, and picking a model replaces the example and can be undone", async ({ page, visit }) => {
  await visit("model");
  await page.getByLabel("Type a sentence").press("Enter");
  await expect(page.getByLabel("Type a sentence")).toHaveValue(PROMPT.join(" "));
  await pickModel(page, "builtin");
  await expect(page.locator(".provenance")).toContainText("Atlas Tiny is running live");
  await expect(page.getByLabel("Type a sentence")).toHaveValue(/^The quick brown fox/);
  await page.goBack();
  await expect(lanes(page)).toHaveText(PROMPT);
});

test("an ablated head says so, and its sum ends in 0", async ({ page, visit }) => {
  await visit("model", { model: "builtin", ablate: "0.0", stage: "weighted-sum" });
  await expect(caption(page)).toContainText("This head is ablated");
  await expect(line(page, "z")).toHaveText("0");
  await expect(line(page, "rest")).toHaveCount(0);
});

test("hovering lights a token's path, and a click opens that stage for it", async ({ page, visit }) => {
  await visit("model");
  const litPath = () => stage(page, "weighted-sum").locator(".lit .ink-ribbon").getAttribute("d");
  const before = await litPath();
  const point = await pointOn(stage(page, "mlp").locator(".reach").nth(3));
  await page.mouse.move(...point);
  await expect(caption(page)).toContainText(/^rested attends to/);
  expect(await litPath()).not.toBe(before);
  expect(parameters(page).query).toBeUndefined();

  await page.mouse.click(...point);
  await expect(heading(page, "mlp")).toHaveAttribute("aria-expanded", "true");
  await expect(page.locator(".model-arithmetic .title")).toHaveText("One cell: rested, dimension 0");
});

test("a matrix keeps its proportions, and a chosen cell shows its own sum", async ({ page, visit }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await visit("model", { stage: "mlp" });
  const matrices = page.locator(".model-matrix svg");
  const weights = await matrices.first().boundingBox();
  expect(weights.width / weights.height).toBeCloseTo(3072 / 768, 1);

  await changeLink(page, { stage: "qkv" });
  await page.mouse.click(...(await pointOn(matrices.last(), 10.5 / 64, 2.5 / 6)));
  await expect(page.locator(".model-arithmetic .title")).toHaveText("One cell: dog, dimension 10");
  await expect(page.locator(".model-strip").last()).toHaveText("Column 202 of WQ");
  const parts = await page.locator("[data-line]:not([data-line=sum]) td:last-child").all();
  const total = (await Promise.all(parts.map(printedNumber))).reduce((sum, part) => sum + part);
  expect(parts).toHaveLength(5);
  expect(await printedNumber(line(page, "sum"))).toBeCloseTo(total, 2);

  // The recording lacks this column, and says so in place of a sum.
  await changeLink(page, { head: 0 });
  await expect(page.locator(".model-arithmetic .missing")).toContainText("Run it live");
  await expect(line(page, "sum")).toHaveCount(0);
});

test("the bars follow temperature, top-k and top-p", async ({ page, visit }) => {
  const logits = readTensors("hooks/model-page.safetensors")["top.logits"].data;
  const softmaxOfFirst = (count, temperature) => {
    const exponentials = logits.slice(0, count).map((logit) => Math.exp((logit - logits[0]) / temperature));
    const total = exponentials.reduce((sum, value) => sum + value);
    return [...exponentials.map((value) => (value / total).toFixed(2)), ...Array(6 - count).fill("cut")];
  };
  await visit("model");
  await page.getByRole("slider", { name: "Top-k" }).fill("4");
  await expect(chances(page)).toHaveText(softmaxOfFirst(4, 1));
  await page.getByRole("slider", { name: "Temperature" }).fill("2");
  await expect(chances(page)).toHaveText(softmaxOfFirst(4, 2));
  await page.getByRole("slider", { name: "Top-p" }).fill("0.5");
  await expect(chances(page)).toHaveText(softmaxOfFirst(2, 2));
  await page.getByRole("slider", { name: "Temperature" }).fill("0");
  await expect(chances(page)).toHaveText(softmaxOfFirst(1, 1));
});

test("the recording feeds back a sampled token, and loses nothing when a second needs the hub", async ({
  page,
  hub,
  visit,
}) => {
  await visit("model", { hub: hub.url, temperature: 2 });
  const listed = await page.locator(".model-bars th .token").allInnerTexts();
  const drawn = new Set();
  for (let press = 0; press < 5; press++) {
    await button(page, "Sample a token").click();
    await expect(lanes(page)).toHaveCount(7);
    const token = await lanes(page).last().innerText();
    await expect(page.locator(".model-bars caption")).toContainText(`The token after ${token}`);
    drawn.add(token);
    await button(page, "Undo").click();
    await expect(lanes(page)).toHaveCount(6);
  }
  expect(drawn.size).toBeGreaterThan(1);
  expect(listed).toEqual(expect.arrayContaining([...drawn]));
  await button(page, listed.at(-1)).click();
  await expect(lanes(page)).toHaveText([...PROMPT, listed.at(-1)]);
  expect(hub.requests).toEqual([]);

  await button(page, "Sample a token").click();
  await expect(page.locator(".model-feed")).toContainText("back needs GPT-2 itself");
  await expect(page.getByRole("alert")).toContainText("openai-community/gpt2");
  await expect(lanes(page)).toHaveCount(7);
  await button(page, "Undo").click();
  await settled(page);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a live model feeds back what the explorer would generate, and its link restores that", async ({
  page,
  visit,
}) => {
  const input = { model: "builtin", text: "the dog sees the", temperature: "1.5", "top-k": "0", seed: "3" };
  await visit("model", { ...input, generate: "2" });
  const generated = await lanes(page).allInnerTexts();

  await visit("model", input);
  for (const missing of [1, 0]) {
    await button(page, "Sample a token").click();
    await expect(lanes(page)).toHaveCount(generated.length - missing);
    await settled(page);
  }
  await expect(lanes(page)).toHaveText(generated);
  // Tokens that have been fed back stay as they are when the settings change.
  await page.getByRole("slider", { name: "Temperature" }).fill("0.1");
  await expect.poll(() => parameters(page).temperature).toBe("0.1");
  await page.reload();
  await settled(page);
  await expect(lanes(page)).toHaveText(generated);
});

test("the drawing follows the architecture", async ({ page, hub, visit }) => {
  const open = (family, more) => visit("model", { model: `tiny/${family}`, hub: hub.url, text: "The dog", ...more });
  const norms = (name) => stage(page, name).locator(".lit .ink-norm");

  await open("llama");
  await expect(stage(page, "qkv")).toContainText(/RoPE rotates Q and K. Heads 0–2 share K, V./);
  await expect(heading(page, "mlp")).toHaveText("Gated MLP");
  await expect(page.locator(".model-key")).toContainText("RMSNorm");
  await expect(norms("qkv")).toHaveCount(1);
  await expect(norms("projection")).toHaveCount(0);

  await open("bert");
  await expect(norms("qkv")).toHaveCount(0);
  await expect(norms("projection")).toHaveCount(1);

  await open("t5-gated", { target: "He bought" });
  await button(page, "Show the decoder").click();
  await expect(stage(page, "qkv")).toContainText("K and V are the encoder’s.");
  await heading(page, "other-attention").click();
  await expect(heading(page, "other-attention")).toHaveText("Cross-attention");
  expect(parameters(page).kind).toBe("decoder");

  await open("vit", { stage: "tokens" });
  await page.locator(".model-photo rect").last().click();
  await expect(lanes(page).last()).toHaveAttribute("aria-pressed", "true");
  await expect(lanes(page).locator("canvas")).toHaveCount(10);
});

test("every stage opens for a detector, a classifier and a single token", async ({ page, hub, visit }) => {
  for (const link of [
    { model: "tiny/detr", kind: "cross", backend: "cpu" },
    { model: "tiny/bert-classifier", text: "The dog" },
    { model: "tiny/gpt2", text: "a" },
  ]) {
    await visit("model", { hub: hub.url, layer: 1, ...link });
    for (const name of STAGES) {
      await changeLink(page, { stage: name });
      await expect(stage(page, name).locator(".model-explanation")).toBeVisible();
    }
  }
});

test("a long text shows a window, which the arrow keys take along", async ({ page, visit }) => {
  await visit("model", { model: "builtin", text: "the dog sees the cat . ".repeat(10).trim(), query: 20, from: 20 });
  await expect(lanes(page)).toHaveCount(10);
  await expect(stage(page, "tokens").locator(".model-note")).toHaveText(/^20–29 of \d+$/);
  await lanes(page).first().focus();
  await page.keyboard.press("ArrowUp");
  await expect(stage(page, "tokens").locator(".model-note")).toHaveText(/^19–28 of/);
  await expect(lanes(page).first()).toBeFocused();
  await page.getByRole("slider", { name: "First token" }).fill("0");
  await expect(stage(page, "tokens").locator(".model-note")).toHaveText(/^0–9 of/);
  await expect(lanes(page).last()).toHaveAttribute("aria-pressed", "true");
});

test("a model that has yet to be downloaded shows its parts, and asks first", async ({ page, visit }) => {
  await visit("model", { model: "sentence-transformers/all-MiniLM-L6-v2", text: "The dog", backend: "cpu" });
  await expect(caption(page)).toContainText("The numbers appear once its parameters are downloaded.");
  await expect(stage(page, "mlp")).toContainText("384 → 1536 → 384");
  await expect(page.locator(".ink-weight")).toHaveCount(0);
  await expect(page.locator(".banner.offer")).toContainText("These numbers need all of MiniLM.");
  await page.getByRole("button", { name: /^Download/ }).click();
  await expect(caption(page)).toContainText("attends to");
  await expect(heading(page, "output")).toHaveText("Last hidden state");
  expect(parameters(page).autoload).toBeUndefined();
});

test("bad input gets a message, and the way back to the recording", async ({ page, visit }) => {
  await visit("model", { model: "builtin", text: "the dog", sampled: "999999" }, "error");
  await expect(page.getByRole("alert")).toContainText("999999");
  await button(page, "Back to the recording").click();
  await expect(lanes(page)).toHaveText(PROMPT);

  await visit("model", { layer: 40, stage: "roof" });
  await expect(page.locator(".banner.notice")).toHaveText([/roof/, /40/]);

  await visit("model", { model: "builtin", text: "<b>x</b> <img src=x>" });
  await expect(page.locator(".model-tokens, .labels, .caption .token").locator("b, img")).toHaveCount(0);
});

for (const [name, viewport, link] of [
  ["a desktop", { width: 1280, height: 800 }, {}],
  ["a phone, in the dark and in Chinese", PHONE, { theme: "dark", lang: "zh" }],
]) {
  test(`the tour goes by keyboard, and axe passes at each step and stage, on ${name}`, async ({ page, visit }) => {
    await page.setViewportSize(viewport);
    await page.emulateMedia({ reducedMotion: "reduce" });
    await visit("model", link);
    await expectAccessible(page, "the picture");
    await page.locator(".model-tour-start").press("Enter");
    for (let step = 1; step <= 9; step++) {
      await expect(page.locator(".model-tour .note")).toHaveText(`${step} / 9`);
      await expect(page.locator(".model-tour-next")).toBeFocused();
      await settled(page);
      await expect(page.locator(".model-tour")).toBeInViewport({ ratio: 1 });
      if (step > 1) await expect(page.locator(".spotlit, .open").first()).toBeInViewport();
      if ([3, 4, 6, 9].includes(step)) await expectAccessible(page, `step ${step}`);
      expect(await page.evaluate(() => document.getAnimations().length)).toBe(0);
      await page.keyboard.press("Enter");
    }
    await expect(page.locator(".model-tour-start")).toBeFocused();

    for (const name of STAGES.filter((name) => !["qkv", "scores"].includes(name))) {
      await heading(page, name).press("Enter");
      await expect(stage(page, name).locator(".model-explanation")).toBeVisible();
      await expectAccessible(page, name);
      await page.keyboard.press("Escape");
      await expect(heading(page, name)).toHaveAttribute("aria-expanded", "false");
      await expect(heading(page, name)).toBeFocused();
    }
  });
}

test("<attn-model> takes the explorer's attributes, reports selections, and exports", async ({ page, host }) => {
  await host.open(
    `<attn-model text="the dog sees the cat" layer="1" head="2" query="2" controls="layer"></attn-model>`,
  );
  const element = page.locator("attn-model");
  await expectStatus(element);
  await expect(element.locator(".provenance")).toContainText("Atlas Tiny is running live");
  await expect(element.getByRole("slider")).toHaveCount(1);

  const selected = element.evaluate(
    (element) => new Promise((resolve) => element.addEventListener("attn-select", ({ detail }) => resolve(detail))),
  );
  await lanes(element).nth(4).click();
  expect(await selected).toEqual({ kind: "self", layer: 1, head: 2, query: 4, key: null });

  const [svg, csv] = await element.evaluate((element) =>
    Promise.all(["svg", "csv"].map(async (format) => (await element.export(format)).text())),
  );
  expect(svg).toContain("Query, key, value");
  expect(svg.match(/<path/g).length).toBeGreaterThan(50);
  expect(csv).toContain("builtin, the whole model at layer 1, head 2");
  const weights = csv.split(/\r?\n/)[3].split(",").slice(1).map(Number).filter(Number.isFinite);
  expect(weights).toHaveLength(3);
  expect(weights.reduce((sum, weight) => sum + weight)).toBeCloseTo(1, 5);

  await element.evaluate((element) => element.setAttribute("head", "mean"));
  await expectStatus(element, "error");
});

test("a bare <attn-model> reports the head that it shows", async ({ page, host }) => {
  await host.open("<attn-model></attn-model>");
  await expectStatus(page.locator("attn-model"));
  await page.evaluate(() => addEventListener("attn-select", ({ detail }) => (window.selected = detail)));
  await lanes(page).nth(2).click();
  await expect.poll(() => page.evaluate(() => window.selected)).toMatchObject({ layer: 4, head: 3, query: 2 });
});

test("a playlist shows it as a slide", async ({ page, visit }) => {
  await visit("playlist", { slides: "#/model?stage=scores Scores" });
  await expect(page.locator(".playlist .model-steps .model-matrix")).toHaveCount(4);
});
