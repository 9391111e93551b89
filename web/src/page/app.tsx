// The page: the toolbar, the panes, the status bar and the dialogs.

import { useEffect, useState } from "preact/hooks";
import { DocumentsDialog, type SessionProps } from "../documents/dialog";
import { ShareDialog } from "../share/dialog";
import { About } from "./about";
import { Gallery } from "./gallery";
import { handleKey, KeyboardHelp } from "./keyboard";
import { useDrop } from "./open";
import { StatusBar } from "./status-bar";
import { Toolbar } from "./toolbar";
import { Workbench } from "./workbench";

const DIALOGS = { documents: DocumentsDialog, gallery: Gallery, share: ShareDialog, keys: KeyboardHelp, about: About };

export type DialogName = keyof typeof DIALOGS;

export function App({ session }: SessionProps) {
  const { playground } = session;
  const [dialog, setDialog] = useState<DialogName | null>(null);
  const drop = useDrop(session);
  const OpenDialog = dialog && DIALOGS[dialog];

  useEffect(() => {
    const listener = (event: KeyboardEvent) => handleKey(event, session, setDialog);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, [session]);

  return (
    <div class="playground page" data-dropping={drop ?? undefined}>
      <Toolbar session={session} openDialog={setDialog} />
      <Workbench session={session} />
      <StatusBar session={session} openDialog={setDialog} />
      {OpenDialog && <OpenDialog session={session} playground={playground} onClose={() => setDialog(null)} />}
    </div>
  );
}
