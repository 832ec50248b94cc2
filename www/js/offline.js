// Makes the site work offline, through `service-worker.js`. Only the site's own top page calls this.

import { engineFile } from "./engine.js";

const SCRIPT = "service-worker.js";

/** A release that has been fetched takes over now, before the reader has done anything that a reload would lose. */
async function activateWaitingRelease() {
  const waiting = (await navigator.serviceWorker.getRegistration())?.waiting;
  waiting?.addEventListener("statechange", () => {
    if (waiting.state === "activated") location.reload();
  });
  waiting?.postMessage({ replace: true });
}

/** Registers the service worker, which stores the site's files, and looks for a newer release. */
async function registerServiceWorker() {
  // The address may now belong to something else, as a port on a developer's machine often does.
  const { status } = await fetch(SCRIPT, { method: "HEAD", cache: "no-store" });
  if (status === 404) {
    const stale = await navigator.serviceWorker.getRegistration();
    stale?.unregister();
    return;
  }
  const registration = await navigator.serviceWorker.register(SCRIPT, { updateViaCache: "none" });
  const { active } = await navigator.serviceWorker.ready;
  active?.postMessage({ serve: document.body.dataset.release });
  await registration.update();
}

/** @param {string} hash */
const isHome = (hash) => /^#?\/*(\?|$)/.test(hash);

/** The home page's figure is a recording. The engine comes behind it, to be ready for the reader's own sentence. */
async function prefetchEngine() {
  const response = await fetch(engineFile(), { priority: "low" });
  await response.body?.pipeTo(new WritableStream());
}

/** Where a browser has no service workers or refuses one, the site goes on without. */
export function workOffline() {
  activateWaitingRelease().catch(() => {});
  // Storing the site waits until the first figure is drawn, so as not to slow it.
  const observer = new MutationObserver(() => {
    if (document.body.getAttribute("status") === "loading") return;
    observer.disconnect();
    if (isHome(location.hash)) prefetchEngine().catch(() => {});
    setTimeout(() => registerServiceWorker().catch(() => {}), 1000);
  });
  observer.observe(document.body, { attributeFilter: ["status"] });
}
