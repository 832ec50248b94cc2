// Choosing a figure's controls, styling its parts, and linking figures.

import { expectAccessible } from "./support/accessibility.js";
import { stepsWithDistinctCode } from "./support/course.js";
import { expect, test } from "./support/fixtures.js";
import { sampled } from "./support/full.js";
import { button, expectStatus, giveMaps, parameters, pointOn, restingBox, settled } from "./support/page.js";
import { setAttributes, shownParts, snippet } from "./support/teaching.js";

const column = (markup) => `<div style="width: 640px">${markup}</div>`;
const FIELDS = ":is(select, textarea, input[type=range], input[type=checkbox], .segmented, .tools):visible";

/** The compact figure fits, and has not been shrunk beyond reading in order to. */
async function expectCompact(element, title) {
  await expectStatus(element);
  const { height } = await restingBox(element);
  const frame = await element.locator(".frame").boundingBox();
  expect.soft(height, title).toBeLessThanOrEqual(760);
  expect.soft(frame.height, `${title} is not cut off`).toBeLessThanOrEqual(height + 1);
  expect.soft(frame.width / 640, `${title} stays legible`).toBeGreaterThan(0.8);
  expect.soft(await element.locator(FIELDS).count(), `${title} has no controls`).toBe(0);
}

test("without controls, every step's figure fits a column, and its controls can all be named @no-webgpu", async ({
  page,
  host,
}) => {
  await host.open(column('<attn-lesson name="cnn" controls="none"></attn-lesson>'));
  const element = page.locator("attn-lesson");
  for (const { lesson, id } of sampled(stepsWithDistinctCode())) {
    await setAttributes(element, { name: lesson, step: id, controls: "none" });
    await expect(element.locator(".lesson")).toHaveAttribute("data-step-id", id);
    await expectCompact(element, `${lesson}/${id}`);
    expect(await shownParts(element)).toEqual([]);

    const names = await element.locator("[part~=control]").evaluateAll((parts) => parts.map(({ part }) => part[1]));
    await setAttributes(element, { controls: names.join(" ") });
    await expect.poll(() => shownParts(element)).toContain("reset");
    expect.soft(await element.locator(".notice").allTextContents(), `${lesson}/${id}`).toEqual([]);
  }
});

test("without controls, every other figure fits a column too @firefox-full", async ({ page, host, hub }) => {
  const text = 'text="The cat sat on it"';
  const photo = `model="tiny/vit" hub="${hub.url}" image="cat"`;
  for (const tag of [
    ...["", "view=arcs", "view=graph", "view=sweep", "weights=rollout", "versus-head=1"].map(
      (more) => `attn-explorer ${text} ${more}`,
    ),
    ...["", "view=gallery", "view=distance"].map((more) => `attn-explorer ${photo} ${more}`),
    "attn-heatmap",
    "attn-graph",
    `attn-graph json='{"nodes":["a","b"],"edges":[[0,1]],"weights":{"shape":[1,2],"data":[1,0.5]}}'`,
  ]) {
    await host.open(column(`<${tag} id="figure" controls="none">`));
    const element = page.locator("#figure");
    if (tag === "attn-heatmap") await giveMaps(element);
    await expectCompact(element, tag);
    await expect(element.locator("button.bar-row:visible")).toHaveCount(0);
  }
  await expect(page.locator(".network")).toBeVisible();
});

test("a compact figure still answers to pointer and keys, and shows just the controls that are named", async ({
  page,
  host,
}) => {
  await host.open(column('<attn-explorer text="one two three" controls="none"></attn-explorer>'));
  const element = page.locator("attn-explorer");
  const caption = element.locator(".caption");
  await expectStatus(element);
  await expect(element.locator(".legend")).toBeVisible();
  await page.mouse.click(...(await pointOn(element.locator(".heatmap canvas"), 1.5 / 4, 2.5 / 4)));
  await expect(caption).toContainText(/two gives .* to one/);
  await page.keyboard.press("ArrowDown");
  await expect(caption).toContainText(/three gives .* to one/);

  await setAttributes(element, { controls: "text head export" });
  await expect.poll(() => shownParts(element)).toEqual(["head", "text"]);
  await expect(element.locator(".tools > button")).toHaveText(["Export"]);
  await button(element, "Next head").click();
  await expect(caption).toContainText("In layer 0, head 1");

  await element.evaluate((element) => element.removeAttribute("controls"));
  await expect.poll(() => shownParts(element)).toEqual(expect.arrayContaining(["heads", "model", "view"]));
  await expect(element.locator(".tools > button")).toHaveCount(4);
});

test("an unknown control or a bad value gets a message, and the rest opens", async ({ page, host, visit }) => {
  await host.open(`<attn-explorer controls="txt head ]{}*{display:none}"></attn-explorer>
    <attn-lesson name="cnn" prose="maybe"></attn-lesson>`);
  const explorer = page.locator("attn-explorer");
  await expectStatus(explorer, "error");
  await expect(explorer.locator(".notice")).toContainText(/no control called “txt \]\{\}.*It has these: model text/);
  expect(await shownParts(explorer)).toEqual(["head"]);
  await expect(explorer.locator(".caption")).toBeVisible();
  await expect(page.locator("attn-lesson .notice")).toContainText("maybe");
  await expect(page.locator("attn-lesson .prose h2")).toBeVisible();

  await visit("learn/cnn", { step: "sharpen", controls: "alfa alpha" });
  await expect(page.locator(".notice")).toContainText("“alfa”");
  expect(await shownParts(page)).toEqual(["alpha"]);
});

test("a lesson without prose holds no text, keeps its controls, and stays on its step", async ({ page, host }) => {
  await host.open('<attn-lesson name="cnn" step="break" prose="false"></attn-lesson>');
  const element = page.locator("attn-lesson");
  await expectStatus(element);
  await expect(element.locator(".prose, .stepper, .onward, h1")).toHaveCount(0);
  await element.getByLabel("Drop the padding").check();
  await expect(element.locator(".verdict strong")).toHaveText("Different");
  await button(element, "Mend it all").press("ArrowRight");
  await button(element, "Mend it all").click();
  await expect(element.locator(".verdict strong")).toHaveText("Equal");
  await expect(element.locator(".lesson")).toHaveAttribute("data-step-id", "break");
});

test("Share opens on the compact figure, previews what is ticked, and its link and snippets keep that", async ({
  page,
  host,
  visit,
}) => {
  await visit("learn/cnn", { step: "sharpen" });
  await button(page, "Share").click();
  const preview = page.locator(".preview attn-lesson");
  await expectStatus(preview);
  expect(await shownParts(preview)).toEqual([]);
  await expect(snippet(page, "Element")).toHaveValue(/prose="false" step="sharpen" controls="none"/);
  await page.locator(".control-picker").getByLabel("Sharpness α").check();
  await expect.poll(() => shownParts(preview)).toEqual(["alpha"]);
  await expectAccessible(page, "Share");

  const [link, element, iframe] = await Promise.all(
    ["Link", "Element", "Iframe"].map((name) => snippet(page, name).inputValue()),
  );
  await host.open(element, { bare: true });
  await expect.poll(() => shownParts(page)).toEqual(["alpha"]);
  await host.open(iframe, { bare: true });
  await expect.poll(() => shownParts(page.frameLocator("iframe"))).toEqual(["alpha"]);
  await page.goto(link);
  await settled(page);
  await page.getByRole("slider").fill("9");
  await expect.poll(() => parameters(page)).toMatchObject({ alpha: "9", controls: "alpha" });
  await page.getByRole("link", { name: "Show all the controls and text" }).click();
  await expect(page.locator(".prose h2")).toBeVisible();
  await expect(page.getByRole("slider")).toHaveValue("9");
});

test("every box in Share has a name in both languages, and the preview's events stay inside", async ({
  page,
  host,
}) => {
  for (const lang of ["en", "zh"]) {
    for (const tag of ["attn-explorer generate=1", "attn-graph", "attn-heatmap", "attn-lesson name=memory"]) {
      await host.open(`<${tag} id="figure" lang="${lang}">`);
      if (tag === "attn-heatmap") await giveMaps(page.locator("#figure"));
      await expectStatus(page.locator("#figure"));
      await page.evaluate(() => {
        window.fromPreview = 0;
        addEventListener("attn-ready", (event) => (window.fromPreview += event.composedPath()[0].id !== "figure"));
      });
      await page.locator(".tools > button").first().click();
      await expectStatus(page.locator(".preview > div > *"));
      const labels = await page.locator(".control-picker label").allTextContents();
      expect(labels.length).toBeGreaterThan(8);
      expect(labels.filter((label) => !label.trim() || label.startsWith("panel-"))).toEqual([]);
      expect(await page.evaluate(() => window.fromPreview)).toBe(0);
    }
  }
});

test("a page styles a figure through its parts", async ({ page, host }) => {
  const parts = ["figure", "caption", "legend", "bar", "text", "heads"];
  const rules = parts.map((part, index) => `::part(${part}) { color: rgb(${index}, 0, 0) }`);
  await host.open(`<style>${rules.join("")}</style><attn-explorer></attn-explorer>`);
  for (const [index, part] of parts.entries()) {
    await expect(page.locator(`[part~=${part}]`).first()).toHaveCSS("color", `rgb(${index}, 0, 0)`);
  }
});

test("linked figures share their text and selection, and keep their own views @firefox", async ({ page, host }) => {
  await host.open(`<div style="display: grid; grid-template-columns: 1fr 1fr 1fr">
      <attn-explorer id="a" link="one" text="red green blue" layer="1" controls="text tokens head"></attn-explorer>
      <attn-explorer id="b" link="one" view="arcs" layer="2" lang="zh" controls="tokens"></attn-explorer>
      <attn-explorer id="other" link="two" text="red" controls="none"></attn-explorer>
    </div>
    <div style="height: 3000px"></div>
    <attn-explorer id="far" link="one" controls="none"></attn-explorer>`);
  const [a, b, other, far] = ["#a", "#b", "#other", "#far"].map((id) => page.locator(id));
  await expect(b.locator(".chip")).toHaveText(["<s>", "red", "green", "blue"]);

  await a.getByLabel("Type a sentence").fill("cat dog fish");
  await expect(b.locator(".chip")).toHaveText(["<s>", "cat", "dog", "fish"]);
  await b.locator(".chip", { hasText: "dog" }).click();
  await expect(a.locator(".caption")).toContainText("In layer 1, head 0, dog gives");
  await expect(b.locator(".caption")).toContainText(/第 2 层.*0.*dog/);
  await button(a, "Next head").click();
  await expect(b.locator(".caption")).toContainText(/第 1 层.*1.*dog/);
  await expect(b.locator(".arcs")).toBeVisible();
  await expect(other.locator(".caption")).toContainText("head 0, red");

  await setAttributes(b, { query: "1" });
  await expect(a.locator(".caption")).toContainText("head 1, cat gives");
  await far.scrollIntoViewIfNeeded();
  await expect(far.locator(".caption")).toContainText("In layer 1, head 1, cat gives");
});

test("a linked recording opens on its own head, and a click in it moves only its partner's selection", async ({
  page,
  host,
  site,
}) => {
  await host.open(`<attn-explorer link="a" text="red green blue" layer="1" controls="none"></attn-explorer>
    <attn-heatmap link="a" src="${site.url}examples/gpt2-names.json" controls="none"></attn-heatmap>`);
  const [live, recorded] = ["attn-explorer", "attn-heatmap"].map((tag) => page.locator(tag));
  await recorded.scrollIntoViewIfNeeded();
  await expectStatus(recorded);
  await page.mouse.click(...(await pointOn(recorded.locator(".heatmap canvas"), 1.5 / 14, 2.5 / 14)));
  await expect(live.locator(".caption")).toContainText(/In layer 1, head 0, green gives .* to red/);
  await expectStatus(live);
});

test("a step quotes an input whose text box is left out", async ({ page, visit }) => {
  await visit("learn/memory", { controls: "none" });
  await expect(page.locator(".hidden-input")).toHaveText("Where is the apple?");
  await visit("learn/memory", { controls: "question" });
  await expect(page.locator(".hidden-input")).toHaveCount(0);
});

test("a hidden token follows its word through an edit", async ({ page, explore }) => {
  await explore({ text: "red fox, blue", hide: 3 });
  await page.getByLabel("Type a sentence").fill("the old red fox, blue");
  await expect(page.locator(".key-labels text")).toHaveText(["<s>", "the", "old", "red", "fox", "blue"]);
});

test("any token can be hidden, and the rows that remain are rescaled", async ({ page, host }) => {
  await host.open("<attn-heatmap></attn-heatmap>");
  const element = page.locator("attn-heatmap");
  const attention = [
    [1, 0, 0],
    [0.75, 0.25, 0],
    [0.5, 0.125, 0.375],
  ];
  await giveMaps(element, { tokens: ["The", "cat", "sat"], causal: true, attention });
  await button(page, "Export").click();
  await page.getByText("Hide tokens").click();
  await button(page.locator(".hider"), "The").click();
  await page.keyboard.press("Escape");
  await expect(page.locator(".key-labels text")).toHaveText(["cat", "sat"]);
  await expect(page.locator(".caption")).toContainText("rescaled without the hidden tokens");
  const csv = await element.evaluate(async (element) => (await element.export("csv")).text());
  expect(csv).toMatch(/hide=0.*"cat","sat"\r\n"cat",1,""\r\n"sat",0.25,0.75\r\n$/);

  await button(page, "Show 1 hidden").click();
  await expect(page.locator(".key-labels text")).toHaveCount(3);
  await setAttributes(element, { hide: "1 2" });
  await expect(page.locator(".key-labels text")).toHaveText(["The"]);

  await setAttributes(element, { hide: "0 1 2" });
  await expect(page.locator(".notice")).toContainText("leave at least one");

  await setAttributes(element, { hide: "0" });
  const scores = [
    [0, 0, 0],
    [0, -1, -2],
    [5, 1, -Infinity],
  ];
  await giveMaps(element, { tokens: ["a", "b", "c"], attention: scores });
  expect(await element.evaluate(async (element) => (await element.export("csv")).text())).toMatch(
    /"b",-1,-2\r\n"c",1,""/,
  );
  await expect(page.locator(".caption")).not.toContainText("rescaled");
  const panel = await element.evaluate(async (element) => (await element.export("svg", { heads: [[0, 0]] })).text());
  expect(panel).toMatch(/<title>[^<]*hide=0/);
});
