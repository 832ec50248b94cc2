// What the explorer keeps, moves and drops when its text or its model changes.

import { pickModel } from "./support/explorer.js";
import { expect, test } from "./support/fixtures.js";
import { button, parameters, settled } from "./support/page.js";

test("a pin stays on its words while text is typed before them", async ({ page, explore }) => {
  await explore({ text: "red dog green cat red dog", layer: 1, query: 6, key: 1 });
  const field = page.getByLabel("Type a sentence");
  await field.press("Home");
  // Each letter first runs into the pinned "red".
  for (const letter of "the cat ") {
    await field.press(letter === " " ? "Space" : letter);
    await settled(page);
  }
  await expect
    .poll(() => parameters(page))
    .toMatchObject({ text: "the cat red dog green cat red dog", query: "8", key: "3" });
  await expect(page.locator(".caption")).toHaveText(/dog gives .* to red/);

  await field.fill("one two three four five six seven eight nine");
  await expect.poll(() => Object.keys(parameters(page))).not.toContain("query");

  // A link names its own pin.
  await page.evaluate(() => (location.hash = "#/explore?text=red dog green cat&query=2"));
  await expect(page.locator(".chip[aria-pressed=true]")).toHaveText("dog");
});

test("a pair's second text waits out a model that takes none", async ({ page, explore, hub }) => {
  await explore({ model: "tiny/bert", hub: hub.url, text: "the man", "text-pair": "the work" });
  await pickModel(page, "atlas/small");
  await expect(page.locator(".chip")).toHaveText(["<s>", "the", "man"]);
  await expect(page.getByLabel("Second sentence")).toHaveCount(0);
  await expect.poll(() => Object.keys(parameters(page))).not.toContain("text-pair");
  await pickModel(page, "tiny/bert");
  await expect(page.getByLabel("Second sentence")).toHaveValue("the work");
  await expect.poll(() => parameters(page)["text-pair"]).toBe("the work");

  await explore({
    model: "tiny/bert",
    hub: hub.url,
    text: "the man",
    "text-pair": "the work",
    "versus-model": "builtin",
  });
  await expect(page.locator("[data-part=second] .key-labels text")).toHaveText(["<s>", "the", "man"]);
  // A page that gives a decoder a second text by name still has it read.
  await explore({ text: "the man", "text-pair": "the work" });
  await expect(page.locator(".chips")).toContainText("work");
});

test("a sweep's word ends with its text, and the sweep and the temperature with their model", async ({
  page,
  explore,
  hub,
}) => {
  await explore({ hub: hub.url, text: "a b", view: "sweep", prediction: 77, temperature: 2 });
  await page.getByLabel("Type a sentence").fill("red dog green cat red dog");
  await expect(page.locator(".sweep .caption")).toContainText("probability of green");
  await pickModel(page, "tiny/t5");
  await expect(page.getByRole("slider", { name: "Temperature" })).toHaveValue("0");
  await expect(page.locator(".sweep")).toHaveCount(0);
  await expect(button(page, "Heatmap")).toHaveAttribute("aria-pressed", "true");
});
