// A compile in the browser beside the same one natively, and beside one that finds its headers unchanged.

/* global self */

import { readFileSync } from "node:fs";
import { askWorker } from "../bare-wasm.js";
import { DXILC, shaderCommands, timed } from "./native.js";

const MANY_HEADER_LINES = 5000;
const ROUNDS = 9;
const REPEATS = 20;
const TYPED = "float doubled(float x) { return 2 * x; }";

/**
 * Runs in the worker. Gives each job's fastest times: with nothing kept, after an edit at the end of its file that
 * leaves it valid, and for the mean key of `typed` as that is typed there.
 */
function serve(script) {
  const loading = import(script);
  self.onmessage = async ({ data: { jobs, rounds, typed } }) => {
    const { default: init, Trace } = await loading;
    await init();
    let edits = 0;
    // The clock ticks too seldom to time one compile.
    const time = ({ source, args, ...job }, endings, isCold) => {
      const start = performance.now();
      for (const ending of endings) {
        const bytes = new TextEncoder().encode(`${source}\n${ending}`);
        const defines = isCold ? [`-DEDIT=${edits++}`] : [];
        new Trace({ ...job, bytes, args: [...args, ...defines], unread: "", flags: "" }).free();
      }
      return (performance.now() - start) / endings.length;
    };
    const comments = ["// 1", "// 2", "// 3", "// 4", "// 5"];
    const keys = [...typed].map((_, index) => typed.slice(0, index + 1));
    const times = jobs.map(() => ({ cold: Infinity, valid: Infinity, typing: Infinity }));
    for (let round = 0; round < rounds; round++) {
      for (const [index, job] of jobs.entries()) {
        const best = times[index];
        best.cold = Math.min(best.cold, time(job, comments, true));
        if (!job.hasManyHeaders) continue;
        // The preamble is made by the second compile with the same flags.
        time(job, comments.slice(0, 2), false);
        best.valid = Math.min(best.valid, time(job, comments, false));
        best.typing = Math.min(best.typing, time(job, keys, false));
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
  const times = await askWorker(page, serve, { jobs, rounds: ROUNDS, typed: TYPED });
  const ratios = commands.map((args, index) => times[index].cold / nativeTime(args));
  report(`a compile in the browser against native, ${jobs.length} shaders`, geometricMean(ratios), "times", 1.6);
  const large = times.filter((_, index) => jobs[index].hasManyHeaders);
  if (large.length === 0) return;
  for (const [edit, name] of Object.entries({ typing: "a typed key", valid: "a valid edit" })) {
    const shares = large.map((best) => (100 * best[edit]) / best.cold);
    report(
      `${name} after ${MANY_HEADER_LINES} lines of headers, ${large.length} shaders`,
      geometricMean(shares),
      "%",
      20,
    );
    console.log(`  from ${Math.min(...shares).toFixed(0)}% to ${Math.max(...shares).toFixed(0)}% of a whole compile`);
  }
}
