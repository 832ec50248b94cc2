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
  // The allocation really fails. Only an error scope learns of it, and it reads there as a full GPU's would.
  "out of memory"() {
    const { createBuffer, popErrorScope } = GPUDevice.prototype;
    GPUDevice.prototype.createBuffer = function (descriptor) {
      this.onuncapturederror = null;
      const isStorage = descriptor.usage & GPUBufferUsage.STORAGE;
      return createBuffer.call(this, isStorage ? { ...descriptor, size: 2 ** 32 } : descriptor);
    };
    GPUDevice.prototype.popErrorScope = async function () {
      return (await popErrorScope.call(this)) && new GPUOutOfMemoryError("out of memory");
    };
  },
};

/** Passes the software adapter off as hardware, under a clock that only readbacks move, by this much each. */
const hardwareWithReadbacksOf = (milliseconds) => `() => {
  Object.defineProperty(GPUAdapterInfo.prototype, "isFallbackAdapter", { value: false });
  const { mapAsync } = GPUBuffer.prototype;
  let now = 0;
  performance.now = () => now;
  GPUBuffer.prototype.mapAsync = function (...values) {
    now += ${milliseconds};
    return mapAsync.apply(this, values);
  };
}`;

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
  expect(await refusalOf(api, "builtin", { backend: "webgpu" })).toMatch(
    /^backend: .*self-check of the kernel “softmax”/,
  );
});

test("a wrong kernel that few figures use is caught when it is first needed", async ({ api }) => {
  await beforeWorkers(api, () => {
    const create = GPUDevice.prototype.createShaderModule;
    GPUDevice.prototype.createShaderModule = function ({ code, label }) {
      const wrongCode = code.replace("output[at] = four.x;", "output[at] = 0.0;");
      return create.call(this, { label, code: label === "normalise_rows" ? wrongCode : code });
    };
  });
  const outcomes = await api.evaluate(async () => {
    const model = await window.atlas.loadModel("builtin", { backend: "webgpu" });
    const firstMap = async (swaps) => (await model.run({ text: "a b c", swaps })).attention(0);
    return [
      await window.refusal(firstMap([])),
      await window.refusal(firstMap([{ layer: 0, rule: { type: "linear" } }])),
    ];
  });
  expect(outcomes).toEqual(["resolved", expect.stringMatching(/^backend: .*“normalise_rows”/)]);
});

test("the layers' readbacks wait together, and the queue is kept moving meanwhile", async ({ api }) => {
  const element = await explorer(api, "a");
  await expect(element.locator(".predictions li").first()).toBeVisible();
  await api.workers()[0].evaluate(() => {
    // No readback ends until all three layers' have begun, and something empty has been submitted after them.
    const { promise: released, resolve: release } = Promise.withResolvers();
    const { mapAsync } = GPUBuffer.prototype;
    const { submit } = GPUQueue.prototype;
    let readbacks = 0;
    GPUBuffer.prototype.mapAsync = function (...values) {
      readbacks += 1;
      return released.then(() => mapAsync.apply(this, values));
    };
    GPUQueue.prototype.submit = function (commands) {
      if (readbacks >= 3 && commands.length === 0) release();
      return submit.call(this, commands);
    };
  });
  await element.getByLabel("Type a sentence").fill(TEXT);
  const expected = await builtinWeights(api, TEXT, 2, 1);
  await expect.poll(async () => (await shownWeights(element)).length).toBe(expected.length);
  await expectStatus(element);
  expect(largestDifference(await shownWeights(element), expected)).toBeLessThan(1e-4);
});

test("“auto” passes over a GPU whose readbacks are slow", async ({ api }) => {
  await beforeWorkers(api, hardwareWithReadbacksOf(100));
  const element = await addElement(api, "attn-explorer", { text: TEXT });
  await expect(element.locator(".backend.running option:checked")).toHaveText("CPU (auto)");
  await expect(element.locator(".fallback")).toHaveCount(0);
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
  await beforeWorkers(page, hardwareWithReadbacksOf(0));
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
