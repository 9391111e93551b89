// Use offline, and the way from one release to the next.

import { cpSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { buildRelease } from "../scripts/build-release.js";
import { type App, expect, openApp, watchForFaults } from "./fixtures";
import { type Site, test } from "./sites";

test.use({ serviceWorkers: "allow" });

const LINK = readFileSync("web/src/share/fixtures/v1.link", "utf8").trim();
const MINE = "float main() : SV_Target { return 42; }";

async function openAndInstall(page: Page, url: string): Promise<App> {
  const app = await openApp(page, url);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  return app;
}

/** Makes the site a new release, whose page has another title and the script `assets/next.js`. */
function publishNext({ folder }: Site): void {
  const rewrite = (name: string, change: (text: string) => string) =>
    writeFileSync(join(folder, name), change(readFileSync(join(folder, name), "utf8")));
  const [script = ""] = /assets\/page-[\w-]+\.js/.exec(readFileSync(join(folder, "index.html"), "utf8")) ?? [];
  renameSync(join(folder, script), join(folder, "assets/next.js"));
  rewrite("index.html", (text) => text.replace(script, "assets/next.js").replace("<title>", "<title>Next "));
  rewrite("service-worker.js", (text) => text.replace(script, "assets/next.js").replace('"id":"', '"id":"next'));
}

test("after one visit the page works offline", async ({ page, context, site }) => {
  await openAndInstall(page, site.url);
  site.stop();
  await context.setOffline(true);
  await page.goto("about:blank");
  const app = await openApp(page, site.url + LINK);
  await expect(app.validation).toContainText("Compiled for cs_6_6");
  // This picture's code is loaded on demand.
  await app.chooseTab("Control flow");
  await expect(app.metadata.getByRole("tabpanel").locator("svg.flow")).toBeVisible();
});

test("a page of the manual that was reached through its sidebar opens offline", async ({ page, context, site }) => {
  await openAndInstall(page, site.url);
  await page.goto(`${site.url}manual/`);
  await page.getByRole("navigation", { name: "Sidebar" }).getByRole("link", { name: "Sharing" }).click();
  await expect(page.getByRole("heading", { name: "Stored formats" })).toBeVisible();
  await expect.poll(() => page.evaluate(async () => Boolean(await caches.match("files.json")))).toBe(true);
  site.stop();
  await context.setOffline(true);
  await page.reload();
  await expect(page.getByRole("heading", { name: "Stored formats" })).toBeVisible();
  await page.goto(`${site.url}manual/`);
  await expect(page.locator("dxil-playground").first().getByRole("region", { name: "IR" })).toContainText("Sin(");
});

test("a new release is picked up, and the document with it", async ({ page, site }) => {
  const app = await openAndInstall(page, site.url);
  await expect(app.notice).toBeEmpty();
  await app.paste(MINE, "-T ps_6_0");
  publishNext(site);
  await page.reload();
  await expect(app.notice).toContainText("A new release is ready.");
  site.stop();
  await app.notice.getByRole("button", { name: "Reload" }).click();
  await expect(page).toHaveTitle(/Next DXIL Playground$/);
  await expect(app.source).toHaveText(MINE);
  await expect(app.validation).toContainText("Compiled for ps_6_0");
});

test("an asset that gave 404 once is asked for again", async ({ page, site }) => {
  const app = await openAndInstall(page, site.url);
  publishNext(site);
  const asset = join(site.folder, "assets/next.js");
  renameSync(asset, `${asset}.late`);
  const installing = await page.evaluate(async () => {
    const worker = (await (await navigator.serviceWorker.ready).update()).installing;
    while (worker?.state === "installing") await new Promise((resolve) => (worker.onstatechange = resolve));
    return worker?.state;
  });
  expect(installing).toBe("redundant");
  renameSync(`${asset}.late`, asset);
  await page.reload();
  await expect(app.notice).toContainText("A new release is ready.");
});

test("a profile from the release c77525f keeps its draft, and moves to this release", async ({
  playwright,
  launchOptions,
  site,
  faults,
}, info) => {
  test.setTimeout(1_800_000);
  const launch = async () => {
    const context = await playwright.chromium.launchPersistentContext(info.outputPath("profile"), {
      ...launchOptions,
      serviceWorkers: "allow",
    });
    watchForFaults(context, faults);
    return { context, page: await context.newPage() };
  };
  cpSync(buildRelease("c77525f"), site.folder, { recursive: true });

  const before = await launch();
  const old = await openAndInstall(before.page, site.url);
  await expect(before.page.getByRole("button", { name: /^Documents/ })).toHaveCount(0);
  await old.paste(`#include "k.h"\nfloat main() : SV_Target { return K; }`, "-T ps_6_0");
  await old.input.getByRole("button", { name: "Add a file to include" }).click();
  await before.page.keyboard.type("k.h\n");
  await expect(old.source).toBeFocused();
  await before.page.keyboard.type("#define K 7");
  await old.choosePass("codegen");
  await before.page.waitForFunction(() => /K 7.*codegen/.test(localStorage.getItem("dxil-playground draft") ?? ""));
  await before.context.close();

  cpSync("dist", site.folder, { recursive: true });
  const { context, page } = await launch();
  // The old service worker still serves the old page, and what is typed there must come along too.
  const app = await openApp(page, site.url);
  await expect(app.notice).toContainText("A new release is ready.", { timeout: 60_000 });
  await app.typeAtStart("// late\n");
  site.stop();
  await app.notice.getByRole("button", { name: "Reload" }).click();
  await expect(page).toHaveTitle("Draft · DXIL Playground");
  await expect(app.source).toHaveText("// late#define K 7");
  await expect(app.flags).toHaveValue("-T ps_6_0");
  await expect(app.pass("codegen")).toHaveAttribute("aria-selected", "true");
  await expect(app.validation).toContainText("Compiled for ps_6_0");
  await page.reload();
  await expect(await app.showDocuments()).toHaveText([/Draft/]);
  await context.close();
});
