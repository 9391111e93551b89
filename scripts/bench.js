// Measures the built site and its wasm against their budgets, and exits with 1 if one is missed.
// Arguments choose among the benchmarks by name.

import { compiles } from "./bench/compiles.js";
import { scrolling, typing } from "./bench/page.js";
import { memoryOverEdits, refusals, scaling } from "./bench/scaling.js";
import { withPage } from "./with-page.js";

function report(name, value, unit, budget) {
  const isMissed = !(value <= budget);
  if (isMissed) process.exitCode = 1;
  const figure = `${value.toFixed(1).padStart(7)} ${unit}`;
  console.log(`${name.padEnd(64)}${figure.padEnd(14)} ${isMissed ? "OVER" : "within"} ${budget}`);
}

const BENCHMARKS = { typing, scrolling, compiles, scaling, memoryOverEdits, refusals };
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS);

await withPage({}, async (page) => {
  for (const [name, benchmark] of Object.entries(BENCHMARKS).filter(([name]) => chosen.includes(name))) {
    // The others want an empty page beside their workers.
    if (!["typing", "scrolling"].includes(name)) await page.goto(new URL("embed.html", page.url()).href);
    await benchmark(page, report);
  }
});
