// Takes the README's picture of the built site: a shader with its costs, its readable DXIL and its hazards.

import { join } from "node:path";
import { root } from "./run.js";
import { settle, withPage } from "./with-page.js";

const options = { viewport: { width: 1440, height: 810 }, deviceScaleFactor: 1.5, colorScheme: "light" };

await withPage(options, async (page) => {
  const region = (name) => page.getByRole("region", { name, exact: true });
  const button = (name) => page.getByRole("button", { name, exact: true });
  await button("Examples").click();
  await page.getByRole("dialog").getByRole("button", { name: "It validates, and still goes wrong" }).click();
  await button("Cost").click();
  await page.getByRole("tab", { name: "Registers" }).click();
  await region("Input").getByText("Out[i]").click();
  await page.mouse.move(0, 0);
  await page.keyboard.press("End");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.insertText(" + sqrt(near)");
  await settle(page);
  await page.keyboard.press("Escape");
  await region("Cost").getByText("from the last edit").waitFor();
  await page.screenshot({ path: join(root, "docs", "screenshot.png") });
});
