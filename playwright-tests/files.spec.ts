// Files in and out of the page.

import { readFileSync } from "node:fs";
import { newState, toBase64 } from "../web/src/model/state";
import { readFragment, writeFragment } from "../web/src/share/link";
import { dxilc, expect, test } from "./fixtures";

let compiled: Buffer;
const fogContainer = () => Buffer.from(compiled);

test.beforeAll(() => {
  // Cargo may have to build the command line first.
  test.setTimeout(900_000);
  compiled = dxilc(["examples/fog.hlsl", "-T", "cs_6_6", "-Fo", "-"]);
});

test("the download equals the command line's bytes, and opens with the same entry and resources", async ({
  app,
  page,
}) => {
  await app.passes.press("End");
  await app.chooseTab("Decoded");
  await app.settle();
  const entries = app.metadata.getByRole("table", { name: "Entry points" });
  const resources = app.metadata.getByRole("table", { name: "Resources" });
  const kindsAndRegisters = resources.locator("td:not(:first-child)");
  await expect.poll(() => kindsAndRegisters.allTextContents()).toContain("b0");
  const before = await kindsAndRegisters.allTextContents();

  const downloading = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download" }).click();
  const bytes = readFileSync(await (await downloading).path());
  expect(bytes.equals(fogContainer())).toBe(true);

  await app.drop("fog.dxil", bytes);
  await expect(app.input).toContainText(`${bytes.length.toLocaleString("en")} bytes, for cs_6_6`);
  await expect(entries).toContainText(/main.*compute.*8 × 8 × 1/);
  await expect(kindsAndRegisters).toHaveText(before);
  expect(await app.irText()).toContain("@dx.op.cbufferLoadLegacy");

  await app.openExample("A constant buffer, start");
  await expect(app.source).toContainText("cbuffer Fog");
});

test("the Container tab lists the parts, and notices a wrong digest", async ({ app }) => {
  await app.chooseTab("Container");
  await expect(app.metadata).toContainText("The digest is right");
  await expect(app.metadata.getByRole("group", { name: "SFI0" })).toContainText("8 bytes at offset");
  await expect(app.metadata.getByRole("group", { name: "PSV0" })).toContainText(/compute/i);

  const bytes = fogContainer();
  await app.drop("altered.cso", bytes.fill(1, 4, 8));
  await expect(app.input).toContainText("altered.cso");
  await app.chooseTab("Container");
  await expect(app.metadata).toContainText("The digest is wrong");
  await app.drop("unsigned.cso", bytes.fill(0, 4, 20));
  await expect(app.input).toContainText("unsigned.cso");
  await app.chooseTab("Container");
  await expect(app.metadata).toContainText("It is not signed");
});

test("a truncated container gets a message", async ({ app }) => {
  await app.drop("cut.dxil", fogContainer().subarray(0, 300));
  await expect(app.validation).toContainText(/1 error.*(offset|bytes)/);
});

test("a compiled shader's disassembly can be edited", async ({ app }) => {
  await app.drop("fog.dxil", fogContainer());
  await app.input.getByRole("button", { name: "Edit its disassembly" }).click();
  await expect(app.source).toContainText("dxil-ms-dx");
  await app.settle();
  await expect(app.validation).toContainText("Compiled for cs_6_6");
});

test("a source file and its header open together, in UTF-16 too", async ({ app, page }) => {
  const source = '\ufeff// Größe\r\n#include "size.h"\r\n[numthreads(SIZE, 1, 1)] void main() {}';
  const choosing = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Open", exact: true }).click();
  await (
    await choosing
  ).setFiles([
    { name: "size.h", mimeType: "text/plain", buffer: Buffer.from("#define SIZE 48\n") },
    { name: "my shader.hlsl", mimeType: "text/plain", buffer: Buffer.from(source, "utf16le") },
  ]);
  await expect(app.source).toContainText("// Größe");
  await app.chooseTab("Decoded");
  await expect(app.metadata).toContainText("48 × 1 × 1");
});

test("a Shift-JIS character that ends in the byte of a backslash does not swallow the next line", async ({ app }) => {
  await app.drop("size.hlsl", Buffer.from("// \x95\x5c\n[numthreads(48, 1, 1)]\nvoid main() {}", "latin1"));
  await expect(app.source).toContainText("// \ufffd");
  await app.chooseTab("Decoded");
  await expect(app.metadata).toContainText("48 × 1 × 1");
});

test("a shader that is opened with the header of its own name becomes the input", async ({ app }) => {
  await app.openFiles({
    "X.hlsli": "#define V 3",
    "X.hlsl": '#include "sub/X.hlsli"\nfloat Shade() : SV_Target { return V; }',
  });
  await expect(app.input.getByRole("tab")).toHaveText(["X.hlsl", "sub/X.hlsli"]);
  await expect(app.validation).toContainText("Compiled for ps_6_6");
});

test("what is no shader gets a message, and the source stays", async ({ app }) => {
  await app.drop("screenshot.png", readFileSync("docs/screenshot.png").subarray(0, 2000));
  await expect(app.notice).toContainText("Nothing was opened. screenshot.png is not text");
  await app.openFiles({ "package.json": readFileSync("package.json") });
  await expect(app.notice).toContainText("Nothing was opened. package.json is not HLSL");
  await app.openFiles({ "wide.hlsl": Buffer.from("void main() {}", "utf16le") });
  await expect(app.notice).toContainText("UTF-16 without a byte-order mark");
  await expect(app.source).toContainText("cbuffer Fog");
});

test("sharing a compiled shader gives away no source", async ({ app, page }) => {
  await app.typeAtStart("// SECRET\n");
  await app.drop("fog.dxil", fogContainer());
  await expect(app.input).toContainText("A compiled shader");
  const expectNoSource = async () => {
    const link = new URL(await app.share("Link")).hash;
    expect(JSON.stringify(await readFragment(link))).not.toContain("SECRET");
    expect(await app.share("Iframe")).toContain(link);
    expect(await app.share("HTML")).not.toContain("SECRET");
  };
  await expectNoSource();

  // A link of release 0.1.0 may hold both, and opens whole.
  const binary = { name: "old.dxil", base64: toBase64(fogContainer()) };
  await page.goto(`./${await writeFragment(newState("// SECRET", { binary }))}`);
  await expect(app.input).toContainText("old.dxil");
  await expectNoSource();
  await app.input.getByRole("button", { name: "Open the source behind it" }).click();
  await expect(app.source).toHaveText("// SECRET");
});

test("Ctrl+S right after an edit saves that text's container, under the file's name", async ({ app, page }) => {
  await app.openFiles({ "Tiny.hlsl": "float main() : SV_Target { return 1; }" });
  await expect(app.validation).toContainText("Compiled for ps_6_6");
  // The compile is held back until the keys have been pressed.
  await page.evaluate(() => {
    const { postMessage } = Worker.prototype;
    const pressed = new Promise((resolve) => addEventListener("keyup", ({ key }) => key === "s" && resolve(null)));
    Worker.prototype.postMessage = function (message) {
      void pressed.then(() => postMessage.call(this, message));
    };
  });
  await app.source.press("ControlOrMeta+a");
  await page.keyboard.insertText("float main(float x : FRESH) : SV_Target { return x; }");
  const downloading = page.waitForEvent("download");
  await page.keyboard.press("ControlOrMeta+s");
  const download = await downloading;
  expect(download.suggestedFilename()).toBe("Tiny.dxil");
  expect(readFileSync(await download.path(), "latin1")).toContain("FRESH");
});

test("a container without reflection does not deny its constant buffers", async ({ app }) => {
  await app.drop("bare.dxil", dxilc(["examples/fog.hlsl", "-T", "cs_6_6", "-Qstrip_reflect", "-Fo", "-"]));
  await expect(app.input).toContainText("bare.dxil");
  await app.chooseTab("Layouts");
  await expect(app.metadata).toContainText(/no reflection for (b0|Fog), so the members are not known/);
});

// DXC 1.8.2405 made the file, from two of our own with the flags below.
test("a container with embedded sources opens as its files and flags", async ({ app }) => {
  await app.drop("embedded.dxil", readFileSync("playwright-tests/embedded.dxil"));
  await expect(app.input.getByRole("tab")).toHaveText(["m.hlsl", "inc/k.h"]);
  await expect(app.flags).toHaveValue("-T cs_6_0 -E cs -Zi -Qembed_debug -I inc -D N=3 -O2");
  await expect(app.validation).toContainText("Compiled for cs_6_0");
  await app.notice.getByRole("button", { name: "Open the compiled shader" }).click();
  await app.page.getByRole("button", { name: "Share" }).click();
  await expect(app.page.getByRole("list", { name: "What it holds" })).toContainText(
    "m.hlsl source, inside the container",
  );
});
