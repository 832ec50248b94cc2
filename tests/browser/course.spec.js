// The course as a student works through it alone: things to try, exercises, code, diagrams and routes.

import { readFileSync } from "node:fs";

import { expectAccessible } from "./support/accessibility.js";
import { LESSONS, chooseStep, stepIsReady, stepsOf } from "./support/course.js";
import { expect, test } from "./support/fixtures.js";
import { dealt } from "./support/full.js";
import { button, expectStatus, parameters, settled } from "./support/page.js";
import { ROOT } from "./support/servers.js";
import { PHONE } from "./support/teaching.js";

const FAULTS = ".live.awaited, .banner, merror, [data-state=unrecorded]";

/** Each exercise's answers, as worked out by a language model that saw the lesson but not its solutions. For a
 * worksheet, they are the last row of its last hidden step. */
const solutionsOf = (lesson) => JSON.parse(readFileSync(`${ROOT}/tests/course/solutions/${lesson}.json`));

/** What the figure shows, without its controls, which would change even if nothing followed from them. */
const drawn = (page) =>
  page.locator(".exhibit").evaluate((figure) => {
    const parts = figure.querySelectorAll(":scope > :not(.step-inputs, .example, .banners)");
    const pixels = [...figure.querySelectorAll("canvas")].map((canvas) => canvas.toDataURL());
    return [...parts].map((part) => part.outerHTML).join() + pixels.join();
  });

async function doThingsToTry(page, step) {
  for (const thing of await page.locator("[data-try]").all()) {
    const title = `${step.id}: ${await thing.textContent()}`;
    const before = await drawn(page);
    await thing.dispatchEvent("click");
    await expect.poll(async () => (await drawn(page)) !== before, { message: title, intervals: [30] }).toBe(true);
    await stepIsReady(page, step);
    expect.soft(await page.locator(FAULTS).allTextContents(), title).toEqual([]);
  }
}

async function solveExercises(page, exercises, solutions) {
  for (const [index, { id, title, worksheet }] of exercises.entries()) {
    await page.locator(".exercise-tabs button").nth(index).click();
    await expect(page.locator(".exercise h3")).toHaveText(title);
    if (!worksheet) {
      const fields = await page.locator(".answer input").all();
      expect(fields, id).toHaveLength(solutions[id].length);
      for (const [offset, mark] of [
        [1.5, "wrong"],
        [0, "right"],
      ]) {
        for (const [at, field] of fields.entries()) await field.fill(String(solutions[id][at] + offset));
        await page.keyboard.press("Enter");
        await expect(page.locator(`.answer.${mark}`), id).toHaveCount(fields.length);
      }
    }
    await page.locator(".show-solution").click();
    await expect(page.locator(".solution")).toHaveText(/\S/);
    expect.soft(await page.locator(FAULTS).allTextContents(), id).toEqual([]);
    expect.soft(await page.locator(".exercise").textContent(), id).not.toMatch(/NaN|\binf\b/);
  }
}

// Each lesson is dealt the language that lessons.spec.js does not give it.
for (const [setting, lang] of ["zh", "en"].entries()) {
  for (const name of dealt(LESSONS, setting, 2)) {
    test(`a student does ${name} in ${lang}, with every thing to try in order, and its exercises @no-webgpu`, async ({
      page,
      visit,
    }) => {
      await page.emulateMedia({ reducedMotion: "reduce" });
      const downloads = [];
      page.on("request", (request) => request.url().includes("/resolve/") && downloads.push(request.url()));
      await visit(`learn/${name}`, { lang });
      await expect(page.locator(".lesson-overview ul")).toHaveCount(2);
      const steps = stepsOf(name, lang);
      for (const step of steps) {
        await stepIsReady(page, step);
        expect.soft(await page.locator(FAULTS).allTextContents(), `${step.id}, after the steps before`).toEqual([]);
        await doThingsToTry(page, step);
        if (step !== steps.at(-1)) await page.locator("button.onward").dispatchEvent("click");
      }
      await solveExercises(page, steps.at(-1).figure.Exercises, solutionsOf(name));
      expect(downloads).toEqual([]);
    });
  }
}

test("each worksheet exercise opens a problem whose last hidden row is the independent solution @no-webgpu", async ({
  page,
  site,
}) => {
  const exercises = LESSONS.flatMap((name) =>
    stepsOf(name)
      .at(-1)
      .figure.Exercises.filter(({ worksheet }) => worksheet)
      .map(({ id, worksheet }) => ({ id, worksheet, expected: solutionsOf(name)[id] })),
  );
  expect(exercises.length).toBeGreaterThan(2);
  for (const { id, worksheet, expected } of exercises) {
    await page.goto("about:blank");
    await page.goto(site.url + Object.fromEntries(worksheet.attributes).href);
    await settled(page);
    await expect(page.locator(".banner"), id).toHaveCount(0);
    const fields = (await page.locator(".asked input").all()).slice(-expected.length);
    for (const [at, field] of fields.entries()) await field.fill(String(expected[at]));
    await fields.at(-1).blur();
    await expect(page.locator(".asked.right"), id).toHaveCount(expected.length);
  }
});

test("an answer that is no number gets a message, and outlasts a visit to another step @no-webgpu @firefox", async ({
  page,
  visit,
}) => {
  await visit("learn/why", { step: "summary" });
  const field = page.locator(".answer input").first();
  const feedback = page.locator(".answer [role=status]").first();
  await button(page, "Check").dblclick();
  await expect(feedback).toHaveText("Type an answer first.");
  await field.fill("<b>two</b>");
  await field.press("Enter");
  await expect(feedback).toContainText("Type a number");
  await expectAccessible(page, "a marked exercise");
  await page.locator(".exercise-tabs button").nth(1).click();
  await expect.poll(() => parameters(page).exercise).toBe(stepsOf("why").at(-1).figure.Exercises[1].id);
  await expect(field).toHaveValue("");
  await chooseStep(page, "softmax");
  await chooseStep(page, "summary");
  await expect(field).toHaveValue("<b>two</b>");
});

test("a line of code and its part of the figure light each other, and the notebook holds that line @no-webgpu", async ({
  page,
  visit,
}) => {
  const isTied = ({ body }) => JSON.stringify(body).includes('["class","line"],["data-term"');
  await visit("learn/self-attention", { step: stepsOf("self-attention").find(isTied).id });
  const line = page.locator(".line[data-term]").last();
  const part = page.locator(`.exhibit [data-part~="${await line.getAttribute("data-term")}"]`).first();
  await line.focus();
  await expect(part).toHaveAttribute("data-lit");
  await line.blur();
  await expect(page.locator("[data-lit]")).toHaveCount(0);
  await part.hover();
  await expect(line).toHaveAttribute("data-lit");

  const [download] = await Promise.all([page.waitForEvent("download"), page.locator(".notebook").first().click()]);
  expect(download.suggestedFilename()).toBe("self-attention.ipynb");
  const { cells } = JSON.parse(readFileSync(await download.path()));
  expect(cells.map(({ source }) => source).join("\n")).toContain(await line.textContent());
});

test("a diagram and an exercise work as elements, and export @no-webgpu", async ({ page, host }) => {
  const { boxes } = stepsOf("transformer").find(({ id }) => id === "architecture").figure.Diagram;
  await host.open(`<attn-lesson name="transformer" step="architecture" prose="false"></attn-lesson>`);
  const element = page.locator("attn-lesson");
  const exported = (format) =>
    element.evaluate(async (element, format) => (await element.export(format)).text(), format);
  await element.locator(".diagram-box").last().click();
  await expect(element.locator(".box-note")).toContainText(boxes.at(-1).note.split("_")[0]);
  await expect(element.getByRole("slider")).toHaveValue(String(boxes.length));
  expect((await exported("svg")).match(/<rect/g).length).toBeGreaterThan(boxes.length);
  expect(await exported("csv")).toContain(boxes[0].note);

  await element.evaluate((element) => element.setAttribute("step", "summary"));
  await expect(element.locator(".exercise")).toBeVisible();
  await expectStatus(element);
  expect(await exported("svg")).toContain(stepsOf("transformer").at(-1).figure.Exercises[0].title);
});

test("a route lists its lessons and their steps, and leads from one to the next @no-webgpu", async ({
  page,
  visit,
}) => {
  await visit("learn");
  await page.getByRole("link", { name: "Graphs", exact: true }).click();
  await expect(page.locator(".chapters .card strong")).toHaveText([/One matrix/, /message passing/, /Graph attention/]);
  await expectAccessible(page, "a route");
  await page.locator(".step-list summary").nth(1).click();
  await page.getByRole("link", { name: "A mask is a choice of edges", exact: true }).click();
  await expect(page.locator(".stepper select")).toHaveValue("masks");
  await chooseStep(page, "summary");
  await page.locator("a.onward").click();
  await expect(page.locator(".lesson h1")).toHaveText("Graph attention networks");
  await expect(page.locator("a[rel=next]")).toHaveCount(0);

  await visit("learn", { route: "nowhere" });
  await expect(page.locator(".notice")).toContainText("nowhere");
  await expect(page.locator(".chapters .card")).toHaveCount(LESSONS.length);
});

test("a released step's number still opens it, though new steps come before it @no-webgpu", async ({ page, visit }) => {
  expect(stepsOf("average").findIndex(({ id }) => id === "it")).toBeGreaterThan(6);
  await visit("learn/average", { step: 7 });
  await expect(page.locator(".lesson")).toHaveAttribute("data-step-id", "it");
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("a thing to try brings the figure that it changed into sight @no-webgpu", async ({ page, visit }) => {
    await visit("learn/average", { step: "scale" });
    await page.locator("[data-try]").first().press("Enter");
    await expect(page.locator(".exhibit")).toBeFocused();
    await expect(page.locator(".exhibit")).toBeInViewport({ ratio: 0.9 });
    await expect(button(page, "Reset the example")).toBeEnabled();
  });
});
