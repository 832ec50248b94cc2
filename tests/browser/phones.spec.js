// On a phone, a control and its result are in sight together.

import { showAdvanced } from "./support/explorer.js";
import { openStep, stepsWithDistinctCode } from "./support/course.js";
import { expect, test } from "./support/fixtures.js";
import { IS_FULL, sampled } from "./support/full.js";
import { button, expectStatus, restingBox, settled } from "./support/page.js";
import { PHONE, expectInSight } from "./support/teaching.js";

test.use(PHONE);

test("every step's verdict is in sight with each of its controls @no-webgpu", async ({ page, visit }) => {
  await visit("learn/cnn");
  let checked = 0;
  for (const step of sampled(stepsWithDistinctCode())) {
    await openStep(page, step);
    if ((await page.locator(".verdict").count()) === 0) continue;
    for (const control of await page.locator(".exhibit [part~=control]:not(.example, dialog)").all()) {
      await control.evaluate((control) => control.scrollIntoView({ block: "center" }));
      await expectInSight(page.locator(".verdict"));
      await expect(control).toBeInViewport({ ratio: 0.9 });
      checked++;
    }
  }
  expect(checked).toBeGreaterThan(IS_FULL ? 60 : 20);
});

test("a slider stays in sight while the reader scrolls to the end of its figure", async ({ page, visit }) => {
  await page.setViewportSize({ width: 390, height: 600 });
  await visit("learn/cnn", { step: "heads" });
  await page.locator(".exhibit").evaluate((figure) => figure.scrollIntoView({ block: "end" }));
  await expectInSight(page.getByRole("slider"));
  await expectInSight(page.locator(".verdict"));
});

test("an export has the verdict beneath its figure, wherever it sticks on screen", async ({ page, host }) => {
  await page.setViewportSize({ width: 390, height: 500 });
  await host.open('<attn-lesson name="cnn" step="heads" prose="false"></attn-lesson>');
  const element = page.locator("attn-lesson");
  const exported = () => element.evaluate(async (element) => (await element.export("svg")).text());
  const whileStuck = await exported();
  await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
  const heightOfVerdict = (svg) => Number(svg.match(/<text [^>]*y="([\d.]+)"[^>]*>(<tspan[^>]*>)?Equal/)[1]);
  expect(heightOfVerdict(whileStuck)).toBeGreaterThan(600);
  expect(heightOfVerdict(whileStuck)).toBeCloseTo(heightOfVerdict(await exported()), 0);
});

test("a tapped cell's caption, and a sweep's result, come into sight", async ({ page, explore }) => {
  await page.setViewportSize({ width: 390, height: 664 });
  await explore({ text: "one two three four" });
  const { x, y, width, height } = await restingBox(page.locator(".heatmap canvas"));
  await page.touchscreen.tap(x + 0.3 * width, y + 0.5 * height);
  await expect(page.locator(".caption")).toContainText(/two gives .* to one/);
  await expectInSight(page.locator(".caption"));

  await showAdvanced(page);
  await button(page, "Sweep").tap();
  await expect(page.locator(".sweep")).toBeFocused();
  await settled(page);
  await expectInSight(page.locator(".sweep .drawing"));
});

test("an answered question leads back to its figure", async ({ page, visit }) => {
  await visit("learn/average", { step: "temperature" });
  await page.locator(".choices button").last().tap();
  await button(page, "See it in the figure").tap();
  await expectInSight(page.locator("[data-part=weights]"));
});

test("the focus follows Generate, and survives its buttons running out", async ({ page, explore }) => {
  await explore({ text: "one two" });
  await button(page, "Generate").press("Enter");
  await expect(page.locator(".generation button").first()).toBeFocused();
  await explore({ text: "one two", generate: 1 });
  const [undo, reset] = [2, 3].map((index) => page.locator(".generation button").nth(index));
  await undo.press("Enter");
  await expect(undo).toBeDisabled();
  await expect(undo).toBeFocused();
  await reset.press("Enter");
  await expect(button(page, "Generate")).toBeFocused();
});

test("Next in an embedded lesson lands at the start of the next step, but a script's step scrolls nothing", async ({
  page,
  host,
}) => {
  await host.open(`<meta name="viewport" content="width=device-width">
    <attn-lesson name="cnn"></attn-lesson><div style="height: 2000px"></div>`);
  const element = page.locator("attn-lesson");
  await expectStatus(element);
  await element.locator(".onward").tap();
  await expect(element.locator(".prose h2")).toHaveText("Give each tap its own head");
  await expectInSight(element.locator(".prose h2"));

  await page.evaluate(() => scrollTo(0, 1500));
  await element.evaluate((element) => element.setAttribute("step", "sharpen"));
  await expect(element.locator(".lesson")).toHaveAttribute("data-step-id", "sharpen");
  await expectStatus(element);
  await expect(element.locator(".prose h2")).not.toBeInViewport();
});

test("a lesson, and every other figure's page, has a language switch", async ({ page, visit }) => {
  await visit("learn/cnn", { step: "sharpen" });
  const toChinese = page.getByRole("link", { name: "中文" });
  await expectInSight(toChinese);
  await toChinese.tap();
  await expect(page.locator(".atlas")).toHaveAttribute("lang", "zh");
  await expect(page.locator(".lesson")).toHaveAttribute("data-step-id", "sharpen");
  for (const route of ["explore", "graph"]) {
    await visit(route, { lang: "en" });
    await expect(toChinese).toBeVisible();
  }
});
