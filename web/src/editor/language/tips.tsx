// Hover, and the signature of the call that is being typed.

import { type Extension, Prec, StateEffect, StateField } from "@codemirror/state";
import { type EditorView, hoverTooltip, keymap, showTooltip, type Tooltip, ViewPlugin } from "@codemirror/view";
import type { SignatureHelp } from "vscode-languageserver-types";
import { tooltip } from "../tooltip";
import { at, type Connection, offsetOf } from "./connection";

/** Signature help waits so long after a key, so that a completion goes first. */
const PAUSE_MS = 30;

export function hover(connection: Connection): Extension {
  return hoverTooltip(async ({ state }, position) => {
    const found = await connection.quietly("hover", at(state, position));
    if (!found) return null;
    const [code, ...paragraphs] = found.contents.value.split("\n\n");
    return tooltip(
      offsetOf(state.doc, found.range.start),
      offsetOf(state.doc, found.range.end),
      <>
        <pre>{code}</pre>
        {paragraphs.map((text) => (
          <p>{text}</p>
        ))}
      </>,
    );
  });
}

const setSignature = StateEffect.define<Tooltip | null>();

const signature = StateField.define<Tooltip | null>({
  create: () => null,
  update(shown, { effects, changes }) {
    for (const effect of effects) if (effect.is(setSignature)) return effect.value;
    return shown && !changes.empty ? { ...shown, pos: changes.mapPos(shown.pos), end: undefined } : shown;
  },
  provide: (field) => showTooltip.from(field),
});

export function signatureHelp(connection: Connection): Extension {
  const plugin = ViewPlugin.define(
    (view) => {
      let timer: ReturnType<typeof setTimeout> | undefined;
      let isWanted = false;

      async function show() {
        const { state } = view;
        const { head } = state.selection.main;
        const help = await connection.quietly("signatureHelp", at(state, head));
        if (!isWanted || view.state.doc !== state.doc) return;
        isWanted = help !== null;
        const tip = help && { ...tooltip(head, head, <Signatures help={help} />), above: true };
        view.dispatch({ effects: setSignature.of(tip) });
      }

      return {
        update({ docChanged, selectionSet, transactions, state }) {
          const { head } = state.selection.main;
          const isTyped = transactions.some((transaction) => transaction.isUserEvent("input.type"));
          isWanted ||= isTyped && ["(", ","].includes(state.sliceDoc(Math.max(0, head - 1), head));
          if (!isWanted || !(docChanged || selectionSet)) return;
          clearTimeout(timer);
          timer = setTimeout(show, PAUSE_MS);
        },
        hide() {
          isWanted = false;
          if (view.state.field(signature)) view.dispatch({ effects: setSignature.of(null) });
        },
        destroy() {
          isWanted = false;
          clearTimeout(timer);
        },
      };
    },
    { eventObservers: { blur: (_, view) => hide(view) } },
  );
  const hide = (view: EditorView): void => view.plugin(plugin)?.hide();
  // Escape goes on to close whatever else is open.
  const run = (view: EditorView) => (hide(view), false);
  return [signature, plugin, Prec.highest(keymap.of([{ key: "Escape", run }]))];
}

function Signatures({ help: { signatures, activeSignature, activeParameter } }: { help: SignatureHelp }) {
  return (
    <div class="signatures" role="status" aria-label="Signatures">
      {signatures.map(({ label, parameters }, index) => {
        const [start, end] = (parameters?.[activeParameter ?? 0]?.label ?? [0, 0]) as [number, number];
        return (
          <pre class={index === activeSignature ? "" : "muted"}>
            {label.slice(0, start)}
            <strong>{label.slice(start, end)}</strong>
            {label.slice(end)}
          </pre>
        );
      })}
    </div>
  );
}
