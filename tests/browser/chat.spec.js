// The chat page, `messages` in the API, and where a vision-language model looks.

import { readFileSync } from "node:fs";

import { expect, test } from "./support/fixtures.js";
import { button, expectStatus, parameters, settled } from "./support/page.js";
import { readCase } from "./support/reference.js";
import { ROOT } from "./support/servers.js";

const messageBox = (root) => root.getByRole("textbox", { name: /^(Write a message|输入消息)$/ });
const conversation = (root) => root.locator(".running-text");
const exported = (element, format) =>
  element.evaluate(async (element, format) => (await element.export(format)).text(), format);

/** The link's parameters for a reference case's conversation. */
function conversationOf({ model, input: { messages, generate } }, hub) {
  const text = messages.at(-1).content;
  return { model, hub: hub.url, messages: JSON.stringify(messages.slice(0, -1)), text, generate: generate.tokens };
}

/** PyTorch's weights from a case's last token to each key, as the mean of all heads in these layers. */
function meanOfLastRow({ weights }, layers) {
  const rows = layers.flatMap((layer) => {
    const { shape, data } = weights[`self.${layer}`];
    const [heads, stored, keys] = shape;
    return Array.from({ length: heads }, (_, head) => data.slice(((head + 1) * stored - 1) * keys).slice(0, keys));
  });
  return rows[0].map((_, key) => rows.reduce((sum, row) => sum + row[key], 0) / rows.length);
}

test("the Jinja library is fetched only for messages, whose refusals name their cause", async ({ api, hub }) => {
  const fetched = [];
  api.context().on("request", (request) => request.url().includes("wasm/chat_template") && fetched.push(request));
  const run = (input) => api.evaluate((input) => window.refusal(window.model.run(input)), input);
  const load = (id) =>
    api.evaluate(
      async ([id, hub]) => (window.model = await window.atlas.loadModel(id, { hub })).hasChatTemplate,
      [id, hub.url],
    );
  const messages = [{ role: "user", content: "Hello" }];

  expect(await load("tiny/gpt2")).toBe(false);
  expect(await run({ messages })).toMatch(/^input: .*no chat template/);
  expect(await load("tiny/mistral")).toBe(true);
  expect(await run({ text: "Hello" })).toBe("resolved");
  expect(fetched).toHaveLength(0);
  expect(await run({ messages })).toBe("resolved");
  expect(fetched).toHaveLength(2);

  expect(await run({ messages, text: "Hello" })).toMatch(/^input: .*not both/);
  expect(await run({ messages: [] })).toMatch(/^input: .*no message/);
  expect(await run({ messages: "Hello" })).toMatch(/^input: /);
  expect(await run({ messages: [{ role: "wizard", content: "Hello" }] })).toMatch(/^input: .*wizard/);
  expect(await run({ messages: [...messages, ...messages] })).toMatch(/^input: .*must take turns/);

  hub.files["chat_template.jinja"] = Buffer.from("{% for a in range(99999) %}{{ range(99999) | sum }}{% endfor %}");
  await load("tiny/qwen2");
  expect(await run({ messages })).toMatch(/^limit: .*ran too long/);
  expect(await run({ text: "Hello" })).toBe("resolved");
});

test("a conversation stays text, folds its template, and comes back from its link @no-webgpu", async ({
  page,
  visit,
  hub,
}) => {
  await visit("chat", { model: "tiny/qwen2", hub: hub.url });
  const message = "<b>{{ 6 * 7 }}</b>";
  await messageBox(page).fill(message);
  await button(page, "Send").dblclick();
  await expect(page.getByRole("status")).toHaveText("Stopped after 64 tokens.");
  await expect(conversation(page)).toContainText(message);
  await expect(conversation(page).locator(".speaker")).toHaveText(["You", "Model"]);
  await expect(conversation(page)).not.toContainText("<|im_start|>system");
  expect(parameters(page).messages).toBeUndefined();

  await messageBox(page).fill("And then?");
  await messageBox(page).press("Enter");
  await expect(conversation(page).locator(".speaker")).toHaveText(["You", "Model", "You", "Model"]);
  await settled(page);
  await conversation(page).press("ArrowLeft");
  await page.getByRole("checkbox", { name: "Fold the template’s tokens" }).uncheck();
  await expect(conversation(page)).toContainText("<|im_start|>system");
  await expect.poll(() => parameters(page)).toMatchObject({ fold: "false", query: expect.anything() });
  await settled(page);
  const shown = await page.locator(".text-view figure").textContent();
  await page.reload();
  await expect(page.locator(".text-view figure")).toHaveText(shown);

  await button(page, "New chat").click();
  await expect(conversation(page)).toHaveCount(0);
  await expect(messageBox(page)).toBeFocused();
  await expect.poll(() => parameters(page).text).toBeUndefined();
  await page.goBack();
  await expect(page.locator(".text-view figure")).toHaveText(shown);

  const tooLong = "word and more ".repeat(400);
  await messageBox(page).fill(tooLong);
  await messageBox(page).press("Enter");
  await expect(page.getByRole("alert")).toContainText("start a new conversation");
  await expect(messageBox(page)).toHaveValue(tooLong);
});

test("a word of the answer lights the photo with PyTorch's weights @both", async ({ page, host, hub }) => {
  const expected = readCase("tiny/idefics3", "cat");
  const settings = { ...conversationOf(expected, hub), image: "cat", query: expected.ids.length - 1, pool: "1" };
  await host.open(`<attn-chat model="tiny/idefics3" hub="${hub.url}"></attn-chat>`);
  const element = page.locator("attn-chat");
  await element.evaluate((element, settings) => {
    for (const [name, value] of Object.entries(settings)) element.setAttribute(name, value);
  }, settings);
  const onPhoto = meanOfLastRow(expected, [1]).filter((_, key) => expected.pieces[key] === "<image>");
  const share = onPhoto.reduce((a, b) => a + b);
  await expect(element.locator(".lit-photo .share")).toHaveText(share.toFixed(2));
  await expectStatus(element);

  const tables = (await exported(element, "csv")).trim().split("\r\n\r\n");
  const numbersOf = (table) => table.match(/\d\.\d{4,}(e-\d+)?/g).map(Number);
  expect(tables.map(numbersOf)).toContainEqual(onPhoto.map((weight) => expect.closeTo(weight, 4)));
  expect(tables.flatMap(numbersOf)).toContainEqual(expect.closeTo(share, 4));
  expect(await exported(element, "svg")).toContain("<image");

  await button(element, "Vision encoder").click();
  await expect(element.locator(".encoder-maps")).toContainText("36 patches");
  await expect(element.locator(".encoder-maps .caption")).toContainText("In layer 0, head 0, r3 c3 gives");
  await element.evaluate((element) => element.setAttribute("lang", "zh"));
  await expect(element.getByRole("button", { name: "视觉编码器" })).toBeVisible();
});

test("the explorer shows every head of a chat, and the image's place is in the API @no-webgpu", async ({
  api,
  visit,
  hub,
}) => {
  const expected = readCase("tiny/idefics3", "cat");
  const photo = `data:image/png;base64,${readFileSync(`${ROOT}/www/samples/photos/cat.png`, "base64")}`;
  const imageTokens = await api.evaluate(
    async ([input, hub, photo]) => {
      const model = await window.atlas.loadModel("tiny/idefics3", { hub });
      return (await model.run({ ...input, image: await (await fetch(photo)).blob() })).imageTokens;
    },
    [expected.input, hub.url, photo],
  );
  expect(imageTokens).toEqual({ start: expected.pieces.indexOf("<image>"), rows: 3, columns: 3 });

  await visit("chat", { ...conversationOf(expected, hub), image: "cat" });
  await api.getByRole("link", { name: "See every head" }).click();
  await expect(api.locator(".texts .chip")).toHaveCount(expected.ids.length);
  await button(api, "Vision encoder").click();
  await expect(api.locator(".main .picture .caption")).toContainText("of its attention to r");
  await button(api, "Language model").click();
  await expect(api.locator(".texts .chip")).toHaveCount(expected.ids.length);
  await settled(api);
  await button(api, "Export").click();
  const download = api.waitForEvent("download");
  await api.getByRole("dialog").getByRole("button", { name: /CSV/ }).click();
  const csv = readFileSync(await (await download).path(), "utf8");
  const lastRow = csv.trim().split("\r\n").at(-1).split(",").slice(-expected.ids.length);
  const headZero = expected.weights["self.0"].data.slice(2 * expected.ids.length, 3 * expected.ids.length);
  expect(lastRow.map(Number)).toEqual(headZero.map((weight) => expect.closeTo(weight, 4)));
});

test("a model without a template, or a damaged conversation, gets a message @no-webgpu", async ({
  page,
  visit,
  hub,
}) => {
  await visit("chat", { model: "tiny/gpt2", hub: hub.url, text: "Hello" }, "error");
  await expect(page.getByRole("alert")).toContainText("no chat template");
  await visit("chat", { model: "tiny/qwen2", hub: hub.url, text: "Hello", messages: '[{"role": "user"' }, "error");
  await expect(page.getByRole("alert")).toContainText("not a JSON list");
  await button(page, "New chat").click();
  await settled(page);
});
