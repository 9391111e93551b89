// The page: the toolbar, the panes with the splitters between them, and the dialogs.

import { useComputed } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { DocumentsDialog, type SessionProps } from "../documents/dialog";
import { StorageAlert } from "../documents/storage-alert";
import { FilesPane } from "../folders/tree";
import { LazyLlvmPane, type LlvmToggle, useLlvmToggle } from "../llvm/toggle";
import { watch } from "../model/watch";
import { MAX_TABS } from "../panes/file-tabs";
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
import { Gallery } from "./gallery";
import { handleKey, KeyboardHelp } from "./keyboard";
import { useDrop } from "./open";
import { PaneTabs } from "./pane-tabs";
import { Split } from "./split";
import { Toolbar } from "./toolbar";

const DIALOGS = { documents: DocumentsDialog, gallery: Gallery, share: ShareDialog, keys: KeyboardHelp, about: About };

/** How long the compiler may take before the page shows that it is at work. */
const NOTICEABLE_MS = 300;

export type DialogName = keyof typeof DIALOGS;

export function App({ session }: SessionProps) {
  const { playground } = session;
  const [dialog, setDialog] = useState<DialogName | null>(null);
  const isDropping = useDrop(session);
  const llvm = useLlvmToggle(playground);
  const OpenDialog = dialog && DIALOGS[dialog];

  useEffect(() => {
    const listener = (event: KeyboardEvent) => handleKey(event, session, setDialog);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, [session]);

  return (
    <div class="playground page" data-dropping={isDropping || undefined}>
      <Toolbar session={session} openDialog={setDialog} llvm={llvm} />
      <Workbench session={session} llvm={llvm} />
      {OpenDialog && <OpenDialog session={session} playground={playground} onClose={() => setDialog(null)} />}
    </div>
  );
}

function Workbench({ session, llvm }: SessionProps & { llvm: LlvmToggle }) {
  const { playground } = session;
  const hasTree = useComputed(
    () => session.label.value.folder !== null || playground.state.value.files.length > MAX_TABS,
  ).value;
  const props = { playground };
  const isRunning = useComputed(() => playground.state.value.view.run).value;
  const details = isRunning ? "Run" : llvm.isOpen ? "LLVM" : "Instruction";
  const isTall = details !== "Instruction";
  return (
    <Main {...props}>
      <PaneTabs {...props} hasTree={hasTree} details={details} />
      <Split name={hasTree ? "files and passes" : "pass list"} share={hasTree ? 19 : 15}>
        {hasTree ? (
          <Split name="Files pane" share={50} isStacked>
            <FilesPane key={playground.loads.value} session={session} />
            <PassList {...props} />
          </Split>
        ) : (
          <PassList {...props} />
        )}
        <Split name={isTall ? "panes above the run" : "upper panes"} share={isTall ? 54 : 75} isStacked>
          <Split name="Input pane" share={33}>
            <InputPane {...props} hasTree={hasTree} />
            <div class="stage">
              <PassSummary {...props} />
              <Split name="IR pane" share={59}>
                <IrPane {...props} />
                <MetadataPane {...props} />
              </Split>
            </div>
          </Split>
          <Split name={isTall ? "Validation pane beside the run" : "Validation pane"} share={isTall ? 33 : 50}>
            <ValidationPane {...props} />
            {isRunning ? (
              <RunPane {...props} />
            ) : llvm.isOpen ? (
              <LazyLlvmPane {...props} onClose={llvm.toggle} />
            ) : (
              <InstructionPane {...props} />
            )}
          </Split>
        </Split>
      </Split>
      <div class="notices">
        <StorageAlert session={session} />
        <NoticeBar {...props} />
      </div>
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
  // It is set at once rather than by a render, since a pane must show before it can take the focus.
  const main = useRef<HTMLElement>(null);
  useLayoutEffect(
    () =>
      watch(
        () => playground.pane.value,
        (pane) => main.current?.setAttribute("data-pane", pane),
      ),
    [playground],
  );
  return (
    <main ref={main} aria-busy={isBusy} data-slow={isSlow || undefined}>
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
