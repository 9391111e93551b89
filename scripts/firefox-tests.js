// The main flows of the built site in Firefox. An uncaught error in a page fails the test.
// Playwright drives only its own build of Firefox, so this uses Puppeteer, which drives the system's.

/* global document, DataTransfer */

import assert from "node:assert/strict";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { strToU8, zipSync } from "fflate";
import puppeteer from "puppeteer-core";
import { serve } from "../bin/server.js";
import { root } from "./run.js";

const USUAL_PLACES = [
  "/usr/bin/firefox-esr",
  "/usr/bin/firefox",
  "/Applications/Firefox.app/Contents/MacOS/firefox",
  "C:\\Program Files\\Mozilla Firefox\\firefox.exe",
];

const TIMEOUT_MS = 60_000;

/** `img-src` is for the page's own icon, which Firefox asks for. */
const article = (site) => `<!doctype html>
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src 'self'; script-src ${site} 'wasm-unsafe-eval'; worker-src ${site} blob:; connect-src ${site}">
<script type="module" src="${site}embed.js"></script>
<dxil-playground args="-T ps_6_0" panes="input ir validation">
  <pre>float main() : SV_Target { return 1; }</pre>
</dxil-playground>`;

async function start(context, folder) {
  const { server, url } = await serve(folder, 0);
  context.after(() => server.close().closeAllConnections());
  return url;
}

/** Puppeteer's own waiting does not notice changes in a shadow root. */
async function expectText(page, selector, text) {
  const deadline = Date.now() + TIMEOUT_MS;
  let shown = "";
  while (!shown.includes(text)) {
    assert(Date.now() < deadline, `${selector} should show "${text}", and shows "${shown}"`);
    await setTimeout(200);
    shown = await page.$$eval(selector, (elements) => elements[0]?.textContent ?? "");
  }
}

let browser;

before(async () => {
  const executablePath = process.env.FIREFOX ?? USUAL_PLACES.find((path) => existsSync(path));
  assert(executablePath, "Install Firefox (`sudo apt install firefox-esr` on Debian), or set FIREFOX to its path.");
  browser = await puppeteer.launch({ browser: "firefox", executablePath, timeout: TIMEOUT_MS });
});

after(() => browser?.close());

/** Each test serves the site on a port of its own, and so starts with empty storage. */
function startSite(context) {
  return start(context, join(root, "dist"));
}

async function openTab(context, url) {
  const page = await browser.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  context.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  page.setDefaultTimeout(TIMEOUT_MS);
  await page.setViewport({ width: 1280, height: 720 });
  await page.goto(url);
  return page;
}

async function openPlayground(context, url) {
  const page = await openTab(context, url);
  await expectText(page, ".pane-validation", "Compiled for");
  return page;
}

async function click(page, selector, text) {
  const find = (selector, text) =>
    [...document.querySelectorAll(selector)].find((each) => each.textContent.includes(text));
  await (await page.waitForFunction(find, {}, selector, text)).click();
}

async function typeAtStart(page, text) {
  await page.bringToFront();
  await page.click(".pane-input .cm-line");
  await page.keyboard.press("Home");
  await page.keyboard.type(text);
}

function drop(page, name, bytes) {
  return page.evaluate(
    (name, bytes) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      const event = new Event("drop", { bubbles: true, cancelable: true });
      document.body.dispatchEvent(Object.assign(event, { dataTransfer }));
    },
    name,
    [...bytes],
  );
}

test("an embed on another origin compiles, and hands its edits to the playground", async (context) => {
  const folder = mkdtempSync(join(tmpdir(), "dxil-article-"));
  context.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "index.html"), article(await startSite(context)));
  const page = await openTab(context, await start(context, folder));
  await expectText(page, ">>> .pane-validation", "Compiled for ps_6_0");
  await page.click(">>> .pane-input .cm-content");
  await page.keyboard.press("End");
  await page.keyboard.type(" float edited = missing;");
  await expectText(page, ">>> .pane-validation", "'missing'");
  await expectText(page, ">>> .embed[aria-busy=false]", "Open in playground");

  await page.goto(await page.$eval(">>> .embed-bar a", (link) => link.href));
  await expectText(page, ".pane-input", "float edited = missing");
  await expectText(page, ".pane-validation", "'missing'");
});

test("typing survives a reload at once, an example and a second tab", async (context) => {
  const site = await startSite(context);
  const first = await openPlayground(context, site);
  const second = await openPlayground(context, site);
  await typeAtStart(first, "// first\n");
  await first.reload();
  await expectText(first, ".pane-input", "// first");

  await typeAtStart(second, "// second\n");
  await expectText(second, ".notices", "Another tab has changed");
  await click(second, ".toolbar button", "Examples");
  await click(second, "dialog button", "Prefix sum");
  await expectText(second, ".pane-run", "16 values written");
  await second.reload();
  await click(second, ".toolbar button", "Documents");
  for (const text of ["// first", "// second"]) await expectText(second, ".documents", text);
  await click(second, ".opener", "// second");
  await expectText(second, ".pane-input", "// second");
});

test("a zip opens as a folder, outlives a reload, and is shared by a link", async (context) => {
  const page = await openPlayground(context, await startSite(context));
  const files = {
    "fx/a.hlsl": strToU8('#include "n.h"\n[numthreads(N, 1, 1)] void main() {}'),
    "fx/b.hlsl": strToU8("float Shade() : SV_Target { return 1; }"),
    "lib/n.h": Buffer.from("\ufeff#define N 48", "utf16le"),
  };
  await drop(page, "engine.zip", zipSync(files));
  await expectText(page, ".pane-metadata", "48 × 1 × 1");
  await click(page, ".toolbar button", "Share");
  await expectText(page, ".contents", "lib/n.h");
  const link = await (await page.waitForSelector("dialog textarea")).evaluate(({ value }) => value);

  await page.reload();
  await click(page, "[role=treeitem]", "b.hlsl");
  await expectText(page, ".pane-validation", "Compiled for ps_6_6");
  await expectText(await openTab(context, link), ".pane-metadata", "48 × 1 × 1");
});

test("a stage is edited from, and Enter after a keyword starts a line", async (context) => {
  const page = await openPlayground(context, await startSite(context));
  await typeAtStart(page, "#if 0\n#else\n#endif\n");
  await page.waitForSelector("main[aria-busy=false]");
  await expectText(page, ".pane-validation", "Compiled for cs_6_6");
  await click(page, ".passes .name", "dxil-op-lower");
  await expectText(page, ".pane-ir", "after dxil-op-lower");
  await click(page, ".pane-ir button", "Edit from here");
  await expectText(page, ".pane-input", "target triple");
  await expectText(page, "main[aria-busy=false] .pane-validation", "Compiled for cs_6_6");
});
