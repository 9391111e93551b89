// The sidebar: every page of `docs` under its own title. A page that no group names joins the last.

import { readdirSync, readFileSync } from "node:fs";
import type { DefaultTheme } from "vitepress";

const DOCS = new URL("../", import.meta.url);

const GROUPS = {
  Guide: ["index", "playground", "running", "llvm", "sharing", "embedding", "cli", "javascript"],
  Reference: ["hlsl", "reflection", "debug-information", "passes", "operations", "rules", "limits", "differences"],
  Inside: ["architecture", "containers", "performance"],
};

export function sidebar(): DefaultTheme.SidebarItem[] {
  const pages = readdirSync(DOCS).flatMap((file) => (file.endsWith(".md") ? [file.slice(0, -3)] : []));
  const others = pages.filter((page) => !Object.values(GROUPS).flat().includes(page)).sort();
  return Object.entries({ ...GROUPS, Inside: [...GROUPS.Inside, ...others] }).map(([text, group]) => ({
    text,
    items: group.filter((page) => pages.includes(page)).map(item),
  }));
}

function item(page: string): DefaultTheme.SidebarItem {
  if (page === "index") return { text: "Introduction", link: "/" };
  const title = /^# (.+)/m.exec(readFileSync(new URL(`${page}.md`, DOCS), "utf8"))?.[1] ?? page;
  // The theme takes this as HTML.
  return { text: title.replaceAll("`", "").replaceAll("&", "&amp;").replaceAll("<", "&lt;"), link: `/${page}` };
}
