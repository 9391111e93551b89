// Which browser tests run, and in which browser.

import { defineConfig } from "@playwright/test";
import { launchOptions } from "./scripts/chromium.js";

const port = Number(process.env.PORT ?? 41730);

export default defineConfig({
  testDir: "playwright-tests",
  timeout: 90_000,
  expect: { timeout: 15_000, toPass: { timeout: 15_000 } },
  workers: 2,
  // In CI the browser shares two cores with compilers. A test that needs a second try is listed as flaky.
  retries: process.env.CI ? 2 : 0,
  reporter: "list",
  use: {
    baseURL: `http://127.0.0.1:${port}/`,
    viewport: { width: 1280, height: 720 },
    // Each test has a new profile. It is over before a copy of the site or optimised wasm would pay for its making.
    serviceWorkers: "block",
    launchOptions: { ...launchOptions, args: [...launchOptions.args, "--js-flags=--liftoff-only"] },
  },
  // The tests run on the built site.
  webServer: {
    command: `npx vite preview --host 127.0.0.1 --port ${port} --strictPort`,
    port,
    reuseExistingServer: !process.env.CI,
  },
});
