// Semantic colours and inlay hints. They are asked for at once, or after an edit when typing pauses, and move with the edits until then.

import { type Extension, type Range, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin, WidgetType } from "@codemirror/view";
import type { SemanticTokensLegend } from "vscode-languageserver-types";
import type { CompileResult } from "../../model/playground";
import { type Connection, offsetOf } from "./connection";

const PAUSE_MS = 400;
/** The kinds of token that have a colour. Marking the rest would only slow the editor. */
const COLOURED = ["type", "struct", "enum", "typeParameter", "enumMember", "function", "method", "macro", "decorator"];

const setDecorations = StateEffect.define<DecorationSet>();

const field = StateField.define({
  create: () => Decoration.none,
  update(decorations, { effects, changes }) {
    for (const effect of effects) if (effect.is(setDecorations)) return effect.value;
    // What the edit touches may no longer be true.
    let kept = decorations.map(changes);
    changes.iterChangedRanges((_from, _to, filterFrom, filterTo) => {
      kept = kept.update({ filterFrom, filterTo, filter: () => false });
    });
    return kept;
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** Its text is drawn by the style sheet, so that it is never selected, copied or found with the source. */
class Hint extends WidgetType {
  constructor(readonly label: string) {
    super();
  }

  override eq(other: Hint): boolean {
    return other.label === this.label;
  }

  toDOM(): HTMLElement {
    const element = document.createElement("span");
    element.className = "inlay-hint";
    element.dataset.label = this.label;
    return element;
  }
}

export function decorations(connection: Connection): Extension {
  const { playground } = connection;
  const plugin = ViewPlugin.define((view) => {
    let timer: ReturnType<typeof setTimeout> | undefined;

    let isEdited = false;
    let decorated: CompileResult | null = null;

    async function refresh() {
      isEdited = false;
      const result = playground.result.peek();
      const mine = timer;
      const isCurrent = () => timer === mine && !playground.isBusy.peek();
      if (!result?.trace || result === decorated || !isCurrent()) return;
      const { doc } = view.state;
      const legend = await connection.legend();
      const tokens = isCurrent() && (await connection.request("semanticTokens/full"));
      const hints = isCurrent() && (await connection.request("inlayHint"));
      if (!tokens || !hints || !isCurrent()) return;
      decorated = result;
      const widgets = hints.map(({ label, position }) =>
        Decoration.widget({ widget: new Hint(label), side: 1 }).range(offsetOf(doc, position)),
      );
      view.dispatch({
        effects: setDecorations.of(Decoration.set([...marks(doc, tokens.data, legend), ...widgets], true)),
      });
    }

    function cancel() {
      clearTimeout(timer);
      timer = undefined;
    }

    // Every change of a file or of the flags makes the playground busy. After a crash, the next one tries again.
    const stop = playground.isBusy.subscribe((isBusy) => {
      cancel();
      if (!isBusy) timer = setTimeout(() => refresh().catch(() => undefined), isEdited ? PAUSE_MS : 0);
    });
    return {
      update({ docChanged }) {
        isEdited ||= docChanged;
      },
      destroy() {
        stop();
        cancel();
      },
    };
  });
  return [field, plugin];
}

function marks(doc: Text, data: number[], { tokenTypes, tokenModifiers }: SemanticTokensLegend): Range<Decoration>[] {
  const inactive = 1 << tokenModifiers.indexOf("inactive");
  const ranges = [];
  let line = 0;
  let character = 0;
  for (let at = 0; at < data.length; at += 5) {
    const [lines = 0, characters = 0, length = 0, type = 0, modifiers = 0] = data.slice(at, at + 5);
    line += lines;
    character = lines > 0 ? characters : character + characters;
    const from = offsetOf(doc, { line, character });
    const name = tokenTypes[type] ?? "";
    if (modifiers & inactive) ranges.push(Decoration.line({ class: "is-inactive" }).range(from));
    else if (COLOURED.includes(name))
      ranges.push(Decoration.mark({ class: `means-${name}` }).range(from, from + length));
  }
  return ranges;
}
