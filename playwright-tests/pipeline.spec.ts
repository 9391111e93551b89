// Compiling as you type, and stepping through the passes.

import { readFileSync } from "node:fs";
import { expect, openApp, test } from "./fixtures";

const TWO_BUFFERS = `RWBuffer<float> First : register(u0);
RWBuffer<float> Second : register(u1);
[numthreads(1, 1, 1)]
void main() { First[0] = Second[0]; }
`;

test("all four panes are in view at 1280 by 720", async ({ app }) => {
  for (const pane of [app.input, app.ir, app.metadata, app.validation])
    await expect(pane).toBeInViewport({ ratio: 0.99 });
  await expect(app.source).toContainText("cbuffer Fog");
});

test("every pass fills all four panes, and the arrow keys step through them", async ({ app }) => {
  test.slow();
  await app.openExample("Constant buffer access");
  await app.chooseTab("Decoded");
  await app.unfoldPasses();
  const names = await app.passes.locator(".name").allTextContents();
  expect(names).toEqual(expect.arrayContaining(["dxil-cbuffer-access", "dxil-translate-metadata", "dxil-op-lower"]));
  await app.passes.press("Home");
  for (const [index, name] of names.entries()) {
    await expect(app.validation).toContainText(`No findings at ${name}.`);
    const [input, ir, metadata] = await Promise.all(
      [app.input, app.ir, app.metadata].map((pane) => pane.textContent()),
    );
    expect(input).toContain("%Ramp");
    expect(ir).toContain(`after ${name}`);
    expect(ir).toMatch(/@main|void main|@dx\.op|@llvm\.dx|!dx\./);
    expect(metadata).toMatch(/main.*compute.*Out.*u0/);
    expect(metadata?.includes("projected")).toBe(index < names.indexOf("dxil-translate-metadata"));
    await app.passes.press("ArrowDown");
  }
});

test("a cbuffer's member global goes at dxil-cbuffer-access, and ends as a row load", async ({ app }) => {
  await app.choosePass("dxil-cbuffer-access");
  expect(await app.irText()).not.toContain("@density");
  await expect(app.pass("dxil-cbuffer-access")).toContainText(/\+\d+ changed/);
  await app.passes.press("ArrowUp");
  await app.settle();
  expect(await app.irText()).toMatch(/@density = .*addrspace\(2\) global float/);
  await app.passes.press("End");
  await app.settle();
  expect(await app.irText()).toContain("@dx.op.cbufferLoadLegacy");
});

test("an edit that makes bindings overlap is marked at its line, and undoing it clears it", async ({ app }) => {
  await app.paste(TWO_BUFFERS);
  await app.retype("u1", "u0");
  await expect(app.validation).toContainText(/line 2 resource First at register 0 overlaps with resource Second/);
  await expect(app.lines(app.input, ".has-error")).toHaveText("RWBuffer<float> Second : register(u0);");
  await expect(app.passes.locator(".error")).toHaveCount(1);

  await app.page.keyboard.press("ControlOrMeta+z");
  await expect(app.validation).toContainText("Compiled for cs_6_6");
  await expect(app.lines(app.input, ".has-error")).toHaveCount(0);
  await expect(app.pass("dxil-cbuffer-access")).toHaveAttribute("aria-selected", "true");
});

test("pasted IR is recognised, and broken IR gives a located error", async ({ app }) => {
  await app.paste(readFileSync("examples/ir-op-lowering.ll", "utf8"));
  await expect(app.page.getByLabel("Language").locator(":checked")).toHaveText("LLVM IR (auto)");
  await expect(app.validation).toContainText("Compiled for cs_6_6");

  await app.paste("define void @main() {\n  %x = add i32 %missing, 1\n  ret void\n}\n");
  await expect(app.validation).toContainText(/line 2 .*%missing/);
  await expect(app.input.locator(".cm-lintRange-error")).toHaveText("%missing");
});

test("half-typed source keeps the last result in view", async ({ app }) => {
  await app.retype("density", "(");
  await expect(app.validation).toContainText("error");
  await expect(app.summary).toContainText("dxil-cbuffer-access From the last text that compiled.");
  await expect(app.metadata).toContainText("bands[2]");
});

test("marks stay right after non-ASCII text", async ({ app }) => {
  await app.paste("[numthreads(1, 1, 1)]\nvoid main() { /* é😀霧 */ wrong; }\n");
  await expect(app.input.locator(".cm-lintRange-error")).toHaveText("wrong");
});

test("a missing entry point and target are suggested", async ({ app }) => {
  await app.paste("float4 shade() : SV_Target { return 1; }\n");
  await app.flags.fill("");
  await app.validation.getByRole("button", { name: /-T ps_6_\d -E shade/ }).click();
  await expect(app.validation).toContainText("Compiled for ps_6_");
  await expect(app.flags).toHaveValue(/-E shade/);
});

test("the target menu edits the flags, and a wrong flag is named", async ({ app }) => {
  await app.page.getByLabel("Target").selectOption("cs_6_0");
  await expect(app.flags).toHaveValue("-T cs_6_0");
  await expect(app.validation).toContainText("Compiled for cs_6_0");
  await app.flags.fill("-T cs_6_0 -quickly");
  await expect(app.validation).toContainText("unknown flag '-quickly'");
});

test("included files have tabs, and a finding opens the right one", async ({ app }) => {
  await app.paste('#include "extra.hlsli"\n[numthreads(1, 1, 1)] void main() {}\n');
  await expect(app.validation).toContainText("extra.hlsli");
  await app.input.getByRole("button", { name: "Add a file to include" }).click();
  await app.page.keyboard.type("extra.hlsli\n");
  await expect(app.validation).toContainText("Compiled for cs_6_6");

  await app.paste("\nfloat half_of(float x) { return y / 2; }\n");
  await app.input.getByRole("tab", { name: "fog.hlsl" }).click();
  await app.validation.getByRole("button", { name: "extra.hlsli:2" }).first().click();
  await expect(app.input.getByRole("tab", { selected: true })).toHaveText("extra.hlsli");
  await expect(app.input.locator(".cm-lintRange-error")).toHaveText("y");
});

const FAULTS = {
  traps: { script: "throw new WebAssembly.RuntimeError('unreachable')", message: "unreachable" },
  hangs: { script: "for (;;);", message: "no answer in 10 seconds" },
};

for (const [fault, { script, message }] of Object.entries(FAULTS)) {
  test(`a worker that ${fault} is replaced, and the text stays`, async ({ page }) => {
    // The first worker has only a part of the wasm, and is replaced once the rest has come.
    const replaced = page.waitForEvent("worker").then((first) => new Promise((closed) => first.on("close", closed)));
    const app = await openApp(page);
    await replaced;
    await app.choosePass("inline");
    // The editor's request for colours must not be the one that meets the fault.
    await app.source.locator(".means-function").first().waitFor();
    const workers = page.workers();
    // The next request reads the clock, and so meets the fault inside the compiler.
    for (const worker of workers) await worker.evaluate(`void (performance.now = () => { ${script} })`);
    await app.source.pressSequentially("/");
    await expect(app.validation).toContainText(message);
    await expect(app.source).toContainText("cbuffer Fog");

    await page.keyboard.press("Backspace");
    await expect(app.validation).toContainText("Compiled for cs_6_6");
    await expect.poll(() => workers.every((worker) => page.workers().includes(worker))).toBe(false);
  });
}
