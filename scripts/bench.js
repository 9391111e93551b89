// Measures the built site and its wasm against their budgets, and exits with 1 if one is missed.

import { scrolling, typing } from "./bench/page.js";
import { memoryOverEdits, refusals, scaling } from "./bench/scaling.js";
import { withPage } from "./with-page.js";

function report(name, value, unit, budget) {
  const isMissed = !(value <= budget);
  if (isMissed) process.exitCode = 1;
  const figure = `${value.toFixed(1).padStart(7)} ${unit}`;
  console.log(`${name.padEnd(64)}${figure.padEnd(14)} ${isMissed ? "OVER" : "within"} ${budget}`);
}

await withPage({}, async (page) => {
  await typing(page, report);
  await scrolling(page, report);
  await page.goto(new URL("embed.html", page.url()).href);
  await scaling(page, report);
  await memoryOverEdits(page, report);
  await refusals(page, report);
});
