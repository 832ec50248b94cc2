import { pointOn } from "./page.js";

/** Opens a model by its hub id, as run A's. */
export async function pickModel(page, id) {
  await page.locator(".model-button").first().click();
  await page.getByLabel("Hub id").first().fill(id);
  await page.keyboard.press("Enter");
}

/** Unfolds the advanced controls of the figure in `scope`, which is a page or an element. */
export const showAdvanced = (scope) => scope.getByRole("checkbox", { name: /^(Advanced|高级)$/ }).check();

/** A double click near a button's right end, whose second click comes once the page has answered the first. */
export async function slowDoubleClick(page, target, awaitAnswer) {
  await page.mouse.move(...(await pointOn(target, 0.8)));
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    if (clickCount === 1) await awaitAnswer();
  }
  // Whatever the second click began has then been drawn.
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
}
