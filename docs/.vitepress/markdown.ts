// Makes the pages mean in the manual what they mean in the repository.

import type { MarkdownOptions, MarkdownRenderer } from "vitepress";

/** The highlighter has no grammar for LLVM IR, and warns of every such block. */
const LLVM = { name: "llvm", scopeName: "source.llvm", patterns: [{ match: ";.*", name: "comment" }], repository: {} };

/** `<T>` and a closing `{x}` are text. */
export const MARKDOWN: MarkdownOptions = { html: false, attrs: { disable: true }, languages: [LLVM] };

export function pagesAsWritten(markdown: MarkdownRenderer): void {
  markdown.use(linksWithinManual).use(withoutTemplates);
}

/** VitePress compiles each page as a Vue template, which would evaluate `{{ }}`. */
function withoutTemplates(markdown: MarkdownRenderer): void {
  const render = markdown.render.bind(markdown);
  markdown.render = (source, env) => `<div v-pre>\n${render(source, env)}</div>`;
}

/** A link to another part of the repository has nowhere to lead on the site, and leaves only its text. */
function linksWithinManual(markdown: MarkdownRenderer): void {
  markdown.core.ruler.push("links-within-manual", ({ tokens }) => {
    for (const block of tokens) {
      let isOutside = false;
      block.children &&= block.children.filter((token) => {
        if (token.type === "link_open") isOutside = token.attrGet("href")?.startsWith("../") ?? false;
        return !(isOutside && token.type.startsWith("link_"));
      });
    }
  });
}
