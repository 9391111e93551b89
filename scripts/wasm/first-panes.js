// Finds the code that the page's first panes need, by asking the wasm what the page asks when it opens an example.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { root } from "../run.js";

const read = (name) => readFileSync(join(root, "examples", name), "utf8");

/** The queries of the tabs that an example can open with. */
const TABS = ["pictures", "flow", "container"];

function* requests() {
  yield { Reference: {} };
  const examples = JSON.parse(read("index.json")).flatMap((group) => group.examples);
  const headers = readdirSync(join(root, "examples")).filter((name) => name.endsWith(".hlsli"));
  const includes = headers.map((name) => [name, read(name)]);
  let trace = 0;
  for (const { file, stage = null } of examples.filter(({ file }) => file.endsWith(".hlsl"))) {
    const [, flags, text] = /^\/\/ *(.*)\r?\n([^]*)/.exec(read(file));
    const bytes = new TextEncoder().encode(text);
    const job = { name: file, bytes, includes, unread: "", args: [], flags };
    yield { Identify: { name: file, bytes } };
    for (const id of [stage, null]) {
      trace++;
      const selection = { stage: id, base: null, diff: true, readable: true };
      const { view } = JSON.parse(yield { Compile: { trace, job, selection } });
      yield { View: { trace, selection } };
      for (const kind of TABS) yield { Ask: { trace, query: { kind, stage: view.index } } };
      // The page shows one trace until it has the next.
      yield { Close: { trace: trace - 1 } };
    }
  }
}

/**
 * A clock like a browser's, which ticks in tenths of a millisecond or in whole ones. The passes' times are written as JSON,
 * and each form of number takes other code.
 */
function coarseClock() {
  let seed = 1;
  let time = 0;
  const random = () => (seed = (seed * 48271) % 0x7fffffff) / 0x7fffffff;
  return () => {
    if (time > 1e5) time = 0;
    const tenths = Math.floor(random() * 10 ** Math.floor(random() * 5));
    const noisy = Math.round((time + tenths / 10) * 2 ** 24) / 2 ** 24;
    return (time = [time, Math.ceil(noisy), noisy, time + tenths / 10][Math.floor(random() * 4)]);
  };
}

/** Gives the splitter's marks. */
export async function profileFirstPanes(splitter) {
  const { initSync, serve } = await import(pathToFileURL(join(root, "pkg", "dxil.js")));
  const { memory } = initSync({ module: splitter.instrumented() });
  let listener, reply;
  // What the message loop uses of a worker's scope.
  globalThis.addEventListener = (_, added) => (listener = added);
  globalThis.postMessage = (message) => (reply = message);
  performance.now = coarseClock();
  serve();
  const script = requests();
  for (let next = script.next(); !next.done; next = script.next(reply.value)) {
    listener({ data: next.value });
    if (reply.kind !== "done") throw new Error(`${Object.keys(next.value)} gave: ${reply.message}`);
  }
  return splitter.marksIn(memory).slice();
}
