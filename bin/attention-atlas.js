#!/usr/bin/env node
// `npx attention-atlas`: serves the site, and checkpoints from a folder.

import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

import send from "send";

import { findCheckpoints } from "./checkpoints.js";

const SITE = fileURLToPath(new URL("../package/site", import.meta.url));
/** Matches the URL of a checkpoint's file, as a hub lays them out, and captures the model's id and the file's name. */
const MODEL_FILE = /^\/models\/(.+)\/resolve\/main\/([\w.-]+\.(?:json|txt|jinja|safetensors))$/;
const USAGE = `Usage: attention-atlas [options]

  --port N      The port to serve on (default 8080; 0 takes any free one)
  --host NAME   The address to listen on (default 127.0.0.1; 0.0.0.0 opens it to the local network)
  --models DIR  Offers the checkpoints in this folder, each named by its path
  --help        Shows this

Other models come from huggingface.co, or from the hub in HF_ENDPOINT.`;

/**
 * Prints an error and exits.
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`attention-atlas: ${message}`);
  process.exit(1);
}

function readOptions() {
  try {
    const { values } = parseArgs({
      options: {
        port: { type: "string", default: "8080" },
        host: { type: "string", default: "127.0.0.1" },
        models: { type: "string" },
        help: { type: "boolean", short: "h" },
      },
    });
    if (!/^\d+$/.test(values.port) || Number(values.port) > 65535) {
      fail(`--port takes 0 to 65535, not "${values.port}"`);
    }
    const checkpoints = values.models === undefined ? new Map() : findCheckpoints(values.models);
    return { ...values, checkpoints };
  } catch (thrown) {
    return fail(`${thrown instanceof Error ? thrown.message : thrown}\nSee --help.`);
  }
}

const { port, host, help, checkpoints } = readOptions();
if (help) {
  console.log(USAGE);
  process.exit(0);
}
const models = Object.fromEntries([...checkpoints.keys()].map((id) => [id, "main"]));
const settings = JSON.stringify({ hub: process.env.HF_ENDPOINT || null, models });

const server = createServer((request, response) => {
  response.setHeader("access-control-allow-origin", "*");
  response.setHeader("access-control-expose-headers", "*");
  response.setHeader("access-control-allow-headers", "range");
  response.setHeader("x-content-type-options", "nosniff");
  if (request.method !== "GET" && request.method !== "HEAD") {
    response.writeHead(request.method === "OPTIONS" ? 204 : 405).end();
    return;
  }

  const [path] = (request.url ?? "/").split("?");
  if (path === "/site.json") {
    response.setHeader("content-type", "application/json").end(settings);
    return;
  }
  const [, id, file] = path.match(MODEL_FILE) ?? [];
  const folder = checkpoints.get(id);
  if (folder) send(request, `/${file}`, { root: folder }).pipe(response);
  else send(request, path, { root: SITE }).pipe(response);
});

server.on("error", ({ message }) => fail(`cannot listen (${message}); choose another --port or --host`));
server.listen(Number(port), host, () => {
  const bound = /** @type {import("node:net").AddressInfo} */ (server.address());
  const address = ["0.0.0.0", "::"].includes(bound.address) ? "127.0.0.1" : bound.address;
  for (const id of checkpoints.keys()) console.log(`Offering the model ${id}`);
  console.log(`Attention Atlas is at http://${address.includes(":") ? `[${address}]` : address}:${bound.port}/`);
});
