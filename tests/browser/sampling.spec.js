// The explorer's bars for the next token, and top-p in links and in the API.

import { expectAccessible } from "./support/accessibility.js";
import { expect, test } from "./support/fixtures.js";
import { button, expectStatus, parameters, settled } from "./support/page.js";

const TEXT = "The quick brown fox";
const slider = (page, name) => page.getByRole("slider", { name });
const column = (page, name) => page.locator(`.predictions ol:not(.stale) .${name}`);

/** The built-in model's logits after one position of `TEXT`, largest first. */
const rankedLogits = (api, position, ablate) =>
  api.evaluate(
    async ([text, position, ablate]) => {
      const run = await (await window.atlas.loadModel("builtin")).run({ text, ablate });
      return [...(await run.logits(position)).data].sort((a, b) => b - a);
    },
    [TEXT, position, ablate],
  );

function softmax(logits) {
  const total = logits.reduce((sum, logit) => sum + Math.exp(logit), 0);
  return logits.map((logit) => Math.exp(logit) / total);
}

/** The chance of each of the first five tokens, or the name of the rule that cuts it off. */
function chances(logits, { temperature, topK = logits.length, topP = 1 }) {
  const tempered = logits.slice(0, topK).map((logit) => logit / temperature);
  const probabilities = softmax(tempered);
  const before = (rank) => probabilities.slice(0, rank).reduce((sum, probability) => sum + probability, 0);
  const kept = softmax(tempered.filter((_, rank) => before(rank) < topP));
  return [0, 1, 2, 3, 4].map((rank) => kept[rank] ?? (rank < topK ? "top-p cut" : "top-k cut"));
}

/** A column holds these numbers to the digits that it shows, or these words. */
async function expectColumn(page, name, expected) {
  const matches = (text, value) =>
    typeof value === "string"
      ? text === value
      : Math.abs(Number(text) - value) <= 0.51 * 10 ** -(text.split(".")[1]?.length ?? 9);
  await expect
    .poll(async () =>
      (await column(page, name).allTextContents()).map((text, row) => matches(text, expected[row]) || text),
    )
    .toEqual(expected.map(() => true));
}

test("the bars follow temperature, top-k, top-p and the pinned token @both", async ({ api, page, explore }) => {
  const last = await rankedLogits(api);
  const pinned = await rankedLogits(api, 2);
  await explore({ text: TEXT });
  await expectColumn(page, "amount", softmax(last).slice(0, 5));
  await expectColumn(page, "chance", [1, 0, 0, 0, 0]);

  await slider(page, "Temperature").fill("1.5");
  await expectColumn(page, "chance", chances(last, { temperature: 1.5 }));
  await page.getByLabel("Top-k").fill("4");
  await page.getByLabel("Top-k").press("Enter");
  await slider(page, "Top-p").fill("0.6");
  const settings = { temperature: 1.5, topK: 4, topP: 0.6 };
  expect(chances(last, settings)).toEqual(expect.arrayContaining(["top-p cut", "top-k cut"]));
  await expectColumn(page, "chance", chances(last, settings));
  await expectColumn(page, "amount", softmax(last).slice(0, 5));
  await expect.poll(() => parameters(page)).toMatchObject({ temperature: "1.5", "top-k": "4", "top-p": "0.6" });

  await page.locator(".chip", { hasText: "quick" }).click();
  await expect(page.locator(".predictions h2")).toHaveText("Next after quick");
  await expectColumn(page, "amount", softmax(pinned).slice(0, 5));
  await expectColumn(page, "chance", chances(pinned, settings));
  await expectAccessible(page, "the bars");
});

test("with a head switched off, the chances are those of the ablated model", async ({ api, page, explore }) => {
  const [likeliest] = chances(await rankedLogits(api, undefined, [[0, 0]]), { temperature: 0.7 });
  await explore({ text: TEXT, ablate: "0.0", temperature: 0.7 });
  await expect(column(page, "before")).toHaveCount(5);
  const shown = (await column(page, "chance").allTextContents()).map((text) => parseFloat(text) || 0);
  expect(Math.max(...shown)).toBeCloseTo(likeliest, 2);
});

test("one press draws the token that the API draws, and the bars move on", async ({ api, page, explore }) => {
  const generated = (topP) =>
    api.evaluate(
      async ([text, topP]) => {
        const model = await window.atlas.loadModel("builtin");
        return (await model.run({ text, generate: { tokens: 3, temperature: 2, topP, seed: 4 } })).tokens.slice(-3);
      },
      [TEXT, topP],
    );
  const expected = await generated(0.3);
  expect(await generated(undefined)).toEqual(await generated(1));
  expect(await generated(1)).not.toEqual(expected);

  await explore({ text: TEXT, temperature: 2, "top-p": 0.3, seed: 4, query: 1 });
  await button(page, "Sample at the end").focus();
  for (const [index, token] of expected.entries()) {
    await page.keyboard.press("Enter");
    await expect(page.locator(".chip")).toHaveCount(6 + index);
    await expect(page.locator(".predictions h2 .token")).toHaveText(token);
    await settled(page);
  }
  await expect(button(page, "Sample a token")).toBeFocused();
  await expect.poll(() => parameters(page)).toMatchObject({ generate: "3", "top-p": "0.3", seed: "4" });
});

test("a top-p that is no probability is refused by name", async ({ api, page, explore }) => {
  const refusal = await api.evaluate(async () => {
    const model = await window.atlas.loadModel("builtin");
    return window.refusal(model.run({ text: "a", generate: { tokens: 1, topP: 1.5 } }));
  });
  expect(refusal).toBe("input: Top-p must be a number from 0 to 1.");
  await explore({ "top-p": "90" });
  await expect(page.locator(".notice")).toContainText("“90” is not a valid “top-p”");
});

test("`controls` shows the sampling settings only with generation", async ({ page, host }) => {
  const open = async (controls) => {
    await host.open(`<attn-explorer text="a b" generate="1" controls="${controls}"></attn-explorer>`);
    await expectStatus(page.locator("attn-explorer"));
  };
  await open("generation");
  await expect(slider(page, "Top-p")).toBeVisible();
  await open("predictions");
  await expect(column(page, "chance").first()).toBeVisible();
  await expect(page.getByRole("slider")).toHaveCount(0);
});
