// Whether the LLVM pane is open. This is the only file of its folder in the page's first download.

import { useComputed } from "@preact/signals";
import { useLayoutEffect, useState } from "preact/hooks";
import { useLoaded } from "../model/answers";
import { hasRunLines } from "../model/flags";
import type { Playground } from "../model/playground";
import type { PaneProps } from "../panes/links";
import { Empty, Pane } from "../ui/pane";

export interface LlvmToggle {
  isOpen: boolean;
  toggle: () => void;
}

export interface LlvmPaneProps extends PaneProps {
  onClose: () => void;
}

/** The pane opens by itself for a test. The Run pane has the same place, and comes first. */
export function useLlvmToggle(playground: Playground): LlvmToggle {
  const isTest = useComputed(() => hasRunLines(playground.state.value.files[0].text)).value;
  const isRunning = useComputed(() => playground.state.value.view.run).value;
  const [choice, setChoice] = useState<boolean | null>(null);
  useLayoutEffect(() => {
    if (isTest) setChoice((choice) => choice || null);
  }, [isTest]);
  const isOpen = !isRunning && (choice ?? isTest);

  function toggle(): void {
    setChoice(!isOpen);
    if (isRunning) playground.updateView({ run: false });
    playground.pane.value = isOpen ? "input" : "details";
  }
  return { isOpen, toggle };
}

export function LazyLlvmPane(props: LlvmPaneProps) {
  const loaded = useLoaded(() => import("./llvm-pane"), []);
  if (loaded && !(loaded instanceof Error)) return <loaded.LlvmPane {...props} />;
  return (
    <Pane name="LLVM">
      <Empty>{loaded ? `This pane could not be loaded: ${loaded.message}` : "Loading…"}</Empty>
    </Pane>
  );
}
