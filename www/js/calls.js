// The worker's jobs as promises.

import { strings } from "../locales/en/glue.js";
import { end, start } from "./client.js";
import { AtlasError, describe } from "./error.js";
import { anySignal } from "./signals.js";

/** @import { Language } from "./language.js" */
/** @import { Reply } from "./client.js" */
/** @typedef {(AbortSignal | undefined)[]} Signals Their reason is kept if it is an AtlasError. */

/**
 * @typedef {object} Hearing
 * @property {(news: any) => void} [onNews] Hears a download's progress, or each generated token.
 * @property {Language} [language]
 */

/**
 * @param {object} job
 * @param {AbortSignal} signal
 * @param {Hearing} hearing
 * @returns {Promise<{ id: number, reply: Reply }>}
 */
function attempt(job, signal, { onNews, language }) {
  return new Promise((resolve, reject) => {
    /** @param {AtlasError} error */
    const fail = (error) => {
      end(id);
      reject(error);
    };
    const abort = () =>
      fail(signal.reason instanceof AtlasError ? signal.reason : new AtlasError("aborted", strings.aborted));
    /** @param {Reply} reply */
    const hear = (reply) => {
      if (reply.progress || reply.token) return onNews?.(reply.progress ?? reply.token);
      signal.removeEventListener("abort", abort);
      if (reply.failed) fail(new AtlasError(reply.failed.error.code, reply.failed.text));
      else resolve({ id, reply });
    };
    const id = start(job, hear, language);
    if (signal.aborted) abort();
    else signal.addEventListener("abort", abort);
  });
}

/**
 * Starts a job and waits for its answer, starting again if the work is lost. On success the job lives on, and the
 * caller ends it.
 * @param {() => object | Promise<object>} makeJob
 * @param {Signals} signals
 * @param {Hearing} [hearing]
 */
export async function begin(makeJob, signals, hearing = {}) {
  const signal = anySignal(signals.filter((signal) => signal != null));
  for (;;) {
    const job = makeJob();
    // With no wait where there is none to make, so that a call's arguments are copied before it returns.
    const begun = await attempt(job instanceof Promise ? await job : job, signal, hearing);
    if (!begun.reply.lost) return begun;
  }
}

/** @type {(...values: Parameters<typeof begin>) => Promise<Reply>} */
export async function ask(...values) {
  const { id, reply } = await begin(...values);
  end(id);
  return reply;
}

/**
 * Makes every rejection an AtlasError, also when an argument is not even an object.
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
