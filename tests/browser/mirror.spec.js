// `cargo xtask serve` in front of a mock hub.

import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { get } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { test as base, expect } from "./support/fixtures.js";
import { COMMIT, ROOT, serveSite } from "./support/servers.js";

const FILE = readFileSync(`${ROOT}/www/models/builtin/model.safetensors`);
const PATH = "hub/atlas/small/resolve/main/model.safetensors";

const test = base.extend({
  mirror: async ({ hub }, use) => {
    const cache = mkdtempSync(join(tmpdir(), "atlas-"));
    const start = () => serveSite("--hub", hub.url, "--cache", cache);
    const mirror = await start();
    mirror.restart = async () => Object.assign(mirror, (await mirror.close(), await start()));
    mirror.read = async (range, path = PATH) => {
      const response = await fetch(mirror.url + path, { headers: range ? { range: `bytes=${range}` } : {} });
      return {
        status: response.status,
        headers: Object.fromEntries(response.headers),
        body: Buffer.from(await response.arrayBuffer()),
      };
    };
    await use(mirror);
    await mirror.close();
    rmSync(cache, { recursive: true });
  },
});

test("ranges are forwarded, and only the blocks that they touch are fetched", async ({ mirror, hub }) => {
  const { status, headers, body } = await mirror.read("262000-262299");
  expect({ status, body }).toEqual({ status: 206, body: FILE.subarray(262_000, 262_300) });
  expect(headers).toMatchObject({
    "content-range": `bytes 262000-262299/${FILE.length}`,
    "x-repo-commit": COMMIT,
    "access-control-allow-origin": "*",
  });
  expect(hub.weightBytes()).toBe(2 * 262_144);
  expect((await mirror.read("-10")).body).toEqual(FILE.subarray(-10));
  expect((await mirror.read(`${FILE.length - 3}-99999999`)).body).toEqual(FILE.subarray(-3));
  expect((await mirror.read(`${FILE.length}-`)).status).toBe(416);
});

test("a class of thirty downloads each byte once, and it outlasts a restart and the hub", async ({ mirror, hub }) => {
  const starts = Array.from({ length: 30 }, (_, client) => client * 40_001);
  const answers = await Promise.all(starts.map((start) => mirror.read(`${start}-`)));
  expect(answers.map(({ body }, client) => body.equals(FILE.subarray(starts[client])))).toEqual(starts.map(() => true));
  expect(hub.weightBytes()).toBe(FILE.length);

  hub.close();
  await mirror.restart();
  expect((await mirror.read()).body.equals(FILE)).toBe(true);
  expect((await mirror.read(null, "hub/atlas/small/resolve/main/config.json")).status).toBe(502);
  // The cached model opens without an optional file that nobody had asked for, but one that is not cached does not.
  expect((await mirror.read(null, "hub/atlas/small/resolve/main/generation_config.json")).status).toBe(404);
  expect((await mirror.read(null, "hub/tiny/gpt2/resolve/main/generation_config.json")).status).toBe(502);
});

test("a transfer that the hub cuts short is not kept as whole", async ({ mirror, hub }) => {
  hub.intercept = ({ body, response }) =>
    response.req.method === "GET" &&
    response.writeHead(200).write(body.subarray(0, 300_000), () => response.destroy()) !== null;
  await expect(mirror.read()).rejects.toThrow();
  hub.intercept = () => false;
  expect((await mirror.read()).body.equals(FILE)).toBe(true);
});

test("it serves only the site and model files", async ({ mirror, hub }) => {
  // Not `fetch`, which would tidy these paths before sending them.
  const statusOf = async (path) => (await once(get(mirror.url, { path }), "response"))[0].resume().statusCode;
  const outside = ["/../Cargo.toml", "/%2e%2e/Cargo.toml", "/js/..%2f..%2fCargo.toml", "/hub/../../package.json"];
  const notModelFiles = [
    "/hub/a/b/resolve/main/../../x.json",
    "/hub/a/b/resolve/..%2F../x.json",
    "/hub/a/b/resolve/main/page.html",
    "/hub/api/models",
  ];
  for (const path of [...outside, ...notModelFiles]) expect(await statusOf(path), path).toBe(404);
  expect(hub.requests).toEqual([]);

  expect(await statusOf("/attention-atlas.js")).toBe(200);
  expect(await statusOf("/hub/atlas/small/resolve/main/vocab.txt")).toBe(404);
  hub.intercept = ({ response }) => response.writeHead(401).end();
  expect(await statusOf("/hub/atlas/gated/resolve/main/config.json")).toBe(401);
});

const CONFIG = "hub/atlas/small/resolve/main/config.json";

test("a request that the hub leaves unanswered holds up no reader", async ({ mirror, hub }) => {
  const unanswered = new Map();
  hub.intercept = ({ response }) =>
    !unanswered.has(response.req.method) && unanswered.set(response.req.method, response);
  const answers = await Promise.all(Array.from({ length: 5 }, () => mirror.read()));
  expect(answers.map(({ body }) => body.equals(FILE))).toEqual(Array(5).fill(true));
  expect([...unanswered.keys()]).toEqual(["HEAD", "GET"]);
  // The readers were served while the first request for the bytes was still open.
  expect(unanswered.get("GET").destroyed).toBe(false);
});

test("a silent transfer resumes, and a silent hub fails all its waiting readers at once", async ({ mirror, hub }) => {
  hub.intercept = ({ name, first, body, response }) => {
    if (name === "config.json") return true;
    if (response.req.method !== "GET" || first > 0) return false;
    response.writeHead(200, { "content-length": body.length }).write(body.subarray(0, 300_000));
    return true;
  };
  const [weights, ...waiting] = await Promise.all([mirror.read(), ...[1, 2, 3].map(() => mirror.read(null, CONFIG))]);
  expect(weights.body.equals(FILE)).toBe(true);
  expect(hub.requests.filter(({ method }) => method === "GET").map(({ first }) => first)).toEqual([0, 300_000]);
  expect(waiting.map(({ status }) => status)).toEqual([504, 504, 504]);
  expect(hub.requests.filter(({ name }) => name === "config.json")).toHaveLength(3);

  hub.intercept = () => false;
  expect((await mirror.read(null, CONFIG)).status).toBe(200);
});

test("a refusal keeps the hub's headers, and one that may pass is not remembered", async ({ mirror, hub }) => {
  for (const [method, status, headers] of [
    ["HEAD", 429, { "retry-after": "7" }],
    ["HEAD", 403, {}],
    ["GET", 503, { "retry-after": "120" }],
  ]) {
    hub.intercept = ({ response }) => response.req.method === method && response.writeHead(status, headers).end();
    expect(await mirror.read()).toMatchObject({ status, headers });
  }
  hub.intercept = () => false;
  expect((await mirror.read()).body.equals(FILE)).toBe(true);

  const gated = { "x-error-code": "GatedRepo" };
  hub.intercept = ({ response }) => response.writeHead(403, gated).end();
  const exposed = { ...gated, "access-control-expose-headers": "*" };
  expect(await mirror.read(null, CONFIG)).toMatchObject({ status: 403, headers: exposed });
});
