// Go to a definition, list references or the outline, and rename.

import { isolateHistory } from "@codemirror/commands";
import { EditorState, type Extension, StateEffect, StateField, Text } from "@codemirror/state";
import { EditorView, keymap, type PanelConstructor, showPanel } from "@codemirror/view";
import { type ComponentChild, render } from "preact";
import type { Location, TextEdit } from "vscode-languageserver-types";
import type { Place } from "../../api/types";
import { isSameFile } from "../../model/paths";
import type { Playground } from "../../model/playground";
import type { State } from "../../model/state";
import { NameField } from "../../ui/name-field";
import { count } from "../../ui/text";
import { at, type Connection, offsetOf } from "./connection";
import { Places } from "./places";

type Command = (connection: Connection, view: EditorView) => Promise<void>;

const setPanel = StateEffect.define<PanelConstructor | null>();

const panel = StateField.define<PanelConstructor | null>({
  create: () => null,
  update(shown, { effects, docChanged }) {
    for (const effect of effects) if (effect.is(setPanel)) return effect.value;
    return docChanged ? null : shown;
  },
  provide: (field) => showPanel.from(field),
});

export function commands(connection: Connection): Extension {
  const run = (command: Command) => (view: EditorView) => {
    command(connection, view).catch((error: unknown) => tell(connection, error));
    return true;
  };
  return [
    panel,
    keymap.of([
      { key: "F12", run: run(goToDefinition), shift: run(listReferences) },
      { key: "Mod-Shift-o", run: run(listOutline) },
      { key: "F2", run: run(askForName) },
    ]),
    EditorView.domEventHandlers({
      click: (event, view) => (event.ctrlKey || event.metaKey) && run(goToDefinition)(view),
    }),
  ];
}

function tell({ playground }: Connection, error: unknown): void {
  playground.notice.value = { text: (error as Error).message };
}

function cursor({ state }: EditorView) {
  return at(state, state.selection.main.head);
}

function placeOf({ uri, range: { start, end } }: Location): Place {
  const file = decodeURIComponent(uri);
  return {
    file,
    line: start.line + 1,
    column: start.character + 1,
    endLine: end.line + 1,
    endColumn: end.character + 1,
  };
}

function linesOf(text: string): string[] {
  return text.split(/\r\n?|\n/);
}

function open(view: EditorView, content: (close: () => void) => ComponentChild): void {
  const dom = document.createElement("div");
  // The panel's own blur can ask for this during an update of the editor, which cannot then take another.
  const close = () =>
    queueMicrotask(() => {
      if (view.state.field(panel, false) === create) view.dispatch({ effects: setPanel.of(null) });
    });
  const create: PanelConstructor = () => ({
    dom,
    mount: () => render(content(close), dom),
    destroy() {
      const hadFocus = dom.contains(view.root.activeElement);
      render(null, dom);
      if (hadFocus) queueMicrotask(() => view.focus());
    },
  });
  view.dispatch({ effects: setPanel.of(create) });
}

function list({ playground }: Connection, view: EditorView, title: string, rows: { place: Place; text: string }[]) {
  open(view, (close) => (
    <Places
      title={title}
      rows={rows}
      onClose={close}
      onChoose={(place) => {
        view.dispatch({ effects: setPanel.of(null) });
        playground.showPlace(place);
      }}
    />
  ));
}

function withLines(playground: Playground, locations: Location[]) {
  const files = playground.state.peek().files.map(({ name, text }) => ({ name, lines: linesOf(text) }));
  return locations.map(placeOf).map((place) => {
    const line = files.find(({ name }) => isSameFile(name, place.file))?.lines[place.line - 1];
    return { place, text: line?.trim() ?? "" };
  });
}

const goToDefinition: Command = async (connection, view) => {
  const [first, ...others] = await connection.request("definition", cursor(view));
  if (!first) throw new Error("No definition is known for what is at the cursor.");
  if (others.length === 0) connection.playground.showPlace(placeOf(first));
  else list(connection, view, "Definitions", withLines(connection.playground, [first, ...others]));
};

const listReferences: Command = async (connection, view) => {
  const found = await connection.request("references", cursor(view));
  list(connection, view, count(found.length, "reference"), withLines(connection.playground, found));
};

const listOutline: Command = async (connection, view) => {
  const rows = (await connection.request("documentSymbol")).map(({ name, containerName, location }) => ({
    place: placeOf(location),
    text: containerName ? `${containerName}::${name}` : name,
  }));
  list(connection, view, "Outline", rows);
};

const askForName: Command = async (connection, view) => {
  if (view.state.facet(EditorState.readOnly)) return;
  const where = cursor(view);
  const name = await connection.request("prepareRename", where);
  if (!name) throw new Error("There is no name at the cursor.");
  const onName = (newName: string) =>
    rename(connection, view, { ...where, newName }).catch((error: unknown) => tell(connection, error));
  open(view, (close) => (
    <div class="rename">
      Rename to <NameField label="New name" initial={name.placeholder} onName={onName} onDone={close} />
    </div>
  ));
};

async function rename(connection: Connection, view: EditorView, params: object): Promise<void> {
  const { playground } = connection;
  const before = playground.state.peek().files;
  playground.notice.value = null;
  const changes = Object.entries((await connection.request("rename", params)).changes ?? {});
  if (playground.state.peek().files !== before) throw new Error("The text has changed, so nothing was renamed.");
  const editsOf = (name: string) => changes.find(([uri]) => isSameFile(decodeURIComponent(uri), name))?.[1];
  const own = editsOf(playground.file.peek().name) ?? [];
  view.dispatch({ changes: toChanges(view.state.doc, own), annotations: isolateHistory.of("full") });
  if (changes.length === 1) return;
  const files = playground.state.peek().files.map((file) => {
    const edits = file !== playground.file.peek() && editsOf(file.name);
    if (!edits) return file;
    const doc = Text.of(linesOf(file.text));
    return { name: file.name, text: EditorState.create({ doc }).changes(toChanges(doc, edits)).apply(doc).toString() };
  }) as State["files"];
  playground.update({ files });
  // The editor's own undo would take back only the open file.
  const run = () => playground.state.peek().files === files && playground.update({ files: before });
  const text = [`Renamed in ${changes.length} files.`, playground.notice.peek()?.text].filter(Boolean).join(" ");
  playground.notice.value = { text, action: { label: "Undo", run } };
}

function toChanges(doc: Text, edits: TextEdit[]) {
  return edits.map(({ range, newText }) => ({
    from: offsetOf(doc, range.start),
    to: offsetOf(doc, range.end),
    insert: newText,
  }));
}
