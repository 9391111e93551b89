// Indentation of HLSL that helps whoever leaves it to the editor, and gives way to whoever types it out.

import { indentService } from "@codemirror/language";
import { countColumn, type EditorState, type Extension, StateField, type TransactionSpec } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

const COMMENTS_STRINGS_AND_BRACKETS = /\/\/.*|\/\*[^]*?(?:\*\/|$)|"(?:\\.|[^"\\\n])*"|[{}()]/g;

/** The positions of the brackets that are open at a position, outermost first. */
function openBrackets(state: EditorState, position: number): number[] {
  const open: number[] = [];
  for (const { 0: text, index } of state.sliceDoc(0, position).matchAll(COMMENTS_STRINGS_AND_BRACKETS)) {
    if (text === "{" || text === "(") open.push(index);
    else if (text === "}" || text === ")") open.pop();
  }
  return open;
}

function indentOfLine(state: EditorState, position: number): string {
  return /^\s*/.exec(state.doc.lineAt(position).text)?.[0] ?? "";
}

/** Inside brackets a new line is indented as the one before, and outside them not at all. */
const newLine = indentService.of(({ state }, position) =>
  openBrackets(state, position).length > 0 ? countColumn(indentOfLine(state, position), state.tabSize) : 0,
);

/** Whether the last change was a line break, so that the cursor follows an indent that the user has not typed. */
const isAfterEnter = StateField.define({
  create: () => false,
  update(was, transaction) {
    if (!transaction.docChanged) return was && !transaction.selection;
    const isTyped = transaction.isUserEvent("input") && !transaction.isUserEvent("input.paste");
    return isTyped && transaction.newDoc.lines > transaction.startState.doc.lines;
  },
});

/** The first character of a new line may replace its indent: a space starts the user's own, and `}`, `)` and `#` go out. */
export function firstCharacter(state: EditorState, from: number, to: number, text: string): TransactionSpec | null {
  const line = state.doc.lineAt(from);
  if (!state.field(isAfterEnter) || ![" ", "#", "}", ")"].includes(text) || state.sliceDoc(line.from, from).trim())
    return null;
  const opener = "})".includes(text) ? openBrackets(state, from).slice(1).at(-1) : undefined;
  const insert = (opener === undefined ? "" : indentOfLine(state, opener)) + text;
  const selection = { anchor: line.from + insert.length };
  return { changes: { from: line.from, to, insert }, selection, userEvent: "input.type" };
}

const typing = EditorView.inputHandler.of((view, from, to, text) => {
  const replacement = firstCharacter(view.state, from, to, text);
  if (replacement) view.dispatch(replacement);
  return replacement !== null;
});

export const indentation: Extension = [newLine, isAfterEnter, typing];
