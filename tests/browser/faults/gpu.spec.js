// A GPU that is missing, wrong, lost or full. Each time the work goes on with the CPU, and says so.

import { expect, importAtlas, largestDifference, test } from "../support/fixtures.js";
import { addElement, beforeWorkers, builtinWeights, compute, refusalOf, shownWeights } from "../support/loading.js";
import { expectStatus, settled } from "../support/page.js";

const TEXT = "red dog green cat red dog";

async function expectOnCpu(page, element, notice) {
  await expect(element.locator(".fallback")).toContainText(notice);
  await expectStatus(element);
  await expect(element.locator(".backend option:checked")).toHaveText("CPU (no GPU)");
  await expect(element.getByLabel("Type a sentence")).toHaveValue(TEXT);
  expect(largestDifference(await shownWeights(element), await builtinWeights(page, TEXT, 2, 1))).toBeLessThan(1e-6);
}

const explorer = (page, text) => addElement(page, "attn-explorer", { backend: "webgpu", text, layer: 2, head: 1 });

const wrongSoftmax = () => {
  const create = GPUDevice.prototype.createShaderModule;
  GPUDevice.prototype.createShaderModule = function ({ code, ...rest }) {
    return create.call(this, { ...rest, code: code.replaceAll("exp(max(", "exp2(max(") });
  };
};

/** Each strikes once a pass is under way. */
const FAILURES = {
  lost() {
    const create = GPUDevice.prototype.createCommandEncoder;
    let count = 0;
    GPUDevice.prototype.createCommandEncoder = function (...values) {
      if (++count === 2) this.destroy();
      return create.apply(this, values);
    };
  },
  "out of memory"() {
    const create = GPUDevice.prototype.createBuffer;
    let count = 0;
    GPUDevice.prototype.createBuffer = function (descriptor) {
      const buffer = create.call(this, descriptor);
      if (++count < 3) return buffer;
      buffer.destroy();
      const error = new GPUOutOfMemoryError("out of memory");
      this.dispatchEvent(new GPUUncapturedErrorEvent("uncapturederror", { error }));
      return buffer;
    };
  },
};

test("with no adapter @no-webgpu", async ({ api }) => {
  await expectOnCpu(api, await explorer(api, TEXT), "no WebGPU adapter");
  expect(await refusalOf(api, "builtin", { backend: "webgpu" })).toMatch(/^backend: .*no WebGPU adapter/);
  const automatic = await addElement(api, "attn-explorer", { text: TEXT });
  await expect(automatic.locator(".backend.running option:checked")).toHaveText("CPU (auto)");
  await expect(automatic.locator(".fallback")).toHaveCount(0);
});

test("with a driver that gives wrong numbers", async ({ api }) => {
  await beforeWorkers(api, wrongSoftmax);
  await expectOnCpu(api, await explorer(api, TEXT), "wrong numbers in a self-check");
  expect(await refusalOf(api, "builtin", { backend: "webgpu" })).toMatch(/^backend: .*self-check/);
});

for (const [name, fail] of Object.entries(FAILURES)) {
  test(`with a device that is ${name} in mid-run`, async ({ api }) => {
    const element = await explorer(api, "a");
    await expect(element.locator(".predictions li").first()).toBeVisible();
    await expect(element.locator(".fallback")).toHaveCount(0);
    await api.workers()[0].evaluate(`({ ${fail} })[${JSON.stringify(name)}]()`);
    await element.getByLabel("Type a sentence").fill(TEXT);
    await expectOnCpu(api, element, name === "lost" ? "The GPU failed" : "Out of Memory");
  });
}

test("a lesson keeps the reader's settings through a lost device", async ({ page, visit }) => {
  await visit("learn/cnn", { backend: "webgpu", step: "sharpen", kernel: "1_2_3_4_5_6_7_8_-9.5" });
  await page.workers()[0].evaluate(`({ ${FAILURES.lost} }).lost()`);
  for (const alpha of ["20", "46"]) {
    await page.locator(".exhibit input[type=range]").fill(alpha);
    await settled(page);
  }
  await expect(page.locator(".fallback")).toContainText("The GPU failed");
  await settled(page);
  expect(Number(await page.locator(".verdict").getAttribute("data-difference"))).toBeLessThan(1e-5);
  expect(page.url()).toContain("kernel=1_2_3_4_5_6_7_8_-9.5");
});

test("a program's model and run on “auto” outlive their device", async ({ page, site }) => {
  await beforeWorkers(page, () =>
    Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { value: false }),
  );
  await importAtlas(page, site);
  const run = await page.evaluateHandle(async () =>
    (await window.atlas.loadModel("builtin")).run({ text: "The cat sat. The cat" }),
  );
  expect(await run.evaluate((run) => run.backend)).toBe("webgpu");
  await page.workers()[0].evaluate(`({ ${FAILURES.lost} }).lost()`);
  const layers = await run.evaluate(async (run) => {
    const layers = [];
    for (const layer of [0, 1, 2]) layers.push([...(await run.attention(layer)).data]);
    return layers;
  });
  expect(await run.evaluate((run) => run.backend)).toBe("cpu");
  expect(layers[2]).toEqual((await compute(page, "builtin", { backend: "cpu" })).map);
});

test("a canvas that the browser wiped is painted again", async ({ page, explore }) => {
  await explore();
  const canvas = page.locator(".heatmap canvas");
  const picture = await canvas.evaluate((canvas) => {
    const before = canvas.toDataURL();
    canvas.getContext("2d").reset();
    canvas.dispatchEvent(new Event("contextrestored"));
    return before;
  });
  await expect.poll(() => canvas.evaluate((canvas) => canvas.toDataURL())).toBe(picture);
});
