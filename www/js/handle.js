// A model or a run in the worker, as the public API holds it.

import { strings } from "../locales/en/glue.js";
import { begin } from "./calls.js";
import { end, isAlive } from "./client.js";
import { AtlasError } from "./error.js";
import { anySignal } from "./signals.js";

/** @import { Reply } from "./client.js" */

/** @param {{ id: number }} held */
const release = ({ id }) => end(id);
/** Frees what a caller forgot to dispose of. */
const forgotten = new FinalizationRegistry(release);

/** Keeps it until it is disposed of, its owner is, or nothing refers to this. If it is lost, it is made again. */
export class Handle {
  #disposal = new AbortController();
  #held = { id: 0 };
  #makeJob;
  #onNews;
  /** @type {Promise<void> | undefined} */
  #making;
  /** @type {Reply} What the worker last said on making it. */
  reply = {};

  /**
   * @param {() => object | Promise<object>} makeJob
   * @param {(news: any) => void} [onNews]
   * @param {Handle} [owner]
   */
  constructor(makeJob, onNews, owner) {
    this.#makeJob = makeJob;
    this.#onNews = onNews;
    // Held so that the owner is not collected while this is in use.
    this.owner = owner;
    /** @type {AbortSignal} */
    this.signal = anySignal([this.#disposal.signal, ...(owner ? [owner.signal] : [])]);
    this.signal.addEventListener("abort", release.bind(null, this.#held));
    forgotten.register(this, this.#held);
  }

  /** @param {AbortSignal} [signal] */
  async make(signal) {
    const { id, reply } = await begin(this.#makeJob, [this.signal, signal], { onNews: this.#onNews });
    [this.#held.id, this.reply] = [id, reply];
  }

  /** @returns {Promise<number>} */
  async id() {
    if (!isAlive(this.#held.id)) await (this.#making ??= this.make().finally(() => (this.#making = undefined)));
    return this.#held.id;
  }

  dispose() {
    this.#disposal.abort(new AtlasError("input", strings.disposed));
  }
}
