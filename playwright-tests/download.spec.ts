// The wasm comes in two parts, and the first is enough for the first panes.

import { expect, openApp, test } from "./fixtures";

test("examples open from the first part of the wasm, and other work waits for the rest", async ({ page }) => {
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route("**/dxil_rest*", (route) => released.then(() => route.continue()));
  const app = await openApp(page);
  await expect(app.validation).toContainText("Compiled for cs_6_6");
  await expect(app.metadata).toContainText("Fog");

  await page.getByRole("button", { name: "Examples", exact: true }).click();
  await page
    .getByRole("dialog")
    .getByRole("button", { name: /root signature/i })
    .first()
    .click();
  await app.settle();
  await expect(app.metadata).toContainText("DescriptorTable");

  // No example has doubles.
  await app.flags.fill("-T ps_6_3");
  await app.source.press("ControlOrMeta+a");
  await page.keyboard.insertText("float main(float x : X) : SV_Target { return fma((double)x, (double)x, 3.0L); }");
  await expect(page.locator("main")).toHaveAttribute("aria-busy", "true");
  release();
  await expect(app.validation).toContainText("Compiled for ps_6_3");
  await app.choosePass("dxil-validate");
  await expect(app.ir).toContainText("Fma");
});
