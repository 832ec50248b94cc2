// The page's one worker, started on first use, and again if it stops. `src/protocol.rs` defines the jobs and replies.
//
// A job that works on another's model or run is of that job's family. When a family's work is lost through no fault of
// its own, each member hears `lost`, and whoever began the family begins it again.

import { describe } from "./error.js";
import { glue } from "./language.js";
import { connect } from "./spawn.js";

/** @import { Language } from "./language.js" */
/** @typedef {(strings: typeof glue.en) => string} Wording */
/** @typedef {Record<string, any>} Reply An object with one key, which names its kind. */

/**
 * @typedef {object} Entry
 * @property {(reply: Reply) => void} listener
 * @property {Language} language
 * @property {number} family The id of the job that began it.
 * @property {boolean} canLeaveGpu
 * @property {boolean} [isFromHub] It has opened a model whose files the browser stores.
 */

/** More crashes than this in a minute, with no job to blame, and nothing begins again by itself. */
const MOST_CRASHES = 3;

/** @type {Map<number, Entry>} */
const jobs = new Map();
/** @type {ReturnType<typeof connect> | undefined} */
let connection;
let lastId = 0;
/** @type {number[]} */
let crashTimes = [];
/** @type {unknown} */
let fault;
let hasAskedForPersistence = false;

/** The error for which work has moved from the GPU to the CPU, if it has. */
export const gpuFault = () => fault;

/**
 * @param {import("./error.js").Code} code
 * @param {string} text
 * @returns {Reply}
 */
const failure = (code, text) => ({
  failed: { text, error: { code, message: { key: "error-verbatim", arguments: [["text", { Text: text }]] } } },
});

/** A browser may otherwise remove stored models when it is short of space. Some ask the reader, so this asks once. */
function askForPersistence() {
  if (hasAskedForPersistence) return;
  hasAskedForPersistence = true;
  // Plain HTTP has no `navigator.storage`, and a sandboxed frame is refused.
  navigator.storage?.persist?.().catch(() => {});
}

/** @param {(job: Entry) => Reply | false} replyTo Each job that gets a reply is ended. */
function dismiss(replyTo) {
  const dismissed = [...jobs].map(([id, job]) => ({ id, job, reply: replyTo(job) })).filter(({ reply }) => reply);
  for (const { id } of dismissed) end(id);
  for (const { job, reply } of dismissed) job.listener(/** @type {Reply} */ (reply));
}

/** @type {Parameters<typeof connect>[0]} */
const events = {
  onReply(id, reply) {
    const job = jobs.get(id);
    if (job && reply.opened) job.isFromHub = Boolean(reply.opened.info.revision);
    // The worker gives this code only for the GPU's failures.
    if (!job || reply.failed?.error.code !== "backend") return job?.listener(reply);
    if (!job.canLeaveGpu) return dismiss(({ family }) => family === job.family && reply);
    fault = reply.failed.error;
    dismiss(({ canLeaveGpu }) => canLeaveGpu && { lost: {} });
  },

  onCrash(cause, culprit) {
    connection = undefined;
    const [now, guilty] = [performance.now(), jobs.get(culprit)?.family];
    crashTimes = [...crashTimes.filter((time) => now - time < 60_000), ...(guilty ? [] : [now])];
    dismiss(({ family, language }) =>
      family === guilty || (!guilty && crashTimes.length > MOST_CRASHES)
        ? failure("backend", glue[language].crashed(cause))
        : { lost: {} },
    );
  },

  onNotLoaded(cause) {
    connection = undefined;
    dismiss(({ language }) => failure("network", glue[language].notLoaded(cause ?? glue[language].noWorker)));
  },
};

/**
 * @param {Record<string, any>} job
 * @param {(reply: Reply) => void} listener Never called before this returns.
 * @param {Language} [language] Of whatever the job puts into words.
 * @param {boolean} [isFigure] A figure leaves the GPU even if it was asked for. A call does so only from "auto".
 * @returns {number} The job's id.
 */
export function start(job, listener, language = "en", isFigure = false) {
  const [id, [[kind, fields]]] = [++lastId, Object.entries(job)];
  const parent = jobs.get(fields.run ?? fields.model ?? fields.models?.[0]);
  const backend = "backend" in fields ? (fields.backend ?? "auto") : "cpu";
  const isFree = backend === "auto" || (backend === "webgpu" && isFigure);
  if (kind === "download" && parent?.isFromHub) askForPersistence();
  if (isFree && fault) job = { [kind]: { ...fields, backend: "cpu" } };
  jobs.set(id, {
    listener,
    language,
    family: parent?.family ?? id,
    canLeaveGpu: parent?.canLeaveGpu ?? (isFree && !fault),
  });
  connection ??= connect(events);
  try {
    connection.postMessage({ id, job, language, isTouchDevice: navigator.maxTouchPoints > 0 });
  } catch (thrown) {
    queueMicrotask(() => jobs.get(id)?.listener(failure("input", glue[language].argument(describe(thrown)))));
  }
  return id;
}

/**
 * Whether the worker still has this job, and so its model or run.
 * @param {number} id
 */
export const isAlive = (id) => jobs.has(id);

/**
 * Cancels a job, and frees the model or run that it made.
 * @param {number} id
 */
export function end(id) {
  if (jobs.delete(id)) connection?.postMessage({ id });
}
