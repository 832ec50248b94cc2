// The exported operators besides `attention`. The native tests cover odd shapes; these cover the way there and back.

import { expect, largestDifference, test } from "./support/fixtures.js";
import { readOperator } from "./support/reference.js";

/** Calls an operator with tensors given as plain lists. */
const call = (api, name, input, options) =>
  api.evaluate(
    async ([name, input, options]) => {
      const typed = (value) => (value?.shape ? { ...value, data: Float32Array.from(value.data) } : value);
      const plain = (value) => (value?.shape ? { ...value, data: [...value.data] } : value);
      const each = (object, change) => Object.fromEntries(Object.entries(object).map(([key, it]) => [key, change(it)]));
      const result = window.atlas[name](each(input, typed), options);
      const refusal = await window.refusal(result);
      return refusal === "resolved" ? each(await result, plain) : refusal;
    },
    [name, input, options],
  );

const expectNear = (found, expected) =>
  expect(largestDifference(found, expected)).toBeLessThan(1e-5 * Math.max(...expected.map(Math.abs)));

const filled = (shape, value = (index) => Math.sin(1.7 * index)) => ({
  shape,
  data: Array.from({ length: shape.reduce((a, b) => a * b) }, (_, index) => value(index)),
});

for (const backend of ["cpu", "webgpu"]) {
  test(`convolveByAttention matches conv2d on ${backend}`, async ({ api }) => {
    for (const name of ["5x5", "stride-2", "multi-channel", "combined"]) {
      const { tensors, settings } = readOperator(`conv2d-${name}`);
      const input = { image: tensors.input, kernel: tensors.weight, bias: tensors.bias };
      const found = await call(api, "convolveByAttention", input, { ...settings, backend });
      expect(found).toMatchObject({ backend, output: { shape: tensors.output.shape } });
      expectNear(found.output.data, tensors.output.data);
    }
    // At α = 0, each head reads the mean of the padded grid.
    const input = { image: filled([1, 2, 3], () => 1), kernel: filled([1, 1, 3, 3], () => 1) };
    const blurred = await call(api, "convolveByAttention", input, { alpha: 0, backend });
    expectNear(blurred.output.data, Array(6).fill((9 * 6) / 20));
  });

  test(`graphAttention matches GATConv on ${backend}`, async ({ api }) => {
    const { tensors } = readOperator("gat-concat-karate");
    const pairs = ({ shape, data }) => data.slice(0, shape[1]).map((source, edge) => [source, data[shape[1] + edge]]);
    const [attSource, attTarget] = [tensors.att_src, tensors.att_dst].map(({ data }) => ({ shape: [3, 4], data }));
    const edges = [...pairs(tensors.edge_index), [0, 1], [5, 5]];
    const input = { features: tensors.x, edges, weight: tensors["lin.weight"], attSource, attTarget };
    const found = await call(api, "graphAttention", input, { backend });
    expectNear(
      found.output.data.map((value, index) => value + tensors.bias.data[index % 12]),
      tensors.output.data,
    );
    expect(found).toMatchObject({ backend, weights: { shape: [190, 3] } });
    const rows = pairs(tensors.weights_edge_index).map((pair) => found.edges.map(String).indexOf(String(pair)));
    expectNear(
      rows.flatMap((row) => found.weights.data.slice(3 * row, 3 * row + 3)),
      tensors.weights.data,
    );
  });

  test(`linearAttention follows its definition in every form on ${backend}`, async ({ api }) => {
    const n = 150;
    const q = filled([2, n, 1]);
    const k = filled([1, n, 1], Math.cos);
    const v = filled([1, n, 1], Math.sqrt);
    const feature = (x) => (x > 0 ? x + 1 : Math.exp(x));
    const expected = q.data.map((query, index) => {
      const weights = k.data.slice(0, (index % n) + 1).map((key) => feature(query) * feature(key));
      return weights.reduce((sum, weight, j) => sum + weight * v.data[j], 0) / weights.reduce((a, b) => a + b, 1e-6);
    });
    for (const form of ["parallel", "recurrent", "chunked", undefined]) {
      const found = await call(api, "linearAttention", { q, k, v }, { form, backend });
      expect(found).toEqual({ backend, output: { shape: [2, n, 1], data: expect.anything() } });
      expectNear(found.output.data, expected);
    }
  });
}

test("each wrong argument is named", async ({ api }) => {
  const one = filled([1, 1]);
  const cube = filled([1, 1, 1]);
  const picture = { image: filled([1, 4, 4]), kernel: filled([1, 1, 3, 3]) };
  const graph = { features: filled([2, 1]), edges: [], weight: one, attSource: one, attTarget: one };
  for (const [name, input, options, message] of [
    ["convolveByAttention", picture, { stride: 1.5 }, /^input: stride must be a whole number/],
    ["convolveByAttention", picture, { padding: -1 }, /^input: padding must be a whole number/],
    ["convolveByAttention", picture, { dilation: Infinity }, /^input: dilation must be a whole number/],
    ["convolveByAttention", picture, { alpha: NaN }, /^input: alpha/],
    ["convolveByAttention", picture, { padding: 1e12 }, /^limit: .*2048/],
    ["convolveByAttention", { image: picture.image }, {}, /^input: kernel must be a tensor/],
    ["graphAttention", { ...graph, edges: [[0, 1, 1]] }, {}, /^input: edges must be/],
    ["graphAttention", { ...graph, edges: [[0, -1]] }, {}, /^input: edges must be/],
    ["graphAttention", { ...graph, edges: [[0, 2]] }, {}, /^input: .*node 2/],
    ["graphAttention", { ...graph, attTarget: filled([1, 2]) }, {}, /^input: attTarget/],
    ["linearAttention", { q: cube, k: cube, v: cube }, { form: "sideways" }, /^input: .*sideways/],
    ["linearAttention", { q: cube, k: cube, v: filled([1, 1, 1], () => NaN) }, {}, /^input: v holds NaN/],
  ]) {
    expect(await call(api, name, input, options)).toMatch(message);
  }
});
