// Following lines and instructions through the passes, and decoding them.

import { expect, test } from "./fixtures";

test("a line of input lights its instructions at every pass, and an instruction lights its line", async ({ app }) => {
  await app.lines(app.input).filter({ hasText: "exp2" }).click();
  const lit = app.lines(app.ir, ".is-followed");
  await expect(lit.filter({ hasText: "@llvm.exp2" })).toBeInViewport();
  await expect(lit.filter({ hasText: "fsub" })).toHaveCount(0);
  await app.choosePass("dxil-op-lower");
  await expect(lit.filter({ hasText: "Exp(" })).toBeInViewport();

  await app
    .lines(app.ir)
    .filter({ hasText: /- (Fog\.)?start/ })
    .first()
    .click();
  await expect(app.lines(app.input, ".is-followed")).toContainText("Depth[id] - start");
  await app.page.keyboard.press("Escape");
  await expect(lit).toHaveCount(0);
});

test("an instruction's history says which pass made it, from what, and which removed it", async ({ app }) => {
  await app.choosePass("dxil-cbuffer-access");
  await app.lines(app.ir, ".is-added").filter({ hasText: "getpointer" }).filter({ hasText: "i32 52" }).click();
  const history = app.instruction.getByRole("table", { name: "History" });
  await expect(history).toContainText(/ancestor from.*load float, ptr addrspace\(2\) @start/);
  await expect(history).toContainText(/made by\s*dxil-cbuffer-access/);
  await expect(history).toContainText(/(removed|replaced) by\s*dxil-resource-access/);

  await history.getByRole("button", { name: "dxil-resource-access" }).click();
  await expect(app.lines(app.ir, ".is-removed.is-chosen")).toContainText("getpointer");
});

test("renumbering is no change, and any two stages can be compared", async ({ app }) => {
  await app.choosePass("dxil-cbuffer-access");
  const subtraction = app.lines(app.ir).filter({ hasText: "fsub" });
  await expect(subtraction).toHaveClass(/^cm-line tint-\d$/);
  await app.ir.getByLabel("Compare with").selectOption("dxil-cbuffer-access");
  await expect(app.ir).toContainText("no change");

  await app.choosePass("dxil-op-lower");
  await app.ir.getByRole("button", { name: "Exact" }).click();
  await app.lines(app.input).filter({ hasText: "exp2" }).click();
  await expect(app.lines(app.ir, ".is-removed").filter({ hasText: "addrspace(2)" }).first()).toBeAttached();
  await app.ir.getByLabel("Compare with").selectOption("nothing");
  await expect(app.lines(app.ir, ".is-removed")).toHaveCount(0);
});

test("passes are grouped and start folded, the list can be searched, and each pass is explained", async ({
  app,
  page,
}) => {
  const group = (name: string) => app.passes.getByRole("group", { name });
  await expect(group("Front end").locator(".name")).toHaveText(["preprocess", "codegen"]);
  await expect(group("Optimiser")).toContainText("mem2reg");
  await expect(group("DirectX")).toContainText("dxil-op-lower");
  await expect(group("Container")).toContainText("dxil-validate");
  await expect(group("DirectX")).not.toContainText("unchanged");
  await app.unfoldPasses();
  await expect(app.pass("dxil-flatten-arrays")).toContainText("unchanged");

  await page.getByRole("searchbox", { name: "Search passes" }).fill("flatten");
  await expect(app.passes.locator(".name")).toHaveText(["dxil-flatten-arrays"]);
  await page.keyboard.press("Enter");
  await expect(app.summary).toContainText(/dxil-flatten-arrays.*array/);
});

test("Edit from here runs the remaining passes on a stage's IR", async ({ app }) => {
  await app.paste("RWBuffer<uint> Out;\n[numthreads(1, 1, 1)] void main() { Out[0] = 1234; }\n");
  await app.choosePass("dxil-legalize");
  const ir = await app.irText();
  await app.ir.getByRole("button", { name: "Edit from here" }).click();
  await expect(app.flags).toHaveValue(/-start-after dxil-legalize/);
  await expect(app.source).toContainText("target triple");
  await expect(app.pass("dxil-cbuffer-access")).toHaveCount(0);

  await app.paste(ir.replaceAll("1234", "4321"));
  await expect(app.validation).toContainText("Compiled for cs_6_6");
  expect(await app.irText()).toMatch(/@dx\.op\.bufferStore.*4321/);
});

test("hovering a call names the operation, the resource, the member and a hex float", async ({ app, page }) => {
  await app.paste(`cbuffer Tuning : register(b3) { float4 first; float gain; };
RWBuffer<float> Out;
[numthreads(1, 1, 1)] void main() { Out[0] = max(gain, 0.1); }`);
  await app.choosePass("dxil-op-lower");
  await app.ir.getByLabel("Compare with").selectOption("nothing");
  await app.ir.getByRole("button", { name: "Exact" }).click();
  const tip = app.ir.locator(".cm-tooltip");

  await app
    .lines(app.ir)
    .filter({ hasText: "(i32 59," })
    .hover({ position: { x: 60, y: 8 } });
  await expect(tip).toContainText("CBufferLoadLegacy");
  await expect(tip.getByRole("row", { name: /^handle/ })).toContainText(/Tuning.*b3/);
  await expect(tip.getByRole("row", { name: /^row/ })).toContainText("gain");

  await page.mouse.move(0, 0);
  await app
    .lines(app.ir)
    .filter({ hasText: "0x3FB99999A0000000" })
    .hover({ position: { x: 60, y: 8 } });
  await expect(tip.getByRole("row", { name: /0x3FB99999A0000000/ })).toContainText("0.1");
});

test("metadata is named field by field, with flags bit by bit and links to raw nodes", async ({ app }) => {
  await app.openExample("Metadata and shader flags");
  await expect(app.metadata.getByRole("table", { name: "Shader flags" })).toContainText(/2Doubles.*19WaveOps/);
  const nodes = app.metadata.getByRole("group", { name: "Nodes" });
  await expect(nodes.locator(".field", { hasText: /^name/ }).first()).toContainText("Sums");
  await nodes.getByRole("button", { name: "raw UAV", exact: true }).last().click();
  await expect(app.instruction).toContainText('!"Sums"');

  await nodes.getByRole("button", { name: "Explain" }).click();
  await expect(nodes.locator(".help").first()).toBeVisible();

  await app.openExample("A resource that is dropped");
  await app.chooseTab("Decoded");
  await app.choosePass("instcombine");
  await expect(app.metadata.locator("tr.is-changed")).toContainText(/Glow.*t1/);
});

test("copying from a diff gives the stage's exact text", async ({ app, page }) => {
  await app.choosePass("dxil-resource-access");
  await expect(app.lines(app.ir, ".is-removed").first()).toBeAttached();
  await app.ir.getByRole("textbox").press("ControlOrMeta+a");
  await page.keyboard.press("ControlOrMeta+c");
  expect(await app.clipboard()).toBe(await app.irText());
});

test("a finding gives its rule, reason, fix and first pass, and links to the line and the picture", async ({ app }) => {
  await app.openExample("Two resources share a register");
  await app.chooseTab("Decoded");
  const finding = app.validation.getByRole("listitem").first();
  await expect(finding).toContainText(/first at \S+.*binding-overlap.*Why.+Fix.+/);
  await finding.getByRole("button", { name: "Registers" }).click();
  await expect(app.metadata).toContainText("overlaps History");
  await finding.getByRole("button", { name: /^line/ }).first().click();
  await expect(app.lines(app.input, ".is-followed")).toContainText(/latest/i);

  await app.openExample("A counter goes both ways");
  await finding.getByRole("button", { name: "instruction" }).click();
  await expect(app.lines(app.ir, ".is-chosen")).toContainText("updatecounter");
});

test("a stage of 20,000 lines has only the visible ones in the DOM", async ({ app }) => {
  test.slow();
  const steps = Array.from({ length: 20_000 }, (_, n) => `  %v${n + 1} = mul i32 %v${n}, %v${n}`);
  await app.paste(`target triple = "dxil-pc-shadermodel6.6-library"
define i32 @f(i32 %v0) "hlsl.export" {\n${steps.join("\n")}\n  ret i32 %v20000\n}\n`);
  await app.passes.press("Home");
  await app.settle();
  const scroller = app.ir.locator(".cm-scroller");
  for (const [share, name] of [
    [0.5, /%v(9|10)\d{3} = /],
    [1, /ret i32 %v20000/],
  ] as const) {
    await scroller.evaluate((element, share) => element.scrollTo(0, share * element.scrollHeight), share);
    await expect(app.lines(app.ir).filter({ hasText: name }).first()).toBeAttached();
    expect(await app.lines(app.ir).count()).toBeLessThan(200);
  }
});
