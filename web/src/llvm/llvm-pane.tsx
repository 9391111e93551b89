// The LLVM pane: a test's RUN lines, the list of passes, and the reducer.

import { useComputed } from "@preact/signals";
import { useState } from "preact/hooks";
import { hasRunLines } from "../model/flags";
import { baseName, withoutEnding } from "../model/paths";
import type { Playground } from "../model/playground";
import { newState } from "../model/state";
import type { PaneProps } from "../panes/links";
import { IconButton } from "../ui/controls";
import { Empty, Pane } from "../ui/pane";
import { Tabs } from "../ui/tabs";
import { jobOf, useClient, type UtilsClient } from "./client";
import "./llvm-pane.css";
import { PassEditor } from "./pass-editor";
import { Reducer } from "./reducer";
import { TestView } from "./test-view";

const TABS = [{ label: "Test" }, { label: "Pass list" }, { label: "Reduce" }];

export function LlvmPane({ playground }: PaneProps) {
  const client = useClient();
  const isTest = useComputed(() => hasRunLines(playground.state.value.files[0].text)).value;
  const isCompiled = useComputed(() => playground.state.value.binary !== null).value;
  const [tab, setTab] = useState(isTest ? 0 : 1);
  const props = { playground, client };

  function attempt(action: (playground: Playground, client: UtilsClient) => Promise<void>): void {
    action(playground, client).catch(({ message }: Error) => (playground.notice.value = { text: message }));
  }

  async function makeTest(): Promise<void> {
    await openStageAsTest(playground, client);
    setTab(0);
  }

  const bar = (
    <>
      <Tabs label="LLVM's tools" tabs={TABS} chosen={tab} onChoose={setTab} />
      <span class="gap" />
      {isTest && (
        <button class="quiet" title="Write the CHECK lines from the output" onClick={() => attempt(updateChecks)}>
          Update checks
        </button>
      )}
      <button
        class="quiet"
        title="Make the shown IR a test for the next pass that changes it"
        disabled={isCompiled}
        onClick={() => attempt(makeTest)}
      >
        Stage to test
      </button>
      <IconButton icon="close" label="Close the LLVM pane" onClick={() => playground.closeTool()} />
    </>
  );

  // The tabs that are not shown stay alive, so that checks stay marked and a reduction goes on.
  const panels = [
    isTest ? (
      <TestView key={playground.loads.value} {...props} />
    ) : (
      <Empty>Paste one of LLVM's tests, with its RUN lines, or turn the shown stage into one.</Empty>
    ),
    <PassEditor {...props} />,
    <Reducer {...props} />,
  ];
  return (
    <Pane name="LLVM" bar={bar}>
      {isCompiled ? (
        <Empty>No pass runs on a compiled shader.</Empty>
      ) : (
        panels.map((panel, index) => (
          <div class="llvm-panel" role="tabpanel" aria-label={TABS[index]?.label} hidden={index !== tab}>
            {panel}
          </div>
        ))
      )}
    </Pane>
  );
}

async function updateChecks(playground: Playground, client: UtilsClient): Promise<void> {
  const state = playground.state.peek();
  const updated = await client.ask({ kind: "updateChecks", job: jobOf(state) });
  if (playground.state.peek().files !== state.files) throw new Error("The test changed meanwhile, so try again.");
  playground.editFile(0, updated);
}

async function openStageAsTest(playground: Playground, client: UtilsClient): Promise<void> {
  const state = playground.state.peek();
  const stage = playground.shown.peek()?.stage.name;
  if (!stage) throw new Error("There is no stage to make a test of.");
  const text = await client.ask({ kind: "testForNextPass", job: jobOf(state), stage });
  const name = `${withoutEnding(baseName(state.files[0].name))}.ll`;
  const { runs } = await client.ask({ kind: "runTest", job: { name, text, files: [], flags: "" } });
  playground.derive(newState(text, { files: [{ name, text }], flags: runs[0]?.flags ?? "" }), `test after ${stage}`);
}
