// Folders and zips: the tree, includes that are read on demand, and changes on disk.

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { strToU8, zipSync } from "fflate";
import { readFragment } from "../web/src/share/link";
import { type App, expect, test } from "./fixtures";

const ENGINE = {
  "fx/Blur.hlsl": '#include "Common/math.hlsli"\n#include "local.h"\n[numthreads(SIZE, LOCAL, 1)] void Blur() {}',
  "fx/local.h": "#define LOCAL 2",
  "fx/Sky.hlsl": '#include "../include/common/Deep.h"\nfloat4 Sky() : SV_Target { return DEEP; }',
  "fx/Zombie.hlsl": '#include "ThirdParty/ffx.h"\nfloat4 main() : SV_Target { return 1; }',
  "fx/helpers.hlsl": "float twice(float x) { return 2 * x; }",
  "include/common/Math.hlsli": '#include "Deep.h"\n#define SIZE DEEP',
  "include/common/Deep.h": "#define DEEP 8",
  "include/secret.h": "// SECRET",
  "art/logo.png": "\x89PNG\0",
};

function writeFolder(folder: string, files: Record<string, string>): string {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

const zipOf = (files: Record<string, string>) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [`engine/${path}`, strToU8(text)])));

/** As in a browser that gives no handles. */
async function chooseFolder({ page }: App, folder: string, button = "Open a folder"): Promise<void> {
  await page.evaluate(() => delete window.showDirectoryPicker);
  const choosing = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: button }).click();
  await (await choosing).setFiles(folder);
}

const item = (app: App, name: string) => app.tree.getByRole("treeitem", { name });

test("a folder opens at a shader, finds its include folder, and offers the files with entry points", async ({
  app,
  page,
}, info) => {
  await chooseFolder(app, writeFolder(info.outputPath("engine"), ENGINE));
  await expect(app.flags).toHaveValue("-I include -T cs_6_6 -E Blur");
  await expect(app.validation).toContainText("Compiled for cs_6_6");
  await expect(app.metadata).toContainText("8 × 2 × 1");
  await expect(page.getByRole("region", { name: "Files" })).toContainText("3 with entry points");
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);

  const shared = await readFragment(new URL(await app.share("Link")).hash);
  expect(shared.files.map(({ name }) => name).sort()).toEqual([
    "fx/Blur.hlsl",
    "fx/local.h",
    "include/common/Deep.h",
    "include/common/Math.hlsli",
  ]);

  await page.getByRole("button", { name: "Only files with entry points" }).click();
  await expect(app.tree.getByRole("treeitem")).toHaveText(["fx", "Blur.hlslcs", "Sky.hlslps", "Zombie.hlslps"]);
  await item(app, "Sky.hlsl").click();
  await expect(app.validation).toContainText("Compiled for ps_6_6");
  await item(app, "Zombie.hlsl").click();
  await expect(app.validation).toContainText("engine has no folder ThirdParty.");
  await app.drop("ffx.h", Buffer.from("// here"));
  await expect(app.validation).toContainText("Compiled for ps_6_6");
});

test("the tree is searched and walked by keyboard, and edits outlive a change of input and a reload", async ({
  app,
  page,
}, info) => {
  const folder = writeFolder(info.outputPath("engine"), ENGINE);
  await chooseFolder(app, folder);
  await expect(app.validation).toContainText("Compiled for cs_6_6");
  await page.getByRole("searchbox", { name: "Search files" }).fill("comm deep");
  await expect(app.tree.getByRole("treeitem")).toHaveText(["include", "common", "Deep.h"]);
  await app.tree.press("End");
  await app.tree.press("Enter");
  await expect(app.source).toHaveText("#define DEEP 8");
  await app.retype("8", "5");
  await expect(app.metadata).toContainText("5 × 2 × 1");

  await page.reload();
  await expect(app.metadata).toContainText("5 × 2 × 1");
  await expect(item(app, "Sky.hlsl")).toHaveCount(0);
  await chooseFolder(app, folder, "Open engine again");
  await item(app, "Sky.hlsl").click();
  await expect(app.validation).toContainText("Compiled for ps_6_6");
  expect(await app.irText()).toContain("float 5.0");
});

test("a zip opens as a folder, and is still there after a reload", async ({ app, page }) => {
  await app.drop("engine.zip", zipOf(ENGINE));
  await expect(app.flags).toHaveValue(/-E Blur/);
  await app.showDocuments();
  await page.reload();
  await item(app, "Sky.hlsl").click();
  await expect(app.validation).toContainText("Compiled for ps_6_6");

  await app.drop("cut.zip", zipOf(ENGINE).subarray(0, 300));
  await expect(app.notice).toContainText("Nothing was opened. The zip cut is damaged");
  await app.drop("art.zip", zipOf({ "logo.png": "" }));
  await expect(app.notice).toContainText("art has no file with the ending of a shader");
});

test("a dropped folder opens", async ({ app, page, context }, info) => {
  const devtools = await context.newCDPSession(page);
  const data = { items: [], files: [writeFolder(info.outputPath("engine"), ENGINE)], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const)
    await devtools.send("Input.dispatchDragEvent", { type, x: 400, y: 300, data });
  await expect(app.flags).toHaveValue(/-E Blur/);
  await expect(app.validation).toContainText("Compiled for cs_6_6");
});

test("of 1,000 files, no header is read but those that the shader includes", async ({ app, page }, info) => {
  const files: Record<string, string> = {};
  for (let number = 0; number < 500; number++) {
    files[`lib/${number % 20}/h${number}.hlsli`] =
      number % 10 < 9 ? `#include "${(number + 1) % 20}/h${number + 1}.hlsli"` : "";
    files[`passes/${number % 20}/p${number}.hlsl`] = `#include "0/h0.hlsli"\n[numthreads(1, 1, 1)] void main() {}`;
  }
  const read = await page.evaluateHandle(() => {
    const names = new Set<string>();
    const { readAsText } = FileReader.prototype;
    const { arrayBuffer } = Blob.prototype;
    FileReader.prototype.readAsText = function (file: File, encoding) {
      names.add(file.name);
      readAsText.call(this, file, encoding);
    };
    Blob.prototype.arrayBuffer = function (this: File) {
      names.add(this.name);
      return arrayBuffer.call(this);
    };
    return names;
  });
  await chooseFolder(app, writeFolder(info.outputPath("engine"), files));
  await expect(app.flags).toHaveValue("-I lib -T cs_6_6");
  await expect(app.validation).toContainText("Compiled for cs_6_6");
  await expect(page.getByRole("region", { name: "Files" })).toContainText("1,000 files500 with entry points", {
    timeout: 60_000,
  });
  expect(await read.evaluate((names) => [...names].filter((name) => name.endsWith(".hlsli")).length)).toBe(10);
  expect(await app.tree.getByRole("treeitem").count()).toBeLessThan(100);
});

/** The browser's private file system gives the same handles as a folder on disk, and needs no dialog. */
function writeThroughHandle(page: Page, name: string, text: string): Promise<void> {
  return page.evaluate(
    async ([name, text]) => {
      const folder = await (await navigator.storage.getDirectory()).getDirectoryHandle("live", { create: true });
      const stream = await (await folder.getFileHandle(name, { create: true })).createWritable();
      await stream.write(text);
      await stream.close();
      window.showDirectoryPicker = async () => folder;
    },
    [name, text] as const,
  );
}

test("changes on disk are followed, but never over an edit", async ({ app, page }) => {
  await writeThroughHandle(page, "a.hlsl", '#include "n.h"\n[numthreads(N, 1, 1)] void main() {}');
  await writeThroughHandle(page, "n.h", "#define N 3");
  await page.getByRole("button", { name: "Open a folder" }).click();
  await expect(app.metadata).toContainText("3 × 1 × 1");
  await writeThroughHandle(page, "n.h", "#define N 4");
  await expect(app.metadata).toContainText("4 × 1 × 1");

  await item(app, "n.h").click();
  await app.retype("4", "5");
  await writeThroughHandle(page, "n.h", "#define N 6");
  await expect(app.notice).toContainText("n.h has changed on disk");
  await expect(app.source).toHaveText("#define N 5");
  await app.notice.getByRole("button", { name: "Take the text from disk" }).click();
  await expect(app.metadata).toContainText("6 × 1 × 1");

  await page.reload();
  await writeThroughHandle(page, "n.h", "#define N 7");
  await expect(app.metadata).toContainText("7 × 1 × 1");
});
