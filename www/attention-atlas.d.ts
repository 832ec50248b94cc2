// The public surface of `attention-atlas.js`. Every name here keeps its meaning in later releases.
// Importing the module registers the elements. It needs no init call, and works from another origin.
// Layers, heads and tokens count from 0, in the API and on screen. docs/api.md has the elements and the limits.

/** Row-major. */
export interface Tensor {
  shape: number[];
  data: Float32Array;
}

/** "auto" takes WebGPU on a hardware adapter that a quick timing finds faster than the CPU, and the CPU otherwise.
 *  "webgpu" takes any adapter, software included, and rejects if there is none. */
export interface ComputeOptions {
  backend?: "auto" | "webgpu" | "cpu";
  signal?: AbortSignal;
}
/** Where the work really ran. */
export interface Computed {
  backend: "webgpu" | "cpu";
}

/** Every rejection. The message names the cause and what to do. The next call works as usual. */
export class AtlasError extends Error {
  code: "input" | "limit" | "unsupported" | "network" | "backend" | "aborted";
  /** From `readFile`: the guesses that it had made when it refused the file. Its options can overrule them. */
  reading?: Reading;
}

// ---- Operators. Inputs are left intact. Wrong shapes and non-finite values reject with "input".

/** q: [heads, n, d]; k: [groups, m, d]; v: [groups, m, dv]; groups divides heads. */
export interface Qkv {
  q: Tensor;
  k: Tensor;
  v: Tensor;
}

/** weights: [heads, n, m]; output: [heads, n, dv]. A query that may see no key gives zeros.
 *  Weights past a stated size reject with "limit"; `weights: false` leaves them out and needs no n * m memory. */
export function attention(
  input: Qkv,
  options?: ComputeOptions & {
    scale?: number; // default 1/sqrt(d)
    mask?: "causal" | Tensor; // causal: query i sees keys up to i + m - n. Tensor: [n, m], non-zero = may attend
    bias?: Tensor; // [heads, n, m], added to the scaled scores
    weights?: boolean;
  },
): Promise<Computed & { weights?: Tensor; output: Tensor }>;

/** Runs K*K attention heads. As alpha grows, output [out, h', w'] tends to PyTorch's conv2d.
 *  image: [in, h, w]; kernel: [out, in, K, K], K odd; bias: [out]. Zero padding defaults to dilation * floor(K/2). */
export function convolveByAttention(
  input: { image: Tensor; kernel: Tensor; bias?: Tensor },
  options?: ComputeOptions & { alpha?: number /* 46 */; stride?: number; dilation?: number; padding?: number },
): Promise<Computed & { output: Tensor }>;

/** One GAT layer, heads concatenated, before bias and activation. Edges are [source, target];
 *  duplicates are dropped and each node gets one self-loop. features: [nodes, f];
 *  weight: [heads * width, f]; attSource, attTarget: [heads, width].
 *  Gives output [nodes, heads * width], and weights [edges, heads] for the edges it returns. */
export function graphAttention(
  input: { features: Tensor; edges: [number, number][]; weight: Tensor; attSource: Tensor; attTarget: Tensor },
  options?: ComputeOptions,
): Promise<Computed & { output: Tensor; edges: [number, number][]; weights: Tensor }>;

/** Causal, normalised attention with the feature map elu + 1, unscaled, and 1e-6 added to the
 *  denominator. Each form is its own computation; "chunked" is the default. Query i sees keys up to i + m - n. */
export function linearAttention(
  input: Qkv,
  options?: ComputeOptions & { form?: "parallel" | "recurrent" | "chunked" },
): Promise<Computed & { output: Tensor }>;

// ---- Models

/** source: "builtin", a hub id such as "google-bert/bert-base-uncased", or the files of a folder.
 *  Files come from `${hub}/${id}/resolve/${revision}/${file}`. Weights are read when first needed.
 *  A model that does not fit beside the page's others rejects with "limit". */
export function loadModel(
  source: string | File[],
  options?: ComputeOptions & {
    hub?: string; // default: the site's own mirror if it has one, else https://huggingface.co
    revision?: string;
    readRows?: boolean; // default true; false reads the whole embedding table, so requests reveal no tokens
    onProgress?: (progress: { loaded: number; total: number }) => void;
  },
): Promise<Model>;

export interface Model {
  layers: number; // of the "self" stack: the only one, or the encoder. A ResNet has 0 layers and 0 heads
  heads: number;
  groups: number; // of heads that share their keys and values
  decoder: { layers: number; heads: number } | null; // of "decoder" and "cross"
  vision: { layers: number; heads: number } | null; // of "vision": a vision-language model's vision encoder
  hasChatTemplate: boolean; // whether a run can take `messages`
  /** Text past the model's length rejects with "limit", giving both counts. The signal also cancels the run's later
   *  calls. `onToken` hears the tokens of one character together, once it is whole. */
  run(
    input: RunInput,
    options?: { signal?: AbortSignal; onToken?: (token: { id: number; label: string }) => void },
  ): Promise<Run>;
  /** Frees the weights, and disposes of the model's runs. */
  dispose(): void;
}

export interface Message {
  role: "system" | "user" | "assistant";
  content: string;
}

export interface RunInput {
  text?: string;
  textPair?: string;
  /** In place of `text`. The checkpoint's chat template renders them, and then begins the assistant's turn. An image
   *  goes before the first user message. */
  messages?: Message[];
  target?: string; // an encoder-decoder's output; generated greedily if absent
  image?: Blob; // for an image model or a vision-language model; other models reject it
  imageSize?: "full" | "small"; // "small" gives DETR half its usual width and height
  /** A ResNet only: each convolution wider than 1 x 1 is computed by attention heads of this sharpness,
   *  as `convolveByAttention` does. Without it, they are plain convolutions. */
  alpha?: number;
  /** Adds up to `tokens` to the text or the target, and stops before an end token. Temperature 0 (the default) is
   *  greedy, and topK 0 (the default) keeps every token. topP is nucleus sampling: it keeps the fewest likeliest tokens
   *  whose probabilities add up to it, and 1 (the default) keeps every token. */
  generate?: { tokens: number; temperature?: number; topK?: number; topP?: number; seed?: number };
  ablate?: [number, number][]; // [layer, head] of "self": that head's output is zeroed, after any edits
  edits?: Edit[];
  swaps?: Swap[];
}

/** A hook point in a block, named as in TransformerLens or close to it. Layers, heads and positions count from 0.
 *  resid_pre, resid_mid, resid_post, attn_out, mlp_out: [tokens, width]. In a post-norm model such as BERT,
 *    resid_mid and resid_post come after their norms.
 *  mlp_hidden: [tokens, inner width], after the activation and any gate.
 *  q, z: [heads, tokens, d]; k, v: [groups, keys, d]. q and k are as the scores use them, after any RoPE.
 *  scores: [heads, queries, keys], scaled and biased, and -Infinity where masked. pattern: the same, after softmax. */
export type Site =
  | "resid_pre"
  | "q"
  | "k"
  | "v"
  | "scores"
  | "pattern"
  | "z"
  | "attn_out"
  | "resid_mid"
  | "mlp_hidden"
  | "mlp_out"
  | "resid_post";

/** Overwrites one site of the "self" stack: all of it, or one head (a group, for k and v) and one position (a query).
 *  "mean" is the mean over this run's positions. A Run gives its own value there; it must be of the same model and
 *  have as many tokens. Edits apply in order. A masked score stays masked. */
export interface Edit {
  site: Site;
  layer: number;
  head?: number;
  position?: number;
  value: "zero" | "mean" | Run;
}

/** Another rule for the weights of one head, one layer or all of the "self" stack. It reads the model's own q, k and v,
 *  and never shows a key that the model's own mask hides. Where several swaps cover a head, the last one counts.
 *  Edits of "pattern" come after it. */
export interface Swap {
  layer?: number;
  head?: number;
  rule: Rule;
}

export type Rule =
  | { type: "top-k"; k: number } // softmax over each query's k highest scores, and any that tie with the lowest
  | { type: "window"; size: number; sinks?: number } // softmax over |query - key| < size, and the first `sinks` keys
  | { type: "uniform" }
  | { type: "linear" }; // elu + 1 of q and k, unscaled, 1e-6 added to the denominator

export type Prediction = { id: number; label: string; probability: number };

/** In a vision-language model, "self" is the language model's attention, and "vision" is the vision encoder's. */
export type Kind = "self" | "decoder" | "cross" | "vision";

export interface Run extends Computed {
  ids: number[];
  /** Readable labels, one for each id. */
  tokens: string[];
  /** What the decoder is fed: its start token, then the target without its end token. */
  decoderIds: number[] | null;
  decoderTokens: string[] | null;
  /** What was generated, as plain text, with any space that parts it from the text given.
   *  `null` if the model cannot generate. */
  generatedText: string | null;
  /** For an image: the patch grid, the tokens before it, and the part of the image it covers, as
   *  [x0, y0, x1, y1] in the upright image's pixels. `ids` and `tokens` are then empty, except in a vision-language
   *  model, where this is the grid of "vision". */
  grid: { rows: number; columns: number; leading: number; box: number[] } | null;
  /** In a vision-language model: where in `ids` the image's tokens start. They cover the whole image, row by row. */
  imageTokens: { start: number; rows: number; columns: number } | null;
  /** [heads, queries, keys]. Computes no further than this layer; layer 0 reads only what it needs. */
  attention(layer: number, kind?: Kind): Promise<Tensor>;
  /** The value that the run went on with, after any edit. */
  activation(site: Site, layer: number, kind?: Kind): Promise<Tensor>;
  /** [vocabulary] or [classes]. `position` defaults to where `top` looks. */
  logits(position?: number): Promise<Tensor>;
  /** A causal model's mean cross-entropy of each next token, in nats. Generated tokens count too. */
  loss(): Promise<number>;
  /** At `position`. Without one: at the mask, else at the last position, or over classes or detected objects, and
   *  empty for a model with no head. */
  top(count?: number, position?: number): Promise<Prediction[]>;
  /** The logit lens: that layer's resid_post, through all that follows the last block. In a model with a decoder, it is
   *  a layer of the decoder. `position` and `count` default as in `top`. */
  lens(layer: number, position?: number, count?: number): Promise<Prediction[]>;
  /** Direct logit attribution in a pre-norm decoder, with the final norm's scale held at this run's.
   *  `total` is logit[token] - logit[minus]. heads: [layers, heads]; mlps: [layers]; `rest` is the embeddings and the
   *  biases outside the MLPs, with whatever edits wrote to the residual stream. The parts add up to the total. */
  attribution(of: {
    token: number;
    minus?: number;
    position?: number;
  }): Promise<{ heads: Tensor; mlps: Tensor; rest: number; total: number }>;
  /** Those that score above the threshold (default 0.9), in query order.
   *  box: [x0, y0, x1, y1] in the image's pixels. */
  detections(threshold?: number): Promise<{ query: number; label: string; score: number; box: number[] }[]>;
  /** Every map but those of "vision", with the tokens, as safetensors that `readFile` and Python read. */
  save(): Promise<Blob>;
  /** Frees the run's activations. Until then they count against the page's memory. */
  dispose(): void;
}

// ---- Files. docs/files.md has the formats and limits.

export function readFile(file: Blob, options?: ReadOptions): Promise<ReadMap | ReadGraph>;

/** A column by its name in the header or its number from 0, or an edge's attribute or an array by its name. */
export type Column = string | number;

/** What the reader has to guess. A reading has those that apply to its file, and the options overrule them. */
export interface Switches {
  header?: boolean; // a table's first row names its columns
  labels?: boolean; // a matrix's first column names its rows
  source?: Column; // or the query
  target?: Column; // or the key
  weight?: Column | null; // null: the edges have no weights
  layout?: "matrix" | "list"; // a list has an edge, or a cell of a map, on each row
  separator?: "comma" | "semicolon" | "tab" | "bar" | "space";
  decimal?: "." | ","; // the other mark parts thousands
  comments?: boolean; // rows such as "#rust,web" are comments
  blocks?: boolean; // each block of a table's rows is a map of its own
  array?: string; // holds the maps or the edges; of a stack, its first
  padding?: boolean; // keeps the positions that attention_mask hides
}

export interface ReadOptions extends Omit<Switches, "weight"> {
  weight?: Column | null | false;
  as?: "map" | "graph"; // settles a file that could be either
  batchItem?: number | "mean";
  kind?: Kind; // picks a stack of a saved encoder-decoder run
  axes?: string; // one of `reading.axes`
  signal?: AbortSignal;
}

/** A switch's value, and those that it could have, for a menu. */
export interface Choice {
  name: keyof Switches;
  value: Column | boolean | null;
  options: { value: Column | boolean | null; label: string }[];
}

/** What the reader chose, and what else it could have. In `axes` and `kinds`, the first was taken. */
export interface Reading extends Switches {
  other: "map" | "graph" | null; // the form that the file could also be read in
  axes: string[]; // what the axes before queries and keys could be, such as "layers-heads"
  kinds: Kind[];
  batch: number;
  choices: Choice[];
  notes: string[]; // each row, column or array that was left out, and each doubtful guess
}

/** Its shape has all four axes. */
export interface ReadMap extends AttentionMap {
  type: "map";
  queryTokens: string[] | null; // as the file has them
  keyTokens: string[] | null;
  batch: number;
  warnings: string[];
  reading: Reading;
}

export interface ReadGraph extends Graph {
  type: "graph";
  /** As the file says. An asymmetric matrix or edge_index is directed.
   *  A symmetric one, or a bare edge list, gives null. */
  directed: boolean | null;
  warnings: string[];
  reading: Reading;
}

// ---- Graphs

/** The `data` of an `<attn-graph>`. As JSON, it has lists for typed arrays. */
export interface Graph {
  type?: "graph";
  nodes: string[];
  edges: [number, number][]; // [source, target]; an undirected edge stands once
  directed?: boolean | null;
  weights?: Tensor; // [edges, heads], shown as they are
  layerHeads?: number[]; // with several layers, how many of the weights' columns belong to each
  warnings?: string[];
  features?: Tensor; // [nodes, f]; without them, a node's only feature is which node it is
  labels?: number[]; // classes from 0; a negative one is unknown
  split?: { train: number[]; validation: number[]; test: number[] }; // default: every tenth node of a class trains
}

// ---- Elements. docs/api.md has their attributes.

/** The `data` of an `<attn-heatmap>`. shape: [layers, heads, queries, keys]; the first axes may be left out.
 *  -Infinity marks a masked cell, and a head that is all -Infinity is one that its layer lacks. */
export interface AttentionMap extends Tensor {
  type?: "map";
  tokens?: string[] | null; // for both axes
  queryTokens?: string[] | null;
  keyTokens?: string[] | null;
  causal?: boolean; // draws the cells past the diagonal as masked
  slidingWindows?: number[]; // for each layer, masks the cells with |query - key| >= this size; 0 is no window
  about?: string; // where the maps came from, such as a model and its revision; exports record it
  grid?: object; // from a saved image run: where its patches lie. Pass it on as it is
  batch?: number;
  warnings?: string[]; // shown above the figure
}

/** Null where nothing is chosen, and for the mean of the heads. */
export interface Selection {
  kind: Kind;
  layer: number | null;
  head: number | null;
  query: number | null;
  key: number | null;
}

export interface AtlasEventMap {
  "attn-ready": CustomEvent<null>;
  "attn-error": CustomEvent<AtlasError>;
  "attn-select": CustomEvent<Selection>;
}

/** The options of an SVG or a PNG. */
export interface ExportOptions {
  /** The printed width, such as "3.25in" or "85mm" (or in cm or pt). The figure is laid out again for it. */
  width?: string;
  /** The labels' size in points, from 4 to 72 (default 8). It needs a `width`. */
  fontSize?: number;
  /** Whether to draw the caption (default true). */
  caption?: boolean;
  /** Whether to draw the box around the selected cell or patch (default true). */
  selection?: boolean;
  /** Whether to draw the credit line (default true). Its record stays in the file's metadata. */
  credit?: boolean;
  /** Draws these heads as a panel with one colour bar, in place of the figure on screen. */
  heads?: [layer: number, head: number][];
  /** A PNG's pixels along each CSS pixel, from 1 to 4 (default 2). With a `width`, it has 150 × `scale` dpi. */
  scale?: number;
}

export interface AtlasElement extends HTMLElement {
  /** Waits for the figure. Only maps can be saved as "html", and only a live run as "safetensors". */
  export(format: "svg" | "png" | "csv" | "html" | "safetensors", options?: ExportOptions): Promise<Blob>;
}

export interface HeatmapElement extends AtlasElement {
  data?: AttentionMap | null;
}
export interface GraphElement extends AtlasElement {
  data?: Graph | null;
}

/** Attention by hand. `q`, `k` and `v` are matrices, such as "1 0; 0 1". docs/worksheet.md has the other attributes. */
export interface WorksheetElement extends AtlasElement {
  /** weights: [queries, keys], or [heads, queries, keys] for two heads; output: [queries, dimensions], after any W_O.
   *  They are unrounded, and given even if their steps are hidden. It is null unless `status` is "ready". */
  readonly result: { weights: Tensor; output: Tensor } | null;
}

/** A tiny sequence model in training. docs/training.md has its attributes, such as `task`, `mixer` and `step`. */
export interface TrainElement extends AtlasElement {
  /** On sequences that it did not train on. The loss is in nats. It is null unless `status` is "ready". */
  readonly result: { step: number; loss: number; accuracy: number } | null;
}

/** Names the hosted copy that shared links lead to. By default it is the folder of this module; a bundle has none. */
export function setSite(address: string): void;

declare global {
  interface HTMLElementTagNameMap {
    "attn-analysis": AtlasElement;
    "attn-chat": AtlasElement;
    "attn-explorer": AtlasElement;
    "attn-heatmap": HeatmapElement;
    "attn-graph": GraphElement;
    "attn-lesson": AtlasElement;
    "attn-model": AtlasElement;
    "attn-playlist": AtlasElement;
    "attn-train": TrainElement;
    "attn-worksheet": WorksheetElement;
  }
  interface GlobalEventHandlersEventMap extends AtlasEventMap {}
}
