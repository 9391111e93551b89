// Finds marked code blocks, and wraps each in the element. The block itself shows until the embed has loaded.

import { readMarker, TAG } from "./marker";

/**
 * The attributes that a block may set. `src`, `src-a`, `site` and HTML's own are left out: a block may come from someone who is
 * only trusted with Markdown.
 */
export const BLOCK_ATTRIBUTES = [
  "args",
  "pass",
  "compare",
  "tab",
  "panes",
  "theme",
  "readonly",
  "max-lines",
  "exact",
  "file",
  "line",
  "instruction",
  "note",
  "args-a",
];

/** The classes of the boxes that highlighters put around a block, with its copy button and its line numbers. */
const HIGHLIGHTER = /(^|\s)(highlight|language-|codehilite|sourceCode|codeBlock)/;
const LINE_NUMBERS = ".linenos, .lineno, .linenodiv";

/** Upgrades the blocks that are there, and those that come later, as they do on sites that swap pages in place. */
export function upgradeCodeBlocks(): void {
  upgradeWithin(document.documentElement);
  new MutationObserver((changes) => {
    const added = changes.flatMap(({ addedNodes }) => [...addedNodes]);
    for (const node of added) if (node instanceof Element && node.isConnected) upgradeWithin(node);
  }).observe(document.documentElement, { childList: true, subtree: true });
}

function upgradeWithin(root: Element): void {
  for (const block of root.matches("pre") ? [root] : root.querySelectorAll("pre")) {
    const isCandidate = block.textContent.includes(TAG) && !block.closest(`${TAG}, [contenteditable]`);
    const marker = isCandidate && readMarker(codeOf(block));
    if (!marker) continue;
    const embed = document.createElement(TAG);
    for (const [name, value] of marker.attributes) if (BLOCK_ATTRIBUTES.includes(name)) embed.setAttribute(name, value);
    const box = boxOf(block);
    box.replaceWith(embed);
    embed.append(box);
  }
}

function boxOf(block: Element): Element {
  let box = block;
  for (let outer = block.parentElement; outer && blocksIn(outer).length === 1; outer = outer.parentElement) {
    if (outer.matches("div") && HIGHLIGHTER.test(outer.className)) box = outer;
    // Line numbers may put a table between two such boxes.
    else if (!outer.matches("table, tbody, tr, td, td > div")) break;
  }
  return box;
}

/** The blocks of code in an element: not the columns of line numbers. */
export function blocksIn(element: Element): Element[] {
  const blocks = element.querySelectorAll('pre, script[type="text/plain"]');
  return [...blocks].filter((block) => !block.closest(LINE_NUMBERS));
}

/** A block's text, without what a highlighter added. */
export function codeOf(block: Element): string {
  const copy = (block.querySelector("code") ?? block).cloneNode(true) as Element;
  for (const extra of copy.querySelectorAll(`${LINE_NUMBERS}, button`)) extra.remove();
  for (const lineBreak of copy.querySelectorAll("br")) lineBreak.replaceWith("\n");
  return copy.textContent;
}
