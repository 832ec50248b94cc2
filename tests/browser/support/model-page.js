import { expect } from "@playwright/test";

import { settled } from "./page.js";

export const stage = (root, name) => root.locator(`[data-stage="${name}"]`);

/** The number at the end of a line of the open stage's arithmetic. */
export const line = (root, name) => root.locator(`[data-line="${name}"] td:last-child`);

export const printedNumber = async (cell) => Number((await cell.innerText()).replaceAll("−", "-"));

/** Changes some of the link's parameters, and waits for the picture to follow. `undefined` removes one. */
export async function changeLink(page, changes) {
  await page.evaluate(
    async (entries) => {
      const [path, query] = location.hash.split("?");
      const parameters = new URLSearchParams(query);
      for (const [name, value] of entries) value === null ? parameters.delete(name) : parameters.set(name, value);
      const hash = `${path}?${parameters}`;
      if (hash === location.hash) return;
      const changed = new Promise((resume) => addEventListener("hashchange", resume, { once: true }));
      location.hash = hash;
      await changed;
    },
    Object.entries(changes).map(([name, value]) => [name, value ?? null]),
  );
  await settled(page);
}

/** The cell prints `expected` correctly to its last digit, once a `tolerance` is allowed for. */
export async function expectPrinted(cell, expected, tolerance, what) {
  const text = (await cell.innerText()).replaceAll("−", "-");
  const [, decimals = "", exponent = 0] = text.match(/^-?\d+(?:\.(\d+))?(?:e(-?\d+))?$/);
  const lastDigit = text === "0" ? 0 : 10 ** (exponent - decimals.length);
  expect(Math.abs(Number(text) - expected), `${what}: ${text} for ${expected}`).toBeLessThanOrEqual(
    lastDigit / 2 + tolerance,
  );
}
