// What an embed shows: a bar with the flags and the pass, the author's choice of panes, and the way to the playground.

import { useComputed } from "@preact/signals";
import { useRef } from "preact/hooks";
import type { Playground } from "../model/playground";
import { isSameSource, type State } from "../model/state";
import { TOOL_ROWS } from "../page/tools";
import { useAnnotations } from "../panes/annotations";
import { FlagsField } from "../panes/flags-field";
import { InputPane } from "../panes/input";
import { IrPane } from "../panes/ir";
import type { PaneProps } from "../panes/links";
import { MetadataPane } from "../panes/metadata";
import { Note } from "../panes/note";
import { PassSummary } from "../panes/pass-summary";
import { PassList } from "../panes/passes";
import { ValidationPane } from "../panes/validation";
import { useFragment } from "../share/use-fragment";
import { IconButton } from "../ui/controls";
import type { Appearance, PaneName } from "./options";

interface EmbedProps extends PaneProps {
  original: State;
  appearance: Appearance;
  site: string;
}

export function EmbedView({ playground, original, appearance, site }: EmbedProps) {
  const { panes, theme, isReadOnly, maxLines } = appearance;
  const has = (pane: PaneName) => panes.includes(pane);
  const isBusy = playground.isBusy.value;
  useAnnotations(playground, has("cost"));
  return (
    <div
      class="playground embed"
      role="group"
      aria-label="DXIL Playground"
      aria-busy={isBusy}
      data-theme={theme}
      style={{ "--max-lines": maxLines }}
      onKeyDown={(event) => stepByKey(event, playground)}
    >
      <div class="embed-bar">
        <Flags playground={playground} isReadOnly={isReadOnly} />
        {has("ir") && !has("passes") && <PassMenu playground={playground} />}
        <Reset playground={playground} original={original} />
        <OpenLink playground={playground} site={site} />
      </div>
      <Note playground={playground} />
      <div class="embed-body">
        {has("passes") && <PassList playground={playground} />}
        <div class="embed-panes">
          {has("input") && <InputPane playground={playground} isReadOnly={isReadOnly} />}
          {has("ir") && <PassSummary playground={playground} />}
          {has("ir") && <IrPane playground={playground} isReadOnly />}
          {has("metadata") && <MetadataPane playground={playground} />}
          <Validation playground={playground} isWanted={has("validation")} isReadOnly={isReadOnly} />
          {has("cost") && <TOOL_ROWS.cost.Pane playground={playground} />}
          {has("compare") && <TOOL_ROWS.compare.Pane playground={playground} />}
        </div>
      </div>
    </div>
  );
}

function stepByKey(event: KeyboardEvent, playground: Playground): void {
  if (!event.altKey || (event.key !== "ArrowUp" && event.key !== "ArrowDown")) return;
  event.preventDefault();
  playground.step(event.key === "ArrowUp" ? -1 : 1);
}

function Flags({ playground, isReadOnly }: PaneProps & { isReadOnly: boolean }) {
  const flags = useComputed(() => playground.state.value.flags).value;
  const isBinary = useComputed(() => playground.state.value.binary !== null).value;
  if (isReadOnly || isBinary) return <span class="flags mono clipped">{flags}</span>;
  return <FlagsField playground={playground} class="flags mono" placeholder="Flags" />;
}

/** A compact menu of the passes that changed something. */
function PassMenu({ playground }: PaneProps) {
  const shown = playground.shown.value;
  const stages = shown?.trace.summary.stages ?? [];
  const listed = stages.filter(({ changed, firstError }, index) => changed || firstError || index === shown?.index);
  return (
    <select
      class="mono"
      aria-label="Pass"
      disabled={!shown}
      value={shown?.stage.name}
      onChange={({ currentTarget }) => playground.update({ stage: currentTarget.value })}
    >
      {listed.map(({ name }) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  );
}

/**
 * The Validation pane, shown after a failed compile even if the author left it out. It then stays, to keep the layout
 * still.
 */
function Validation({ playground, isWanted, isReadOnly }: PaneProps & { isWanted: boolean; isReadOnly: boolean }) {
  const result = playground.result.value;
  const hasFailed = useRef(false);
  hasFailed.current ||= result !== null && !result.trace?.summary.ok;
  return isWanted || hasFailed.current ? <ValidationPane playground={playground} isReadOnly={isReadOnly} /> : null;
}

function Reset({ playground, original }: PaneProps & { original: State }) {
  if (isSameSource(playground.state.value, original)) return null;
  return <IconButton icon="undo" label="Undo my edits" onClick={() => playground.load(original)} />;
}

function OpenLink({ playground, site }: PaneProps & { site: string }) {
  const fragment = useFragment(playground.state.value);
  return (
    <a class="link" href={fragment === null ? undefined : site + fragment} target="_blank" rel="noopener">
      Open in playground
    </a>
  );
}
