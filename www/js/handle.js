// The public API's reference to a model or a run that lives in the worker.

import { strings } from "../locales/en/glue.js";
import { begin } from "./calls.js";
import { end, isAlive } from "./client.js";
import { AtlasError } from "./error.js";
import { anySignal } from "./signals.js";

/** @import { Reply } from "./client.js" */

/** @param {{ id: number }} job */
const release = ({ id }) => end(id);
/** Frees what a caller forgot to dispose of. */
const finalizers = new FinalizationRegistry(release);

/**
 * Keeps a model or a run alive until the handle is disposed of, its owner is, or the handle is garbage-collected.
 * If the worker loses the model or run, the handle makes it again when it is next needed.
 */
export class Handle {
  #disposal = new AbortController();
  /** The id is in an object of its own, so that the finalizer can read it without keeping the handle alive. */
  #job = { id: 0 };
  #makeJob;
  #onUpdate;
  /** @type {Promise<void> | undefined} */
  #making;
  /** @type {Reply} The worker's reply when it last made the model or run. */
  reply = {};

  /**
   * @param {() => object | Promise<object>} makeJob Gives the job that makes the model or run.
   * @param {(update: any) => void} [onUpdate] Called with a download's progress, or with each generated token.
   * @param {Handle} [owner] A run's model.
   */
  constructor(makeJob, onUpdate, owner) {
    this.#makeJob = makeJob;
    this.#onUpdate = onUpdate;
    // This reference keeps the owner from being collected while this handle is in use.
    this.owner = owner;
    const signals = [this.#disposal.signal];
    if (owner) signals.push(owner.signal);
    /** @type {AbortSignal} Aborted when this handle or its owner is disposed of. */
    this.signal = anySignal(signals);
    // A closure would refer to `this`, and so keep the handle from being collected.
    this.signal.addEventListener("abort", release.bind(null, this.#job));
    finalizers.register(this, this.#job);
  }

  /**
   * Has the worker make the model or run.
   * @param {AbortSignal} [signal]
   */
  async make(signal) {
    const { id, reply } = await begin(this.#makeJob, [this.signal, signal], { onUpdate: this.#onUpdate });
    this.#job.id = id;
    this.reply = reply;
  }

  /**
   * The id by which other jobs name the model or run, which is first made again if the worker has lost it.
   * @returns {Promise<number>}
   */
  async id() {
    if (!isAlive(this.#job.id)) {
      this.#making ??= this.make().finally(() => (this.#making = undefined));
      await this.#making;
    }
    return this.#job.id;
  }

  dispose() {
    this.#disposal.abort(new AtlasError("input", strings.disposed));
  }
}
