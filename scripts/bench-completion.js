// Times completion in the built page on production shaders, from the key to the frame that shows the list.
//
// `node scripts/bench-completion.js FOLDER LIST...` takes what the language server's own benchmark takes. `DXILC` names
// the compiler, which lists each shader's includes.

/* global document, addEventListener, requestAnimationFrame, MutationObserver */

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { zipSync } from "fflate";
import { percentile95 } from "./bench/page.js";
import { settle, withPage } from "./with-page.js";

const BUDGET_MS = 50;
const SHADERS = 30;
const ROUNDS = 4;

const [folder, ...lists] = process.argv.slice(2);
const cases = lists.flatMap((list) => readFileSync(list, "utf8").trim().split("\n")).map((line) => line.split("\t"));

/** A zip of the shader and its includes. The shader ends in a function to type in. */
function archive(folderName, project, path, flags) {
  const cwd = join(folder, project.replace("/", "+"));
  const rule = execFileSync(resolve(process.env.DXILC ?? "target/release/dxilc"), [path, ...flags.split(" "), "-M"], {
    cwd,
  });
  const names = String(rule)
    .replace(/^.*?:/, "")
    .split(/\s*\\?\n\s*|(?<!\\) /)
    .filter(Boolean);
  const files = Object.fromEntries(names.map((name) => [name, readFileSync(join(cwd, name))]));
  files[path] = Buffer.concat([files[path], Buffer.from("\nvoid typed() {\n}")]);
  return Buffer.from(zipSync({ [folderName]: files }));
}

async function open(page, [project, path, flags], index) {
  const choosing = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Open", exact: true }).click();
  await (
    await choosing
  ).setFiles({ name: `shader${index}.zip`, mimeType: "", buffer: archive(`shader${index}`, project, path, flags) });
  await page.getByRole("button", { name: `Documents: shader${index}` }).waitFor();
  await settle(page);
  // The page may have chosen an included shader as its input.
  const name = path.split("/").at(-1);
  await page.locator(".pane-files input").fill(name);
  await page.getByRole("treeitem", { name }).first().click();
  await settle(page);
  const compile = page.getByRole("button", { name: /^Compile / });
  if (await compile.isVisible()) await compile.click();
  await page.getByRole("textbox", { name: "Flags" }).fill(flags);
  await settle(page);
}

async function timeList(page, key) {
  const measuring = await page.evaluateHandle(() => ({
    result: new Promise((resolve) => {
      let start;
      addEventListener("keydown", (event) => (start = event.timeStamp), { once: true, capture: true });
      new MutationObserver((_, observer) => {
        if (!document.querySelector(".cm-tooltip-autocomplete")) return;
        observer.disconnect();
        requestAnimationFrame(() => resolve(performance.now() - start));
      }).observe(document.querySelector(".pane-input"), { childList: true, subtree: true });
    }),
  }));
  await page.keyboard.press(key);
  return measuring.evaluate(({ result }) => result);
}

await withPage({}, async (page) => {
  const times = [];
  for (let index = 0; index < SHADERS; index++) {
    await open(page, cases[Math.floor((index * cases.length) / SHADERS)], index);
    const source = page.getByRole("textbox", { name: "Source" });
    for (const key of ["ControlOrMeta+End", "ArrowLeft"]) await source.press(key);
    for (let round = 0; round < ROUNDS; round++) {
      await page.keyboard.press("s");
      await settle(page);
      times.push(await timeList(page, "a"));
      for (const key of ["Escape", "Backspace", "Backspace"]) await page.keyboard.press(key);
    }
  }
  const median = times.toSorted((a, b) => a - b)[times.length >> 1];
  console.log(
    `${times.length} completions: median ${median.toFixed(1)} ms, 95th percentile ${percentile95(times).toFixed(1)} ms`,
  );
  if (percentile95(times) > BUDGET_MS) process.exitCode = 1;
});
