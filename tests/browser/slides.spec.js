// Presenting a lesson's steps as slides, and playlists.

import { expectAccessible } from "./support/accessibility.js";
import { LESSONS, openStep, stepsOf, stepsWithDistinctCode } from "./support/course.js";
import { expect, test } from "./support/fixtures.js";
import { dealt, sampled } from "./support/full.js";
import { button, expectStatus, parameters, restingBox, settled } from "./support/page.js";
import { expectInSight, setAttributes, shownParts, snippet } from "./support/teaching.js";

/** What is wrong with the slide on screen, measured from where its parts are drawn. */
async function slideProblems(page) {
  await restingBox(page.locator(".presenting .frame").last().locator("[part=figure]"));
  return page.locator(".presenting > .shell-content").evaluate((content) => {
    const problems = [];
    const room = content.getBoundingClientRect();
    content.scrollTop = 100;
    if (content.scrollTop > 2) problems.push("it scrolls");
    const parts = [...content.querySelectorAll("[part=figure], .slide-text, .formula, .lesson > header, .full-text")];
    const boxOf = (selector) => content.querySelector(selector)?.getBoundingClientRect();
    for (const part of parts.filter((part) => part.checkVisibility() && part.offsetWidth > 0)) {
      const { left, right, top, bottom, width } = part.getBoundingClientRect();
      const isInside = top >= room.top - 1 && bottom <= room.bottom + 1 && left >= 0 && right <= innerWidth;
      if (!isInside) problems.push(`${part.className} is cut off`);
      // At 0.7, the smallest text of a step is 12 pixels high on a screen of 720.
      const scale = width / part.offsetWidth / (innerHeight / 740);
      if (scale < 0.7) problems.push(`${part.className} is shrunk to ${scale.toFixed(2)}`);
    }
    if (boxOf(".slide-text")?.bottom > boxOf(".full-text")?.top + 1) problems.push("the text runs into its footer");
    if (boxOf(".formula")?.right > boxOf(".exhibit")?.left) problems.push("the formula runs into the figure");
    return problems;
  });
}

for (const [setting, [width, height, lang]] of [
  [1920, 1080, "en"],
  [1280, 720, "en"],
  [1280, 720, "zh"],
].entries()) {
  test(`every step fits ${width}×${height} in ${lang}, with its question answered @no-webgpu`, async ({
    page,
    visit,
  }) => {
    test.slow();
    await page.setViewportSize({ width, height });
    await visit("learn/cnn", { lang });
    await page.locator(".present").click();
    for (const step of dealt(
      LESSONS.flatMap((lesson) => stepsOf(lesson, lang)),
      setting,
      3,
    )) {
      const title = `${step.lesson}/${step.id}`;
      await openStep(page, step);
      await expect(page.locator(".claim"), title).toHaveText(/\S/);
      await expect(page.locator(".formula math"), title).toHaveCount(step.formula ? 1 : 0);
      if (step.question) {
        await page.keyboard.press("1");
        await expect(page.locator(".question .right")).toBeVisible();
      }
      expect.soft(await slideProblems(page), title).toEqual([]);
    }
  });
}

test("every slide's figure is changed by at most three keys @no-webgpu", async ({ page, visit }) => {
  await visit("learn/rnn");
  await button(page, "Present").click();
  const state = async () => page.url() + (await page.locator(".exhibit").innerHTML());
  const focusMatches = (selector) => page.evaluate((selector) => document.activeElement.matches(selector), selector);
  for (const step of sampled(stepsWithDistinctCode())) {
    await openStep(page, step);
    await expect(page.locator(".exhibit")).toBeFocused();
    await page.keyboard.press("c");
    let keys = ["Space"];
    // A figure that has only text boxes has no stop for C.
    if (await focusMatches(".exhibit")) keys = ["Tab", "a"];
    else if (await focusMatches("select")) keys = ["ArrowDown"];
    else if (await focusMatches("[type=range]")) keys = ["End", "ArrowLeft"];
    else if (await focusMatches("[role=application], .grip")) keys = ["ArrowLeft", "ArrowUp"];
    const before = await state();
    for (const key of keys) await page.keyboard.press(key);
    await expect.poll(async () => (await state()) !== before, `${step.lesson}/${step.id}`).toBe(true);
    await expect(page.locator(".lesson")).toHaveAttribute("data-step-id", step.id);
  }
});

test("the full text is a key away, and Page Down goes through all of it before the next step", async ({
  page,
  visit,
}) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await visit("learn/average", { step: "temperature" });
  await button(page, "Present").click();
  const text = page.locator(".slide-text");
  await expect(text).not.toContainText("only the differences between scores matter");
  await expectAccessible(page, "a slide");
  await page.keyboard.press("t");
  await expect(text).toContainText("only the differences between scores matter");
  const lastChoice = page.locator(".choices button").last();
  await expect(lastChoice).not.toBeInViewport();

  while (await text.evaluate((text) => text.scrollTop + text.clientHeight < text.scrollHeight - 2)) {
    await page.keyboard.press("PageDown");
    await restingBox(lastChoice);
  }
  await expectInSight(lastChoice);
  expect(parameters(page).step).toBe("temperature");
  await page.keyboard.press("PageDown");
  await expect(text.locator("h2")).toHaveText("Why divide by √d");
  await expect(page.locator(".claim")).toBeVisible();
});

test("on a screen too small for a slide, nothing is skipped and each step opens at its top", async ({
  page,
  visit,
}) => {
  await page.setViewportSize({ width: 600, height: 500 });
  await visit("learn/cnn", { step: "sharpen" });
  await button(page, "Present").click();
  let sawVerdict = false;
  while (parameters(page).step === "sharpen") {
    const { y, height } = await restingBox(page.locator(".exhibit .example"));
    sawVerdict ||= y + height <= 500;
    await page.keyboard.press("PageDown");
    await restingBox(page.locator(".lesson"));
  }
  expect(sawVerdict).toBe(true);
  await expectInSight(page.locator(".slide-text h2"));
});

test("the explorer and the graph page fit a projector too", async ({ page, visit }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  for (const [route, settings] of [["explore"], ["explore", { controls: "text heads", generate: 2 }], ["graph"]]) {
    await visit(route, settings);
    await button(page, "Present").click();
    expect(await slideProblems(page), route).toEqual([]);
  }
});

const TITLE = '<img src=x onerror="alert(1)"> Q&A #1 + 100% 注意力';

test("a playlist is built from Share, kept in its link, and stepped by a clicker @firefox-full", async ({
  page,
  visit,
}) => {
  const add = async (title, ticks = []) => {
    await button(page, "Share").click();
    for (const tick of ticks) await page.locator(".control-picker").getByLabel(tick).check();
    await page.locator(".builder summary").click();
    await page.getByLabel("Your title for this slide").fill(title);
    await page.keyboard.press("Enter");
  };
  await visit("explore", { text: "one & two", head: 2, view: "arcs" });
  await add(TITLE, ["Type a sentence"]);
  await visit("graph");
  await add("Not wanted");
  await visit("learn/cnn", { step: 3, alpha: 7 });
  await add("");
  await page.getByLabel("Title of slide 3").fill("Sharp heads");
  await button(page, "Remove slide 2").click();
  await button(page, "Move slide 2 earlier").click();
  await expect(page.locator(".builder li input").first()).toHaveValue("Sharp heads");
  const link = await snippet(page, "Playlist link").inputValue();

  await page.evaluate(() => localStorage.clear());
  await page.goto("about:blank");
  await page.goto(link);
  await settled(page);
  const title = page.locator(".playlist > header h1");
  await expect(title).toHaveText("Sharp heads");
  await button(page, "Present").click();
  await expect(page.locator(".claim")).toBeVisible();
  await expect(page.getByRole("slider")).toHaveValue("7");
  expect(await slideProblems(page)).toEqual([]);

  await page.keyboard.press("PageDown");
  await expect(title).toHaveText(TITLE);
  await expect(page.locator(".playlist img")).toHaveCount(0);
  await expect(page.locator(".caption")).toContainText("In layer 0, head 2, two");
  expect(await shownParts(page)).toEqual(["slides", "text"]);
  expect(await slideProblems(page)).toEqual([]);
  await expect.poll(() => parameters(page).slide).toBe("2");
  // The clicker must not reach the figure, which would take it for the next head.
  await page.keyboard.press("PageDown");
  await page.keyboard.press("Escape");
  await expect(page.locator(".presenting")).toHaveCount(0);
  await expect(page.locator(".caption")).toContainText("In layer 0, head 2");
  await page.keyboard.press("PageUp");
  await expect(title).toHaveText("Sharp heads");
});

test("a playlist is shared as an element, exported, and copied for editing", async ({ page, host, visit }) => {
  await visit("playlist", { slides: `#/graph First\n#/explore?text=a+b&controls=none ${TITLE}`, slide: 2 });
  await expectAccessible(page, "a playlist");
  await button(page, "Share").click();
  const element = await snippet(page, "Element").inputValue();
  await page.locator(".builder summary").click();
  await button(page, "Add these slides").click();
  await expect(page.getByLabel("Title of slide 2")).toHaveValue(TITLE);

  await host.open(element, { bare: true });
  const playlist = page.locator("attn-playlist");
  await expectStatus(playlist);
  await expect(playlist.locator("h1")).toHaveText(TITLE);
  expect(await playlist.evaluate(async (element) => (await element.export("csv")).text())).toContain('"a","b"');
  await setAttributes(playlist, { slide: "1", backend: "cpu" });
  await expect(playlist.locator(".backend select")).toHaveValue("cpu");
});

test("a damaged playlist says what is wrong, and opens what it can", async ({ page, visit }) => {
  const slides = ["#/explore?layer=x One", "rubbish Two", "#/learn/nothing Three", "#/graph Four"].join("\n");
  await visit("playlist", { count: 6, slide: 9, slides });
  await expect(page.locator(".notice")).toHaveText([/“9”/, /holds 4 of its 6 slides/, /Slide 2 is damaged/, /“x”/]);
  await expect(page.locator(".caption")).toBeVisible();
  await button(page, "Next slide").click();
  await expect(page.locator(".placeholder")).toContainText("“rubbish”, names no figure");
  await button(page, "Next slide").click();
  await expect(page.getByRole("alert")).toContainText("nothing");
  await button(page, "Next slide").click();
  await expect(page.locator(".network")).toBeVisible();
  await settled(page);

  await visit("playlist");
  await expect(page.locator(".placeholder")).toContainText("has no slides");
});
