// Links from any pane to a place in the input or to a pass.

import type { ComponentChildren } from "preact";
import { useContext } from "preact/hooks";
import type { Place } from "../api/types";
import { baseName } from "../model/paths";
import type { Playground } from "../model/playground";
import { Link } from "../ui/controls";
import { IsStale } from "../ui/pane";

export interface PaneProps {
  playground: Playground;
}

/**
 * A link to a place in the source, labelled by its children or else by file name and line. Without a place, only the
 * children.
 */
export function PlaceLink(props: PaneProps & { place: Place | null; children?: ComponentChildren }) {
  const { playground, place, children } = props;
  // The lines of earlier text are no longer where they were.
  const isStale = useContext(IsStale);
  if (!place || isStale) return <>{children}</>;
  const isInput = place.file === playground.state.peek().files[0].name;
  const words = (file: string) => `${isInput ? "line " : `${file}:`}${place.line}`;
  return (
    <Link title={`Go to ${words(place.file)}`} onClick={() => playground.showPlace(place)}>
      {children ?? words(baseName(place.file))}
    </Link>
  );
}

export function StageLink({ playground, stage }: PaneProps & { stage: string }) {
  return (
    <Link title="Show this pass" onClick={() => playground.update({ stage })}>
      {stage}
    </Link>
  );
}

export function placeOfLine({ file, line }: { file: string; line: number }): Place {
  return { file, line, column: 1, endLine: line, endColumn: 1 };
}
