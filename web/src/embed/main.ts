// The entry point of `embed.js`. Keep it light: every reader of an embedding page loads it.

import { upgradeCodeBlocks } from "./code-blocks";
import { defineElement, parsed } from "./element";

// Documentation generators also import a page's modules on the server.
if (typeof document !== "undefined") {
  defineElement(new URL(/* @vite-ignore */ "./", import.meta.url));
  void parsed().then(upgradeCodeBlocks);
}
