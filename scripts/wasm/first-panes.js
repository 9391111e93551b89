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

/** Gives the splitter's marks. */
export async function profileFirstPanes(splitter) {
  const { initSync, serve } = await import(pathToFileURL(join(root, "pkg", "dxil.js")));
  const { memory } = initSync({ module: splitter.instrumented() });
  let listener, reply;
  // What the message loop uses of a worker's scope.
  globalThis.addEventListener = (_, added) => (listener = added);
  globalThis.postMessage = (message) => (reply = message);
  serve();
  const script = requests();
  for (let next = script.next(); !next.done; next = script.next(reply.value)) {
    listener({ data: next.value });
    if (reply.kind !== "done") throw new Error(`${Object.keys(next.value)} gave: ${reply.message}`);
  }
  return splitter.marksIn(memory).slice();
}
