// Every way to nest, on the small call stack of a worker.

import { compileInWorker } from "../scripts/bare-wasm.js";
import { readPatterns } from "../scripts/patterns.js";
import { expect, test } from "./fixtures";

const QUERIES = ["stage", "pictures"].flatMap((kind) => [{ kind }, { kind, stage: 1 }]);

test("what is within the limits compiles, and what is far past them is refused", async ({ page }) => {
  test.setTimeout(600_000);
  await page.goto("embed.html");
  for (const { name, count, source } of readPatterns("nesting.txt")) {
    // No recursion could take 20,000 levels of such a stack.
    const sources = count === "any" ? [source(20_000)] : [source(Number(count)), source(100_000)];
    const verdicts = (await compileInWorker(page, sources, QUERIES)).map(({ verdict }) => verdict);
    expect.soft(verdicts, name).toEqual(count === "any" ? ["ok"] : ["ok", "limit"]);
  }
});
