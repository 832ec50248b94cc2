// Writes Llama checkpoints with random weights into the served site, for shapes that no open model has.

import { closeSync, copyFileSync, mkdirSync, openSync, rmSync, statSync, writeFileSync, writeSync } from "node:fs";

/**
 * @typedef {object} LlamaShape Named as in `config.json`.
 * @property {number} vocab_size
 * @property {number} hidden_size
 * @property {number} intermediate_size
 * @property {number} num_hidden_layers
 * @property {number} num_attention_heads
 * @property {number} num_key_value_heads
 */
/** @typedef {"BF16" | "F16" | "F32"} Dtype */

/** For each dtype, the bits of 1, those of 1/64, and those of the sign and the mantissa, which are drawn at random. */
const BITS = {
  BF16: { Array: Uint16Array, one: 0x3f80, small: 0x3c80, random: 0x807f },
  F16: { Array: Uint16Array, one: 0x3c00, small: 0x2400, random: 0x83ff },
  F32: { Array: Uint32Array, one: 0x3f800000, small: 0x3c800000, random: 0x807fffff },
};

/**
 * Each tensor's name and shape. The output embeddings are tied to the input's.
 * @param {LlamaShape} shape
 * @returns {[string, number[]][]}
 */
function tensorsOf(shape) {
  const { hidden_size: dModel, intermediate_size: dMlp } = shape;
  const dKv = (dModel / shape.num_attention_heads) * shape.num_key_value_heads;
  const layer = Object.entries({
    input_layernorm: [dModel],
    "self_attn.q_proj": [dModel, dModel],
    "self_attn.k_proj": [dKv, dModel],
    "self_attn.v_proj": [dKv, dModel],
    "self_attn.o_proj": [dModel, dModel],
    post_attention_layernorm: [dModel],
    "mlp.gate_proj": [dMlp, dModel],
    "mlp.up_proj": [dMlp, dModel],
    "mlp.down_proj": [dModel, dMlp],
  });
  /** @type {[string, number[]][]} */
  const tensors = [["model.embed_tokens.weight", [shape.vocab_size, dModel]]];
  for (let index = 0; index < shape.num_hidden_layers; index++) {
    for (const [name, sides] of layer) tensors.push([`model.layers.${index}.${name}.weight`, sides]);
  }
  return [...tensors, ["model.norm.weight", [dModel]]];
}

/** @type {(path: string, shape: LlamaShape, dtype: Dtype) => void} */
function writeWeights(path, shape, dtype) {
  const bits = BITS[dtype];
  const tensors = tensorsOf(shape).map(([name, sides]) => ({ name, sides, count: sides.reduce((a, b) => a * b) }));
  let end = 0;
  const entries = tensors.map(({ name, sides, count }) => {
    const start = end;
    end += count * bits.Array.BYTES_PER_ELEMENT;
    return [name, { dtype, shape: sides, data_offsets: [start, end] }];
  });
  const header = Buffer.from(JSON.stringify(Object.fromEntries(entries)));
  const file = openSync(path, "w");
  writeSync(file, BigUint64Array.of(BigInt(header.length)));
  writeSync(file, header);
  for (const { sides, count } of tensors) {
    const numbers = new bits.Array(count).fill(bits.one);
    if (sides.length > 1) {
      for (let at = 0; at < count; at++) numbers[at] = bits.small | ((Math.random() * 2 ** 32) & bits.random);
    }
    writeSync(file, numbers);
  }
  closeSync(file);
}

/**
 * Gives `work` a checkpoint's id, its hub within the site, and its file's size. The checkpoint is removed afterwards.
 * @template T
 * @param {LlamaShape} shape
 * @param {Dtype} dtype
 * @param {(checkpoint: { id: string, hub: string, bytes: number }) => Promise<T>} work
 */
export async function withRandomLlama(shape, dtype, work) {
  const id = `random/llama-${dtype}`;
  const folder = `${process.env.ATLAS_SITE}/generated/${id}/resolve/main`;
  mkdirSync(folder, { recursive: true });
  try {
    const config = { model_type: "llama", architectures: ["LlamaForCausalLM"], tie_word_embeddings: true, ...shape };
    writeFileSync(`${folder}/config.json`, JSON.stringify(config));
    copyFileSync("tests/reference/tiny/llama-3/tokenizer.json", `${folder}/tokenizer.json`);
    writeWeights(`${folder}/model.safetensors`, shape, dtype);
    return await work({ id, hub: "generated", bytes: statSync(`${folder}/model.safetensors`).size });
  } finally {
    rmSync(folder, { recursive: true });
  }
}
