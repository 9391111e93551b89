// Lets the manual live under any path, which VitePress wants to know when it builds. It gets a placeholder: pages
// have that replaced by `./`, and scripts by their page's folder as they run. So all pages must be in one folder.

import type { Plugin } from "vitepress";

export const BASE = "/__manual__/";

/** The router takes this off a path that it has decoded. */
const FOLDER = 'decodeURI(new URL("./",location.href).pathname)';

export function relocateHtml(html: string): string {
  // The router compares the base in the site's data with absolute paths.
  return html
    .replaceAll(BASE, "./")
    .replace(/window\.__VP_SITE_DATA__=.*(?=<\/script>)/, (data) => `${data};__VP_SITE_DATA__.base=${FOLDER};`);
}

export function relocateScripts(): Plugin {
  return {
    name: "relocate-scripts",
    apply: (_, { isSsrBuild }) => !isSsrBuild,
    config: () => ({ experimental: { renderBuiltUrl: () => ({ relative: true }) } }),
    renderChunk(code) {
      if (!code.includes(BASE)) return null;
      // From the last to the first, so that offsets stay right.
      return stringsWithBase(this.parse(code), code)
        .sort((a, b) => b.start - a.start)
        .reduce((code, { end }) => `${code.slice(0, end)}.replaceAll("${BASE}",${FOLDER})${code.slice(end)}`, code);
    },
  };
}

interface SyntaxNode {
  type: string;
  start: number;
  end: number;
}

function stringsWithBase(value: unknown, code: string): SyntaxNode[] {
  if (typeof value !== "object" || value === null) return [];
  const node = value as SyntaxNode;
  if (node.type === "Literal" || node.type === "TemplateLiteral") {
    return code.slice(node.start, node.end).includes(BASE) ? [node] : [];
  }
  return Object.values(value).flatMap((child) => stringsWithBase(child, code));
}
