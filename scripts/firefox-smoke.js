// One pass through the built site in Firefox: an embed on another origin, an edit, and its link to the playground.
// Playwright drives only its own build of Firefox, so this uses Puppeteer, which drives the system's.

import assert from "node:assert/strict";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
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

const article = (site) => `<!doctype html>
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src ${site} 'wasm-unsafe-eval'; worker-src ${site} blob:; connect-src ${site}">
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

test("an embed compiles in Firefox, and hands its edits to the playground", async (context) => {
  const executablePath = process.env.FIREFOX ?? USUAL_PLACES.find((path) => existsSync(path));
  assert(executablePath, "Install Firefox (`sudo apt install firefox-esr` on Debian), or set FIREFOX to its path.");

  const folder = mkdtempSync(join(tmpdir(), "dxil-article-"));
  context.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "index.html"), article(await start(context, join(root, "dist"))));
  const browser = await puppeteer.launch({ browser: "firefox", executablePath, timeout: TIMEOUT_MS });
  context.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(TIMEOUT_MS);

  await page.goto(await start(context, folder));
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
