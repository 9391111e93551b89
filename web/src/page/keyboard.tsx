// The page's shortcuts, as one table that both acts on keys and explains them.

import type { Session } from "../documents/session";
import { focusEditor } from "../editor/setup";
import { PANE_IDS, type PaneId, withMaximised } from "../model/layout";
import { Dialog } from "../ui/dialog";
import type { DialogName } from "./app";
import { downloadContainer } from "./download";
import { chooseFiles } from "./open";

interface Shortcut {
  /** `Mod` is Control, or Command on a Mac. */
  keys: string;
  help: string;
  /** Absent where an editor or a list handles the keys itself. */
  run?(session: Session, openDialog: (name: DialogName) => void): void;
}

function goTo(pane: PaneId, selector: string) {
  return ({ playground }: Session) => {
    const element = document.querySelector<HTMLElement>(selector);
    if (!element) return;
    playground.showPane(pane);
    if (element.matches(".editor")) focusEditor(element);
    else element.focus();
  };
}

function toggleMaximised({ playground }: Session): void {
  const layout = playground.layout.peek();
  const slot = document.activeElement?.closest<HTMLElement>(".slot")?.dataset.slot;
  const pane = layout.maximised ?? PANE_IDS.find((id) => id === slot);
  if (pane) playground.updateView({ layout: withMaximised(layout, pane) });
}

const SHORTCUTS: Record<string, Shortcut[]> = {
  Anywhere: [
    { keys: "Alt+↓", help: "Next pass that changed something", run: ({ playground }) => playground.step(1) },
    { keys: "Alt+↑", help: "Previous pass that changed something", run: ({ playground }) => playground.step(-1) },
    { keys: "Alt+Shift+1", help: "Go to the passes", run: goTo("passes", ".passes") },
    { keys: "Alt+Shift+2", help: "Go to the input", run: goTo("input", ".pane-input .editor") },
    { keys: "Alt+Shift+3", help: "Go to the IR", run: goTo("ir", ".pane-ir .editor") },
    { keys: "Alt+Shift+4", help: "Go to the metadata", run: goTo("metadata", ".pane-metadata [aria-selected=true]") },
    { keys: "Alt+Shift+5", help: "Go to the findings", run: goTo("validation", ".pane-validation .scroll") },
    { keys: "Alt+Shift+6", help: "Search the files of a folder", run: goTo("files", ".pane-files input") },
    { keys: "Alt+Shift+0", help: "Maximise the pane that has the focus, or restore the others", run: toggleMaximised },
    {
      keys: "Mod+Enter",
      help: "Open or close the Run pane",
      run: ({ playground }) => playground.toggleTool("run"),
    },
    { keys: "Esc", help: "Stop following a line", run: ({ playground }) => (playground.followed.value = null) },
    { keys: "Mod+K", help: "Documents and their history", run: (_, openDialog) => openDialog("documents") },
    { keys: "Mod+E", help: "Examples", run: (_, openDialog) => openDialog("gallery") },
    { keys: "Mod+O", help: "Open files", run: chooseFiles },
    { keys: "Mod+S", help: "Download the container", run: ({ playground }) => downloadContainer(playground) },
    { keys: "F1", help: "This help; outside the editors, ? too", run: (_, openDialog) => openDialog("keys") },
  ],
  "Passes, tabs and splitters": [
    { keys: "Arrows", help: "Step or resize" },
    { keys: "Home", help: "First; End is the last" },
  ],
  "While debugging": [
    { keys: "F10", help: "Step over. With Alt, each of these goes backwards" },
    { keys: "F11", help: "Step into" },
    { keys: "Shift+F11", help: "Step out" },
    { keys: "F7", help: "Run to a breakpoint" },
    { keys: "F9", help: "Set or clear a breakpoint at the cursor" },
  ],
  Editors: [
    { keys: "Arrows", help: "Move the cursor, and follow its line" },
    { keys: "Mod+F", help: "Find" },
    { keys: "Ctrl+Space", help: "Complete a name" },
    { keys: "F12", help: "Go to the definition; so does a click with Ctrl or ⌘" },
    { keys: "Shift+F12", help: "List the references" },
    { keys: "F2", help: "Rename, in every file" },
    { keys: "Mod+Shift+O", help: "List what the file declares" },
    { keys: "Tab", help: "Take a completion; so does Enter, once the arrows have chosen one" },
    { keys: "F8", help: "Next finding in the input" },
    { keys: "Mod+/", help: "Comment the lines out, or back in" },
    { keys: "Esc", help: "Let the next Tab leave the editor" },
  ],
};

const IS_MAC = /Mac|iP/.test(navigator.platform);

export function handleKey(event: KeyboardEvent, session: Session, openDialog: (name: DialogName) => void): void {
  if (event.defaultPrevented || document.querySelector("dialog[open]")) return;
  const isTyping = event.target instanceof Element && event.target.closest("input, textarea, .cm-content") !== null;
  const keys = event.key === "?" && !isTyping ? "F1" : nameOf(event);
  const run = Object.values(SHORTCUTS)
    .flat()
    .find((shortcut) => shortcut.keys === keys)?.run;
  if (!run) return;
  // Escape also clears a search field.
  if (keys !== "Esc") event.preventDefault();
  run(session, openDialog);
}

function nameOf({ key, code, altKey, shiftKey, ctrlKey, metaKey }: KeyboardEvent): string {
  // With Alt or Shift a digit's key gives another character.
  const name =
    /^Digit(\d)$/.exec(code)?.[1] ??
    { ArrowUp: "↑", ArrowDown: "↓", Enter: "Enter", Escape: "Esc" }[key] ??
    key.toUpperCase();
  return [(IS_MAC ? metaKey : ctrlKey) && "Mod", altKey && "Alt", shiftKey && "Shift", name].filter(Boolean).join("+");
}

export function KeyboardHelp({ onClose }: { onClose(): void }) {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      {Object.entries(SHORTCUTS).map(([place, shortcuts]) => (
        <>
          <h3>{place}</h3>
          <dl class="shortcuts">
            {shortcuts.map(({ keys, help }) => (
              <>
                <dt>
                  {keys.split("+").map((key) => (
                    <kbd>{key === "Mod" ? (IS_MAC ? "⌘" : "Ctrl") : key}</kbd>
                  ))}
                </dt>
                <dd>{help}</dd>
              </>
            ))}
          </dl>
        </>
      ))}
    </Dialog>
  );
}
