// The `attention` operator, as a page calls it.

import { expect, largestDifference, test } from "./support/fixtures.js";
import { readTensors } from "./support/reference.js";

/** Runs in the page, on tensors whose data are plain arrays. */
async function attend({ input, options }) {
  const typed = (values) =>
    Object.fromEntries(
      Object.entries(values).map(([name, value]) => [
        name,
        value?.data ? { ...value, data: new Float32Array(value.data) } : value,
      ]),
    );
  const { backend, weights, output } = await window.atlas.attention(typed(input), typed(options));
  return { backend, shapes: [weights.shape, output.shape], weights: [...weights.data], output: [...output.data] };
}

function definition({ q, k, v }, { mask, bias, scale }) {
  const [heads, n, d] = q.shape;
  const [groups, m, dv] = v.shape;
  const sum = (count, term) => Array.from({ length: count }, (_, index) => term(index)).reduce((a, b) => a + b);
  const weights = [];
  const output = [];
  for (let row = 0; row < heads * n; row++) {
    const query = row % n;
    const firstKey = Math.floor((Math.floor(row / n) * groups) / heads) * m;
    const scores = Array.from({ length: m }, (_, key) => {
      if (mask === "causal" ? key > query + m - n : mask?.data[query * m + key] === 0) return -Infinity;
      const dot = sum(d, (at) => q.data[row * d + at] * k.data[(firstKey + key) * d + at]);
      return dot * (scale ?? d ** -0.5) + (bias?.data[row * m + key] ?? 0);
    });
    const exponentials = scores.map((score) => Math.exp(score - Math.max(-1e300, ...scores)));
    const total = sum(m, (key) => exponentials[key]) || 1;
    weights.push(...exponentials.map((exponential) => exponential / total));
    output.push(
      ...Array.from({ length: dv }, (_, at) =>
        sum(m, (key) => (exponentials[key] / total) * v.data[(firstKey + key) * dv + at]),
      ),
    );
  }
  return { weights, output };
}

for (const backend of ["cpu", "webgpu"]) {
  test(`matches PyTorch on ${backend}`, async ({ api }) => {
    for (const name of ["plain", "causal", "mask", "mask-empty-row", "grouped-query"]) {
      const { q, k, v, mask, weights, output, metadata } = readTensors(`operators/sdpa-${name}.safetensors`);
      const options = { backend, mask: JSON.parse(metadata.case).settings.is_causal ? "causal" : mask };
      const found = await api.evaluate(attend, { input: { q, k, v }, options });
      expect(found).toMatchObject({ backend, shapes: [weights.shape, output.shape] });
      expect(largestDifference(found.weights, weights.data), name).toBeLessThan(1e-6);
      expect(largestDifference(found.output, output.data), name).toBeLessThan(1e-6);
    }
  });

  test(`matches the definition on odd shapes, masks and large scores on ${backend}`, async ({ api }) => {
    let seed = 1;
    const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
    const upTo = (most) => 1 + Math.floor(random() * most);
    const tensor = (shape, value) => ({
      shape,
      data: Array.from({ length: shape.reduce((a, b) => a * b) }, (_, at) => Math.fround(value(at))),
    });
    for (let round = 0; round < 36; round++) {
      const groups = upTo(2);
      const n = upTo(40);
      const m = upTo(round % 2 ? 300 : 9);
      const d = upTo(37);
      const dv = upTo(37);
      const heads = groups * upTo(3);
      const large = round % 4 === 3;
      // Whole numbers keep large scores exact.
      const value = () => (large ? upTo(9) - 5 : 3 * random() - 1.5);
      const input = {
        q: tensor([heads, n, d], value),
        k: tensor([groups, m, d], value),
        v: tensor([groups, m, dv], value),
      };
      const mask = [undefined, "causal", tensor([n, m], (at) => Number(at >= m && random() < 0.5))][round % 3];
      const options = { backend, mask, ...(large ? { scale: 4096 } : { bias: tensor([heads, n, m], value) }) };
      const found = await api.evaluate(attend, { input, options });
      const expected = definition(input, options);
      expect(largestDifference(found.weights, expected.weights), `round ${round}`).toBeLessThan(1e-5);
      expect(largestDifference(found.output, expected.output), `round ${round}`).toBeLessThan(1e-5);
    }
  });
}

test.describe("calls", () => {
  test.beforeEach(({ api }) =>
    api.evaluate(() => {
      window.ones = (...shape) => ({ shape, data: new Float32Array(shape.reduce((a, b) => a * b)).fill(1) });
      window.qkv = (n = 2) => ({ q: window.ones(1, n, 2), k: window.ones(1, n, 2), v: window.ones(1, n, 2) });
    }),
  );

  test("bad input rejects with its cause, and the next call works", async ({ api }) => {
    const { refusals, next } = await api.evaluate(async () => {
      const { atlas, ones, qkv, refusal } = window;
      const calls = [
        [],
        [{ ...qkv(), k: undefined }],
        [{ ...qkv(), q: { shape: [1, 2, 2], data: [1, 2, 3, 4] } }],
        [{ ...qkv(), q: { shape: [1, -2, 2], data: new Float32Array(4) } }],
        [{ ...qkv(), k: ones(1, 2, 3) }],
        [{ ...qkv(), v: { shape: [1, 2, 2], data: new Float32Array([0, NaN, 0, 0]) } }],
        [qkv(), { mask: "upper" }],
        [qkv(), { backend: "cuda" }],
        [qkv(), { scale: () => 1 }],
        [qkv(9000)],
        [qkv(), { signal: AbortSignal.abort() }],
      ];
      const refusals = [];
      for (const call of calls) refusals.push(await refusal(atlas.attention(...call)));
      return { refusals, next: [...(await atlas.attention(qkv())).weights.data] };
    });
    const expected = [
      /^input/,
      /^input: k must/,
      /^input: q must.*Float32Array/,
      /^input: q must/,
      /^input: k must have shape/,
      /^input: v holds NaN/,
    ];
    expected.push(/^input: .upper/, /^input: .*cuda/, /^input/, /^limit: .*weights: false/, /^aborted/);
    expect(refusals).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
    expect(next).toEqual([0.5, 0.5, 0.5, 0.5]);
  });

  test("inputs stay intact, weights can be left out, and a long call can be cancelled", async ({ api }) => {
    const result = await api.evaluate(async () => {
      const { atlas, qkv, refusal } = window;
      const input = qkv(9000);
      const controller = new AbortController();
      const endless = refusal(atlas.attention(qkv(2_000_000), { weights: false, signal: controller.signal }));
      const result = await atlas.attention(input, { weights: false });
      controller.abort();
      return {
        keys: Object.keys(result),
        length: input.q.data.length,
        last: result.output.data.at(-1),
        endless: await endless,
      };
    });
    expect(result).toEqual({
      keys: ["backend", "output"],
      length: 18_000,
      last: expect.closeTo(1, 3),
      endless: expect.stringMatching(/^aborted/),
    });
  });

  test("auto passes over a software adapter @both", async ({ api }) => {
    expect(await api.evaluate(async () => (await window.atlas.attention(window.qkv())).backend)).toBe("cpu");
  });

  test("asking for WebGPU where there is none rejects @no-webgpu", async ({ api }) => {
    const refusal = await api.evaluate(() =>
      window.refusal(window.atlas.attention(window.qkv(), { backend: "webgpu" })),
    );
    expect(refusal).toMatch(/^backend: .*no WebGPU adapter.*CPU/);
  });
});
