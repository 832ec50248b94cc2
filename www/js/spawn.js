// Starts a worker, and reports its replies and its end.

import { assets, once, readText } from "./assets.js";
import { describe } from "./error.js";

/**
 * The URL from which to start the worker: the script's own, or else a blob that holds a copy. A browser refuses to
 * start a worker from another origin. A copy is also used where the script's URL would put the worker under a service
 * worker that this page is not under, since that one may hold another release.
 */
const workerScriptUrl = once(async () => {
  const url = await assets.locate("js/worker.js");
  // Chromium crashes a page that asks for the registration of a blob: URL, which is what a bundle gives.
  const hasOtherServiceWorker = async () =>
    url.startsWith("http") && !navigator.serviceWorker.controller && navigator.serviceWorker.getRegistration(url);
  const isSameOrigin = new URL(url).origin === origin;
  if (isSameOrigin && !(await hasOtherServiceWorker().catch(() => false))) return url;
  return URL.createObjectURL(new Blob([await readText("js/worker.js")], { type: "text/javascript" }));
});

/**
 * Starts a worker, and gives the port on which to send it jobs.
 * @param {object} events After `onCrash` or `onNotLoaded`, the worker is gone.
 * @param {(id: number, reply: Record<string, any>) => void} events.onReply
 * @param {(cause: string, runningJobId: number) => void} events.onCrash The id is 0 if no job was running.
 * @param {(cause?: string) => void} events.onNotLoaded
 * @returns {MessagePort} Jobs wait in it until the worker has started.
 */
export function connect({ onReply, onCrash, onNotLoaded }) {
  const { port1: port, port2: workerPort } = new MessageChannel();
  /** @type {Worker | undefined} */
  let worker;
  let hasStopped = false;
  /** @param {() => void} report */
  const stop = (report) => {
    if (hasStopped) return;
    hasStopped = true;
    worker?.terminate();
    port.close();
    report();
  };
  port.onmessage = ({ data: { id, reply, notLoaded, crashed, lock } }) => {
    if (reply) {
      onReply(id, reply);
    } else if (lock) {
      // A worker that the browser ends sends no event, but releases its lock, and then this request is granted.
      navigator.locks.request(lock, () => stop(() => onCrash("ended by the browser", 0)));
    } else if (crashed) {
      stop(() => onCrash(crashed, id));
    } else {
      stop(() => onNotLoaded(notLoaded));
    }
  };

  const spawn = async () => {
    worker = new Worker(await workerScriptUrl());
    // The worker asks where its files are, since in a bundle only the page can find them.
    worker.onmessage = async ({ data: path, ports: [replyPort] }) =>
      replyPort.postMessage(await assets.locate(path).catch(() => ""));
    worker.onerror = (event) => {
      event.preventDefault();
      stop(() => onNotLoaded(event.message));
    };
    worker.postMessage(null, [workerPort]);
  };
  spawn().catch((thrown) => stop(() => onNotLoaded(describe(thrown))));
  return port;
}
