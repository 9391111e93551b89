// The page's shortcuts, as one table that both acts on keys and explains them.

import type { Playground } from "../model/playground";
import { Dialog } from "../ui/dialog";
import type { DialogName } from "./app";
import { chooseFiles, download } from "./files";

interface Shortcut {
  /** `Mod` is Control, or Command on a Mac. */
  keys: string;
  help: string;
  /** Absent where an editor or a list handles the keys itself. */
  run?(playground: Playground, openDialog: (name: DialogName) => void): void;
}

const focus = (selector: string) => () => document.querySelector<HTMLElement>(selector)?.focus();

const SHORTCUTS: Record<string, Shortcut[]> = {
  Anywhere: [
    { keys: "Alt+↓", help: "Next pass that changed something", run: (playground) => playground.step(1) },
    { keys: "Alt+↑", help: "Previous pass that changed something", run: (playground) => playground.step(-1) },
    { keys: "Alt+Shift+1", help: "Go to the passes", run: focus(".passes") },
    { keys: "Alt+Shift+2", help: "Go to the input", run: focus(".pane-input .cm-content") },
    { keys: "Alt+Shift+3", help: "Go to the IR", run: focus(".pane-ir .cm-content") },
    { keys: "Alt+Shift+4", help: "Go to the metadata", run: focus(".pane-metadata [aria-selected=true]") },
    { keys: "Alt+Shift+5", help: "Go to the findings", run: focus(".pane-validation .scroll") },
    {
      keys: "Mod+Enter",
      help: "Open or close the Run pane",
      run: (playground) => playground.updateView({ run: !playground.state.peek().view.run }),
    },
    { keys: "Esc", help: "Stop following a line", run: (playground) => (playground.followed.value = null) },
    { keys: "Mod+E", help: "Examples", run: (_, openDialog) => openDialog("gallery") },
    { keys: "Mod+O", help: "Open files", run: chooseFiles },
    { keys: "Mod+S", help: "Download the container", run: download },
    { keys: "F1", help: "This help; outside the editors, ? too", run: (_, openDialog) => openDialog("keys") },
  ],
  "Passes, tabs and splitters": [
    { keys: "Arrows", help: "Step or resize" },
    { keys: "Home", help: "First; End is the last" },
  ],
  Editors: [
    { keys: "Arrows", help: "Move the cursor, and follow its line" },
    { keys: "Mod+F", help: "Find" },
    { keys: "Ctrl+Space", help: "Complete an intrinsic, method or semantic" },
    { keys: "F8", help: "Next finding in the input" },
    { keys: "Mod+/", help: "Comment the lines out, or back in" },
    { keys: "Esc", help: "Let the next Tab leave the editor" },
  ],
};

const IS_MAC = /Mac|iP/.test(navigator.platform);

export function handleKey(event: KeyboardEvent, playground: Playground, openDialog: (name: DialogName) => void): void {
  if (event.defaultPrevented || document.querySelector("dialog[open]")) return;
  const isTyping = event.target instanceof Element && event.target.closest("input, textarea, .cm-content") !== null;
  const keys = event.key === "?" && !isTyping ? "F1" : nameOf(event);
  const run = Object.values(SHORTCUTS)
    .flat()
    .find((shortcut) => shortcut.keys === keys)?.run;
  if (!run) return;
  // Escape also clears a search field.
  if (keys !== "Esc") event.preventDefault();
  run(playground, openDialog);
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
