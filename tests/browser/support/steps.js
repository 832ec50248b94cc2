// For every step of every lesson: a control to use, and the effect that it must have. `step-checks.js` runs them.
//
// Controls are found by their position, so that the same table serves each language. Where the languages differ, a
// pair gives the English and the Chinese value. A lesson's steps run in order, and some settings last between them.

import { DIFFERENT, EQUAL, caption, figure, inLanguage, redrawn, step, textOf, value } from "./step-checks.js";

const nth = (page, selector, index) => page.locator(`.exhibit ${selector}`).nth(index);
const click = (selector, index) => (page, language) => nth(page, selector, inLanguage(index, language)).click();
const fill = (selector, index, text) => (page, language) =>
  nth(page, selector, index).fill(String(inLanguage(text, language)));

const slide = (index, position) => fill("input[type=range]", index, position);
const type = (sentence) => fill(".sentence", 0, sentence);
const segment = (index) => click(".segmented button", index);
const chip = (index) => click(".chip", index);
const button = (text) => click(`button:text-is("${text}")`, 0);
const tick = (index) => (page) => nth(page, "input[type=checkbox]", index).check();
const choose = (option) => (page) => nth(page, "select", 0).selectOption(option);
const pressKey = (selector, key, times) => async (page) => {
  for (let count = 0; count < times; count++) await nth(page, selector, 0).press(key);
};
const both = (first, second) => async (page, language) => {
  await first(page, language);
  await second(page, language);
};

const toNumber = (text) => parseFloat(text.replace("−", "-"));
const near = (expected, within) => (text) => Math.abs(toNumber(text) - expected) <= within;
const above = (limit) => (text) => toNumber(text) > limit;
const below = (limit) => (text) => toNumber(text) < limit;

/** The dot product of the 64-dimensional sinusoids of two neighbouring positions, wherever they are. */
const NEIGHBOUR_DOT = Array.from({ length: 32 }, (_, i) => Math.cos(1e4 ** (-i / 32))).reduce((a, b) => a + b);

export const STEPS = {
  memory: {
    story: step(
      fill(".story", 0, ["John went to the garden. John took the apple.", "约翰去了花园。约翰拿起了苹果。"]),
      value("answer", ["garden", "花园"]),
    ),
    // The first hop finds who took the apple, and the second gives all its weight to where he went.
    match: step(
      segment(1),
      figure([/garden\.\s+\S+\s+1\.00/, /花园。\s+\S+\s+1\.00/]),
      value("largest", near(1, 0.01)),
    ),
    hops: step(segment(2), figure([/Hop 3/, /第 3 跳/]), value("answer", ["garden", "花园"])),
    depth: step(segment(0), figure(/4\d\.\d%/)),
    order: step(tick(0), value("two", below(90))),
  },
  average: {
    search: step(type("###"), value("weight", near(1 / 8, 0.006))),
    // The query then lies along the upward axis, where key B is.
    hull: step(pressKey(".grip.query", "ArrowLeft", 8), value("best", "B")),
    temperature: step(slide(0, 2), value("weight", near(1 / 4, 0.006))),
    scale: step(slide(0, 8), value("deviation", near(16, 1))),
    masks: step(segment(2), value("seen", "4")),
    // Four heads share eight dimensions.
    heads: step(slide(0, 2), value("each", "2"), EQUAL),
    it: step(segment(1), value("weight", "0.59")),
  },
  transformer: {
    flow: step(chip(7), value("next", "fox")),
    sinusoids: step(slide(0, 30), value("position", "30"), value("neighbour", near(NEIGHBOUR_DOT, 0.006))),
    // The chosen word is at index 5 of a sentence that now starts at 24.
    rotary: step(slide(0, 24), value("position", "29"), EQUAL),
    alibi: step(slide(0, 2), value("decay", near(Math.exp(-1 / 8), 6e-4))),
    cost: step(slide(2, 3), value("path", "16")),
    cross: step(segment(1), value("translation", "Le chat noir est à la maison.")),
  },
  bert: {
    mask: step(chip([5, 4]), value("guess", ["in", "火"])),
    "next-word": step(chip(5), value("guess", "the")),
    "next-sentence": step(segment(1), value("probability", ["<0.0001", "0.19"])),
    "fine-tuning": step(segment(1), value("sentiment", "NEGATIVE")),
    "late-edit": step(segment(1), value("bert", above(0.1)), value("gpt", "0")),
  },
  "non-local": {
    reach: step(slide(0, 5), value("reached", "121")),
    // The dot products sum to 11.89 at a sharpness of 20, and are proportional to it.
    pairwise: step(slide(0, 60), value("dot", near(3 * 11.89, 0.03)), value("gaussian", "1.000")),
    denoise: step(slide(0, 0), value("noisy", "0.000")),
    // The step opens on the plain Gaussian, which is not self-attention.
    identity: step(choose("embedded"), value("difference", /^0$|10⁻/), EQUAL),
  },
  vision: {
    patches: step(slide(0, 4), value("numbers", "768")),
    embedding: step(tick(0), DIFFERENT),
    "class-token": step(click(".thumbnail", 1), value("class", "espresso")),
    queries: step(slide(1, 0), value("found", "100")),
    matching: step(tick(0), figure(/A cup\s+#71 .*B cup\s+#71 .*#(?!71)/s)),
  },
  gat: {
    // With a₂ = 0, the output is the mean of (1, 0), (2, 1), (0, −2) and (−1, 1).
    update: step(fill(".number", 3, 0), value("output", "(0.50, 0.00)")),
    heads: step(slide(0, 2), value("width", "16")),
    train: step(slide(0, 100), value("accuracy", above(85))),
    // Member 11 knows only member 0, who knows 16.
    compare: step(slide(0, 11), value("sum", near(1 / 2 + 1 / Math.sqrt(2 * 17), 0.006))),
    ranking: step(slide(0, 150), figure(/GATv2\D+8/)),
  },
  interpret: {
    syntax: step(choose("determiners"), value("best", "fence")),
    objects: step(slide(0, 100), value("kept", "256")),
    rollout: step(
      slide(0, 0),
      value("own", (text) => toNumber(text) >= 0.5),
    ),
    sinks: step(pressKey("[data-part=scores] [role=application]", "ArrowUp", 5), value("layer", "0")),
    // The map is labelled with the new tokens.
    induction: step(type("cat dog fish bird cat dog fish"), figure(/fish\s+bird\s+cat/), value("score", above(0.7))),
    ablation: step(tick(0), figure(/0\.446/)),
  },
  variants: {
    windows: step(slide(0, 0), value("pairs", String(3 * 64 - 2))),
    swin: step(slide(0, 0), value("pairs", "1,024")),
    hard: step(slide(0, 10), value("error", below(6))),
    // With 16 buckets, each of the 64 patches meets fewer than 8 others on average.
    hashing: step(
      slide(0, 3),
      value("pairs", (text) => Number(text) < 64 * 8),
    ),
    // At full rank, and with a key-value head for every query head, nothing is approximated.
    "low-rank": step(slide(0, 5), value("error", "0%"), EQUAL),
    exact: step(slide(0, 2), value("error", "0%"), EQUAL),
    cost: step(choose("swin"), value("name", "Swin")),
  },
  // The sentence has 9 words in English and 11 characters in Chinese.
  mixing: {
    band: step(segment(3), textOf(".mixers .chosen", /^(Attention|注意力)\s.*\s(81|121)\s/s)),
    graph: step(slide(0, 5), redrawn("wires"), value("graph", ["27", "33"])),
    triangle: step(pressKey(".pointed > div", "ArrowDown", 1), redrawn("wires"), value("triangle", ["45", "66"])),
    full: step(tick(0), redrawn("wires"), value("full", ["81", "121"])),
    compare: step(tick(0), redrawn("full")),
  },
  cnn: {
    kernel: step(button("5×5"), value("taps", "25")),
    heads: step(button("3×3"), value("heads", "9")),
    // Each of the four nearest pixels takes a weight of e⁻⁴⁶.
    sharpen: step(slide(0, 46), value("leak", /^4\.2\s×\s10⁻²⁰$/), EQUAL),
    stride: step(slide(0, 3), value("side", "16")),
    shift: step(tick(0), DIFFERENT),
    break: step(tick(0), DIFFERENT),
    train: step(slide(0, 400), value("miss", below(0.06))),
    // A reach of 2 gives the swapped word five dynamic weights.
    lightweight: step(segment(1), value("dynamic", "5"), value("lightweight", "0")),
    limits: step(both(slide(0, 0), slide(1, 0)), figure(/0\.0004/)),
    resnet: step(slide(0, 2), value("attention-class", "window screen"), DIFFERENT),
    // These losses are PyTorch's, from `tests/reference/fitted.json`.
    "fitted-text": step(slide(0, 144), caption(/\b144\b.*\b6\.14\b/)),
    "fitted-image": step(slide(0, 144), caption(/\b144\b.*\b1\.66\b/)),
  },
  gnn: {
    // The first message to arrive is B's.
    messages: step(slide(0, 1), textOf(".ledger [data-part=messages]:not(.awaited)", /^B\s/), EQUAL),
    // The step opens on the mean, which gives B a quarter. Attention gives it another weight.
    weights: step(segment(2), figure(/\bB\t(?!0\.25)0\.\d\d/), value("total", near(1, 0.001))),
    depth: step(slide(0, 0), value("reached", "1")),
    sentence: step(type(["one two three", "一二三"]), value("edges", "9")),
    // Head 0 of layer 0 looks one token back.
    "real-head": step(
      slide(0, 0),
      caption([/from one to two is 1\.00/, /从 二\[2\/3\] 到 二\[3\/3\] 的边：1\.00/]),
      EQUAL,
    ),
    masks: step(choose("causal"), value("edges", "6")),
    order: step(click("button.primary", 0), caption(["one three two", "一 三 二"]), EQUAL),
    break: step(tick(0), DIFFERENT),
    // Both stars end on the same colour.
    limits: step(slide(0, 8), figure(/(\d\.\d\d\s+\d\.\d\d\s+\d\.\d\d).*8.*\1/s)),
    // GPT-2's losses with one edge, and with a window of 16 and the first token, are 6.42 and 4.14 in PyTorch.
    "strongest-edges": step(slide(0, 0), value("loss", "6.42"), EQUAL),
    window: step(tick(0), textOf(".token-losses .after", "4.14")),
  },
  rnn: {
    similarity: step(segment(2), figure([/Features φ\(q\)/, /特征 φ\(q\)/]), value("negative", "0")),
    // Multiplying the left pair first takes 2n²d multiplications, with n = 256 and d = 16.
    brackets: step(slide(0, 256), value("left", "2,097,152"), EQUAL),
    state: step(slide(0, 1), caption([/reads 2 keys/, /读取 2 个键/]), EQUAL),
    chunks: step(slide(0, 1), value("chunks", "8")),
    cost: step(click("button.primary", 0), redrawn("time"), value("length", "4,096")),
    break: step(tick(1), value("agreeing", "1")),
    recall: step(slide(0, 40), value("error", above(1))),
    // The delta rule replaces a value that is written twice, where the plain sum keeps both.
    forgetting: step(choose("delta"), value("rewritten", "0.00"), EQUAL),
    // With no query left, softmax is even: the largest weights of three words are 1, 1/2 and 1/3.
    limits: step(both(type("one two three"), slide(0, 0)), figure(/0\.61/)),
    "linear-swap": step(segment(4), textOf(".token-losses .after", "7.32"), value("linear", "7.08")),
    "trained-recurrence": step(type("abcdabcdabcd"), value("answers", "8"), value("right", "8"), EQUAL),
  },
};

/** The choice that the figure bears out, for each of a lesson's questions in turn. */
export const ANSWERS = {
  memory: ["far-worse"],
  average: ["mean"],
  transformer: ["same"],
  bert: ["bert"],
  "non-local": ["embedded"],
  vision: ["apart"],
  gat: ["one"],
  interpret: ["some"],
  variants: ["none"],
  mixing: ["cnn"],
  cnn: ["border", "rises"],
  gnn: ["same", "most"],
  rnn: ["last"],
};
