// The built manual, under a sub-path that the build did not know.

import { readdirSync } from "node:fs";
import { expect } from "@playwright/test";
import { init, reference } from "../web/src/api";
import { test } from "./sites";

test("every page is in the sidebar, and search and the way back work", async ({ page, site }) => {
  const missing: string[] = [];
  page.on("response", (response) => response.status() >= 400 && missing.push(response.url()));
  await page.goto(`${site.url}manual/`);
  const sidebar = page.getByRole("navigation", { name: "Sidebar" });
  await expect(sidebar.getByRole("link")).toHaveCount(readdirSync("docs").filter((file) => /\.md$/.test(file)).length);
  await expect(page.locator("dxil-playground").first().getByRole("region", { name: "IR" })).toContainText("Sin(");

  // The router swaps the page in place, and the script upgrades the new blocks.
  await sidebar.getByRole("link", { name: "Embedding" }).click();
  await expect(page).toHaveURL(`${site.url}manual/embedding.html`);
  await page.locator("dxil-playground").scrollIntoViewIfNeeded();
  await expect(page.getByRole("textbox", { name: "Source" })).toContainText("frac");

  await page.getByRole("button", { name: "Search" }).click();
  await page.getByRole("searchbox").fill("WaveActiveBallot");
  await expect(page.getByRole("option").first()).toContainText("WaveActiveBallot");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(`${site.url}manual/operations.html#waveactiveballot`);

  await page.getByRole("link", { name: "Open the playground" }).click();
  await expect(page.getByRole("listbox", { name: "Passes" })).toBeVisible();
  expect(missing).toEqual([]);
});

test("the reference pages hold all of the compiler's tables", async ({ page, site }) => {
  await init();
  const { passes, operations, rules, missingRules } = reference();
  const pages = {
    passes: passes.flatMap(({ name, help }) => [name, help]),
    operations: operations.flatMap(({ name, help }) => [name, help]),
    rules: [...rules.flatMap(({ code, explanation, fix }) => [code, explanation, fix]), ...missingRules],
  };
  const plain = (text: string) => text.replaceAll("`", "").replace(/\s+/g, " ");
  for (const [name, texts] of Object.entries(pages)) {
    await page.goto(`${site.url}manual/${name}.html`);
    const shown = plain(await page.getByRole("main").innerText());
    expect(texts.filter((text) => !shown.includes(plain(text)))).toEqual([]);
  }

  await page.getByText("Example", { exact: true }).first().click();
  await expect(page.getByRole("region", { name: "Validation" })).toContainText(rules[0]?.code ?? "");
});
