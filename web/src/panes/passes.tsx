// The list of passes: which changed the module, by how much, and where the first error shows.

import { useComputed } from "@preact/signals";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { StageCheck, StageSummary } from "../api/types";
import { flagValue } from "../model/flags";
import type { Playground } from "../model/playground";
import { IconButton } from "../ui/controls";
import { Empty, TitleBar } from "../ui/pane";
import { count, signed } from "../ui/text";
import { useUnchanged } from "../ui/unchanged";
import type { PaneProps } from "./links";

export function PassList({ playground }: PaneProps) {
  const [search, setSearch] = useState("");
  const id = useId();
  const list = useRef<HTMLDivElement>(null);
  const wanted = useComputed(() => playground.state.value.stage).value;
  const view = useComputed(() => playground.state.value.view).value;
  const checks = playground.checks.value;
  const shown = playground.shown.value;
  const stages = shown?.trace.summary.stages ?? [];
  // The choice shows at once, and a held arrow key steps from it, however far the compiler lags.
  const chosen = stages.find(({ name }) => name === wanted) ?? stages[shown?.index ?? -1];

  // Whoever names the passes wants to see each of them.
  const isOwnList = useComputed(() => flagValue(playground.state.value.flags, "passes") !== null).value;
  const needle = search.trim().toLowerCase();
  const staysUnfolded = (stage: StageSummary) =>
    isOwnList || stage.changed || stage.firstError || stage === chosen || stage === stages.at(-1);
  const listed = stages.filter((stage) => (needle ? stage.name.includes(needle) : !view.fold || staysUnfolded(stage)));
  const position = chosen ? listed.indexOf(chosen) : -1;

  useLayoutEffect(() => scrollToChosen(list.current), [chosen?.name, position]);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => scrollToChosen(list.current));
    if (list.current) observer.observe(list.current);
    return () => observer.disconnect();
  }, []);

  function step(event: KeyboardEvent, steps: Record<string, number>) {
    const by = event.altKey ? undefined : steps[event.key];
    if (by === undefined) return;
    event.preventDefault();
    const next = listed[Math.max(0, Math.min(listed.length - 1, position + by))];
    if (next) playground.update({ stage: next.name });
  }

  const facts = listed.map((stage) => [
    stage.name,
    stage.changed,
    stage.delta,
    !stage.firstError,
    stages.indexOf(stage),
  ]);
  const options = useUnchanged([facts, position, checks], () =>
    runsOf(listed).map(({ group, first, stages: members }) => (
      <div role="group" aria-label={GROUP_LABELS[group]}>
        <div class="group" aria-hidden="true">
          {GROUP_LABELS[group]}
        </div>
        {members.map((stage, index) => (
          <div
            key={stage.name}
            id={`${id}-${first + index}`}
            role="option"
            class={stage.firstError ? "error" : stage.changed ? undefined : "muted"}
            aria-selected={stage === chosen}
            onPointerEnter={({ currentTarget }) => (currentTarget.title = describe(playground, stage.name))}
            onClick={() => playground.update({ stage: stage.name })}
          >
            <span class="name">{stage.name}</span>
            <StageDelta stage={stage} />
            <CheckMark check={checks[stages.indexOf(stage)]} />
          </div>
        ))}
      </div>
    )),
  );

  return (
    <nav class="pane pane-passes" aria-label="Pipeline" data-stale={playground.isStale.value || undefined}>
      <TitleBar name="Passes">
        <input
          type="search"
          aria-label="Search passes"
          placeholder="Search"
          value={search}
          onInput={({ currentTarget }) => setSearch(currentTarget.value)}
          onKeyDown={(event) => step(event, SEARCH_STEPS)}
        />
      </TitleBar>
      <div
        ref={list}
        class="passes"
        role="listbox"
        aria-label="Passes"
        aria-activedescendant={position < 0 ? undefined : `${id}-${position}`}
        tabIndex={0}
        onKeyDown={(event) => step(event, LIST_STEPS)}
      >
        {options}
      </div>
      {needle && listed.length === 0 && <Empty>No pass has that name.</Empty>}
      <div class="totals">
        <IconButton
          icon="fold"
          label="Fold unchanged passes"
          isPressed={view.fold}
          onClick={() => playground.updateView({ fold: !view.fold })}
        />
        {stages.length > 0 && <Totals stages={stages} hidden={stages.length - listed.length} />}
      </div>
    </nav>
  );
}

const GROUP_LABELS: Record<StageSummary["group"], string> = {
  frontEnd: "Front end",
  optimizer: "Optimiser",
  directX: "DirectX",
  container: "Container",
};

/** A list of the user's may come back to a group, so the stages are split where the group changes. */
function runsOf(stages: StageSummary[]) {
  const starts = stages.flatMap(({ group }, first) => (group === stages[first - 1]?.group ? [] : [{ group, first }]));
  return starts.map((start, index) => ({ ...start, stages: stages.slice(start.first, starts[index + 1]?.first) }));
}

const SEARCH_STEPS = { ArrowUp: -1, ArrowDown: 1, Enter: 0 };
const LIST_STEPS = {
  ...SEARCH_STEPS,
  ArrowLeft: -1,
  ArrowRight: 1,
  PageUp: -10,
  PageDown: 10,
  Home: -Infinity,
  End: Infinity,
};

function StageDelta({ stage }: { stage: StageSummary }) {
  const [sign, words] = stage.firstError
    ? ["!", "error"]
    : stage.changed
      ? [stage.delta === 0 ? "~" : signed(stage.delta), "changed"]
      : ["", "unchanged"];
  return (
    <span class="effect">
      {sign}
      <span class="unseen"> {words}</span>
    </span>
  );
}

const CHECK_MARKS = {
  same: ["=", "ok", "same results"],
  different: ["≠", "error", "different results"],
  notRun: ["·", "muted", "not run"],
};

function CheckMark({ check }: { check?: StageCheck }) {
  if (!check) return null;
  const [sign, tone, words] = CHECK_MARKS[check.verdict];
  return (
    <span class={`effect ${tone}`} title={check.detail || words}>
      {sign}
      <span class="unseen"> {words}</span>
    </span>
  );
}

const TIME_DELAY_MS = 400;

function Totals({ stages, hidden }: { stages: StageSummary[]; hidden: number }) {
  const milliseconds = stages.reduce((sum, stage) => sum + stage.milliseconds, 0);
  // The time is often all that a keystroke changes in this pane, so it waits for a pause.
  const [shownTime, setShownTime] = useState(milliseconds);
  useLayoutEffect(() => {
    const timer = setTimeout(() => setShownTime(milliseconds), TIME_DELAY_MS);
    return () => clearTimeout(timer);
  }, [milliseconds]);
  return (
    <>
      <span class="gap">{hidden > 0 ? `${hidden} of ${stages.length} hidden` : count(stages.length, "stage")}</span>
      <span>{shownTime.toFixed(1)} ms</span>
    </>
  );
}

/** Its time differs with every keystroke, so it is put into the page only when the pointer comes. */
function describe(playground: Playground, name: string): string {
  const stage = playground.shown.peek()?.trace.summary.stages.find((stage) => stage.name === name);
  if (!stage) return "";
  const { firstError, summary, instructions, milliseconds } = stage;
  return `${firstError ?? summary}\n${count(instructions, "instruction")}, ${milliseconds.toFixed(1)} ms`;
}

/** Scrolls only the list, which is a row on a phone. `scrollIntoView` would move the page too. */
function scrollToChosen(list: HTMLElement | null): void {
  const option = list?.querySelector("[aria-selected=true]")?.getBoundingClientRect();
  if (!list || !option) return;
  const box = list.getBoundingClientRect();
  const margin = 2 * option.height;
  list.scrollBy(
    Math.min(0, option.left - margin - box.left) || Math.max(0, option.right + margin - box.right),
    Math.min(0, option.top - margin - box.top) || Math.max(0, option.bottom + margin - box.bottom),
  );
}
