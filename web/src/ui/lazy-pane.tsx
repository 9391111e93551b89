// A pane whose code is not in the first download.

import type { ComponentType } from "preact";
import { useLoaded } from "../model/answers";
import type { PaneProps } from "../panes/links";
import { Empty, Pane } from "./pane";

export function lazyPane(name: string, load: () => Promise<ComponentType<PaneProps>>): ComponentType<PaneProps> {
  return function LazyPane(props) {
    const Loaded = useLoaded(load, []);
    if (Loaded && !(Loaded instanceof Error)) return <Loaded {...props} />;
    return (
      <Pane name={name}>
        <Empty>{Loaded ? `This pane could not be loaded: ${Loaded.message}` : "Loading…"}</Empty>
      </Pane>
    );
  };
}
