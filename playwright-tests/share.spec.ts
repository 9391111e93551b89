// Links, drafts, the Share dialog's snippets, and use offline.

import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";
import { newState } from "../web/src/model/state";
import { DRAFT_KEY, UNREADABLE_KEY } from "../web/src/share/draft";
import { readFragment, writeFragment } from "../web/src/share/link";
import { App } from "./fixtures";
import { article, documentedPolicy, test } from "./sites";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

const fixture = (name: string) => readFileSync(`web/src/share/fixtures/${name}`, "utf8").trim();
const notice = (page: Page) => page.locator(".notice");
const stored = (page: Page, key: string) => page.evaluate((key) => localStorage.getItem(key), key);

const MINE = "float main() : SV_Target { return 42; }";

async function open(page: Page, url: string): Promise<App> {
  await page.goto(url);
  const app = new App(page);
  await app.settle();
  return app;
}

async function copy(app: App, form: string): Promise<string> {
  await app.page.getByRole("button", { name: "Share" }).click();
  const dialog = app.page.getByRole("dialog", { name: "Share" });
  await dialog.getByRole("tab", { name: form }).click();
  await dialog.getByRole("button", { name: /^Copy the (link|snippet)/ }).click();
  await expect(dialog.getByText("Copied")).toBeAttached();
  await app.page.keyboard.press("Escape");
  return app.clipboard();
}

test("a link restores the exact state", async ({ page, browser, site }) => {
  const app = await open(page, site.url + fixture("v1.link"));
  await expect(app.input.getByRole("tab", { selected: true })).toHaveText("scale.hlsli");
  await app.paste("#define SCALE 7 // é", "-T cs_6_0 -D N=2");
  await app.choosePass("codegen");
  await app.chooseTab("Signatures");
  const link = await copy(app, "Link");
  const before = await readFragment(fixture("v1.link"));
  expect(await readFragment(new URL(link).hash)).toEqual({
    ...before,
    files: [before.files[0], { name: "scale.hlsli", text: "#define SCALE 7 // é" }],
    flags: "-T cs_6_0 -D N=2",
    stage: "codegen",
    view: { ...before.view, tab: "signatures" },
  });

  const reader = await open(await browser.newPage(), link);
  await expect(reader.flags).toHaveValue("-T cs_6_0 -D N=2");
  await expect(reader.passes.getByRole("option", { selected: true })).toContainText("codegen");
  for (const pane of ["input", "ir", "metadata", "validation"] as const) {
    await expect(reader[pane]).toMatchAriaSnapshot(await app[pane].ariaSnapshot());
  }
  await reader.page.close();
});

test("a draft survives a reload, and a link leaves it alone", async ({ page, site }) => {
  const app = await open(page, site.url);
  await app.paste(MINE, "-T ps_6_0");
  await page.reload();
  await expect(app.source).toHaveText(MINE);
  const draft = await stored(page, DRAFT_KEY);

  await page.goto(site.url + fixture("v1.link"));
  await expect(app.source).toHaveText("#define SCALE 2.5");
  await app.paste("#define SCALE 9");
  await expect(page).not.toHaveURL(site.url + fixture("v1.link"));
  await page.reload();
  await expect(app.source).toHaveText("#define SCALE 9");
  expect(await stored(page, DRAFT_KEY)).toBe(draft);

  await notice(page).getByRole("button", { name: "Open my draft" }).click();
  await expect(app.source).toHaveText(MINE);
  await page.goBack();
  await expect(app.source).toHaveText("#define SCALE 9");
  expect(await stored(page, DRAFT_KEY)).toBe(draft);
});

test("a broken link or draft gives a message and a working page", async ({ page, site }) => {
  const store = async (draft: string) => {
    await page.goto(`${site.url}icon.svg`);
    await page.evaluate(([key, draft]) => localStorage.setItem(key, draft), [DRAFT_KEY, draft] as const);
  };
  await store(fixture("v1.draft"));
  const app = await open(page, site.url + fixture("v1.link").slice(0, -20));
  await expect(notice(page)).toContainText("The link could not be opened: it is damaged or cut short.");
  await expect(app.flags).toHaveValue("-T cs_6_6 -D N=3");
  await expect(app.validation).toContainText("Compiled");

  await store('{"version":99}');
  await open(page, site.url);
  await expect(notice(page)).toContainText("Your draft could not be opened: it is in format 99");
  await expect(app.validation).toContainText("Compiled");
  expect(await stored(page, UNREADABLE_KEY)).toBe('{"version":99}');
});

test("a browser that stores nothing gives a message and a working page", async ({ page, site }) => {
  await page.addInitScript(() => {
    Object.defineProperty(window, "localStorage", { get: () => JSON.parse("forbidden") });
  });
  const app = await open(page, site.url);
  await app.paste(MINE, "-T ps_6_0");
  await expect(notice(page)).toContainText("would not store your draft");
  await expect(app.validation).toContainText("Compiled for ps_6_0");
});

const MARKUP = "</script></pre></textarea><img src=x onerror=alert(1)>&amp;{{7*7}}";

/** The markup reaches the input, a message, the IR and a resource's name. */
const MARKED_UP = [
  `; ${MARKUP}`,
  'target triple = "dxil-pc-shadermodel6.6-compute"',
  `@name = private constant [${MARKUP.length + 1} x i8] c"${MARKUP}\\00"`,
  "define void @main() #0 {",
  ...["%a", "%b"].flatMap((handle, size) => [
    `  ${handle} = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 ${size + 1}, i32 0, ptr @name)`,
    `  call void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", i32, 1, 0) ${handle}, i32 0, i32 0, i32 1)`,
  ]),
  "  ret void",
  "}",
  'attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" }',
].join("\n");

test("markup in the source stays text in every pane and every snippet", async ({ page, site, publish }) => {
  const flags = `-D "A=${MARKUP}"`;
  const app = await open(page, site.url + (await writeFragment(newState(MARKED_UP, { flags }))));
  const expectText = async (scope: Pick<Page, "getByRole" | "locator">, panes: string[]) => {
    for (const name of panes) await expect(scope.getByRole("region", { name, exact: true })).toContainText(MARKUP);
    await expect(scope.getByRole("textbox", { name: "Flags" })).toHaveValue(flags);
    await expect(scope.locator("img")).toHaveCount(0);
  };
  await app.ir.getByRole("combobox").selectOption("nothing");
  await expectText(page, ["Input", "IR", "Metadata", "Validation"]);

  const [element, block, frame] = [await copy(app, "HTML"), await copy(app, "Markdown"), await copy(app, "Iframe")];
  await page.goto(publish("element", `<!doctype html>${element}`));
  await expectText(page, ["Input", "IR", "Validation"]);
  const link = await page.getByRole("link", { name: "Open in playground" }).evaluate((a: HTMLAnchorElement) => a.hash);
  expect((await readFragment(link)).files[0].text).toBe(MARKED_UP);

  const code = block.split("\n").slice(1, -1).join("\n").replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  await page.goto(publish("block", article(site, `<pre><code>${code}</code></pre>`), documentedPolicy(site)));
  await expectText(page, ["Input", "IR", "Validation"]);

  await page.goto(publish("frame", frame, `default-src 'none'; frame-src ${new URL(site.url).origin}`));
  await expectText(page.frameLocator("iframe"), ["Input", "IR", "Validation"]);
});

test("the dialog's choices reach the snippet", async ({ page, site }) => {
  await open(page, site.url);
  await page.getByRole("button", { name: "Share" }).click();
  const dialog = page.getByRole("dialog", { name: "Share" });
  await dialog.getByRole("tab", { name: "HTML" }).click();
  for (const name of ["IR", "Validation", "Read-only"]) await dialog.getByRole("checkbox", { name }).click();
  await dialog.getByRole("combobox", { name: "Theme" }).selectOption("Dark");
  await expect(dialog.getByLabel("The snippet", { exact: true })).toHaveValue(
    /panes="input validation" theme="dark" readonly>/,
  );
  expect((await new AxeBuilder({ page }).include("dialog").analyze()).violations).toEqual([]);
});

async function openAndInstall(page: Page, url: string): Promise<App> {
  const app = await open(page, url);
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  return app;
}

test("after one visit the page works offline", async ({ page, context, site }) => {
  await openAndInstall(page, site.url);
  await page.goto(`${site.url}manual/sharing.html`, { waitUntil: "networkidle" });
  site.stop();
  await context.setOffline(true);
  await page.reload();
  await expect(page.getByRole("heading", { name: "Stored formats" })).toBeVisible();

  const app = await open(page, site.url + fixture("v1.link"));
  await expect(app.validation).toContainText("Compiled for cs_6_6");
  // This picture's code is loaded on demand.
  await app.chooseTab("Control flow");
  await expect(app.metadata.getByRole("tabpanel").locator("svg")).toBeVisible();
});

test("a new release is picked up, and the draft with it", async ({ page, site }) => {
  const app = await openAndInstall(page, site.url);
  await expect(notice(page)).toBeEmpty();
  await app.paste(MINE, "-T ps_6_0");

  const rewrite = (name: string, change: (text: string) => string) =>
    writeFileSync(join(site.folder, name), change(readFileSync(join(site.folder, name), "utf8")));
  const [script = ""] = /assets\/page-[\w-]+\.js/.exec(readFileSync(join(site.folder, "index.html"), "utf8")) ?? [];
  renameSync(join(site.folder, script), join(site.folder, "assets/next.js"));
  rewrite("index.html", (text) => text.replace(script, "assets/next.js").replace("<title>", "<title>Next "));
  rewrite("service-worker.js", (text) => text.replace(script, "assets/next.js").replace('"id":"', '"id":"next'));

  await page.reload();
  await expect(notice(page)).toContainText("A new release is ready.");
  site.stop();
  await notice(page).getByRole("button", { name: "Reload" }).click();
  await expect(page).toHaveTitle("Next DXIL Playground");
  await expect(app.source).toHaveText(MINE);
  await expect(app.validation).toContainText("Compiled for ps_6_0");
});
