// The names of the Metadata pane's tabs.

import type { Tab } from "../model/state";

export const TAB_LABELS: Record<Tab, string> = {
  nodes: "Decoded",
  buffers: "Layouts",
  registers: "Registers",
  rootSignature: "Root signature",
  signatures: "Signatures",
  flow: "Control flow",
  container: "Container",
};
