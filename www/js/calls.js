// Turns the worker's jobs into promises, which can be aborted and which survive a restart of the worker.

import { strings } from "../locales/en/glue.js";
import { end, forget, start } from "./client.js";
import { AtlasError, describe } from "./error.js";
import { anySignal } from "./signals.js";

/** @import { Language } from "./language.js" */
/** @import { Reply } from "./client.js" */
/** @typedef {(AbortSignal | undefined)[]} Signals Any aborts the job. An AtlasError as its reason is passed on. */

/**
 * @typedef {object} JobOptions
 * @property {(update: any) => void} [onUpdate] Called with a download's progress, or with each generated token.
 * @property {Language} [language] The language of the job's messages.
 */

/**
 * Sends a job once, and waits for its first reply that is neither progress nor a token.
 * @param {object} job
 * @param {AbortSignal} signal
 * @param {JobOptions} options
 * @returns {Promise<{ id: number, reply: Reply }>}
 */
function attempt(job, signal, { onUpdate, language }) {
  return new Promise((resolve, reject) => {
    /** @param {AtlasError} error */
    const fail = (error) => {
      end(id);
      reject(error);
    };
    const abort = () =>
      fail(signal.reason instanceof AtlasError ? signal.reason : new AtlasError("aborted", strings.aborted));
    /** @param {Reply} reply */
    const onReply = (reply) => {
      const update = reply.progress ?? reply.token;
      if (update) return onUpdate?.(update);
      signal.removeEventListener("abort", abort);
      if (reply.failed) fail(new AtlasError(reply.failed.error.code, reply.failed.text));
      else resolve({ id, reply });
    };
    const id = start(job, onReply, language);
    if (signal.aborted) abort();
    else signal.addEventListener("abort", abort);
  });
}

/**
 * Starts a job and waits for its answer, starting again if the work is lost. On success the job lives on, and the
 * caller ends it.
 * @param {() => object | Promise<object>} makeJob
 * @param {Signals} signals
 * @param {JobOptions} [options]
 */
export async function begin(makeJob, signals, options = {}) {
  const signal = anySignal(signals.filter((given) => given != null));
  for (;;) {
    const job = makeJob();
    // A job that is no promise is not awaited, so that a call's arguments are copied before the call returns.
    const answer = await attempt(job instanceof Promise ? await job : job, signal, options);
    if (!answer.reply.lost) return answer;
  }
}

/**
 * `begin`, for a job that is over once it has answered.
 * @type {(...values: Parameters<typeof begin>) => Promise<Reply>}
 */
export async function ask(...values) {
  const { id, reply } = await begin(...values);
  forget(id);
  return reply;
}

/**
 * Wraps a public function so that every rejection is an AtlasError, also when an argument is not even an object.
 * @template {unknown[]} Arguments
 * @template Result
 * @param {(...values: Arguments) => Promise<Result>} call
 * @returns {(...values: Arguments) => Promise<Result>}
 */
export function guarded(call) {
  return (...values) =>
    call(...values).catch((thrown) => {
      throw thrown instanceof AtlasError ? thrown : new AtlasError("input", strings.argument(describe(thrown)));
    });
}
