// How Vite serves and builds the site.

import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { serviceWorker } from "./web/src/offline/plugin.ts";

/** Other people's pages name these, so their names hold no hash. */
const SCRIPTS = { embed: "web/src/embed/main.ts", api: "web/src/api/index.ts" };

export default defineConfig({
  // Relative addresses let the site live under any sub-path.
  base: "./",
  publicDir: "web/public",
  plugins: [serviceWorker()],
  worker: { format: "es" },
  build: {
    target: "es2023",
    // The first with `light-dark()`. Its stand-in for older browsers cannot inherit an embedding page's scheme.
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
    chunkSizeWarningLimit: 700,
    // Lists of what to preload would be wrong in scripts that another bundler has moved.
    modulePreload: {
      polyfill: false,
      resolveDependencies: (_, files, { hostType }) => (hostType === "html" ? files : []),
    },
    rolldownOptions: {
      input: { page: "index.html", frame: "embed.html", ...SCRIPTS },
      preserveEntrySignatures: "allow-extension",
      output: { entryFileNames: ({ name }) => (name in SCRIPTS ? "[name].js" : "assets/[name]-[hash].js") },
    },
  },
  resolve: { alias: { "/embed.js": fileURLToPath(new URL(SCRIPTS.embed, import.meta.url)) } },
  server: { watch: { ignored: ["**/target/**"] } },
  optimizeDeps: { entries: ["index.html"] },
  test: { include: ["{web,bin,docs/.vitepress}/**/*.test.ts"], testTimeout: 30_000 },
});
