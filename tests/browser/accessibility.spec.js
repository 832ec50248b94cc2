// Every page but the lessons, which `lessons.spec.js` checks step by step.

import { expectAccessible } from "./support/accessibility.js";
import { stepsOf } from "./support/course.js";
import { expect, test } from "./support/fixtures.js";
import { dealt } from "./support/full.js";
import { builtinWeights } from "./support/loading.js";
import { MAPS, button, expectStatus, giveMaps, parameters, settled } from "./support/page.js";

const PAGES = [
  ["", {}],
  ["learn", {}],
  ["explore", {}],
  ["explore", { view: "arcs", rank: "induction", ablate: "1.0" }],
  ["explore", { view: "graph", weights: "rollout", generate: 3 }],
  ["explore", { view: "sweep", text: "a b a" }],
  ["explore", { "versus-text": "a dog", text: "a cat", layer: 99 }],
  ["explore", { model: "tiny/t5", kind: "cross", text: "a cat", target: "ein" }],
  ["explore", { model: "tiny/vit" }],
  ["explore", { model: "tiny/dinov2-registers", view: "gallery" }],
  ["explore", { model: "tiny/vit", view: "distance" }],
  ["explore", { model: "tiny/nothing", text: "a" }, "error"],
  ["chat", { model: "tiny/qwen2", text: "Who is it?", generate: 4 }],
  ["chat", { model: "tiny/idefics3", text: "What is it?", generate: 4 }],
  ["heatmap", {}],
  ["graph", {}],
  ["bench", {}],
  ["storage", {}],
  ["train", { task: "recall", step: 2 }],
];

// 320 px is a 1280 px window at 400% zoom, and 640 px at 200%.
for (const [setting, [theme, width, others]] of [
  ["light", 1280, [640, 390, 320]],
  ["dark", 390, []],
].entries()) {
  test(`every page and dialog passes axe-core, ${theme} at ${width} px`, async ({ page, visit, hub }) => {
    await page.emulateMedia({ reducedMotion: "reduce" });
    for (const [route, settings, status] of dealt(PAGES, setting, 2)) {
      const title = `${route} ${JSON.stringify(settings)}`;
      await page.setViewportSize({ width, height: 800 });
      await visit(route, { ...settings, theme, ...(settings.model && { hub: hub.url }) }, status);
      if (route === "explore" && !status) await expect(page.locator(".stale, .sweep progress")).toHaveCount(0);
      await expectAccessible(page, title);
      for (const width of others) {
        await page.setViewportSize({ width, height: 400 });
        await expect
          .configure({ soft: true })
          .poll(() => page.evaluate(() => document.documentElement.scrollWidth), title)
          .toBe(width);
      }
    }
    await page.setViewportSize({ width, height: 800 });
    await visit("explore", { theme });
    for (const opener of [
      ".model-button",
      ...["Share", "Export", "Table"].map((name) => `button:has-text("${name}")`),
    ]) {
      await page.locator(opener).first().click();
      await expect(page.getByRole("dialog")).toBeVisible();
      await expectAccessible(page, opener);
      await page.keyboard.press("Escape");
      await expect(page.locator(opener).first()).toBeFocused();
    }
  });
}

test("the elements pass it inside a host's page", async ({ page, host }) => {
  await page.setViewportSize({ width: 800, height: 4000 });
  await host.open('<attn-heatmap></attn-heatmap><attn-explorer text="a cat"></attn-explorer><attn-graph></attn-graph>');
  await page.evaluate(() => (document.documentElement.lang = "en"));
  await giveMaps(page.locator("attn-heatmap"));
  for (const tag of ["heatmap", "explorer", "graph"]) await expectStatus(page.locator(`attn-${tag}`));
  await expectAccessible(page, "elements");
});

/** What a screen reader says when it changes. */
const announced = (page) => page.locator("[aria-live=polite], [role=status], output").allInnerTexts();

async function tabTo(page, target, key = "Tab") {
  for (let presses = 0; !(await target.evaluate((it) => it.matches(":focus"))); presses++) {
    expect(presses, "presses of Tab").toBeLessThan(60);
    await page.keyboard.press(key);
  }
}

test("Tab reaches a heatmap's cells and a graph's nodes, whose values are announced @firefox-full", async ({
  api,
  visit,
}) => {
  const weight = (await builtinWeights(api, "the cat sat on", 0, 0))[3 * 5 + 2];
  await visit("explore", { text: "the cat sat on", query: 4, key: 3 });
  await tabTo(api, api.locator(".drawing"));
  for (const key of ["ArrowUp", "ArrowLeft"]) await api.keyboard.press(key);
  await expect
    .poll(() => announced(api))
    .toContainEqual(expect.stringMatching(`sat gives ${weight.toFixed(2)}\\d* of its attention to cat`));

  await visit("graph", { node: 2 });
  await tabTo(api, api.locator(".network [role=application]"));
  for (const key of ["ArrowRight", "Enter"]) await api.keyboard.press(key);
  await expect.poll(() => parameters(api).node).not.toBe("2");
  await expect
    .poll(() => announced(api))
    .toContainEqual(expect.stringMatching(`Node ${parameters(api).node}\\b.*0\\.\\d\\d`));
});

test("a map, a graph and a plot each have a table of their numbers", async ({ page, host, visit }) => {
  const rows = async () => {
    await button(page, "Table").click();
    await expect(page.getByRole("dialog").getByRole("table")).toBeVisible();
    return page
      .locator("dialog[open] tr")
      .evaluateAll((rows) => rows.map(({ cells }) => [...cells].map((cell) => cell.textContent)));
  };
  await host.open('<attn-heatmap layer="1"></attn-heatmap>');
  await giveMaps(page.locator("attn-heatmap"));
  await expectStatus(page.locator("attn-heatmap"));
  expect(await rows()).toEqual([
    ["", ...MAPS.tokens],
    ...MAPS.attention[1][0].map((row, query) => [MAPS.tokens[query], ...row.map(String)]),
  ]);

  await visit("graph");
  const [, ...edges] = await rows();
  // Node 0 has 16 friends, and itself.
  const into = edges.filter((edge) => edge[2] === "0").map((edge) => Number(edge[3]));
  expect([into.length, into.reduce((a, b) => a + b)]).toEqual([17, expect.closeTo(1, 2)]);

  await visit("learn/rnn", { step: "recall" });
  expect((await rows()).length).toBeGreaterThan(2);
});

test("with reduced motion, nothing moves by itself", async ({ page, visit }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  for (const [route, step] of [
    [""],
    ["graph"],
    ["learn/gnn", "messages"],
    ["learn/gnn", "sentence"],
    ["learn/cnn", "train"],
    ["learn/rnn", "state"],
  ]) {
    await visit(route, step ? { step } : {});
    await page.waitForTimeout(700);
    const look = () => page.evaluate(() => [document.body.innerHTML, document.getAnimations().length]);
    const [before] = await look();
    await page.waitForTimeout(1200);
    expect(await look(), `${route} ${step}`).toEqual([before, 0]);
  }
});

test("a lecture on the three equivalences is given by keyboard alone @firefox-full", async ({ page, visit }) => {
  await visit("learn/cnn");
  for (const name of ["cnn", "gnn", "rnn"]) {
    await tabTo(page, button(page, "Present"), name === "cnn" ? "Tab" : "Shift+Tab");
    await page.keyboard.press("Enter");
    await expect(page.locator(".presenting")).toBeVisible();
    for (const { id: step } of stepsOf(name).slice(1)) {
      await page.keyboard.press("PageDown");
      await expect(page).toHaveURL(new RegExp(`#/learn/${name}\\?.*step=${step}`));
    }
    await settled(page);
    await page.keyboard.press("Escape");
    await expect(button(page, "Present")).toBeFocused();
    if (name === "rnn") break;
    await tabTo(page, page.locator("a[rel=next]"));
    const title = await page.locator("a[rel=next]").textContent();
    await page.keyboard.press("Enter");
    await expect(page.locator(".lesson h1")).toHaveText(title);
    await expect(page.locator(".exhibit")).toBeVisible();
  }
});

async function expectBackInPage(page) {
  await expect(page.locator(".presenting, :fullscreen")).toHaveCount(0);
  expect(await page.locator(".shell").evaluate((shell) => shell.parentElement.style.minHeight)).toBe("");
}

for (const [key, expectEffect] of [
  ["PageDown", (page) => expect(page).toHaveURL(/step=heads/)],
  ["Escape", expectBackInPage],
]) {
  test(`${key} works from the first moment of a presentation, even on a slow device`, async ({ page, visit }) => {
    await visit("learn/cnn");
    await page.evaluate((key) => {
      // Yew takes this clock to mean that each render was slow, and lets events in before it runs the effects.
      let time = Date.now();
      Date.now = () => (time += 20);
      const shell = document.querySelector(".shell");
      const observer = new MutationObserver(() => {
        observer.disconnect();
        window.wasPresenting = shell.matches(".presenting");
        shell.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
      });
      observer.observe(shell, { attributeFilter: ["class"] });
    }, key);
    await button(page, "Present").click();
    await expect.poll(() => page.evaluate(() => window.wasPresenting)).toBe(true);
    await expectEffect(page);
  });
}
