// Themes, layouts, the keyboard, help in the editor, and accessibility.

import AxeBuilder from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { expect, test } from "./fixtures";

async function expectAccessible(page: Page) {
  const axe = new AxeBuilder({ page });
  // The dark theme changes only colours, so the other rules would repeat what they found in the light one.
  if (await page.evaluate(() => matchMedia("(prefers-color-scheme: dark)").matches))
    axe.withRules(["color-contrast", "link-in-text-block"]);
  const { violations } = await axe.analyze();
  expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
}

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds nothing in the ${colorScheme} theme`, async ({ app, page }) => {
    test.setTimeout(600_000);
    await page.emulateMedia({ colorScheme });
    await app.lines(app.ir, ".is-added").first().click();
    await expect(app.instruction).toContainText("made by");
    await expectAccessible(page);

    const examples = [
      "Two resources share",
      "A root signature and",
      "A vertex and a pixel",
      "Branches, loops",
      "Metadata and",
      "Prefix sum",
    ];
    for (const example of examples) {
      await app.openExample(example);
      await expect(app.metadata.getByRole("heading", { level: 3 }).first()).toBeVisible();
      await expectAccessible(page);
    }
    for (const [example, sign] of [
      ["What a line costs", "Whole shader"],
      ["Did my change help?", "The results differ"],
      ["It validates, and still", "missing-nonuniform"],
    ] as const) {
      await app.openExample(example);
      await page.getByText(sign).waitFor();
      await app.lines(app.ir).nth(4).click();
      await expectAccessible(page);
    }
    await page.getByRole("radio", { name: "Writing" }).click();
    await expectAccessible(page);
    for (const dialog of [/^Documents:/, "Examples", "Keyboard shortcuts", "About"]) {
      await page.getByRole("button", { name: dialog, exact: true }).click();
      await expectAccessible(page);
      await page.keyboard.press("Escape");
    }
  });
}

test("the theme and the panes' sizes can be changed, and survive a reload", async ({ app, page }) => {
  const width = async () => (await app.input.boundingBox())?.width ?? 0;
  const before = await width();
  const splitter = page.getByRole("separator", { name: "Size of the Input pane" });
  const { x = 0, y = 0 } = (await splitter.boundingBox()) ?? {};
  await page.mouse.move(x, y + 200);
  await page.mouse.down();
  await page.mouse.move(x + 100, y + 200);
  await page.mouse.up();
  await expect.poll(width).toBeCloseTo(before + 100, -1);
  await splitter.press("ArrowRight");
  await expect.poll(width).toBeGreaterThan(before + 115);
  await page.getByRole("button", { name: "Switch theme" }).click();

  await page.reload();
  await expect(app.input).toHaveCSS("background-color", "rgb(21, 24, 29)");
  await expect.poll(width).toBeGreaterThan(before + 115);
});

test("on a phone, tabs reach the panes, and Run and findings bring theirs into view", async ({ app, page }) => {
  await page.setViewportSize({ width: 375, height: 667 });
  expect(await page.locator("html").evaluate(({ scrollWidth, scrollHeight }) => [scrollWidth, scrollHeight])).toEqual([
    375, 667,
  ]);
  const tab = (name: string) => page.getByRole("tablist", { name: "Panes" }).getByRole("tab", { name });
  for (const name of ["IR", "Metadata", "Validation", "Input"]) {
    await tab(name).click();
    await expect(page.getByRole("region")).toHaveAccessibleName(name);
    await expect(page.getByRole("region")).toBeInViewport({ ratio: 0.99 });
    await expect(app.passes).toBeInViewport();
  }
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await expect(page.getByRole("group", { name: "Outputs" })).toBeInViewport();
  await expectAccessible(page);

  await app.openExample("Mistakes in the source");
  await expect(tab("Validation")).toHaveClass("error");
  await tab("Validation").click();
  await app.validation.getByRole("button", { name: /^line/ }).first().click();
  await expect(app.source).toBeFocused();
});

test("the keyboard reaches every pane, and an overlay lists the keys", async ({ app, page }) => {
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog", { name: "Keyboard shortcuts" })).toContainText("Next pass");
  await page.keyboard.press("Escape");

  await page.keyboard.press("Alt+Shift+2");
  await expect(app.source).toBeFocused();
  await page.keyboard.press("Alt+ArrowDown");
  await expect(app.ir).toContainText("after dxil-resource-access");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Tab");
  await expect(app.source).not.toBeFocused();

  await page.keyboard.press("Alt+Shift+3");
  await page.keyboard.press("ArrowDown");
  await expect(app.instruction.getByRole("table", { name: "History" })).toBeVisible();

  await page.keyboard.press("Alt+Shift+4");
  await page.keyboard.press("ArrowRight");
  await expect(app.metadata.getByRole("tabpanel", { name: "Registers" })).toContainText("b0");

  await page.keyboard.press("ControlOrMeta+e");
  await page.keyboard.type("mesh shader\n");
  await expect(app.flags).toHaveValue(/^-T (as|ms)_6_6/);
});

test("intrinsics and semantics complete, and explain themselves on hover", async ({ app, page }) => {
  const tip = app.input.locator(".cm-tooltip-hover");
  await page.mouse.move(...(await app.pointAt(app.source, "lerp")), { steps: 2 });
  await expect(tip).toContainText(/lerp\(/);
  await page.mouse.move(...(await app.pointAt(app.source, "SV_DispatchThreadID")), { steps: 2 });
  await expect(tip).toContainText(/SV_DispatchThreadID.*thread/);

  await app.paste("float4 main(float4 p ");
  await page.keyboard.type(": SV_Pos");
  await app.input.getByRole("option", { name: "SV_Position" }).click();
  await page.keyboard.type(") { return smooths");
  await app.input.getByRole("option", { name: "smoothstep" }).click();
  await expect(app.source).toHaveText("float4 main(float4 p : SV_Position) { return smoothstep");
});

test("the gallery has at least 25 examples, in groups", async ({ app, page }) => {
  await page.getByRole("button", { name: "Examples" }).click();
  const gallery = page.getByRole("dialog", { name: "Examples" });
  await expect.poll(() => gallery.getByRole("listitem").count()).toBeGreaterThanOrEqual(25);
  await expect(gallery.getByRole("heading", { name: "Shader stages" })).toBeVisible();
  await gallery.getByRole("searchbox").fill("TraceRay(");
  await gallery.getByRole("listitem").getByRole("button").click();
  await expect(app.validation).toContainText("Compiled for lib_6_6");
});

test("the About box gives the version, and says what this is not", async ({ app }) => {
  await app.page.getByRole("button", { name: "About", exact: true }).click();
  const about = app.page.getByRole("dialog", { name: "About" });
  await expect(about).toContainText(/DXIL Playground \d+\.\d+\.\d+.*neither DXC nor LLVM.*checked against.*validator/);
});
