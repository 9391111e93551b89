// Documents: nothing that was typed is lost, whatever is opened, reloaded or done in another tab.

import { readFileSync } from "node:fs";
import { newState } from "../web/src/model/state";
import { writeFragment } from "../web/src/share/link";
import { type App, expect, openApp, test } from "./fixtures";

const FIRST = "A constant buffer, start to end";
const shader = (comment: string) => `// ${comment}\nfloat main() : SV_Target { return 1; }`;
const linkTo = async (comment: string) => `./${await writeFragment(newState(shader(comment), { flags: "-T ps_6_0" }))}`;
const button = (app: App, name: string) => app.documents.getByRole("button", { name, exact: true });

test("typed source is in the list after two examples and a reload", async ({ app, page }) => {
  await app.typeAtStart("// mine\n");
  await app.openExample("Prefix sum");
  await app.openExample("Constant buffer packing");
  await page.reload();
  await expect(app.source).toContainText("cbuffer Scene");
  await expect(await app.showDocuments()).toHaveText([/Constant buffer packing/, /\/\/ mine/]);
  await button(app, `Open ${FIRST}`).click();
  await expect(app.source).toContainText("// mine");
});

test("Edit from here, twice, leaves three documents, and undo does not reach from one into another", async ({
  app,
  page,
}) => {
  await app.typeAtStart("// mine\n");
  for (const comment of ["; one\n", "; two\n"]) {
    await app.settle();
    await app.ir.getByRole("button", { name: "Edit from here" }).click();
    await app.source.press("ControlOrMeta+z");
    await app.typeAtStart(comment);
    await expect(app.source).not.toContainText("// mine");
  }
  await page.reload();
  await expect(await app.showDocuments()).toHaveText([/; two/, /; one/, /\/\/ mine/]);
});

test("a click in a second tab does not undo the typing in the first", async ({ app, page, context }) => {
  const second = await openApp(await context.newPage());
  await app.typeAtStart("// first\n");
  await app.showDocuments();
  await second.choosePass("codegen");
  await second.showDocuments();
  await page.reload();
  await expect(app.source).toContainText("// first");
});

test("two tabs that type in one document each keep their own text", async ({ app, page, context }) => {
  await app.typeAtStart("// both\n");
  await app.showDocuments();
  await page.keyboard.press("Escape");
  const second = await openApp(await context.newPage());
  await second.typeAtStart("// second\n");
  await second.showDocuments();

  await page.reload();
  await expect(app.notice).toContainText("Another tab has changed");
  await expect(app.lines(app.input).first()).toHaveText("// both");

  const third = await openApp(await context.newPage());
  await third.openDocument(FIRST);
  await second.page.keyboard.press("Escape");
  await second.typeAtStart("// again\n");
  await second.showDocuments();
  await third.typeAtStart("// third\n");
  await expect(third.notice).toContainText("Another tab has changed");
  for (const [tab, line] of [
    [app, "// both"],
    [second, "// again"],
    [third, "// third"],
  ] as const) {
    await tab.page.reload();
    await expect(tab.lines(tab.input).first()).toHaveText(line);
  }
});

test("typing in a link survives a reload at once, and so does closing the tab", async ({ app, page, context }) => {
  await page.goto(await linkTo("linked"));
  await expect(app.source).toContainText("// linked");
  await app.typeAtStart("// typed\n");
  await page.reload();
  await expect(app.source).toContainText("// typed");
  await app.typeAtStart("// last\n");
  await Promise.all([page.waitForEvent("close"), page.close({ runBeforeUnload: true })]);
  await expect((await openApp(await context.newPage())).source).toContainText("// last");
});

test("opening the same link again adds no document", async ({ app, page }) => {
  await page.goto(await linkTo("linked"));
  await expect(app.source).toContainText("// linked");
  await page.reload();
  await page.reload();
  await expect(await app.showDocuments()).toHaveText([/From a link/]);
});

test("the history has the text that a paste replaced, after a reload too", async ({ app, page }) => {
  await app.typeAtStart("// precious\n");
  await app.paste(shader("other"), "-T ps_6_0");
  await page.reload();
  await app.showDocuments();
  await app.documents.getByRole("listbox", { name: "Versions" }).selectOption({ index: 1 });
  await expect(app.documents.getByRole("group", { name: "Text of the version" })).toContainText("// precious");
  await button(app, "Restore this version").click();
  await expect(app.source).toContainText("// precious");
  await app.showDocuments();
  await app.documents.getByRole("listbox", { name: "Versions" }).selectOption({ index: 1 });
  await expect(app.documents.getByRole("group", { name: "Text of the version" })).toContainText("// other");
});

test("the list renames, duplicates, deletes and undoes, and an export opens again", async ({ app, page }) => {
  await app.openExample("Includes");
  await app.typeAtStart("// mine\n");
  const rows = await app.showDocuments();
  await app.documents.getByRole("button", { name: /^Rename/ }).click();
  await page.keyboard.type("Lights\n");
  await button(app, "Duplicate Lights").click();
  await expect(rows).toHaveText([/^Lights copy/, /^Lights/]);

  await button(app, "Delete Lights").click();
  await expect(rows).toHaveText([/^Lights copy/]);
  await button(app, "Undo").click();
  await expect(rows).toHaveCount(2);
  await button(app, "Delete Lights copy").click();
  await expect(rows).toHaveCount(1);
  await page.reload();
  await app.showDocuments();
  await app.documents.getByText("1 deleted document").click();
  await button(app, "Restore Lights copy").click();
  await expect(rows).toHaveCount(2);

  const downloading = page.waitForEvent("download");
  await button(app, "Export Lights").click();
  const download = await downloading;
  expect(download.suggestedFilename()).toBe("Lights.zip");
  await button(app, "New document").click();
  await expect(app.source).toHaveText("");
  await app.openFiles({ "Back.zip": readFileSync(await download.path()) });
  await expect(app.source).toContainText("// mine");
  await expect(app.input.getByRole("tab")).toHaveText(["includes.hlsl", "lighting.hlsli"]);
  await expect(app.validation).toContainText("Compiled");
});

test("a browser that stores nothing says so at once, and the tab keeps its documents", async ({ page }) => {
  await page.addInitScript(() => {
    const refuse = () => JSON.parse("forbidden");
    for (const name of ["localStorage", "sessionStorage", "indexedDB"])
      Object.defineProperty(window, name, { get: refuse });
  });
  const app = await openApp(page);
  await expect(page.getByRole("alert")).toContainText("Not saved. The browser refuses");
  await app.typeAtStart("// mine\n");
  await app.openExample("Prefix sum");
  await app.openDocument(FIRST);
  await expect(app.source).toContainText("// mine");
  const asking = page.waitForEvent("dialog");
  await page.reload();
  expect((await asking).type()).toBe("beforeunload");
});

test("full storage is reported, and what waited is stored once there is room", async ({ page, context, baseURL }) => {
  const devtools = await context.newCDPSession(page);
  const origin = new URL(baseURL ?? "").origin;
  await devtools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
  const app = await openApp(page);
  await expect(page.getByRole("alert")).toContainText("storage is full");
  await app.typeAtStart("// mine\n");
  await devtools.send("Storage.overrideQuotaForOrigin", { origin });
  // The next change is enough.
  await app.passes.press("End");
  await expect(page.getByRole("alert")).toHaveCount(0);
  await page.reload();
  await expect(app.source).toContainText("// mine");
});

/** Mulberry32. */
function randomNumbers(seed: number): (below: number) => number {
  return (below) => {
    seed = (seed + 0x6d2b79f5) | 0;
    let mixed = Math.imul(seed ^ (seed >>> 15), seed | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) % below;
  };
}

/** `SEEDS=3,4,5` tries others. */
for (const seed of (process.env.SEEDS ?? "2").split(",").map(Number)) {
  test(`every text that was typed is found after random steps, from seed ${seed}`, async ({ app, context }) => {
    test.setTimeout(600_000);
    const random = randomNumbers(seed);
    const pick = <T>(items: T[]) => items[random(items.length)] as T;
    const tabs = [app];
    const typed: string[] = [];
    const type = async (tab: App) => {
      typed.push(`T${typed.length}x`);
      const isIr = /\.ll\b/.test(await tab.input.locator(".bar").innerText());
      await tab.typeAtStart(`${isIr ? ";" : "//"} ${typed.at(-1)}\n`);
    };
    const reload = async (tab: App) => {
      await type(tab);
      await tab.page.reload();
      await expect(tab.lines(tab.input).first()).toContainText(typed.at(-1) ?? "");
    };
    const steps: Record<string, (tab: App, step: number) => Promise<unknown>> = {
      type,
      "type more": type,
      reload,
      example: (tab) => tab.openExample(pick(["Prefix sum", "Constant buffer packing"])),
      async open(tab, step) {
        await tab.openFiles({ "same.hlsl": shader(`file ${step}`) });
        await expect(tab.source).toContainText(`// file ${step}`);
      },
      async link(tab, step) {
        await tab.page.goto(await linkTo(`link ${step}`));
        await expect(tab.source).toContainText(`// link ${step}`);
      },
      async resume(tab) {
        await tab.settle();
        await tab.ir.getByRole("button", { name: "Edit from here" }).click();
      },
      async reopen(tab) {
        const rows = await tab.showDocuments();
        await rows
          .nth(random(await rows.count()))
          .getByRole("button", { name: /^Open/ })
          .click();
        await expect(tab.documents).toBeHidden();
      },
      pass: (tab) => tab.passes.press("End"),
      async "second tab"() {
        if (tabs.length > 2) await tabs.shift()?.page.goto("about:blank");
        tabs.push(await openApp(await context.newPage()));
      },
    };
    for (let step = 0; step < 45; step++) {
      const [name, act] = pick(Object.entries(steps));
      await test.step(`${step}: ${name}`, () => act(pick(tabs), step));
    }
    for (const tab of tabs) await tab.page.goto("about:blank");

    // Nothing was deleted, so each text must be in some document as it now stands, without a look at any history.
    const last = await openApp(await context.newPage());
    const names = await (await last.showDocuments()).evaluateAll((rows) => rows.map((row) => row.ariaLabel ?? ""));
    await last.page.keyboard.press("Escape");
    let found = "";
    for (const index of names.keys()) {
      await (
        await last.showDocuments()
      )
        .nth(index)
        .getByRole("button", { name: /^History/ })
        .click();
      await expect(last.documents.getByRole("group", { name: "History" })).toContainText(`History of ${names[index]}`);
      found += await last.documents.getByRole("group", { name: "Text of the version" }).innerText();
      await last.page.keyboard.press("Escape");
    }
    expect(typed.length).toBeGreaterThan(5);
    expect(typed.filter((text) => !found.includes(text))).toEqual([]);
  });
}
