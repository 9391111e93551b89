// What the input editor and the IR viewer have in common. Their colours are in `styles/editor.css`.

import { defaultKeymap } from "@codemirror/commands";
import { bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
import type { Extension, StateEffect } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

/** Keys that step through the passes or run the shader, wherever the focus is. */
const PAGE_KEYS = ["Alt-ArrowUp", "Alt-ArrowDown", "Mod-Enter"];

/** Keeps `scrollEffect` inside the editor. CodeMirror would scroll every ancestor too, and with them an embedding page. */
const containedScrolling = EditorView.scrollHandler.of((view, range, { y, yMargin }) => {
  if (y !== "start") return false;
  view.scrollDOM.scrollTop = view.lineBlockAt(range.head).top + view.documentPadding.top - yMargin;
  return true;
});

/** The caret and the selection are the browser's own: `drawSelection` adds about 8 ms to each keystroke. */
export function commonSetup(label: string): Extension {
  return [
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
    containedScrolling,
    highlightSpecialChars(),
    highlightSelectionMatches({ minSelectionLength: 2, wholeWords: true }),
    bracketMatching(),
    syntaxHighlighting(classHighlighter),
    search({ top: true }),
    keymap.of([...searchKeymap, ...defaultKeymap.filter(({ key }) => !PAGE_KEYS.includes(key ?? ""))]),
  ];
}

/** Scrolls a position to the upper part of the editor, unless it is in view. The page itself never scrolls. */
export function reveal(view: EditorView, position: number): void {
  const { top, bottom } = view.lineBlockAt(position);
  const { scrollTop, clientHeight } = view.scrollDOM;
  if (top < scrollTop || bottom > scrollTop + clientHeight)
    view.dispatch({ effects: scrollEffect(position, clientHeight / 4) });
}

/** Puts a position's line at a distance from the editor's top. */
export function scrollEffect(position: number, distance: number): StateEffect<unknown> {
  return EditorView.scrollIntoView(position, { y: "start", yMargin: distance });
}

/** Focuses the editor inside an element. If the caret has scrolled out of view, it moves to the first line in view. */
export function focusEditor(parent: HTMLElement): void {
  const view = EditorView.findFromDOM(parent);
  if (!view) return;
  const { scrollTop, clientHeight } = view.scrollDOM;
  const { top, bottom } = view.lineBlockAt(view.state.selection.main.head);
  if (top < scrollTop || bottom > scrollTop + clientHeight) {
    // A wrapped line at the top may start above the view.
    const first = view.lineBlockAtHeight(scrollTop + view.defaultLineHeight);
    const anchor = first.top < scrollTop ? Math.min(first.to + 1, view.state.doc.length) : first.from;
    view.dispatch({ selection: { anchor } });
  }
  view.focus();
}
