// The pictures in the Metadata pane.

import { expect, test } from "./fixtures";

test("a layout puts the member after a float[3] at offset 36, and gives matching structs", async ({ app }) => {
  await app.openExample("Constant buffer packing");
  const scene = app.metadata.getByRole("group", { name: "Scene" });
  await expect(scene.getByRole("img", { name: "float exposure" })).toHaveAccessibleName(/4 bytes at offset 36/);
  await expect(scene.getByRole("img", { name: "padding" }).first()).toHaveAccessibleName(/12 bytes at offset 4/);

  await scene.getByRole("button", { name: "Copy Scene as C++" }).click();
  expect(await app.clipboard()).toMatch(/struct Scene[^]*float exposure;[^]*_pad40\[8\]/);
  await scene.getByRole("button", { name: "Copy Scene as Rust" }).click();
  expect(await app.clipboard()).toMatch(/#\[repr\(C[^]*exposure: f32/);
});

test("a structured buffer is drawn without a constant buffer's padding", async ({ app }) => {
  await app.openExample("One struct, two layouts");
  const velocity = (buffer: string) =>
    app.metadata.getByRole("group", { name: buffer }).getByRole("img", { name: "velocity" }).first();
  await expect(velocity("Seed")).toHaveAccessibleName(/at offset 16/);
  await expect(velocity("Particles")).toHaveAccessibleName(/at offset 12/);
});

test("registers say who chose them, and which pass dropped a resource", async ({ app }) => {
  await app.openExample("A resource that is dropped");
  const row = (name: string) => app.metadata.getByRole("row", { name });
  await expect(row("Albedo")).toContainText(/t0.*explicit/);
  await expect(row("Glow")).toContainText(/t1.*automatic/);
  await expect(row("Detail")).toContainText("dropped by instcombine");

  await app.choosePass("codegen");
  await expect(row("Detail")).toContainText("automatic");
});

test("overlapping registers are marked", async ({ app }) => {
  await app.openExample("An array runs into its neighbour");
  await expect(app.metadata.locator("tr.is-wrong")).toHaveText([/t0-t3.*overlaps Mask/, /t2.*overlaps Layers/]);
  await expect(app.metadata.locator(".slots .is-wrong")).toHaveText("2");
});

test("a root signature shows cost, visibility and what covers each resource", async ({ app }) => {
  await app.openExample("A root signature and its cost");
  await expect(app.metadata).toContainText("7 of 64 DWORDs");
  await expect(app.metadata.getByRole("row", { name: /^2 table/ })).toContainText(/pixel/i);
  await expect(app.metadata.getByRole("row", { name: "DescriptorTable" })).toContainText("covers Albedo, Shadow");

  await app.openExample("The root signature misses a register");
  await expect(app.metadata).toContainText("Nothing covers Out.");
});

test("signatures are register grids, and a vertex shader is checked against a pixel shader", async ({ app }) => {
  await app.openExample("A vertex and a pixel shader");
  const outputs = app.metadata.getByRole("group", { name: "output signature of vertex" });
  await expect(outputs.getByRole("img", { name: "FOG" })).toHaveAccessibleName(/in register 1\.w/);
  const linkage = app.metadata.getByRole("group", { name: "Linkage" });
  await expect(linkage).toContainText("vertex gives all that pixel takes");

  await app.retype("FOG", "MIST");
  await expect(linkage).toContainText("vertex does not give all that pixel takes");
  await expect(linkage.locator("tr.is-wrong").first()).toContainText("MIST");
});

test("the control-flow graph loads its library on demand, follows the pass and links to the IR", async ({
  app,
  page,
}) => {
  const loading = page.waitForRequest(/flow-layout/);
  await app.openExample("Unrolling and folding");
  await loading;
  const graph = app.metadata.getByRole("group", { name: "Control flow of" });
  await expect(graph.getByRole("link").first()).toBeVisible();
  await expect(graph.locator(".back")).toHaveCount(0);

  await app.passes.press("ArrowUp");
  await expect(graph.locator(".back")).toHaveCount(1);
  await graph.getByRole("link", { name: "for.end" }).click();
  await expect(app.lines(app.ir).filter({ hasText: /^for\.end:/ })).toBeInViewport();
  await expect(graph.locator(".is-current")).toContainText("for.end");
});

test("a work graph shows its nodes, and each links to its function", async ({ app }) => {
  await app.openExample("A work graph");
  const graph = app.metadata.getByRole("group", { name: "Work graph" });
  await expect(graph.getByRole("link")).toHaveText([/Classify.*broadcasting/, /Split.*thread/, /Count.*coalescing/]);
  await expect(graph.locator(".edge")).toHaveCount(4);
  await expect(graph.locator(".back")).toHaveCount(1);

  await graph.getByRole("link", { name: "Split" }).click();
  await expect(app.lines(app.ir).filter({ hasText: /^define void Split/ })).toBeInViewport();
});

test("a long list opens with its start, and shows the rest when asked", async ({ app }) => {
  const each = (line: (at: number) => string) => Array.from({ length: 150 }, (_, at) => line(at)).join("\n");
  const sum = each((at) => `+ B${at}[0]`);
  await app.paste(`${each((at) => `Buffer<float> B${at};`)} float main() : SV_Target { return ${sum}; }`, "-T ps_6_6");
  await app.chooseTab("Registers");
  await expect(app.metadata.locator("tbody tr")).toHaveCount(100);
  await app.metadata.getByRole("button", { name: "Show 50 more" }).click();
  await expect(app.metadata.locator("tbody tr").last()).toContainText("t149");
});

test("a library's root signature is shown, and its last pass has nothing pending", async ({ app }) => {
  await app.page.getByRole("button", { name: "Examples" }).click();
  await app.page.keyboard.type("TraceRay(\n");
  await app.typeAtStart('GlobalRootSignature Everything = { "UAV(u9)" };\n');
  await app.passes.press("End");
  await app.chooseTab("Root signature");
  await expect(app.metadata).toContainText(/Everything\s*global subobject/);
  await expect(app.validation).toContainText("No findings at dxil-validate");
  await expect(app.validation).not.toContainText("Not legal DXIL yet");
});
