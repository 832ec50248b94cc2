// Reads what PyTorch recorded in tests/reference.

import { readFileSync } from "node:fs";
import { join } from "node:path";

import { ROOT } from "./servers.js";

const read = (path) => readFileSync(join(ROOT, "tests/reference", path));

/** Tensors as `{ shape, data }` with plain arrays, and the file's metadata. */
export function readTensors(path) {
  const file = read(path);
  const dataStart = 8 + Number(file.readBigUInt64LE());
  const { __metadata__: metadata, ...header } = JSON.parse(file.subarray(8, dataStart));
  const tensors = Object.entries(header).map(([name, { dtype, shape, data_offsets: offsets }]) => {
    const bytes = Uint8Array.from(file.subarray(dataStart + offsets[0], dataStart + offsets[1]));
    const View = { F32: Float32Array, BOOL: Uint8Array, I64: BigInt64Array }[dtype];
    return [name, { shape, data: Array.from(new View(bytes.buffer), Number) }];
  });
  return { ...Object.fromEntries(tensors), metadata };
}

export function readOperator(name) {
  const { metadata, ...tensors } = readTensors(`operators/${name}.safetensors`);
  return { tensors, settings: JSON.parse(metadata.case).settings };
}

export const readJson = (path) => JSON.parse(read(path));

export const cases = readJson("cases.json");

export function readCase(model, name) {
  const stem = `models/${model.replace("/", "--")}/${name}`;
  return { ...readJson(`${stem}.json`), weights: readTensors(`${stem}.safetensors`) };
}
