// Takes the README's picture of the built site: a row load, followed from its line of HLSL.

import { join } from "node:path";
import { root } from "./run.js";
import { settle, withPage } from "./with-page.js";

const options = { viewport: { width: 1440, height: 810 }, deviceScaleFactor: 1.5, colorScheme: "light" };

await withPage(options, async (page) => {
  const region = (name) => page.getByRole("region", { name, exact: true });
  await page.getByRole("button", { name: "Fold unchanged passes" }).click();
  await page.getByRole("listbox", { name: "Passes" }).getByText("dxil-op-lower").click();
  await settle(page);
  await region("Input").getByText("Depth[id]").click();
  // The time of a first compile is mostly the browser's, which compiles the wasm as it goes.
  for (const key of ["End", "Space", "Backspace"]) await page.keyboard.press(key);
  await settle(page);
  await region("IR").locator(".cm-line.is-followed", { hasText: "(i32 59," }).click();
  await page.mouse.move(0, 0);
  await region("Instruction").getByRole("table", { name: "History" }).waitFor();
  await page.screenshot({ path: join(root, "docs", "screenshot.png") });
});
