// A link that names a line of the source.

import type { ComponentChildren } from "preact";
import { baseName, isSameFile } from "../model/paths";
import type { SourceLine } from "../model/run-inputs";
import { Link } from "../ui/controls";
import type { Debugger } from "./debugger";

interface LineLinkProps {
  debug: Debugger;
  place: SourceLine;
  onClick(): void;
  /** What comes before the line. */
  children?: ComponentChildren;
}

export function LineLink({ debug, place: { file, line }, onClick, children }: LineLinkProps) {
  const isInput = isSameFile(file, debug.playground.state.peek().files[0].name);
  return (
    <Link onClick={onClick}>
      {children} {isInput ? "line " : `${baseName(file)}:`}
      {line}
    </Link>
  );
}
