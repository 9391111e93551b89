// Serves the built site on loopback, and opens it in Chromium for as long as a script needs it.

import { chromium } from "@playwright/test";
import { preview } from "vite";
import { launchOptions } from "./chromium.js";
import { root } from "./run.js";

export async function withPage(options, use) {
  const server = await preview({ root, logLevel: "error", preview: { host: "127.0.0.1", port: 0 } });
  const browser = await chromium.launch(launchOptions);
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, ...options });
    await page.goto(server.resolvedUrls.local[0]);
    await settle(page);
    return await use(page);
  } finally {
    await browser.close();
    await server.close();
  }
}

/** Waits until the panes have caught up with the state. */
export function settle(page) {
  return page.locator("main[aria-busy=false]").waitFor();
}
