// Shows a component as one of CodeMirror's tooltips.

import type { Tooltip } from "@codemirror/view";
import { type ComponentChild, render } from "preact";

export function tooltip(pos: number, end: number, content: ComponentChild): Tooltip {
  const dom = document.createElement("div");
  dom.className = "tip";
  render(content, dom);
  return { pos, end, create: () => ({ dom }) };
}
