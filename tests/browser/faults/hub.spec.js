// A hub that fails. The answer is right, or there is a message, and trying again works.

import { expect, importAtlas, test } from "../support/fixtures.js";
import { WEIGHTS, compute, refusalOf } from "../support/loading.js";
import { button, settled } from "../support/page.js";

const isLarge = ({ name, first, body }) => name === "model.safetensors" && first > 0 && body.length > 50_000;

function sendPart({ first, file, body, response }, bytes, then) {
  const range = `bytes ${first}-${first + body.length - 1}/${file.length}`;
  response.writeHead(206, { "content-range": range, "content-length": body.length });
  // A browser drops what it has not yet handed over when a connection breaks.
  response.write(body.subarray(0, bytes), () => setTimeout(then, 100));
  return true;
}

const expectRight = async (page, hub) =>
  expect(await compute(page, "atlas/small", { hub: hub.url })).toEqual(await compute(page, "builtin", {}));

for (const fault of ["cut", "stalled"]) {
  test(`a connection that is ${fault} in mid-file resumes from the byte where it stopped`, async ({ api, hub }) => {
    let stop;
    hub.intercept = (asked) => {
      if (stop || !isLarge(asked)) return false;
      stop = asked.first + 9001;
      return sendPart(asked, 9001, () => fault === "cut" && asked.response.destroy());
    };
    await expectRight(api, hub);
    expect(hub.requests.map(({ first }) => first)).toContain(stop);
  });
}

test("429 and 503 are waited out, for longer each time", async ({ api, hub }) => {
  const statuses = [429, 503];
  const times = [];
  hub.intercept = ({ name, response }) => {
    if (name !== "tokenizer.json") return false;
    times.push(performance.now());
    return statuses.length > 0 && response.writeHead(statuses.shift()).end();
  };
  await expectRight(api, hub);
  expect(times).toHaveLength(3);
  expect(times[1] - times[0]).toBeGreaterThan(490);
  expect(times[2] - times[1]).toBeGreaterThan(990);
});

test("a CDN's 403 is waited out, and only the hub's own means a gated model", async ({ api, hub }) => {
  const refusal = () => refusalOf(api, "atlas/small", { hub: hub.url });
  hub.intercept = ({ response }) => response.writeHead(403, { "x-error-code": "GatedRepo" }).end();
  expect(await refusal()).toMatch(/^input: .*is gated.*open its folder.*attention_atlas/);
  expect(hub.requests).toHaveLength(1);

  hub.intercept = ({ response }) => response.writeHead(403, { "retry-after": 0 }).end();
  expect(await refusal()).toMatch(/^network: .*HTTP 403.*CDN/);

  const refused = new Set();
  hub.intercept = ({ name, response }) =>
    !refused.has(name) && refused.add(name) && response.writeHead(403, { "retry-after": 0 }).end();
  await expectRight(api, hub);
});

test("a file server's 403 for a small file means that it has none", async ({ api, hub }) => {
  hub.commit = null;
  const refused = [];
  hub.intercept = ({ name, file, response }) => !file && refused.push(name) && response.writeHead(403).end();
  expect(await refusalOf(api, "tiny/gpt2", { hub: hub.url })).toBe("resolved");
  expect(refused).not.toEqual([]);
  expect(refused, "none is asked for again").toEqual([...new Set(refused)]);
});

test("a hub that stays busy gets a message, and Retry keeps the text and what came", async ({ page, explore, hub }) => {
  let served = 0;
  hub.intercept = (asked) =>
    isLarge(asked) && ++served > 1 && asked.response.writeHead(429, { "retry-after": 600 }).end();
  await explore({ model: "atlas/small", hub: hub.url, text: "red dog green cat red dog", layer: 1 }, "error");
  await expect(page.getByRole("alert")).toContainText("is limiting requests (HTTP 429)");
  const came = hub.requests.find(({ name, first, bytes }) => isLarge({ name, first, body: { length: bytes } }));

  hub.intercept = () => false;
  hub.requests = [];
  await button(page, "Retry").click();
  await expect(page.locator(".predictions li").first()).toContainText("green");
  await expect(page.locator(".caption")).toHaveText(/In layer 1, head 0, dog gives .* to green/);
  await settled(page);
  expect(hub.requests.filter(({ name, first }) => name === came.name && first === came.first)).toEqual([]);
});

test("a range that never ends whole is not kept as whole", async ({ api, hub, site }) => {
  let wasCut = false;
  hub.intercept = (asked) => {
    if (wasCut) return asked.response.writeHead(503, { "retry-after": 0 }).end();
    return (wasCut = isLarge(asked)) && sendPart(asked, 9001, () => asked.response.destroy());
  };
  expect(await refusalOf(api, "atlas/small", { hub: hub.url })).toMatch(/^network: .*503/);
  hub.intercept = () => false;
  await importAtlas(api, site);
  await expectRight(api, hub);
});

test("a hub that ignores ranges gives the same maps", async ({ api, hub }) => {
  hub.intercept = ({ file, response }) => file && response.setHeader("content-length", file.length).end(file);
  await expectRight(api, hub);
});

for (const file of ["config.json", "tokenizer.json", "model.safetensors"]) {
  test(`a web page in place of ${file} is named, and is not kept`, async ({ api, hub }) => {
    for (const type of ["text/html", "application/octet-stream"]) {
      hub.intercept = ({ name, response }) =>
        name === file && response.writeHead(200, { "content-type": type }).end("<!doctype html><h1>Sign in</h1>");
      expect(await refusalOf(api, "atlas/small", { hub: hub.url })).toContain(
        `network: A web page came in place of ${file}`,
      );
    }
    hub.intercept = () => false;
    await expectRight(api, hub);
  });
}

for (const hasCommits of [true, false]) {
  test(`two uploads are never mixed, on a hub ${hasCommits ? "with" : "without"} commits`, async ({ api, hub }) => {
    // The upload before has the same size and header, and every weight's sign turned.
    const start = 8 + WEIGHTS.readUInt32LE(0);
    const older = Buffer.from(WEIGHTS.map((byte, at) => (at >= start && (at - start) % 2 ? byte ^ 0x80 : byte)));
    hub.files["model.safetensors"] = older;
    hub.commit = hasCommits ? "a".repeat(40) : null;
    hub.intercept = ({ file, response }) => void response.setHeader("etag", file === older ? '"older"' : '"newer"');
    const run = await api.evaluateHandle(async (hub) => {
      const run = await (await window.atlas.loadModel("atlas/small", { hub })).run({ text: "The cat sat. The cat" });
      return (await run.attention(0), run);
    }, hub.url);

    hub.files = {};
    hub.commit &&= "b".repeat(40);
    expect(await run.evaluate((run) => window.refusal(run.attention(2)))).toMatch(/^network: .*changed on the hub/);
    await expectRight(api, hub);
  });
}
