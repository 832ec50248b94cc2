// The page's one worker, started on first use, and again if it stops. `src/protocol.rs` defines the jobs and replies.
//
// Jobs form trees: one that works on another's model or run has the same root as that job. When a tree's work is lost
// through no fault of its own, each of its jobs gets the reply `lost`, and whoever started the root starts it again.

import { describe } from "./error.js";
import { glue } from "./language.js";
import { connect } from "./spawn.js";

/** @import { Language } from "./language.js" */
/** @typedef {Record<string, any>} Reply An object with one key, which names its kind. */

/**
 * @typedef {object} ActiveJob What the page remembers of a job that has not ended.
 * @property {(reply: Reply) => void} listener
 * @property {Language} language
 * @property {number} rootId The id of the first job in its tree.
 * @property {boolean} canUseCpuInstead Whether it moves to the CPU if the GPU fails.
 * @property {boolean} [isFromHub] Whether it has opened a model whose files the browser stores.
 */

/** If the worker crashes more often than this in a minute, with no job to blame, jobs fail instead of restarting. */
const MAX_CRASHES = 3;
const CRASH_WINDOW_MS = 60_000;

/** @type {Map<number, ActiveJob>} By their ids. */
const jobs = new Map();
/** @type {ReturnType<typeof connect> | undefined} */
let connection;
let lastId = 0;
/** @type {number[]} When the worker has lately crashed with no job to blame. */
let crashTimes = [];
/** @type {unknown} */
let gpuError;
let hasAskedForPersistence = false;

/** The error for which work has moved from the GPU to the CPU, if it has. */
export const gpuFault = () => gpuError;

/**
 * Makes a `failed` reply in the form that the worker gives its own.
 * @param {import("./error.js").Code} code
 * @param {string} text
 * @returns {Reply}
 */
const failure = (code, text) => ({
  failed: { text, error: { code, message: { key: "error-verbatim", arguments: [["text", { Text: text }]] } } },
});

/**
 * Asks the browser to keep stored models even when it is short of space. Some browsers put the question to the reader,
 * so this asks only once.
 */
function askForPersistence() {
  if (hasAskedForPersistence) return;
  hasAskedForPersistence = true;
  // Plain HTTP has no `navigator.storage`, and a sandboxed frame is refused.
  navigator.storage?.persist?.().catch(() => {});
}

/**
 * Ends some jobs, and gives each a last reply. All end before any listener runs, since that may start a job.
 * @param {(job: ActiveJob) => Reply | undefined} lastReplyTo Gives nothing for a job that goes on.
 */
function endJobs(lastReplyTo) {
  const ended = [];
  for (const [id, job] of jobs) {
    const reply = lastReplyTo(job);
    if (reply) ended.push({ id, job, reply });
  }
  for (const { id } of ended) end(id);
  for (const { job, reply } of ended) job.listener(reply);
}

/** @type {Parameters<typeof connect>[0]} */
const events = {
  onReply(id, reply) {
    const job = jobs.get(id);
    if (!job) return;
    if (reply.opened) job.isFromHub = Boolean(reply.opened.info.revision);
    // The worker gives this code only for the GPU's failures.
    const hasGpuFailed = reply.failed?.error.code === "backend";
    if (!hasGpuFailed) {
      job.listener(reply);
    } else if (job.canUseCpuInstead) {
      gpuError = reply.failed.error;
      endJobs(({ canUseCpuInstead }) => (canUseCpuInstead ? { lost: {} } : undefined));
    } else {
      endJobs(({ rootId }) => (rootId === job.rootId ? reply : undefined));
    }
  },

  onCrash(cause, runningJobId) {
    connection = undefined;
    const now = performance.now();
    const blamedRootId = jobs.get(runningJobId)?.rootId;
    crashTimes = crashTimes.filter((time) => now - time < CRASH_WINDOW_MS);
    if (!blamedRootId) crashTimes.push(now);
    const keepsCrashing = !blamedRootId && crashTimes.length > MAX_CRASHES;
    endJobs(({ rootId, language }) => {
      if (rootId === blamedRootId || keepsCrashing) return failure("backend", glue[language].crashed(cause));
      return { lost: {} };
    });
  },

  onNotLoaded(cause) {
    connection = undefined;
    endJobs(({ language }) => failure("network", glue[language].notLoaded(cause ?? glue[language].noWorker)));
  },
};

/**
 * Sends a job to the worker. It lives until `end` is called.
 * @param {Record<string, any>} job An object with one key, which names its kind.
 * @param {(reply: Reply) => void} listener Never called before this returns.
 * @param {Language} [language] The language of the job's messages.
 * @param {boolean} [isFigure] If the GPU fails, a figure's job moves to the CPU even if it asked for "webgpu".
 *   A call of the API moves only if it asked for "auto".
 * @returns {number} The job's id.
 */
export function start(job, listener, language = "en", isFigure = false) {
  const id = ++lastId;
  const [kind, fields] = Object.entries(job)[0];
  const parent = jobs.get(fields.run ?? fields.model ?? fields.models?.[0]);
  const backend = "backend" in fields ? (fields.backend ?? "auto") : "cpu";
  const acceptsCpu = backend === "auto" || (backend === "webgpu" && isFigure);
  if (kind === "download" && parent?.isFromHub) askForPersistence();
  if (acceptsCpu && gpuError) job = { [kind]: { ...fields, backend: "cpu" } };
  jobs.set(id, {
    listener,
    language,
    rootId: parent?.rootId ?? id,
    canUseCpuInstead: parent?.canUseCpuInstead ?? (acceptsCpu && !gpuError),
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

/**
 * `end`, for a job that is over and has made nothing, so that the worker need not be told.
 * @param {number} id
 */
export const forget = (id) => jobs.delete(id);
