// Keeps one whole release of the site, for use offline. `js/offline.js` registers it.
// Models are not kept here, but in IndexedDB.

import { engineFile } from "./js/engine.js";

// `xtask/src/release.rs` fills in these two.
const RELEASE = "";
/** @type {Record<string, string>} Each file's hash, by its path. */
const FILES = {};

const scope = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const folder = new URL(".", location.href).href;
// Two sites may share an origin, and so its caches.
const cachePrefix = `attention-atlas ${folder} `;
const openCache = () => caches.open(cachePrefix + RELEASE);

/**
 * Fetches one of the site's files, and rejects unless the host gives this release's version of it.
 * @param {string} path
 * @param {RequestCache} [cache]
 * @returns {Promise<Response>}
 */
async function fetchReleaseFile(path, cache = "default") {
  // Some hosts add markup to a page, which changes its hash, so a page is checked by the release's name in it.
  const isPage = path.endsWith(".html");
  const response = await fetch(folder + path, { cache, integrity: isPage ? "" : FILES[path] }).catch(() => null);
  if (response?.ok && (!isPage || (await response.clone().text()).includes(RELEASE))) {
    // The response is copied, since a browser will not navigate to a response that was redirected.
    const headers = [...response.headers].filter(([name]) => !/^(content-(length|encoding)|vary)$/.test(name));
    return new Response(await response.blob(), { headers });
  }
  if (cache === "default") return fetchReleaseFile(path, "reload");
  throw new Error(`${path} is not of release ${RELEASE}`);
}

/** @param {string} path */
async function fetchAndStore(path) {
  const response = await fetchReleaseFile(path);
  await openCache()
    .then((cache) => cache.put(folder + path, response.clone()))
    .catch(() => {});
  return response;
}

/** Fetches `site.json`, or offline gives the last copy. The site's owner may edit it, so it belongs to no release. */
async function fetchSettings() {
  const url = `${folder}site.json`;
  const cache = await openCache();
  const fresh = await fetch(url, { cache: "no-cache", signal: AbortSignal.timeout(4000) }).catch(() => null);
  const isJson = await fresh
    ?.clone()
    .json()
    .catch(() => false);
  if (!fresh?.ok || !isJson) return (await cache.match(url, { ignoreVary: true })) ?? fresh ?? Response.error();
  await cache.put(url, fresh.clone()).catch(() => {});
  return fresh;
}

async function deleteOtherReleases() {
  const names = await caches.keys();
  const others = names.filter((name) => name.startsWith(cachePrefix) && name !== cachePrefix + RELEASE);
  await Promise.all(others.map((name) => caches.delete(name)));
}

/** Stores every file of this release that this browser can use. If any fails, the previous release stays in use. */
async function install() {
  const cache = await openCache();
  const isOtherEngine = (/** @type {string} */ path) => /^wasm\/worker.*\.wasm$/.test(path) && path !== engineFile();
  const needed = Object.keys(FILES).filter((path) => !isOtherEngine(path));
  // Three loops share this iterator, so that three files are fetched at a time.
  const paths = needed.values();
  const storeFiles = async () => {
    for (const path of paths) await cache.put(folder + path, await fetchReleaseFile(path));
  };
  await Promise.all([storeFiles(), storeFiles(), storeFiles(), fetchSettings()]);
}

scope.addEventListener("install", (event) => event.waitUntil(install()));
scope.addEventListener("activate", (event) => event.waitUntil(deleteOtherReleases()));

scope.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(folder)) return;
  const path = request.url.slice(folder.length).split(/[?#]/)[0] || "index.html";
  if (path === "site.json") return event.respondWith(fetchSettings());
  if (!Object.hasOwn(FILES, path)) return;
  const answer = async () => {
    const cached = await openCache()
      .then((cache) => cache.match(folder + path))
      .catch(() => undefined);
    if (cached) return cached;
    // The browser has evicted the cache, or has been updated and takes the other engine. An open page must keep to this
    // release, but a new one can start afresh.
    if (request.mode !== "navigate") return fetchAndStore(path);
    await scope.registration.unregister();
    return fetch(request);
  };
  event.respondWith(answer());
});

scope.addEventListener("message", (event) => {
  const handleMessage = async () => {
    const pages = await scope.clients.matchAll({ includeUncontrolled: true });
    const isAlone = pages.filter(({ url }) => url.startsWith(folder)).length <= 1;
    // Another open page may still need the old files.
    if (event.data.replace && isAlone) await scope.skipWaiting();
    if (event.data.serve === RELEASE) await scope.clients.claim();
  };
  event.waitUntil(handleMessage());
});
