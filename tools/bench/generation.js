// Times a generated token: after a long text against a short one, and against the time just to read the weights.

import { SMOLLM2 } from "./halves.js";
import { inBrowser, median, milliseconds, randomWords } from "./harness.js";

/** @import { Setup, Row } from "./harness.js" */

const ROUNDS = 5;
const TOKENS = 24;

/**
 * Times a WebAssembly loop that loads each of this many bytes once, 16 at a time, and does next to nothing with them.
 * It runs in the page, and gives a function that takes one timing.
 * @param {number} bytes
 */
async function preparePlainRead(bytes) {
  const withLength = (/** @type {number[]} */ content) => [content.length, ...content];
  const name = (/** @type {string} */ text) => withLength([...new TextEncoder().encode(text)]);
  // Local 0 counts the bytes that are left, local 1 is the XOR of all that has been loaded, and local 2 is the length.
  const countDown = [0x20, 0, 0x41, 0xc0, 0, 0x6b, 0x21, 0];
  const loadAt = (/** @type {number} */ offset) => [0x20, 2, 0x20, 0, 0x6b, 0xfd, 0, 4, offset, 0xfd, 0x51];
  const oneStep = [0x20, 1, ...[0, 16, 32, 48].flatMap(loadAt), 0x21, 1, ...countDown];
  const loop = [0x03, 0x40, ...oneStep, 0x20, 0, 0x0d, 0, 0x0b];
  const body = [2, 1, 0x7b, 1, 0x7f, 0x20, 0, 0x21, 2, ...loop, 0x20, 1, 0xfd, 0x1b, 0, 0x0b];
  const module = [
    [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
    [1, ...withLength([1, 0x60, 1, 0x7f, 1, 0x7f])], // The function's type: from an i32 to an i32.
    [2, ...withLength([1, ...name("host"), ...name("memory"), 2, 0, 0])],
    [3, ...withLength([1, 0])],
    [7, ...withLength([1, ...name("read"), 0, 0])],
    [10, ...withLength([1, ...withLength(body)])],
  ];
  const memory = new WebAssembly.Memory({ initial: Math.ceil(bytes / 65_536) });
  // Pages that were never written would all be one page of zeros, which stays in the cache.
  new Uint8Array(memory.buffer).fill(1);
  const { instance } = await WebAssembly.instantiate(Uint8Array.from(module.flat()), { host: { memory } });
  const read = /** @type {(bytes: number) => number} */ (instance.exports.read);
  return () => {
    const start = performance.now();
    read(bytes - (bytes % 64));
    return performance.now() - start;
  };
}

/**
 * The times from each generated token to the next. It runs in the page.
 * @param {import("../../www/attention-atlas.js").Model} model
 * @param {{ text: string, tokens: number }} job
 */
async function tokenGaps(model, { text, tokens }) {
  /** @type {number[]} */
  const times = [];
  const run = await model.run({ text, generate: { tokens } }, { onToken: () => times.push(performance.now()) });
  run.dispose();
  return times.slice(1).map((time, index) => time - times[index]);
}

/** @type {(setup: Setup) => Promise<Row[]>} */
export const generation = (setup) =>
  inBrowser(setup, async (page) => {
    const model = await page.evaluateHandle(
      async (id) => (await import(`${location.origin}/attention-atlas.js`)).loadModel(id, { backend: "cpu" }),
      SMOLLM2.id,
    );
    const plainRead = await page.evaluateHandle(preparePlainRead, SMOLLM2.bytes);
    const gapsAfter = (/** @type {number} */ words) =>
      model.evaluate(tokenGaps, { text: randomWords(words), tokens: TOKENS });
    const timeReads = () => plainRead.evaluate((timeRead) => Array.from({ length: 9 }, timeRead));

    await gapsAfter(16);
    await timeReads();
    const shortGaps = [];
    const longGaps = [];
    const readTimes = [];
    for (let round = 0; round < ROUNDS; round++) {
      longGaps.push(...(await gapsAfter(512)));
      shortGaps.push(...(await gapsAfter(16)));
      readTimes.push(...(await timeReads()));
    }
    /** @type {(measure: string, times: number[], others: number[], maxRatio: number) => Row} */
    const row = (measure, times, others, maxRatio) => {
      const ratio = median(times) / median(others);
      const found = `${milliseconds(median(times))} against ${milliseconds(median(others))}: ${ratio.toFixed(2)}×`;
      return { measure, found, target: `${maxRatio}×`, isMet: ratio <= maxRatio };
    };
    return [
      row("SmolLM2, a token after 512 against one after 16", longGaps, shortGaps, 1.2),
      row("SmolLM2, a token after 16 against a plain read of its weights", shortGaps, readTimes, 1.5),
    ];
  });
