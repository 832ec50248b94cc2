// The explorer as a reader uses it.

import { pickModel, showAdvanced, slowDoubleClick } from "./support/explorer.js";
import { expect, test } from "./support/fixtures.js";
import { button, parameters, pointOn } from "./support/page.js";
import { readCase } from "./support/reference.js";
import { ROOT, serveStatic } from "./support/servers.js";

const MINILM = "sentence-transformers/all-MiniLM-L6-v2";
const animal = readCase(MINILM, "animal");

/** PyTorch's weights from "it", which is token 10 and the second stored row. */
const fromIt = (layer, head) => animal.weights[`self.${layer}`].data.slice((head * 3 + 1) * 16, (head * 3 + 2) * 16);
const sum = (values) => values.reduce((a, b) => a + b);

const caption = (page) => page.locator(".caption");
const textBox = (page) => page.getByLabel("Type a sentence");
const step = async (page, name) =>
  Number((await page.locator(`[data-step=${name}] dd`).textContent()).replace("−", "-"));
const expectShare = (page, weight) =>
  expect.poll(async () => Number(await page.locator(".share").textContent())).toBeCloseTo(weight, 2);

const cellCentre = (page, row, column, cells) =>
  pointOn(page.locator(".heatmap canvas"), (column + 0.5) / cells, (row + 0.5) / cells);

test("type, hover, pin and reload @both @firefox", async ({ page, explore }, { project }) => {
  await explore(project.name === "webgpu" ? { backend: "webgpu" } : {});
  await expect(page.locator(".backend.running option:checked")).toHaveText(
    project.name === "webgpu" ? "WebGPU" : "CPU (auto)",
  );
  await textBox(page).clear();
  await textBox(page).pressSequentially("red dog green cat red dog");
  await expect(page.locator(".chip")).toHaveText(["<s>", "red", "dog", "green", "cat", "red", "dog"]);
  await expect(caption(page)).toHaveText(/^In layer 1, head 0, dog gives (0\.9\d|1\.00) of its attention to green\.$/);
  await expect(page.locator(".predictions li").first()).toContainText("green");

  await page.mouse.move(...(await cellCentre(page, 2, 4, 7)));
  await expect(caption(page)).toContainText("dog cannot see cat");
  expect(parameters(page).query).toBeUndefined();
  await page.mouse.click(...(await cellCentre(page, 5, 2, 7)));
  await button(page, "Arcs").click();
  await expect(caption(page)).toHaveText(/red gives .* to dog/);
  const pinned = await caption(page).textContent();
  await expect
    .poll(() => parameters(page))
    .toMatchObject({
      v: "1",
      text: "red dog green cat red dog",
      query: "5",
      key: "2",
      view: "arcs",
    });

  await page.reload();
  await expect(caption(page)).toHaveText(pinned);
  await expect(page.locator(".arcs .node.query")).toHaveText("red");
  await expect(page.locator(".chip[aria-pressed=true]")).toHaveText("red");
});

test("a figure alone offers a download only if its layer needs one", async ({ page, explore }) => {
  await explore({ model: MINILM, text: animal.input.text, layer: 0, controls: "none" });
  await expect(page.locator(".caption")).toContainText("In layer 0");
  await expect(page.locator(".banner")).toHaveCount(0);
  await explore({ model: MINILM, text: animal.input.text, layer: 1, controls: "none" });
  await expect(button(page, "Download 88 MB")).toBeVisible();
});

test("a real model asks before its download, and then shows PyTorch's numbers in every view @firefox-full", async ({
  page,
  explore,
}) => {
  let bytes = 0;
  page.on(
    "response",
    (response) => (bytes += response.url().includes("/hub/") ? Number(response.headers()["content-length"] ?? 0) : 0),
  );
  await explore({ model: MINILM, text: animal.input.text, query: 10, key: 2, head: 3 });
  await expectShare(page, fromIt(0, 3)[2]);
  await expect(page.locator(".head-grid canvas")).toHaveCount(12);
  await expect(button(page, "Download 89 MB")).toBeVisible();
  expect(bytes).toBeGreaterThan(1e6);
  expect(bytes).toBeLessThan(4e6);

  await button(page, "Layer 4, head 7").click();
  await expect(page.locator(".placeholder")).toHaveText("Layer 4 appears once the model is downloaded.");
  await button(page, "Download 89 MB").click();
  await expect(page.locator(".head-grid canvas")).toHaveCount(72);
  // The download outlasts the layers, and the map moves up when its banner goes.
  await expect(page.locator(".banner")).toHaveCount(0);
  const row = fromIt(4, 7);
  await expectShare(page, row[2]);
  await expect.poll(() => step(page, "weight")).toBeCloseTo(row[2], 3);
  expect(await step(page, "score")).toBeCloseTo((await step(page, "dot")) / Math.sqrt(32), 2);
  await expect(page.locator(".links .amount").first()).toHaveText(Math.max(...row).toFixed(2));

  await showAdvanced(page);
  await page.getByLabel("Hide special tokens").check();
  await expectShare(page, row[2] / sum(row.slice(1, 15)));
  await page.getByLabel("Merge pieces into words").check();
  await expect(page.locator(".chip").nth(2)).toHaveText("didn't");
  await page.mouse.click(...(await cellCentre(page, 7, 2, 12)));
  await expectShare(page, sum(row.slice(3, 6)) / sum(row.slice(1, 15)));
  await page.getByLabel("Hide special tokens").uncheck();
  await page.getByLabel("Mean", { exact: true }).check();
  await expectShare(page, sum(Array.from({ length: 12 }, (_, head) => sum(fromIt(4, head).slice(3, 6)))) / 12);

  await button(page, "Graph").click();
  await expect(page.locator(".legend")).toContainText("= 1.00");
  await button(page, "Is looked at by").click();
  await expect(caption(page)).toHaveText(/averaged over heads, didn't receives .* of the attention of it/);
  expect(await page.evaluate(() => document.documentElement.scrollHeight)).toBe(800);
});

test("a download shows its bytes, and can be cancelled and resumed", async ({ page, explore, context }) => {
  await explore({ model: MINILM, text: "a b" });
  await expect(page.locator("[data-step=weight]")).toBeVisible();
  await context.route("**/model.safetensors", () => {});
  const expectLoading = () => expect(page.locator(".banner")).toContainText(/Loading MiniLM: \d\.\d MB of 90 MB/);
  // The second click lands on Cancel.
  await slowDoubleClick(page, button(page, "Download 89 MB"), expectLoading);
  await expect(page.locator(".banner.offer")).toHaveCount(0);
  await expectLoading();
  await button(page, "Cancel").click();
  await context.unroute("**/model.safetensors");
  // Less than before, since the inspector has read layer 0's value weights meanwhile.
  await button(page, "Download 88 MB").click();
  await expect(page.locator(".head-grid canvas")).toHaveCount(72);
  await expect(page.locator(".banner")).toHaveCount(0);

  await explore({ model: MINILM, text: "other words", layer: 5 });
  await expect(caption(page)).toContainText("In layer 5");
});

test("a folder, a pair and the mask token", async ({ page, explore }) => {
  const expected = readCase("tiny/bert", "pair-mask");
  await explore({ text: expected.input.text });
  await page.locator(".model-button").click();
  await page.locator("input[type=file]").setInputFiles(`${ROOT}/tests/reference/tiny/bert`);
  await button(page, "Pair").click();
  await page.getByLabel("Second sentence").fill("He bought a gallon of milk.");
  await page.getByLabel("Second sentence").evaluate((field) => field.setSelectionRange(12, 18));
  await button(page, "Insert the mask token").click();
  await expect(page.getByLabel("Second sentence")).toHaveValue(expected.input.textPair);
  await expect(page.locator(".chip")).toHaveCount(expected.ids.length);
  await expect(page.locator(".predictions .amount")).toHaveText(
    expected.top.map(([, probability]) => probability.toFixed(2)),
  );

  await page.reload();
  await expect(page.getByRole("alert")).toContainText("Pick the folder again");
  await expect(textBox(page)).toHaveValue(expected.input.text);
});

test("bad input gets a message, keeps the text, and the page goes on", async ({ page, explore, hub }) => {
  await explore({ text: "my own words", hub: hub.url });
  const expectError = async (message) => {
    await expect(page.getByRole("alert")).toContainText(message);
    await expect(page.locator("body")).toHaveAttribute("status", "error");
  };
  await textBox(page).clear();
  await expectError("There is no text");
  await textBox(page).fill("~".repeat(300));
  await expectError("302 tokens long, and this model takes at most 256");
  await textBox(page).fill("my own words");
  await pickModel(page, "tiny/nothing");
  await expectError("The hub has no model “tiny/nothing”");
  hub.intercept = ({ response }) => response.destroy();
  await pickModel(page, "tiny/gpt2");
  await expectError("Could not reach");
  hub.intercept = () => false;
  await button(page, "Retry").click();
  await expect(page.locator(".head-grid canvas")).toHaveCount(9);
  await expect(page.locator("body")).toHaveAttribute("status", "ready");
  await expect(textBox(page)).toHaveValue("my own words");
});

test("typing and the picker are not disturbed when the first maps arrive", async ({ page, explore, hub }) => {
  const held = [];
  await page.route("**/tokenizer.json", (route) => held.push(route));
  for (const picks of [false, true]) {
    await explore({ model: picks ? "tiny/bert" : "tiny/gpt2", hub: hub.url, text: "a" }, "loading");
    await (picks ? page.locator(".model-button") : textBox(page)).click();
    await expect.poll(() => held.length).toBeGreaterThan(0);
    await held.pop().continue();
    await expect(page.locator(".heatmap canvas")).toBeVisible();
    await (picks ? expect(page.getByRole("dialog")).toBeVisible() : expect(textBox(page)).toBeFocused());
  }
});

test("a damaged link opens what it can, and text stays text", async ({ page, explore }) => {
  const text = '<img src=x onerror="document.title=1"> 猫';
  await explore({ text, layer: 99, view: "<b>pie</b>", "merge-words": "" });
  await expect(page.locator(".notice")).toHaveText([
    /“<b>pie<\/b>” is not a valid “view”/,
    /no layer 99, so layer 2 is shown/,
  ]);
  await expect(page.locator("main img, .notice b")).toHaveCount(0);
  expect((await page.locator(".chip").allTextContents()).join("")).toBe(`<s>${text.replaceAll(" ", "")}`);
});

test("the keyboard reaches cells, tokens and heads @firefox", async ({ page, explore }) => {
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await explore({ text: "the cat sat on", query: 3, key: 2 });
  await page.locator(".drawing").focus();
  await press("ArrowDown", "ArrowLeft");
  await expect(caption(page)).toHaveText(/on gives .* to the/);
  await press("Enter");
  await expect.poll(() => parameters(page)).toMatchObject({ query: "4", key: "1" });
  await page.locator(".chip[tabindex='0']").focus();
  await press("ArrowLeft", "ArrowLeft", "Enter");
  await expect.poll(() => parameters(page).query).toBe("2");
  await button(page, "Layer 0, head 0").focus();
  await press("ArrowDown", "ArrowRight");
  await expect(button(page, "Layer 1, head 1")).toBeFocused();
  await expect(caption(page)).toContainText("In layer 1, head 1, cat");
});

test("keys that come before the next frame each take their step", async ({ page, explore }) => {
  await explore({ text: "the cat sat on a red mat", query: 7, key: 6 });
  const burst = (...keys) =>
    page.evaluate((keys) => {
      for (const key of keys)
        document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    }, keys);
  await page.locator(".drawing").focus();
  await burst("ArrowUp", "ArrowLeft", "ArrowLeft", "ArrowLeft", "Enter");
  await expect.poll(() => parameters(page)).toMatchObject({ query: "6", key: "3" });
  await page.locator(".chip[tabindex='0']").focus();
  await burst("ArrowLeft", "ArrowLeft", "ArrowLeft");
  await expect(page.locator(".chip:focus")).toHaveText("sat");
  await button(page, "Layer 0, head 0").focus();
  await burst("ArrowDown", "ArrowDown", "ArrowRight", "ArrowRight");
  await expect(caption(page)).toContainText("In layer 2, head 2");
});

test("a long text zooms and pans, and each scale says what it is", async ({ page, explore }) => {
  await explore({ text: "the cat sat on a mat ".repeat(20) });
  const cells = () => page.locator(".heatmap canvas").evaluate((canvas) => canvas.width);
  expect(await cells()).toBe(122);
  for (let times = 0; times < 3; times++) await button(page, "Zoom in").click();
  await expect.poll(cells).toBe(15);
  const labels = () => page.locator(".query-labels text").allTextContents();
  const before = await labels();
  await page.mouse.move(...(await cellCentre(page, 5, 5, 15)));
  await page.mouse.down();
  await page.mouse.move(...(await cellCentre(page, 7, 7, 15)), { steps: 4 });
  await page.mouse.up();
  await expect.poll(async () => (await labels()).slice(2)).toEqual(before.slice(0, -2));
  expect(parameters(page).query).toBeUndefined();

  for (const [scale, title] of [
    ["log", "log scale"],
    ["clipped", "top 5% clipped"],
  ]) {
    await showAdvanced(page);
    await page.getByLabel("Colour scale").selectOption(scale);
    await expect(page.locator(".legend")).toContainText(title);
  }
});

test("the theme recolours the canvas, and is remembered", async ({ page, explore }) => {
  await explore();
  const corner = () =>
    page.locator(".heatmap canvas").evaluate((canvas) => canvas.getContext("2d").getImageData(0, 0, 1, 1).data[1]);
  await expect.poll(corner).toBeLessThan(40);
  await button(page, "Switch to the dark theme").click();
  await page.reload();
  await expect.poll(corner).toBeGreaterThan(220);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true });

  test("taps pin, steppers move, and nothing scrolls sideways @both", async ({ page, explore }) => {
    await explore({ text: "the cat sat on" });
    await page.touchscreen.tap(...(await cellCentre(page, 3, 1, 5)));
    await button(page, "Next layer").tap();
    await button(page, "Next head").tap();
    await expect(caption(page)).toHaveText(/In layer 1, head 1, sat gives .* to the/);
    expect((await button(page, "Next head").boundingBox()).height).toBeGreaterThanOrEqual(44);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  });
});

test("the home page draws at once from a sub-path of a bare host, and leads on", async ({ page }) => {
  const host = await serveStatic("/courses/nlp/");
  const strays = [];
  page.on(
    "response",
    (response) =>
      (response.ok() && response.url().startsWith(`${host.url}/courses/nlp/`)) || strays.push(response.url()),
  );
  await page.goto(`${host.url}/courses/nlp/`);
  await expect(caption(page)).toHaveText(/it takes the most, .* from animal/);
  await page.getByRole("link", { name: "Open the explorer" }).click();
  await expect(page.locator(".head-grid canvas")).toHaveCount(12);
  await page.goBack();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("See where a model looks.");
  expect(strays).toEqual([]);
  host.close();
});
