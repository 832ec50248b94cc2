import { expect } from "@playwright/test";
import axe from "axe-core";

const WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];

/** axe-core finds no breach of WCAG 2.2 AA, and nothing scrolls sideways. */
export async function expectAccessible(page, title) {
  if (await page.evaluate(() => !window.axe)) await page.evaluate(axe.source);
  const found = await page.evaluate(async (tags) => {
    const { violations } = await window.axe.run({ runOnly: tags, resultTypes: ["violations"], preload: false });
    const describe = ({ id, nodes: [first, ...rest] }) => {
      const where = `${first.target.flat().join(" ")} ${first.html.slice(0, 100)}`;
      const why = first.failureSummary.replace(/\s+/g, " ");
      return `${id}: ${where} and ${rest.length} more: ${why}`;
    };
    return {
      violations: violations.map(describe),
      sideways: Math.max(0, document.documentElement.scrollWidth - innerWidth),
    };
  }, WCAG);
  expect.soft(found, title).toEqual({ violations: [], sideways: 0 });
}
