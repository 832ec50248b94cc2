// The numbers that the model page prints at each stage, against PyTorch's, for each kind of architecture.

import { readFileSync } from "node:fs";
import { join } from "node:path";

import { expect, test } from "./support/fixtures.js";
import { changeLink, expectPrinted, line, stage } from "./support/model-page.js";
import { readCase, readJson, readTensors } from "./support/reference.js";
import { ROOT } from "./support/servers.js";

// The references hold positions 1, 3 and the last, and the first 8 columns.
const CELL = { layer: 1, head: 1, query: 3, key: 1, dimension: 2 };
const ROW_OF_POSITION = { 1: 0, 3: 1 };

/** Opens each stage in turn. `rounding` is the share by which a recording may have changed a number. */
async function expectStagesToMatch(page, tensors, { kind = "self", hasRope = false, rounding = 0 }) {
  const { layer, head, query, key, dimension } = CELL;
  const expectLine = (name, site, { position = query, column = dimension, at = layer, of = kind } = {}) => {
    const { shape, data } = tensors[`${of}.${site}.${at}`];
    // Several of Llama's query heads share one KV head.
    const ownHead = shape.length === 2 ? 0 : Math.floor((head * shape[0]) / tensors[`${of}.q.${at}`].shape[0]);
    const expected = data[(ownHead * 3 + ROW_OF_POSITION[position]) * shape.at(-1) + column];
    const scale = Math.max(...data.filter(Number.isFinite).map(Math.abs));
    return expectPrinted(line(page, name), expected, (1e-4 + rounding) * scale, `${of} ${site}`);
  };
  const open = (name, more) => changeLink(page, { ...CELL, kind, stage: name, matrix: undefined, ...more });

  await open("embedding");
  await expectLine("resid_pre", "resid_pre", { at: 0, of: kind === "cross" ? "decoder" : kind });

  // A recording has only the first column of this head's weights.
  const first = rounding ? { dimension: 0 } : {};
  const column = first.dimension ?? dimension;
  await open("qkv", first);
  await expectLine(hasRope ? "head" : "sum", "q", { column });
  await open("qkv", { matrix: "k", ...first });
  await expectLine(hasRope ? "head" : "sum", "k", { position: key, column });
  await open("qkv", { matrix: "v", ...first });
  await expectLine("sum", "v", { position: key, column });

  await open("scores");
  await expectLine("scores", "scores", { column: key });
  await expectLine("pattern", "pattern", { column: key });

  await open("weighted-sum");
  await expectLine("sum", "z");

  await open("projection", first);
  await expectLine("sum", "attn_out", { column });
  await expectLine("resid_mid", "resid_mid", { column });

  await open("mlp", first);
  await expectLine("mlp_hidden", "mlp_hidden", { column });
  await open("mlp", { matrix: "down", ...first });
  await expectLine("sum", "mlp_out", { column });
  await expectLine("resid_post", "resid_post", { column });
}

/** The listed logits are the largest of these, in order. */
async function expectLogits(page, logits) {
  const cells = await stage(page, "output").locator(".logit").all();
  expect(cells).toHaveLength(6);
  const sorted = logits.toSorted((a, b) => b - a);
  for (const [rank, cell] of cells.entries()) await expectPrinted(cell, sorted[rank], 1e-3, `logit ${rank}`);
}

for (const [family, options] of Object.entries({
  gpt2: {},
  bert: { outputRow: 1 },
  llama: { hasRope: true },
  "t5-gated": { kinds: ["self", "decoder", "cross"] },
  vit: {},
})) {
  test(`each stage of ${family} prints PyTorch's numbers${family === "llama" ? " @both" : ""}`, async ({
    page,
    hub,
    visit,
  }) => {
    const tensors = readTensors(`hooks/${family}.safetensors`);
    const { image, ...texts } = readJson(`hooks/${family}.json`).input;
    if (image) hub.files["photo.png"] = readFileSync(join(ROOT, "tests/reference", image));
    const input = image ? { image: `${hub.url}/tiny/vit/resolve/main/photo.png` } : texts;
    await visit("model", { model: `tiny/${family}`, hub: hub.url, ...input });
    for (const kind of options.kinds ?? ["self"]) await expectStagesToMatch(page, tensors, { kind, ...options });

    if (image) {
      await changeLink(page, { image: "cat", stage: "output" });
      const amounts = await stage(page, "output").locator("td.amount").all();
      const { top } = readCase("tiny/vit", "cat");
      expect(amounts).toHaveLength(top.length);
      for (const [rank, [, probability]] of top.entries())
        await expectPrinted(amounts[rank], probability, 1e-4, "class");
    } else {
      await changeLink(page, { stage: "output" });
      const { shape, data } = tensors.logits;
      const row = options.outputRow ?? 2;
      await expectLogits(page, data.slice(row * shape[1], (row + 1) * shape[1]));
    }
  });
}

test("each stage of the recording prints PyTorch's numbers for GPT-2", async ({ page, visit }) => {
  const tensors = readTensors("hooks/model-page.safetensors");
  await visit("model");
  // A printed number may be a sum of products of two rounded numbers.
  await expectStagesToMatch(page, tensors, { rounding: 3 / 2048 });
  await changeLink(page, { stage: "output" });
  await expectLogits(page, tensors["top.logits"].data);
});
