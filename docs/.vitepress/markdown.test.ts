// How the manual renders Markdown and the compiler's tables.

import { createMarkdownRenderer } from "vitepress";
import { expect, test } from "vitest";
import type { Reference } from "../../web/src/api";
import { MARKDOWN, pagesAsWritten } from "./markdown";
import { referenceTables } from "./reference";

const passes = [{ name: "a<b>", detail: "", help: "# </script> {{ 7*7 }} *x* :tada: [y](z) `<T>` {.c}" }];
const markdown = await createMarkdownRenderer("docs", {
  ...MARKDOWN,
  config: (markdown) => markdown.use(referenceTables, { passes } as Reference).use(pagesAsWritten),
});

test("the compiler's texts stay text", () => {
  const html = markdown.render("> The built manual has this table here: `passes`", {});
  expect(html).toMatch(/^<div v-pre>/);
  expect(html).toContain("<p># &lt;/script&gt; {{ 7*7 }} *x* :tada: [y](z) <code>&lt;T&gt;</code> {.c}</p>");
});

test("markup stays text, and a link out of the manual leaves its text", () => {
  expect(markdown.render("Buffer<float> in [core](../core) and [cli](cli.md)", {})).toContain(
    'Buffer&lt;float&gt; in core and <a href="./cli.html">cli</a>',
  );
});

test("a block of IR is highlighted", () => {
  expect(markdown.render("```llvm\nret ; done\n```", {})).toMatch(/<span style=[^>]+>; done<\/span>/);
});
