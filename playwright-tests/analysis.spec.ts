// What a shader costs, what can go wrong in it, and whether a change helped.

import type { Locator } from "@playwright/test";
import { dxilc, expect, test } from "./fixtures";

const WAVES = `cbuffer Tuning { float4 first; float gain; };
RWBuffer<float> Out;
float wave(float x) {
  return sin(x) * gain;
}
[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
  float x = Out[i];
  float y = wave(x);
  Out[i] = max(wave(y), 0.1);
}
`;

const stripeOf = (line: Locator) => line.evaluate((element) => getComputedStyle(element).boxShadow);

test("late stages are readable and share the source's colours, and Copy gives the exact text", async ({
  app,
  page,
}) => {
  await app.paste(WAVES);
  await app.passes.press("End");
  await app.settle();
  await page.keyboard.press("Escape");
  const ir = (text: string | RegExp) => app.lines(app.ir).filter({ hasText: text }).first();
  const source = (text: string) => app.lines(app.input).filter({ hasText: text });
  await expect(ir("Sin(")).toBeVisible();
  await expect(ir(/\* (Tuning\.)?gain/)).toBeVisible();
  await expect(ir(", 0.1)")).toBeVisible();
  await expect(app.ir).not.toContainText(/undef|dx\.op\./);
  await expect(async () => {
    expect(await stripeOf(ir("Sin("))).toBe(await stripeOf(source("sin(x)")));
    expect(await stripeOf(ir(", 0.1)"))).toBe(await stripeOf(source(", 0.1)")));
    expect(await stripeOf(ir(", 0.1)"))).not.toBe(await stripeOf(ir("Sin(")));
  }).toPass();

  await source("wave(x);").click();
  await expect(app.lines(app.ir, ".is-followed")).toHaveText([/Sin\(/, /gain/]);

  expect(await app.irText()).toMatch(/@dx\.op\.unary\.f32\(i32 13,[^]*0x3FB99999A0000000/);
  await ir("Sin(").click({ clickCount: 3 });
  await page.keyboard.press("ControlOrMeta+c");
  expect(await app.clipboard()).toMatch(/^ +%\S+ = call float @dx\.op\.unary\.f32\(i32 13, [^\n]*$/);

  await ir("Sin(").click();
  await app.ir.getByRole("button", { name: "Exact" }).click();
  await expect(app.lines(app.ir, ".is-chosen")).toContainText("@dx.op.unary.f32(i32 13,");
  await app.ir.getByRole("button", { name: "Exact" }).click();
  await app.chooseTab("Decoded");
  await app.metadata.getByRole("button", { name: "raw UAV", exact: true }).last().click();
  await expect(app.ir.getByRole("button", { name: "Exact" })).toHaveAttribute("aria-pressed", "true");
  await expect(app.instruction).toContainText("UAV");
});

test("cost is in the gutter and in a table that sorts, with the change from the last edit", async ({ app, page }) => {
  await app.openFiles({ "waves.hlsl": WAVES });
  const gutter = app.input.locator(".line-cost");
  // Two copies of a sine and a product, and one load of the constant; the calls add up to their lines.
  await expect(gutter).toHaveText(["5", "1", "3", "4"]);
  await expect(gutter.first()).toHaveAttribute("title", "arithmetic: 2\ntranscendental: 2\nloads: 1");

  await page.getByRole("button", { name: /^arithmetic 3 transcendental 2 loads 2 stores 1/ }).click();
  const pane = page.getByRole("region", { name: "Cost" });
  const rows = pane.getByRole("rowheader");
  await expect(pane).toContainText(/not .*cycles/);
  await expect(rows).toHaveText(["Whole shader", /^4 return/, /^9 Out/, /^8 float y/, /^7 float x/]);
  await pane.getByRole("button", { name: "Stores" }).click();
  await expect(rows.nth(1)).toHaveText(/^9 /);
  await pane.getByRole("button", { name: "Line", exact: true }).click();
  await expect(rows).toHaveText(["Whole shader", /^4 /, /^7 /, /^8 /, /^9 /]);
  await pane.getByRole("button", { name: "With calls" }).click();
  await expect(rows).toHaveText(["Whole shader", /^4 /, /^7 /, /^9 /]);
  await pane.getByRole("button", { name: "7", exact: true }).click();
  await expect(app.lines(app.input, ".is-followed")).toContainText("float x = Out[i]");

  await page.keyboard.press("End");
  await page.keyboard.insertText("\n  x = sqrt(x);");
  await expect(gutter).toHaveText(["5", "1", "+1 1", "3", "4"]);
  await expect(pane.getByRole("row", { name: /^Whole shader/ }).getByRole("cell")).toContainText(["+1 9", "3", "+1 3"]);
  await app.typeAtStart("\n");
  await app.settle();
  await expect(pane.getByRole("row", { name: /^9 x = sqrt/ })).toContainText("+1 1");
  await pane.getByRole("tab", { name: "Functions" }).click();
  await expect(pane.getByRole("row", { name: /wave/ }).getByRole("cell").last()).toHaveText("2");
});

test("a hazard has its causes and a fix, and a value says whether it is uniform", async ({ app, page }) => {
  await app.openExample("It validates, and still goes wrong");
  await expect(app.validation).toContainText("Compiled for cs_6_6, 2 hazards");
  const hazard = (code: string) => app.validation.locator(".finding", { hasText: code });
  await expect(hazard("missing-nonuniform")).toContainText(/line 13.*Why.*SV_GroupIndex.*line 11.*Fix/);
  await expect(app.input.locator(".has-hazard").first()).toContainText("Layers");

  await page.mouse.move(
    ...((await app.pointAt(app.source, " / ")).map((at, axis) => at - (axis ? 0 : 14)) as [number, number]),
    { steps: 2 },
  );
  await expect(app.input.locator(".uniformity")).toContainText("SV_GroupIndex");

  await hazard("missing-nonuniform").locator(".fix").click();
  await expect(app.source).toContainText("Layers[NonUniformResourceIndex(layer)]");
  await expect(app.validation).toContainText("Compiled for cs_6_6, 1 hazard");
  await page.keyboard.press("ControlOrMeta+z");
  await expect(app.validation).toContainText("2 hazards");

  await hazard("missing-nonuniform").locator(".fix").click();
  await expect(app.validation).toContainText("1 hazard");
  await hazard("groupshared-race").locator(".fix").click();
  await expect(app.source).toContainText(/GroupMemoryBarrierWithGroupSync\(\);\s*float gap/);
  await expect(app.validation).not.toContainText("hazard");
});

test("a pinned text, other flags and a container are compared with the present", async ({ app, page, context }) => {
  await app.paste(WAVES);
  await page.getByRole("button", { name: "Compare", exact: true }).click();
  const pane = page.getByRole("region", { name: "Compare" });
  await pane.getByRole("button", { name: "Pin as A" }).click();
  await expect(pane).toContainText(/The results agree.*The interfaces are the same.*Codeis the same/);

  await app.paste(WAVES.replace("sin(x)", "x").replace("float4 first; ", ""));
  await expect(pane.getByRole("status")).toContainText(/The results differ.*Out\[0\]/);
  await expect(pane.getByRole("list", { name: "Differences of the interface" })).toContainText(/gain.*16.*0/);
  await expect(pane.getByRole("row", { name: /^transcendental/ }).getByRole("cell")).toHaveText(["2", "0", "−2"]);
  const code = pane.getByRole("table", { name: "Code of A and B" });
  await expect(code.getByRole("row").nth(1)).toContainText(/return sin\(x\) \* gain.*return x \* gain/);
  await expect(code.locator(".is-removed").filter({ hasText: "Sin(" })).toHaveCount(2);

  const reader = await context.newPage();
  await reader.goto(await app.share("Link"));
  await expect(reader.getByRole("region", { name: "Compare" })).toContainText("The results differ");
  await page.bringToFront();
  await reader.goto("embed.html");
  await reader.setContent(await app.share("HTML"));
  await expect(reader.locator("dxil-playground .is-removed").filter({ hasText: "Sin(" })).toHaveCount(2);

  await app.openExample("Did my change help?");
  await expect(pane.getByRole("row", { name: /^transcendental/ }).getByRole("cell")).toHaveText(["6", "3", "−3"]);
  await pane.getByRole("textbox").fill("-T ps_6_6 -D FAST=1");
  await expect(pane).toContainText("The results agree");
  await pane.getByRole("textbox").fill("-T ps_6_6 -E missing");
  await expect(pane).toContainText(/A does not compile.*missing/);

  await app.drop("slow.dxil", dxilc(["examples/compare.hlsl", "-T", "ps_6_6", "-Fo", "-"]), pane);
  await expect(pane).toContainText(/slow\.dxil.*The results differ.*The interfaces are the same/);
  await expect(code.locator(".is-removed").filter({ hasText: "Log(" })).toHaveCount(3);
  await expect(app.source).toContainText("toSrgb");
});
