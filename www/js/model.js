// A model of the public API, which the worker holds.

import { guarded } from "./calls.js";
import { Handle } from "./handle.js";
import { startRun } from "./run.js";

/** @import * as Atlas from "../attention-atlas.js" */

/**
 * @param {{ revision?: string }} open The fields of `Job::Open` in `src/protocol.rs`.
 * @param {string} name What a saved run calls the model.
 * @param {NonNullable<Parameters<typeof Atlas.loadModel>[1]>} options
 * @returns {Promise<Atlas.Model>}
 */
export async function openModel(open, name, { onProgress, signal }) {
  const handle = new Handle(() => ({ open }), onProgress);
  await handle.make(signal);
  const { layers, heads, kvHeads, decoder, vision, hasChatTemplate, revision } = handle.reply.opened.info;
  const about = [name, revision].filter(Boolean).join("@");
  // If it has to be opened again, it must be the same model.
  open.revision = revision ?? open.revision;
  return {
    layers,
    heads,
    groups: kvHeads,
    decoder: decoder ? { layers: decoder.layers, heads: decoder.heads } : null,
    vision: vision ? { layers: vision.layers, heads: vision.heads } : null,
    hasChatTemplate,
    run: guarded((input, options) => startRun(handle, about, input, options)),
    dispose: () => handle.dispose(),
  };
}
