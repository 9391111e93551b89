// The Vite plugin that writes the service worker for a build.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import type { Plugin } from "vite";

export function serviceWorker(): Plugin {
  return {
    name: "service-worker",
    enforce: "post",
    generateBundle(_, bundle) {
      // What only the LLVM pane needs is kept once it is used, and the wasm in one piece is for the JavaScript API.
      const assets = Object.keys(bundle).filter((name) => /^assets\/(?!llvm|dxil_bg)/.test(name));
      const files = ["./", "icon.svg", ...assets.sort()];
      const page = bundle["index.html"];
      if (page?.type !== "asset") throw new Error("the build has no index.html");
      // The assets' names hold their hashes.
      const id = createHash("sha256").update(files.join()).update(page.source).digest("hex").slice(0, 16);
      const script = readFileSync("web/src/offline/service-worker.js", "utf8");
      const source = `const RELEASE = ${JSON.stringify({ id, files })};\n\n${script}`;
      this.emitFile({ type: "asset", fileName: "service-worker.js", source });
    },
  };
}
