// The page: the toolbar, the panes with the splitters between them, and the dialogs.

import { useComputed } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { InputPane } from "../panes/input";
import { InstructionPane } from "../panes/instruction";
import { IrPane } from "../panes/ir";
import type { PaneProps } from "../panes/links";
import { MetadataPane } from "../panes/metadata";
import { PassSummary } from "../panes/pass-summary";
import { PassList } from "../panes/passes";
import { ValidationPane } from "../panes/validation";
import { RunPane } from "../run/pane";
import { ShareDialog } from "../share/dialog";
import { IconButton, Link } from "../ui/controls";
import { About } from "./about";
import { useDrop } from "./files";
import { Gallery } from "./gallery";
import { handleKey, KeyboardHelp } from "./keyboard";
import { Split } from "./split";
import { Toolbar } from "./toolbar";

const DIALOGS = { gallery: Gallery, share: ShareDialog, keys: KeyboardHelp, about: About };

/** How long the compiler may take before the page shows that it is at work. */
const NOTICEABLE_MS = 300;

export type DialogName = keyof typeof DIALOGS;

export function App({ playground }: PaneProps) {
  const [dialog, setDialog] = useState<DialogName | null>(null);
  const isDropping = useDrop(playground);
  const OpenDialog = dialog && DIALOGS[dialog];

  useEffect(() => {
    const listener = (event: KeyboardEvent) => handleKey(event, playground, setDialog);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, [playground]);

  return (
    <div class="playground page" data-dropping={isDropping || undefined}>
      <Toolbar playground={playground} openDialog={setDialog} />
      <Workbench playground={playground} />
      {OpenDialog && <OpenDialog playground={playground} onClose={() => setDialog(null)} />}
    </div>
  );
}

function Workbench({ playground }: PaneProps) {
  const props = { playground };
  const isRunning = useComputed(() => playground.state.value.view.run).value;
  return (
    <Main {...props}>
      <Split name="pass list" share={15}>
        <PassList {...props} />
        <Split name={isRunning ? "panes above the run" : "upper panes"} share={isRunning ? 54 : 75} isStacked>
          <Split name="Input pane" share={33}>
            <InputPane {...props} />
            <div class="stage">
              <PassSummary {...props} />
              <Split name="IR pane" share={59}>
                <IrPane {...props} />
                <MetadataPane {...props} />
              </Split>
            </div>
          </Split>
          <Split name={isRunning ? "Validation pane beside the run" : "Validation pane"} share={isRunning ? 33 : 50}>
            <ValidationPane {...props} />
            {isRunning ? <RunPane {...props} /> : <InstructionPane {...props} />}
          </Split>
        </Split>
      </Split>
      <NoticeBar {...props} />
    </Main>
  );
}

/** A component of its own, so that being busy redraws nothing inside it. */
function Main({ playground, children }: PaneProps & { children: ComponentChildren }) {
  const isBusy = playground.isBusy.value;
  const [isSlow, setSlow] = useState(false);
  // A delayed CSS transition would do the same, at the cost of an extra frame for every keystroke.
  useEffect(() => {
    if (!isBusy) return setSlow(false);
    const timer = setTimeout(() => setSlow(true), NOTICEABLE_MS);
    return () => clearTimeout(timer);
  }, [isBusy]);
  return (
    <main aria-busy={isBusy} data-slow={isSlow || undefined}>
      {children}
    </main>
  );
}

function NoticeBar({ playground }: PaneProps) {
  const notice = playground.notice.value;
  return (
    <div class="notice" role="status">
      {notice && (
        <>
          <span>{notice.text}</span>
          {notice.action && <Link onClick={notice.action.run}>{notice.action.label}</Link>}
          <IconButton icon="close" label="Dismiss" onClick={() => (playground.notice.value = null)} />
        </>
      )}
    </div>
  );
}
