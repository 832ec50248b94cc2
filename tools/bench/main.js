// Runs the benchmarks and prints a table. `cargo xtask bench` passes it the names of some measures, or none for all.
// docs/performance.md has the method.

import { cpus, totalmem } from "node:os";

import { patching, promptSets } from "./analysis.js";
import { generation } from "./generation.js";
import { billion, halves } from "./halves.js";
import { cpu, fallback, growth, prefix, webgpu } from "./inference.js";
import { interaction } from "./interaction.js";
import { firstBytes, requests } from "./loading.js";
import { memory } from "./memory.js";
import { modelPage } from "./model-page.js";
import { training } from "./training.js";
import { findAdapter, serve } from "./harness.js";

const MEASURES = {
  cpu,
  fallback,
  generation,
  webgpu,
  bytes: firstBytes,
  requests,
  interaction,
  model: modelPage,
  train: training,
  prefix,
  patching,
  prompts: promptSets,
  memory,
  halves,
  billion,
  growth,
};

const requested = process.argv.slice(2);
const unknown = requested.find((name) => !Object.hasOwn(MEASURES, name));
if (unknown) {
  console.error(`There is no measure “${unknown}”. Choose from: ${Object.keys(MEASURES).join(", ")}.`);
  process.exit(2);
}

const url = await serve();
const { agent, adapter, isReal, flags } = await findAdapter(url);
const gibibytes = Math.round(totalmem() / 2 ** 30);
console.log(`${cpus()[0].model}, ${cpus().length} cores, ${gibibytes} GiB; ${agent.match(/Chrome\/\d+/)}`);
console.log(`WebGPU: ${adapter}, which is ${isReal ? "a real GPU" : "software, and no GPU"}\n`);
console.log("| Measure | Found | Target | |\n|---|---|---|---|");
for (const [name, takeMeasure] of Object.entries(MEASURES)) {
  if (requested.length > 0 && !requested.includes(name)) continue;
  for (const { measure, found, target = "", isMet } of await takeMeasure({ url, flags })) {
    const verdict = isMet ? "met" : "**missed**";
    console.log(`| ${measure} | ${found} | ${target} | ${isMet === undefined ? "" : verdict} |`);
  }
}
process.exit();
