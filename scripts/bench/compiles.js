// A compile in the browser beside the same one natively, and beside one that finds its headers unchanged.

/* global self */

import { readFileSync } from "node:fs";
import { askWorker } from "../bare-wasm.js";
import { DXILC, shaderCommands, timed } from "./native.js";

const MANY_HEADER_LINES = 5000;
const ROUNDS = 9;
const REPEATS = 20;

/** Runs in the worker. Gives each job's fastest time with nothing kept, and after an edit at the end of its file. */
function serve(script) {
  const loading = import(script);
  self.onmessage = async ({ data: { jobs, rounds } }) => {
    const { default: init, Trace } = await loading;
    await init();
    let edits = 0;
    // The clock ticks too seldom to time one compile.
    const time = ({ source, args, ...job }, isCold) => {
      const start = performance.now();
      for (let repeat = 0; repeat < 5; repeat++) {
        const bytes = new TextEncoder().encode(`${source}\n// ${edits++}`);
        new Trace({ ...job, bytes, args: isCold ? [...args, `-DEDIT=${edits}`] : args, unread: "", flags: "" }).free();
      }
      return (performance.now() - start) / 5;
    };
    const times = jobs.map(() => ({ cold: Infinity, warm: Infinity }));
    for (let round = 0; round < rounds; round++) {
      for (const [index, job] of jobs.entries()) {
        const best = times[index];
        best.cold = Math.min(best.cold, time(job, true));
        if (job.hasManyHeaders) best.warm = Math.min(best.warm, time(job, false), time(job, false));
      }
    }
    self.postMessage(times);
  };
}

function jobOf([name, ...args]) {
  const opened = timed(DXILC, [name, ...args, "-H", "-Fo", "/dev/null"]).stdout.matchAll(
    /^; Opening file \[(.*)\], stack/gm,
  );
  const includes = [...opened].map(([, path]) => [path, readFileSync(path, "utf8")]);
  const headerLines = includes.reduce((sum, [, text]) => sum + text.split("\n").length, 0);
  return { name, args, includes, source: readFileSync(name, "utf8"), hasManyHeaders: headerLines > MANY_HEADER_LINES };
}

function nativeTime(args) {
  const fastest = (repeats) =>
    Math.min(
      ...[0, 1, 2].map(() => timed(DXILC, [...args, "-Fo", "/dev/null", "--repeat", `${repeats}`]).milliseconds),
    );
  return (fastest(1 + REPEATS) - fastest(1)) / REPEATS;
}

const geometricMean = (values) => Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

export async function compiles(page, report) {
  const commands = shaderCommands();
  const jobs = commands.map(jobOf);
  const times = await askWorker(page, serve, { jobs, rounds: ROUNDS });
  const ratios = commands.map((args, index) => times[index].cold / nativeTime(args));
  report(`a compile in the browser against native, ${jobs.length} shaders`, geometricMean(ratios), "times", 1.6);
  const shares = times.filter((_, index) => jobs[index].hasManyHeaders).map(({ cold, warm }) => (100 * warm) / cold);
  if (shares.length === 0) return;
  report(
    `an edit after ${MANY_HEADER_LINES} lines of headers, ${shares.length} shaders`,
    geometricMean(shares),
    "%",
    20,
  );
  console.log(`  from ${Math.min(...shares).toFixed(0)}% to ${Math.max(...shares).toFixed(0)}% of a whole compile`);
}
