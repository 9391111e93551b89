// The editor, the keyboard and the focus, as a person meets them.

import { readFileSync } from "node:fs";
import { expect, test } from "./fixtures";

const IR = readFileSync("examples/ir-op-lowering.ll", "utf8");
const PIXEL = "float4 shade() : SV_Target { return 1; }\n";

test("Enter starts a new line unless a completion was chosen", async ({ app, page }) => {
  const list = app.input.getByRole("listbox");
  for (const text of ["#else", "else", "do", "float f() : SV_Target", "smooths"]) {
    await app.source.press("ControlOrMeta+a");
    await page.keyboard.type(text);
    await page.keyboard.press("Control+Space");
    await list.waitFor();
    await page.keyboard.type("\nX");
    await expect(app.lines(app.input)).toHaveText([text, "X"]);
  }
  for (const keys of [["Tab"], ["ArrowDown", "Enter"]]) {
    await app.source.press("ControlOrMeta+a");
    await page.keyboard.type("smooths");
    await expect(list.getByRole("option")).toHaveText(["smoothstep"]);
    await expect(app.input.locator(".cm-tooltip-autocomplete-disabled")).toHaveCount(0);
    for (const key of keys) await page.keyboard.press(key);
    await expect(app.source).toHaveText("smoothstep");
  }
});

test("a new name is applied by a click in the editor, and one that is taken is not dropped", async ({ app, page }) => {
  await app.openExample("Includes");
  await app.input.getByRole("tab", { name: "lighting.hlsli" }).click();
  await app.input.getByRole("button", { name: "Rename" }).click();
  await page.keyboard.type("includes.hlsl");
  await app.source.click();
  await app.input.getByRole("textbox", { name: "File name" }).fill("lights.h");
  await app.source.click();
  await expect(app.input.getByRole("tab", { selected: true })).toHaveText("lights.h");
});

test("HLSL that is pasted after Edit from here compiles", async ({ app }) => {
  await app.ir.getByRole("button", { name: "Edit from here" }).click();
  await app.paste(PIXEL);
  await expect(app.validation.getByRole("status")).toHaveText("Compiled for ps_6_6");
  await expect(app.flags).toHaveValue("-T ps_6_6 -E shade");
});

test("IR that is pasted or inserted over an example compiles, and undo brings the example back", async ({
  app,
  page,
}) => {
  await app.openExample("A vertex and a pixel shader");
  await app.paste(IR);
  await expect(app.validation.getByRole("status")).toHaveText("Compiled for cs_6_6");
  await page.keyboard.press("ControlOrMeta+z");
  await expect(app.validation.getByRole("status")).toHaveText(/^Compiled for [vp]s_6_6$/);

  await app.openExample("Prefix sum");
  // Completion waits a moment after an insertion. The clock is held, so that the language changes within that moment.
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await app.source.press("ControlOrMeta+a");
  await page.keyboard.insertText(IR);
  await expect(page.getByLabel("Language").locator(":checked")).toHaveText("LLVM IR (auto)");
  await page.clock.runFor(1000);
  await expect(app.validation.getByRole("status")).toHaveText("Compiled for cs_6_6");
});

test("a shader that is typed into a new document gets its flags", async ({ app, page }) => {
  await app.showDocuments();
  await page.getByRole("button", { name: "New document" }).click();
  await app.source.pressSequentially(PIXEL);
  await expect(app.validation).toContainText("Compiled for ps_6_6");
});

test("the IR of earlier text lights no line, and is lit by none", async ({ app, page }) => {
  await app.typeAtStart("oops(\n");
  await expect(app.summary).toContainText("From the last text that compiled");
  await app.lines(app.input).filter({ hasText: "exp2" }).click();
  await expect(app.lines(app.input, ".is-followed")).toContainText("exp2");
  await expect(app.lines(app.ir, ".is-followed")).toHaveCount(0);
  await app.lines(app.ir).filter({ hasText: "fsub" }).first().click();
  await expect(app.lines(app.input, ".is-followed")).toHaveCount(0);

  await app.typeAtStart("//");
  await app.settle();
  await app.lines(app.input).filter({ hasText: "exp2" }).click();
  await expect(app.lines(app.ir, ".is-followed").filter({ hasText: "@llvm.exp2" })).toBeVisible();
  await page.keyboard.press("Escape");
});

test("errors are listed in the order of their lines", async ({ app }) => {
  await app.paste("[numthreads(1, 1, 1)] void main() {\n  int a = missing;\n  int b = ;\n}");
  await expect(app.validation.locator(".message")).toHaveText([/^line 2/, /^line 3/]);
});

test("the focus stays nearby when its control goes", async ({ app, page }) => {
  await app.openExample("Includes");
  await app.input.getByRole("tab", { name: "lighting.hlsli" }).click();
  await app.input.getByRole("button", { name: "Remove" }).press("Enter");
  await expect(app.source).toBeFocused();
  await app.notice.getByRole("button", { name: "Undo" }).press("Enter");
  await expect(app.validation).toContainText("Compiled");

  await page.keyboard.press("ControlOrMeta+Enter");
  await page.getByRole("button", { name: "Close the Run pane" }).press("Enter");
  await expect(app.instruction.locator(":focus")).toHaveCount(1);

  await app.passes.press("End");
  await app.passes.press("ArrowUp");
  await app.summary.getByRole("button", { name: "Next pass" }).press("Enter");
  await expect(app.summary.getByRole("button", { name: "Previous pass" })).toBeFocused();
});

test("Alt+Shift+3 puts the caret where it can be seen", async ({ app, page }) => {
  await expect.poll(() => app.ir.locator(".cm-scroller").evaluate(({ scrollTop }) => scrollTop)).toBeGreaterThan(100);
  await page.keyboard.press("Alt+Shift+3");
  await expect(async () => {
    const line = await page.evaluateHandle(() => {
      const node = getSelection()?.focusNode;
      return (node instanceof Element ? node : node?.parentElement)?.closest(".cm-line");
    });
    const caret = await line.asElement()?.boundingBox();
    const view = await app.ir.locator(".cm-scroller").boundingBox();
    expect(caret?.y).toBeGreaterThanOrEqual(view?.y ?? Infinity);
    expect(caret?.y).toBeLessThan((view?.y ?? 0) + (view?.height ?? 0));
  }).toPass();
});

test("the page itself does not scroll", async ({ app, page }) => {
  await app.flags.hover();
  await page.mouse.wheel(50, 50);
  const overflow = ({ scrollHeight, clientHeight, scrollWidth, clientWidth }: HTMLElement) => [
    scrollHeight - clientHeight,
    scrollWidth - clientWidth,
  ];
  expect(await page.locator("html").evaluate(overflow)).toEqual([0, 0]);
});
