// The source editor with the language server behind it, key by key.

import { readFileSync } from "node:fs";
import { type App, expect, test } from "./fixtures";

const HEADER = `// A lamp with no direction.
struct Light { float3 color; float range; };
float fade(Light light, float distance) { return distance / light.range; }
`;
const MAIN = `#include "light.hlsli"
cbuffer Frame { float2 size; Light sun; };
#if 0
int hidden;
#endif
float4 main() : SV_Target { return fade(sun, sun.range + 1); }
`;

async function openLight(app: App): Promise<void> {
  await app.openFiles({ "main.hlsl": MAIN, "light.hlsli": HEADER });
  await expect(app.validation).toContainText("Compiled for ps_6_6");
  await app.source.locator(".means-function").first().waitFor();
}

test("the user's own names complete, with help for the call, while the code is half-typed", async ({ app, page }) => {
  await openLight(app);
  // Only the current completions: the previous key's list stays up, disabled, until the server answers.
  const options = app.input
    .locator(".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled)")
    .getByRole("option");
  await app.source.press("ControlOrMeta+End");
  await page.keyboard.type("float glow(Light lamp) {\n  return fad");
  await expect(options).toHaveText(["fade"]);
  await page.keyboard.press("Tab");
  await page.keyboard.type("(lamp, ");
  await expect(app.input.getByRole("status", { name: "Signatures" }).locator("strong")).toHaveText("float distance");
  await page.keyboard.type("lamp.");
  await expect(options).toHaveText(["color", "range"]);
  await page.keyboard.type("c");
  await expect(options).toHaveText(["color"]);
  await page.keyboard.press("Tab");
  await page.keyboard.type(".");
  await expect(options.first()).toHaveText("x");
  await page.keyboard.type("g);\n}");
  await expect(app.input.getByRole("status", { name: "Signatures" })).toHaveCount(0);
  await expect(app.lines(app.input).nth(7)).toHaveText("  return fade(lamp, lamp.color.g);");
  await expect(app.validation).toContainText("Compiled for ps_6_6");
});

test("hover, hints and colours show what the compiler knows", async ({ app, page }) => {
  await openLight(app);
  await expect(app.lines(app.input, ".is-inactive")).toHaveText(["int hidden;"]);
  await expect(app.source.locator(".means-function")).toHaveText(["main", "fade"]);
  const hints = () =>
    app.source.locator(".inlay-hint").evaluateAll((all) => all.slice(0, 3).map(({ dataset }) => dataset.label));
  await expect.poll(hints).toEqual(["register(b0)", "offset 0, then 8 bytes of padding", "offset 16"]);
  await page.mouse.move(...(await app.pointAt(app.source, "Light")), { steps: 2 });
  await expect(app.input.locator(".cm-tooltip-hover")).toContainText(
    /struct Light.*A lamp with no direction.*16 bytes/,
  );
});

test("definitions, references and renames reach into includes", async ({ app, page }) => {
  await openLight(app);
  const tab = app.input.getByRole("tab", { selected: true });
  await app.source.press("ControlOrMeta+End");
  for (let left = "ge + 1); }\n".length; left > 0; left--) await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("F12");
  await expect(tab).toHaveText("light.hlsli");

  await page.keyboard.press("F2");
  await expect(app.input.getByRole("textbox", { name: "New name" })).toBeFocused();
  await page.keyboard.type("color\n");
  await expect(app.notice).toContainText("'range' cannot be renamed to 'color'");
  await expect(app.source).toBeFocused();
  await page.keyboard.press("F2");
  await expect(app.input.getByRole("textbox", { name: "New name" })).toBeFocused();
  await page.keyboard.type("reach\n");
  await expect(app.notice).toContainText("Renamed in 2 files");

  await page.keyboard.press("Shift+F12");
  await expect(app.input.getByRole("listbox", { name: "3 references" })).toBeFocused();
  await page.keyboard.press("End");
  await page.keyboard.press("Enter");
  await expect(tab).toHaveText("main.hlsl");
  await expect(app.source).toContainText("sun.reach");
  await expect(app.validation).toContainText("Compiled for ps_6_6");
  await app.notice.getByRole("button", { name: "Undo" }).click();
  await expect(app.source).toContainText("sun.range");
  await expect(app.validation).toContainText("Compiled for ps_6_6");
});

test("typing a gallery example from its first character gives exactly its text", async ({ app, page }) => {
  const text = readFileSync("examples/prefix-sum.hlsl", "utf8");
  await app.paste("");
  await page.keyboard.press("Delete");
  await page.keyboard.type(text);
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("ControlOrMeta+c");
  expect(await app.clipboard()).toBe(text);
});
