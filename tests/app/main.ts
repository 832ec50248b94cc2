// Compiled against the shipped declarations, and run by Vite.

import { AtlasError, type AttentionMap, loadModel, setSite } from "attention-atlas";

const heatmap = document.querySelector("attn-heatmap")!;
const output = document.querySelector("output")!;
document.addEventListener("attn-select", ({ detail }) => (output.value = `head ${detail.head?.toFixed()}`));
setSite("https://example.edu/atlas");

async function show(): Promise<void> {
  const run = await (await loadModel("builtin", { backend: "cpu" })).run({ text: "a cat" });
  const map: AttentionMap = { ...(await run.attention(0)), tokens: run.tokens };
  heatmap.data = map;
  output.value = (await heatmap.export("png", { scale: 1 })).type;
}

show().catch((error) => (output.value = error instanceof AtlasError ? error.code : String(error)));

export async function generate(): Promise<string | null> {
  const model = await loadModel("builtin");
  return (await model.run({ text: "a", generate: { tokens: 2, temperature: 1, topP: 0.9 } })).generatedText;
}

export const firstWeight = (): number | undefined => document.querySelector("attn-worksheet")?.result?.weights.data[0];
export const modelPicture = (): Promise<Blob> | undefined => document.querySelector("attn-model")?.export("svg");

export function misuse(): void {
  // @ts-expect-error A worksheet's result can only be read.
  document.createElement("attn-worksheet").result = null;
  // @ts-expect-error There is no such format.
  void heatmap.export("pdf");
  // @ts-expect-error A map needs its numbers.
  heatmap.data = { shape: [1, 1] };
}

export const accuracy = (): number | undefined => document.querySelector("attn-train")?.result?.accuracy;
