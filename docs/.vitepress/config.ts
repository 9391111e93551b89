// The manual: the pages of `docs`, built into `dist/manual`. It reads the compiler's tables from `pkg`.

import { defineConfig } from "vitepress";
import { init, reference } from "../../web/src/api";
import { listFiles } from "./file-list";
import { MARKDOWN, pagesAsWritten } from "./markdown";
import { referenceTables } from "./reference";
import { BASE, relocateHtml, relocateScripts } from "./relocate";
import { sidebar } from "./sidebar";

await init();

export default defineConfig({
  title: "DXIL Playground",
  description: "The manual of a shader compiler that shows its work.",
  lang: "en-GB",
  base: BASE,
  outDir: "../dist/manual",
  cacheDir: "../node_modules/.cache/vitepress",
  head: [["link", { rel: "icon", href: "../icon.svg" }]],
  transformHtml: relocateHtml,
  buildEnd: ({ outDir }) => listFiles(outDir),
  vite: { plugins: [relocateScripts()] },
  markdown: {
    ...MARKDOWN,
    theme: { light: "github-light-high-contrast", dark: "github-dark-default" },
    config: (markdown) => markdown.use(referenceTables, reference()).use(pagesAsWritten),
  },
  themeConfig: {
    nav: [{ text: "Open the playground", link: "../", target: "_self" }],
    sidebar: sidebar(),
    outline: [2, 3],
    search: { provider: "local" },
  },
});
