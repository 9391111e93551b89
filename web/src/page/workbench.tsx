// The panes in their places, with the splitters between them.

import { useComputed } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { SessionProps } from "../documents/dialog";
import type { Session } from "../documents/session";
import { StorageAlert } from "../documents/storage-alert";
import { FilesPane } from "../folders/tree";
import { isInView, type PaneId, withCollapsed, withMaximised } from "../model/layout";
import { watch } from "../model/watch";
import { useAnnotations } from "../panes/annotations";
import { MAX_TABS } from "../panes/file-tabs";
import { InputPane } from "../panes/input";
import { IrPane } from "../panes/ir";
import type { PaneProps } from "../panes/links";
import { MetadataPane } from "../panes/metadata";
import { Note } from "../panes/note";
import { PassSummary } from "../panes/pass-summary";
import { PassList } from "../panes/passes";
import { ValidationPane } from "../panes/validation";
import { IconButton, Link } from "../ui/controls";
import { Empty, FrameButtons } from "../ui/pane";
import { Client } from "../worker/client";
import { arrange, type Box, insetOf, type SlotId } from "./arrangement";
import { PaneTabs } from "./pane-tabs";
import { shareOf, Splitter } from "./splitter";
import { TOOL_ROWS } from "./tools";

/** A worker of its own, so that a completion never waits for a compile, nor a compile for a hint. */
const languageClient = new Client();

/** How long the compiler may take before the page shows that it is at work. */
const NOTICEABLE_MS = 300;

/** Whether the document has a Files pane. */
export function useHasTree({ label, playground }: Session): boolean {
  return useComputed(() => label.value.folder !== null || playground.state.value.files.length > MAX_TABS).value;
}

export function Workbench({ session }: SessionProps) {
  const { playground } = session;
  const props = { playground };
  const hasTree = useHasTree(session);
  const tool = playground.tool.value;
  const layout = playground.layout.value;
  const loads = playground.loads.value;
  useAnnotations(playground, true);
  const ToolPane = TOOL_ROWS[tool].Pane;
  const contents = { hasTree, hasLargeTool: tool !== "instruction" };
  // A link may name a pane that this document does not have.
  const maximised = layout.maximised === "files" && !hasTree ? null : layout.maximised;
  const { boxes, splits } = arrange({ ...layout, maximised }, contents, shareOf);
  // Hidden panes keep a size, so that their editors can scroll to what is followed.
  const usual = arrange({ ...layout, collapsed: [], maximised: null }, contents, shareOf).boxes;

  // The same elements in each render, so that dragging a splitter redraws no pane.
  const panes = useMemo(
    (): [SlotId, ComponentChildren][] => [
      ["files", hasTree && <FilesPane key={loads} session={session} />],
      ["passes", <PassList {...props} />],
      ["input", <InputPane {...props} hasTree={hasTree} languageClient={languageClient} />],
      ["summary", <PassSummary {...props} />],
      ["ir", <IrPane {...props} />],
      ["metadata", <MetadataPane {...props} />],
      ["validation", <ValidationPane {...props} />],
      ["details", <ToolPane {...props} />],
    ],
    [session, hasTree, loads, ToolPane],
  );

  return (
    <Main {...props}>
      <PaneTabs {...props} hasTree={hasTree} details={TOOL_ROWS[tool].label} />
      <Note {...props} isRemovable />
      <div class="workbench">
        {boxes.size === 0 && <Empty>Every pane is collapsed. The bar below brings them back.</Empty>}
        {panes.map(
          ([id, pane]) =>
            pane && (
              <Slot key={id} {...props} id={id} box={boxes.get(id) ?? usual.get(id)} isHidden={!boxes.has(id)}>
                {pane}
              </Slot>
            ),
        )}
        {splits.map(({ split, box }) => (
          <Splitter key={split.name} split={split} box={box} />
        ))}
      </div>
      <div class="notices">
        <StorageAlert session={session} />
        <NoticeBar {...props} />
      </div>
    </Main>
  );
}

interface SlotProps extends PaneProps {
  id: SlotId;
  box: Box | undefined;
  isHidden: boolean;
  children: ComponentChildren;
}

function Slot({ playground, id, box, isHidden, children }: SlotProps) {
  const buttons = useMemo(
    () => (name: string) => id !== "summary" && <SlotButtons playground={playground} pane={id} name={name} />,
    [playground, id],
  );
  // It shows at once rather than by a render, since a pane must be visible before it can take the focus.
  const slot = useRef<HTMLDivElement>(null);
  useLayoutEffect(
    () =>
      watch(
        () => id !== "summary" && isInView(playground.layout.value, id),
        (isShown) => isShown && slot.current?.removeAttribute("data-hidden"),
      ),
    [playground, id],
  );
  return (
    <div ref={slot} class="slot" data-slot={id} data-hidden={isHidden || undefined} style={{ inset: insetOf(box) }}>
      <FrameButtons.Provider value={buttons}>{children}</FrameButtons.Provider>
    </div>
  );
}

function SlotButtons({ playground, pane, name }: PaneProps & { pane: PaneId; name: string }) {
  const layout = playground.layout.value;
  const isMaximised = layout.maximised === pane;

  function collapse() {
    playground.updateView({ layout: withCollapsed(layout, pane) });
    // The focus cannot stay in a hidden pane, so it goes to the button that brings the pane back.
    requestAnimationFrame(() => document.querySelector<HTMLElement>(`[data-shows="${pane}"]`)?.focus());
  }

  return (
    <span class="frame-buttons">
      <IconButton
        icon={isMaximised ? "restore" : "maximise"}
        label={isMaximised ? "Restore the other panes" : `Maximise ${name}`}
        onClick={() => playground.updateView({ layout: withMaximised(layout, pane) })}
      />
      <IconButton icon="collapse" label={`Collapse ${name}`} onClick={collapse} />
    </span>
  );
}

/**
 * Its attributes are set directly. A render for each would cost a keystroke two more frames, and a pane must show at
 * once if it is to take the focus.
 */
function Main({ playground, children }: PaneProps & { children: ComponentChildren }) {
  const main = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const stops = [
      watch(
        () => playground.pane.value,
        (pane) => main.current?.setAttribute("data-pane", pane),
      ),
      watch(
        () => playground.isBusy.value,
        (isBusy) => {
          main.current?.setAttribute("aria-busy", String(isBusy));
          main.current?.removeAttribute("data-slow");
          clearTimeout(timer);
          if (isBusy) timer = setTimeout(() => main.current?.toggleAttribute("data-slow", true), NOTICEABLE_MS);
        },
      ),
    ];
    return () => stops.forEach((stop) => stop());
  }, [playground]);
  return <main ref={main}>{children}</main>;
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
