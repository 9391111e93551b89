// Room to read, and links that point.

import type { Locator } from "@playwright/test";
import { expect, openApp, test } from "./fixtures";

const boxOf = async (locator: Locator) => (await locator.boundingBox()) ?? { x: 0, y: 0, width: 0, height: 0 };

test("panes maximise, collapse and take a preset, and the editor keeps its history", async ({ app, page }) => {
  await app.typeAtStart("// mine\n");
  await app.ir.getByRole("button", { name: "Maximise IR" }).click();
  await expect(page.getByRole("region")).toHaveAccessibleName("IR");
  await expect.poll(async () => (await boxOf(app.ir)).width).toBe(1280);
  await page.keyboard.press("Alt+Shift+0");
  await expect(app.input).toBeVisible();

  const before = await boxOf(app.ir);
  const metadata = await boxOf(app.metadata);
  await app.metadata.getByRole("button", { name: "Collapse Metadata" }).click();
  await expect(page.getByRole("button", { name: "Show Metadata" })).toBeFocused();
  await expect(app.metadata).toBeHidden();
  await expect.poll(async () => (await boxOf(app.ir)).width).toBeCloseTo(before.width + metadata.width, 0);
  await page.keyboard.press("Alt+Shift+4");
  await expect(app.metadata.getByRole("tab", { name: "Layouts" })).toBeFocused();

  await page.getByRole("radio", { name: "Running" }).click();
  await expect(page.getByRole("group", { name: "Outputs" })).toBeVisible();
  const run = page.getByRole("region", { name: "Run", exact: true });
  await expect.poll(async () => (await boxOf(run)).height).toBeGreaterThan(600);
  await expect(app.passes).toBeHidden();
  await app.source.press("ControlOrMeta+z");
  await expect(app.source).not.toContainText("// mine\n// A");

  await app.retype("density", "dens");
  await page.reload();
  await expect(page.getByRole("radio", { name: "Running" })).toBeChecked();
  await expect(page.getByRole("button", { name: "Show Validation" })).toHaveClass("error");
  await page.getByRole("button", { name: "Show Validation" }).click();
  await expect(app.validation).toContainText("undeclared identifier 'dens'");
});

test("the control-flow graph fits its pane, zooms and pans", async ({ app, page }) => {
  const branches = Array.from({ length: 12 }, (_, at) => `  [branch] if (i & ${1 << at}) Out[${at}] = i;`);
  await app.paste(
    `RWBuffer<uint> Out;\n[numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) {\n${branches.join("\n")}\n}`,
  );
  await app.chooseTab("Control flow");
  const graph = app.metadata.getByRole("group", { name: "Control flow of" });
  const blocks = graph.getByRole("link");
  await expect(blocks).toHaveCount(25);
  const expectWhole = async () => {
    for (const block of await blocks.all()) await expect(block).toBeInViewport({ ratio: 0.95 });
  };
  await expectWhole();

  const middle = blocks.nth(12);
  const small = await boxOf(middle);
  await middle.hover();
  await page.keyboard.down("Control");
  for (let turn = 0; turn < 4; turn++) await page.mouse.wheel(0, -100);
  await page.keyboard.up("Control");
  await expect.poll(async () => (await boxOf(middle)).width / small.width).toBeGreaterThan(3.4);
  await expect(blocks.first()).not.toBeInViewport();
  const { x, y, width, height } = await boxOf(middle);
  expect(Math.abs(y + height / 2 - (small.y + small.height / 2))).toBeLessThan(6);

  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 2, y + height / 2 + 60, { steps: 4 });
  await page.mouse.up();
  await expect.poll(async () => (await boxOf(middle)).y).toBeCloseTo(y + 60, -1);
  await expect(graph.locator(".is-current")).toHaveCount(0);

  await app.metadata.getByRole("button", { name: "Fit the whole" }).click();
  await expectWhole();
});

test("a link and an embed point at an instruction, with a note and a layout", async ({ app, page, context }) => {
  const note = "Look: <b>one</b> Exp & no more";
  await app.passes.press("End");
  await page.getByRole("radio", { name: "Inspecting" }).click();
  await app.lines(app.ir).filter({ hasText: "Exp(" }).click();
  await page.getByRole("button", { name: "Share", exact: true }).click();
  await expect(page.getByRole("checkbox", { name: "Point at the selected instruction of line 18" })).toBeChecked();
  await page.getByRole("textbox", { name: "Note" }).pressSequentially(note);
  await page.keyboard.press("Escape");

  const reader = await openApp(await context.newPage(), await app.share("Link"));
  await expect(reader.page.getByRole("note")).toContainText(note);
  await expect(reader.lines(reader.ir, ".is-chosen")).toContainText("Exp(");
  await expect(reader.lines(reader.input, ".is-followed")).toContainText("exp2");
  await expect(reader.instruction).toContainText("made by");
  await expect(reader.metadata).toBeHidden();

  await page.bringToFront();
  const snippet = await app.share("HTML");
  expect(snippet).toMatch(/ line="18" instruction="\d+" note="Look: &lt;b&gt;/);
  await reader.page.goto("embed.html");
  await reader.page.setContent(snippet);
  const embed = reader.page.locator("dxil-playground");
  await expect(embed.getByRole("note")).toContainText(note);
  await expect(embed.locator(".cm-line.is-chosen")).toContainText("Exp(");
  await embed.evaluate((element) => element.setAttribute("line", "20-21"));
  await expect(embed.locator(".pane-input .is-followed")).toHaveText([/Image\[id\]\.rgb/, /lerp/]);
});
