// Measures the built site and its wasm against their budgets, and exits with 1 if one is missed.

import { scrolling, typing } from "./bench/page.js";
import { memoryOverEdits, scaling } from "./bench/scaling.js";
import { withPage } from "./with-page.js";

function report(name, value, unit, budget) {
  const isMissed = !(value <= budget);
  if (isMissed) process.exitCode = 1;
  const figure = `${value.toFixed(1).padStart(7)} ${unit}`;
  console.log(`${name.padEnd(54)}${figure.padEnd(14)} ${isMissed ? "OVER" : "within"} ${budget}`);
}

await withPage({}, async (page) => {
  await typing(page, report);
  await scrolling(page, report);
});
await scaling(report);
await memoryOverEdits(report);
