// Files in and out of the page.

import { readFileSync } from "node:fs";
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
  const before = await kindsAndRegisters.allTextContents();
  expect(before).toContain("b0");

  const downloading = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download" }).click();
  const bytes = readFileSync(await (await downloading).path());
  expect(bytes.equals(fogContainer())).toBe(true);

  await app.drop("fog.dxil", bytes);
  await expect(app.input).toContainText(`${bytes.length.toLocaleString("en")} bytes, for cs_6_6`);
  await expect(entries).toContainText(/main.*compute.*8 × 8 × 1/);
  await expect(kindsAndRegisters).toHaveText(before);
  expect(await app.irText()).toContain("@dx.op.cbufferLoadLegacy");

  await app.input.getByRole("button", { name: "Back to the source" }).click();
  await expect(app.source).toContainText("cbuffer Fog");
});

test("the Container tab lists the parts, and notices a wrong digest", async ({ app }) => {
  await app.chooseTab("Container");
  await expect(app.metadata).toContainText("The digest is right");
  await expect(app.metadata.getByRole("group", { name: "SFI0" })).toContainText("8 bytes at offset");
  await expect(app.metadata.getByRole("group", { name: "PSV0" })).toContainText(/compute/i);

  const bytes = fogContainer();
  await app.drop("altered.cso", bytes.fill(1, 4, 8));
  await expect(app.metadata).toContainText("The digest is wrong");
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

test("a source file and its header open together, in UTF-16 too, and the old text can be had back", async ({
  app,
  page,
}) => {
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

  await page.getByRole("button", { name: "Go back" }).click();
  await expect(app.source).toContainText("cbuffer Fog");
});

test("a Shift-JIS character that ends in the byte of a backslash does not swallow the next line", async ({ app }) => {
  await app.drop("size.hlsl", Buffer.from("// \x95\x5c\n[numthreads(48, 1, 1)]\nvoid main() {}", "latin1"));
  await expect(app.source).toContainText("// 表");
  await app.chooseTab("Decoded");
  await expect(app.metadata).toContainText("48 × 1 × 1");
});
