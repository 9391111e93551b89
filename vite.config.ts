import { defineConfig } from "vitest/config";

export default defineConfig({
  // Relative addresses let the site live under any sub-path.
  base: "./",
  publicDir: "web/public",
  worker: { format: "es" },
  build: { target: "es2023", chunkSizeWarningLimit: 700 },
  server: { watch: { ignored: ["**/target/**"] } },
  optimizeDeps: { entries: ["index.html"] },
  test: { include: ["web/**/*.test.ts"] },
});
