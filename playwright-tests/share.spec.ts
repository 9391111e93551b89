// Links, and the Share dialog's snippets.

import { readFileSync } from "node:fs";
import AxeBuilder from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";
import { DRAFT_KEY, UNREADABLE_KEY } from "../web/src/documents/draft";
import { newState } from "../web/src/model/state";
import { readFragment, writeFragment } from "../web/src/share/link";
import { openApp as open, watchForFaults } from "./fixtures";
import { article, documentedPolicy, test } from "./sites";

test.use({ permissions: ["clipboard-read", "clipboard-write"] });

const fixture = (name: string) => readFileSync(`web/src/share/fixtures/${name}`, "utf8").trim();
const notice = (page: Page) => page.locator(".notice[role=status]");
const stored = (page: Page, key: string) => page.evaluate((key) => localStorage.getItem(key), key);

const MINE = "float main() : SV_Target { return 42; }";

test("a link restores the exact state", async ({ page, browser, site, faults }) => {
  const app = await open(page, site.url + fixture("v1.link"));
  await expect(app.input.getByRole("tab", { selected: true })).toHaveText("scale.hlsli");
  await app.paste("#define SCALE 7 // é", "-T cs_6_0 -D N=2");
  await app.choosePass("codegen");
  await app.chooseTab("Signatures");
  const link = await app.share("Link");
  const before = await readFragment(fixture("v1.link"));
  expect(await readFragment(new URL(link).hash)).toEqual({
    ...before,
    files: [before.files[0], { name: "scale.hlsli", text: "#define SCALE 7 // é" }],
    flags: "-T cs_6_0 -D N=2",
    stage: "codegen",
    pointer: { lines: [1, 1], instruction: null },
    view: { ...before.view, tab: "signatures" },
  });

  const other = await browser.newContext();
  watchForFaults(other, faults);
  const reader = await open(await other.newPage(), link);
  await expect(reader.flags).toHaveValue("-T cs_6_0 -D N=2");
  await expect(reader.passes.getByRole("option", { selected: true })).toContainText("codegen");
  for (const pane of ["input", "ir", "metadata", "validation"] as const) {
    await expect(reader[pane]).toMatchAriaSnapshot(await app[pane].ariaSnapshot());
  }
  await other.close();
});

test("a link opens as a document of its own, and leaves the address once it is edited", async ({ page, site }) => {
  const app = await open(page, site.url);
  await app.paste(MINE, "-T ps_6_0");
  await page.goto(site.url + fixture("v1.link"));
  await expect(app.source).toHaveText("#define SCALE 2.5");
  await expect(page).toHaveURL(site.url + fixture("v1.link"));
  await app.paste("#define SCALE 9");
  await expect(page).toHaveURL(site.url);
  await notice(page)
    .getByRole("button", { name: /^Back to/ })
    .click();
  await expect(app.source).toHaveText(MINE);
  await app.openDocument("From a link");
  await expect(app.source).toHaveText("#define SCALE 9");
});

test("a link whose pass is gone opens the nearest, and says so", async ({ page, site }) => {
  const app = await open(
    page,
    site.url + (await writeFragment(newState(MINE, { flags: "-T ps_6_0", stage: "gvn.9" }))),
  );
  await expect(app.summary).toContainText(/^gvn\.\d There is no stage gvn\.9; this is the nearest/);
  await page.goto(
    site.url + (await writeFragment(newState(MINE, { flags: "-T ps_6_0", stage: "dxil-validator-fixups" }))),
  );
  await expect(app.summary).toContainText(/^(dxil-validator-fixups|dxil-prepare There is no stage)/);
});

test("a link holds only the files that the compile read, and Share lists them", async ({ page, site }) => {
  const app = await open(page, site.url + fixture("v1.link"));
  await app.input.getByRole("button", { name: "Add a file to include" }).click();
  await page.keyboard.type("notes.txt\n");
  await expect(app.source).toBeFocused();
  await page.keyboard.type("// SECRET");
  const shared = await readFragment(new URL(await app.share("Link")).hash);
  expect(shared.files.map(({ name }) => name)).toEqual(["input", "scale.hlsli"]);
  expect(await app.share("HTML")).not.toContain("SECRET");
  await page.getByRole("button", { name: "Share" }).click();
  await expect(page.getByRole("list", { name: "What it holds" }).getByRole("listitem")).toContainText([
    "input",
    "scale.hlsli",
    "-D N=3",
  ]);
  await expect(page.getByRole("dialog")).toContainText("It leaves out 1 file");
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

  const element = await app.share("HTML");
  const block = await app.share("Markdown");
  const frame = await app.share("Iframe");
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
