// Every step of every lesson in each language, and what the course adds around them.

import { existsSync, readFileSync, readdirSync } from "node:fs";

import { expectAccessible } from "./support/accessibility.js";
import { LESSONS, hasOwnFigure, stepIsReady, stepsOf } from "./support/course.js";
import { expect, test } from "./support/fixtures.js";
import { GPU_IF_FULL, IS_FULL, dealt } from "./support/full.js";
import { button, drag, expectStatus, giveMaps, parameters, settled } from "./support/page.js";
import { ROOT } from "./support/servers.js";
import { EQUAL, findStepFailures } from "./support/step-checks.js";
import { ANSWERS, STEPS } from "./support/steps.js";

const live = (page, name) => page.locator(`[data-live="${name}"]`).first();

async function expectWhole(page, title) {
  await expect(page.locator(".live.awaited, .banner, merror"), title).toHaveCount(0);
  const faults = await page.evaluate(() => {
    const textOutsideCode = (node) =>
      node.localName === "code" ? "" : (node.nodeValue ?? [...node.childNodes].map(textOutsideCode).join(" "));
    return {
      termsWithNoPart: [...document.querySelectorAll("[data-term]")]
        .map((term) => term.dataset.term)
        .filter((term) => !document.querySelector(`.exhibit [data-part~="${term}"]`)),
      blankCanvases: [...document.querySelectorAll("canvas:not(.overlay)")].filter((canvas) =>
        canvas
          .getContext("2d")
          .getImageData(0, 0, canvas.width, canvas.height)
          .data.every((byte) => byte === 0),
      ).length,
      strays: textOutsideCode(document.querySelector(".lesson")).match(/NaN|\binf\b|\{\$|\*\*/),
    };
  });
  expect.soft(faults, title).toEqual({ termsWithNoPart: [], blankCanvases: 0, strays: null });
  await expectAccessible(page, title);
}

test("the course map lists every lesson", async ({ page, visit }) => {
  await visit("learn");
  const listed = await page
    .locator('.card[href^="#/learn/"]')
    .evaluateAll((cards) => cards.map(({ hash }) => hash.slice(8)));
  expect(listed.toSorted()).toEqual(LESSONS.toSorted());
  expect(Object.keys(STEPS).sort()).toEqual(LESSONS.toSorted());
});

for (const [setting, [lang, backend, width, theme]] of [
  ["en", GPU_IF_FULL, 1280, "light"],
  ["zh", "cpu", 390, "dark"],
].entries()) {
  for (const name of dealt(LESSONS, setting, 2)) {
    const steps = STEPS[name];
    test(`every step of ${name} works with no hub, in ${lang} on ${backend} at ${width} px, ${theme}`, async ({
      page,
      visit,
    }) => {
      await page.setViewportSize({ width, height: 800 });
      await page.emulateMedia({ reducedMotion: "reduce" });
      const downloads = [];
      page.on("request", (request) => request.url().includes("/resolve/") && downloads.push(request.url()));
      await visit(`learn/${name}`, { backend, lang, theme });

      const written = stepsOf(name, lang);
      const ownFigures = written.filter(hasOwnFigure).map(({ id }) => id);
      expect(ownFigures.sort()).toEqual(Object.keys(steps).sort());
      for (const { id, title } of written) {
        await stepIsReady(page, { lesson: name, id });
        await expect(page.locator(".prose h2")).toHaveText(title);
        await expectWhole(page, id);
        if (steps[id]) expect.soft(await findStepFailures(page, steps[id], lang), id).toEqual([]);
        await expect(page.locator(".example > :last-child"), id).toHaveText(/^(Reset the example|恢复示例)$/);
        await page.evaluate(() => document.activeElement.blur());
        await page.keyboard.press("ArrowRight");
      }
      expect(written.at(-1).sources).not.toEqual([]);
      expect(downloads).toEqual([]);
    });
  }
}

test("a step's test fails if its control is dead, or if what it expects already held", async ({ page, visit }) => {
  const { heads } = STEPS.average;
  await visit("learn/average", { step: "heads", vectors: "random", backend: "cpu" });
  const withDeadControl = { ...heads, useControl: () => {} };
  expect(await findStepFailures(page, withDeadControl, "en")).toEqual([expect.stringContaining("but found “4”")]);
  const expectingOnlyEqual = { ...heads, effect: EQUAL };
  expect(await findStepFailures(page, expectingOnlyEqual, "en")).toEqual([expect.stringContaining("already held")]);
});

test("each lesson has a question, which its figure marks @firefox-full", async ({ page, visit }) => {
  const questions = Object.keys(STEPS).flatMap((name) => {
    const asking = stepsOf(name).filter(({ question }) => question);
    expect(asking, name).toHaveLength(ANSWERS[name].length);
    return asking.map(({ id, question }, at) => ({ name, step: id, question, right: ANSWERS[name][at] }));
  });
  for (const [index, { name, step, question, right }] of questions.entries()) {
    const choices = question.choices.map(([id]) => id);
    const place = choices.indexOf(right);
    const picked = index % choices.length;
    await visit(`learn/${name}`, { step });
    await expect(page.locator(".question p")).toHaveCount(0);
    await page.locator(".choices button").nth(picked).click();
    await expect(page.locator(".choices button").nth(place), `${name}: ${choices}`).toHaveClass("right");
    await expect(page.locator(".question strong")).toContainText(picked === place ? "You predicted" : "Not this time");
    await expect(page.locator(".live.awaited")).toHaveCount(0);
  }
});

test("a recorded step says so, and runs live on the reader's text once they agree", async ({ page, visit, hub }) => {
  for (const file of readdirSync(`${ROOT}/tests/reference/tiny/bert`)) {
    hub.files[file] = readFileSync(`${ROOT}/tests/reference/tiny/bert/${file}`);
  }
  const { text, prediction } = JSON.parse(readFileSync(`${ROOT}/tests/reference/analysis.json`))["tiny/bert"];
  await visit("learn/bert", { hub: hub.url });
  await expect(page.locator(".provenance")).toContainText("Recorded");
  await page.locator(".sentence").fill(text);
  await expect(page.locator(".provenance")).toContainText("was not recorded");
  expect(hub.requests).toEqual([]);

  await button(page, "Run it live (440 MB)").click();
  await expect(page.locator(".provenance")).toContainText("Live: BERT base");
  expect(Number(await live(page, "probability").textContent())).toBeCloseTo(prediction[1], 2);
  await page.locator(".sentence").fill("a ".repeat(50));
  await expect(page.getByRole("alert")).toContainText("the figure takes 40");
});

test("a passage that was not recorded says so on either source, and waits for nothing @no-webgpu", async ({
  page,
  visit,
}) => {
  await visit("learn/variants", { step: "windows" });
  await page.locator(".sentence").fill("Not recorded");
  await expect(page.locator(".provenance")).toContainText("was not recorded");
  await button(page, "Luong’s local").click();
  await expect(page.locator(".placeholder")).toContainText("Run the model");
  await button(page, "Picture").click();
  await expect(page.locator(".placeholder")).toHaveCount(0);
  await expect(page.locator(".provenance")).toContainText("was not recorded");
  await expect(button(page, "Picture")).toBeFocused();
  await expect(page.locator(".exhibit > .example")).toHaveCSS("opacity", "1");
  await visit("learn/variants", { step: "windows", source: "picture" });
  await expect(page.locator(".provenance")).toHaveCount(0);
});

test("a text with no word to mask gets a message, and one that is cut says so @no-webgpu", async ({ page, visit }) => {
  for (const step of ["mask", "both-sides"]) {
    await visit("learn/bert", { step });
    await page.locator(".sentence").fill("?!");
    await expect(page.getByRole("alert")).toContainText("no word to mask");
  }
  await visit("learn/language-model", { step: "parallel", model: "builtin", text: "red dog ".repeat(8).trim() });
  await expect(page.locator(".exhibit .caption")).toContainText(/has 1\d tokens, of which .* only the first 10/);
});

if (IS_FULL) {
  for (const [name, lang] of LESSONS.filter((name) => existsSync(`${ROOT}/www/recordings/${name}.bin`))
    .map((name) => [name, "en"])
    .concat([["bert", "zh"]])) {
    test(`the recordings of ${name} in ${lang} are what a live run gives`, async ({ page, visit }) => {
      test.setTimeout(1_800_000);
      const shown = async () =>
        (await page.locator(".live, .exhibit > .provenance ~ *").allTextContents()).join(" ").split(/(\d+\.\d+)/);
      let checked = 0;
      for (const step of Object.keys(STEPS[name])) {
        await visit(`learn/${name}`, { step, lang, backend: "cpu", effects: "true" });
        if (!(await page.locator("[data-state=recorded]").count())) continue;
        const recorded = await shown();
        await page.locator(".provenance button").click();
        await expect(page.locator(".provenance")).toHaveAttribute("data-state", "live", { timeout: 900_000 });
        await settled(page);
        // A number may round the other way in its last digit.
        const isAlike = (text, at) =>
          at % 2 ? Math.abs(text - recorded[at]) < 1.5 / 10 ** text.split(".")[1].length : text === recorded[at];
        expect(
          (await shown()).map((text, at) => (isAlike(text, at) ? recorded[at] : text)),
          step,
        ).toEqual(recorded);
        checked++;
      }
      expect(checked).toBeGreaterThan(0);
    });
  }
}

test("an unknown word gets a message, and the story and its figure stay", async ({ page, visit }) => {
  await visit("learn/memory");
  await page.getByLabel("The story").fill("Mary flew to the <b>moon</b>.");
  await expect(page.getByRole("alert")).toContainText("does not know “flew”");
  await expect(page.getByLabel("The story")).toHaveValue("Mary flew to the <b>moon</b>.");
  await expect(live(page, "answer")).toHaveText("office");
});

test("three trainers are shown together only on one graph", async ({ page, visit }) => {
  await visit("learn/gat", { step: "compare", graph: "communities", node: 79 });
  const edges = page.locator(".ledger tfoot th");
  const before = await edges.textContent();
  await page.getByLabel("Edges", { exact: true }).fill("600");
  await page.keyboard.press("Enter");
  await expect(edges).not.toHaveText(before);
  await expect(page.locator(".ledger tfoot td")).toHaveText([/\d/, "1.00", "1.00"]);
});

test("dragged points and boxes go into the link, and a stage of the flow opens in place", async ({ page, visit }) => {
  await visit("learn/average", { step: "hull" });
  await drag(page, page.locator(".grip.query"), [0.5, 0.5], [-9, 0.5]);
  await expect(live(page, "best")).toHaveText("C");
  await expect.poll(() => parameters(page).points).toMatch(/^-2_0\.\d+_1\.5_0\.1_/);

  await visit("learn/vision", { step: "matching" });
  const before = await live(page, "total").textContent();
  await drag(page, page.getByLabel(/^Box A\. Drag/), [0.5, 0.5], [-3, 2]);
  await expect(live(page, "total")).not.toHaveText(before);
  await settled(page);
  const moved = await live(page, "total").textContent();
  await expect.poll(() => page.url()).toContain("boxes=");
  await page.waitForTimeout(400);
  await page.reload();
  await expect(live(page, "total")).toHaveText(moved);

  await visit("learn/transformer");
  await page.locator(".exhibit").getByRole("button", { name: "Q, K and V" }).click();
  await expect(page.locator("[data-part=qkv] .inside h4")).toHaveText(["Q", "K", "V"]);
});

test("the glossary opens on hover and focus, and progress is remembered until it is forgotten", async ({
  page,
  visit,
}) => {
  await visit("learn/memory");
  const term = page.locator("[data-gloss=attention]").first();
  const definition = page.getByRole("tooltip");
  await term.hover();
  await expect(definition).toContainText(/weight/);
  await page.mouse.move(0, 0);
  await term.focus();
  await expect(definition).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(definition).toHaveCount(0);

  await button(page, "Next step").click();
  await expect(page.locator(".prose h2")).toHaveText(stepsOf("memory")[1].title);
  await page.locator("a[rel=next]").click();
  await expect(page.locator(".lesson h1")).toHaveText("The Transformer");
  await expect(page.locator("a[rel=prev]")).toHaveAttribute("href", "#/learn/memory");
  // The visit is stored a moment after the step is drawn, and leaving the page sooner would lose it.
  await expect.poll(() => page.evaluate(() => localStorage["attention-atlas-progress"])).toContain("flow");
  await visit("learn");
  await expect(page.locator(".seen")).toHaveText([
    `2 of ${stepsOf("memory").length} steps`,
    `1 of ${stepsOf("transformer").length} steps`,
  ]);
  await expect(page.getByRole("link", { name: "Continue: The Transformer" })).toHaveAttribute(
    "href",
    /transformer.*step=flow/,
  );
  await expect(page.locator(".step-list .visited")).toHaveCount(3);
  await expect(page.locator(".glossary dt a", { hasText: /^KV cache$/ })).toHaveAttribute("href", "#/learn/llm");
  await button(page, "Forget my progress").click();
  await expect(page.locator(".seen")).toHaveCount(0);
});

test.describe("in a Chinese browser", () => {
  test.use({ locale: "zh-CN" });

  test("the site follows it, also in the worker's messages, until the reader switches", async ({ page, visit }) => {
    await visit("heatmap");
    await expect(page.locator("html")).toHaveAttribute("lang", "zh");
    await page.locator("input[type=file]").setInputFiles(`${ROOT}/tests/inputs/maps/dropout.npy`);
    await expect(page.locator(".viewer .banner")).toHaveText(/^[^a-z]*(Dropout|dropout|eval|[^a-z])*$/);
    await page.locator("input[type=file]").first().setInputFiles(`${ROOT}/tests/inputs/refused/untitled.csv`);
    await expect(page.getByRole("alert")).toContainText(/untitled\.csv.*空/);
    const cut = readFileSync(`${ROOT}/tests/inputs/images/portrait.png`).subarray(0, 40);
    await page
      .locator("input[type=file]")
      .first()
      .setInputFiles({ name: "cut.png", mimeType: "image/png", buffer: cut });
    await expect(page.getByRole("alert")).toContainText(/cut\.png.*图/);

    await visit("learn");
    await expect(page.locator(".site-footer")).toContainText("模型");
    await visit("explore", { text: "red dog", layer: 2 });
    await page.getByRole("link", { name: "English" }).click();
    await expect(page.locator(".caption")).toContainText("In layer 2");
    await visit("learn");
    await expect(page.locator("h1")).toHaveText("A course in attention");
  });

  test("elements speak their own language side by side, and an exported page keeps it", async ({ page, host }) => {
    await host.open(`<attn-heatmap id="a"></attn-heatmap><p lang="en-GB"><attn-heatmap id="b"></attn-heatmap></p>`);
    const a = page.locator("#a");
    const b = page.locator("#b");
    for (const element of [a, b]) await giveMaps(element);
    await expect(a.locator(".caption")).toContainText("第 0 层");
    await expect(b.locator(".caption")).toContainText("In layer 0");
    await b.evaluate((element) => (element.lang = "zh"));
    await expect(b.locator(".caption")).toContainText("第 0 层");
    await expectStatus(b);

    host.pages["/saved.html"] = { body: await a.evaluate(async (element) => (await element.export("html")).text()) };
    await page.goto(`${host.url}/saved.html`);
    await expect(page.locator(".caption")).toContainText("第 0 层");
  });
});
