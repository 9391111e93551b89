// The IR pane: the chosen stage's text, as a diff from an earlier stage.

import { useComputed } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Diff } from "../api/types";
import type { Playground, Shown, CompileResult } from "../model/playground";
import { CopyButton, IconButton } from "../ui/controls";
import { Empty, Pane } from "../ui/pane";
import { IrController } from "./ir-controller";
import type { PaneProps } from "./links";

export function IrPane({ playground, isReadOnly = false }: PaneProps & { isReadOnly?: boolean }) {
  const parent = useRef<HTMLDivElement>(null);
  const controller = useRef<IrController>(null);
  const shown = playground.shown.value;
  const wrap = useComputed(() => playground.state.value.view.wrap).value;

  const readable = playground.readable.value;
  const diff = readable ? readable.diff : shown?.diff;

  useLayoutEffect(() => {
    controller.current = parent.current && new IrController(parent.current, playground);
    return () => controller.current?.destroy();
  }, [playground]);

  const hasText = shown !== null && shown.stage.ir !== "";
  const bar = hasText && (
    <>
      <span class="gap clipped">
        <span class="muted">after</span> {shown.stage.name}
      </span>
      {shown.readable && (
        <button
          class="quiet"
          title="Show the exact text in place of the readable form"
          aria-pressed={!readable}
          onClick={() => playground.updateView({ exact: readable !== null })}
        >
          Exact
        </button>
      )}
      {!isReadOnly && (
        <button
          class="quiet"
          title="Make this the input, and run the remaining passes"
          onClick={() => playground.editFromHere()}
        >
          Edit from here
        </button>
      )}
      <IconButton
        icon="wrap"
        label="Wrap lines"
        isPressed={wrap}
        onClick={() => playground.updateView({ wrap: !wrap })}
      />
      <CopyButton label="Copy the IR" text={shown.stage.ir} />
    </>
  );

  return (
    <Pane name="IR" bar={bar} isStale={playground.isStale.value}>
      {typeof shown?.stage.printed === "string" && (
        <pre class="printed mono" role="group" aria-label="What this pass printed" tabIndex={0}>
          {shown.stage.printed || "It printed nothing."}
        </pre>
      )}
      {hasText && (
        <div class="comparison">
          <BaseMenu playground={playground} shown={shown} />
          <span class="gap">{diff && <DiffCounts diff={diff} exact={shown.diff} />}</span>
          <IconButton
            icon="up"
            label="Previous change"
            disabled={!diff}
            onClick={() => controller.current?.stepChange(-1)}
          />
          <IconButton
            icon="down"
            label="Next change"
            disabled={!diff}
            onClick={() => controller.current?.stepChange(1)}
          />
        </div>
      )}
      {!hasText && <Empty>{whyEmpty(playground.result.value)}</Empty>}
      <div class={diff && !isEmpty(diff) ? "editor has-changes" : "editor"} ref={parent} hidden={!hasText} />
    </Pane>
  );
}

function whyEmpty(result: CompileResult | null): string {
  if (!result) return "Loading the compiler…";
  return result.trace?.summary.ok ? "This input gives no IR." : "There is no IR here. Validation says why.";
}

interface ShownProps {
  playground: Playground;
  shown: Shown;
}

/** Values of the menu's two special choices. The space keeps them apart from the ids of stages. */
const PREVIOUS = " previous";
const NOTHING = " nothing";

function BaseMenu({ playground, shown }: ShownProps) {
  const { diff, base } = useComputed(() => playground.state.value.view).value;
  const { stages } = shown.trace.summary;
  const baseName = base === null ? PREVIOUS : (stages[shown.base ?? -1]?.name ?? PREVIOUS);
  const names = stages.map(({ name }) => name);
  const options = useMemo(() => names.map((name) => <option key={name}>{name}</option>), [names.join()]);
  return (
    <label>
      <span class="muted">Compare with </span>
      <select
        class="quiet"
        value={diff ? baseName : NOTHING}
        onChange={({ currentTarget: { value } }) =>
          playground.updateView({
            diff: value !== NOTHING,
            base: value === NOTHING || value === PREVIOUS ? null : value,
          })
        }
      >
        <option value={PREVIOUS}>the stage before</option>
        <option value={NOTHING}>nothing</option>
        {options}
      </select>
    </label>
  );
}

const isEmpty = ({ added, changed, removed }: Diff) => added.length + changed.length + removed.length === 0;

/** `exact` is the diff of the exact text, where `diff` may be that of the readable form. */
function DiffCounts({ diff, exact }: { diff: Diff; exact: Diff | null }) {
  if (isEmpty(diff))
    return <span class="tally muted">{exact && !isEmpty(exact) ? "exact text differs" : "no change"}</span>;
  const { added, changed, removed } = diff;
  const gone = removed.reduce((sum, { lines }) => sum + lines.length, 0);
  return (
    <span class="tally mono" title="Lines added, changed and removed">
      {added.length > 0 && <span class="ok">+{added.length}</span>}
      {changed.length > 0 && <span class="warning">~{changed.length}</span>}
      {gone > 0 && <span class="error">−{gone}</span>}
    </span>
  );
}
