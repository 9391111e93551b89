// The Metadata pane: the `dx.*` nodes decoded, and the pictures that are drawn from the same stage.

import { useComputed } from "@preact/signals";
import type { ComponentChild } from "preact";
import type { Pictures } from "../api/types";
import { useAnswer } from "../model/answers";
import type { Shown } from "../model/playground";
import { type Tab, TABS } from "../model/state";
import { BufferLayouts } from "../pictures/buffers";
import { ContainerParts } from "../pictures/container";
import { ControlFlow } from "../pictures/flow";
import { DecodedMetadata } from "../pictures/nodes";
import { Registers } from "../pictures/registers";
import { RootSignatures } from "../pictures/root-signature";
import { Signatures } from "../pictures/signatures";
import { Empty, Pane } from "../ui/pane";
import { Tabs } from "../ui/tabs";
import { useUnchanged } from "../ui/unchanged";
import type { PaneProps } from "./links";
import { TAB_LABELS } from "./tab-labels";

export function MetadataPane({ playground }: PaneProps) {
  const shown = playground.shown.value;
  const tab = useComputed(() => playground.state.value.view.tab).value;
  const metadata = shown?.stage.metadata;
  const isFlagged = (tab: Tab) => shown?.stage.diagnostics.some((f) => f.rule?.picture === tab && !f.provisional);

  const tabs = TABS.map((tab) => ({ label: TAB_LABELS[tab], isFlagged: isFlagged(tab) }));
  const chooser = useUnchanged([tabs, tab], () => (
    <Tabs
      label="Views of the metadata"
      tabs={tabs}
      chosen={TABS.indexOf(tab)}
      onChoose={(index) => playground.updateView({ tab: TABS[index] })}
    />
  ));

  const bar = metadata && (
    <>
      <span class="mono gap">{metadata.target}</span>
      {metadata.projected && (
        <span class="badge" title="The nodes are not written yet. This is what the analyses would write at this pass.">
          projected
        </span>
      )}
    </>
  );

  return (
    <Pane name="Metadata" bar={bar} isStale={playground.isStale.value}>
      {chooser}
      <div key={tab} class="scroll padded" role="tabpanel" aria-label={TAB_LABELS[tab]} tabIndex={0}>
        {shown && <Content playground={playground} shown={shown} tab={tab} />}
      </div>
    </Pane>
  );
}

function Content({ playground, shown, tab }: PaneProps & { shown: Shown; tab: Tab }) {
  const { metadata, name } = shown.stage;
  const drawn = (draw: (pictures: Pictures) => ComponentChild) => <WithPictures shown={shown} draw={draw} />;
  if (tab === "container") return <ContainerParts trace={shown.trace} />;
  if (tab === "flow") return <ControlFlow playground={playground} shown={shown} />;
  if (!metadata) {
    const hasModule = name !== "preprocess" && shown.stage.ir !== "";
    return (
      <Empty>
        {hasModule ? `The metadata at ${name} cannot be read.` : `There is no module at ${name}, and so no metadata.`}
      </Empty>
    );
  }
  switch (tab) {
    case "nodes":
      return <DecodedMetadata playground={playground} metadata={metadata} />;
    case "buffers":
      return drawn(({ buffers, registers }) => <BufferLayouts buffers={buffers} registers={registers} />);
    case "registers":
      return drawn(({ registers }) => <Registers playground={playground} registers={registers} />);
    case "rootSignature":
      return drawn(({ rootSignatures }) => <RootSignatures playground={playground} signatures={rootSignatures} />);
    case "signatures":
      return drawn(({ signatures }) => <Signatures trace={shown.trace} grids={signatures} />);
  }
}

function WithPictures({ shown, draw }: { shown: Shown; draw(pictures: Pictures): ComponentChild }) {
  const pictures = useAnswer(shown.trace, { kind: "pictures", stage: shown.index });
  return pictures instanceof Error ? <Empty>{pictures.message}</Empty> : <>{pictures && draw(pictures)}</>;
}
