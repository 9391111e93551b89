// The manual's samples and tables on links and embeds, read from its pages.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { BLOCK_ATTRIBUTES } from "./embed/code-blocks";
import { DEFAULT_APPEARANCE, PANES, THEMES } from "./embed/options";
import { PANE_IDS, PRESETS, TOOLS } from "./model/layout";
import { RUN_RANGES } from "./model/run-inputs";
import { newState, TABS } from "./model/state";
import { readDocument, writeDocument } from "./share/document";
import { readFragment } from "./share/link";

const sharing = readFileSync("docs/sharing.md", "utf8");
const embedding = readFileSync("docs/embedding.md", "utf8");

function block(page: string, language: string): string {
  return page.split(`\`\`\`${language}\n`)[1]?.split("```")[0] ?? "";
}

/** The code spans of each row of the table with this header, by the row's first. */
function table(page: string, header: string): Map<string, string[]> {
  const rows = page.split(header)[1]?.split("\n\n")[0]?.split("\n").slice(2) ?? [];
  const spans = rows.map((row) => row.split("`").filter((_, index) => index % 2 === 1));
  return new Map(spans.map(([name = "", ...rest]) => [name, rest]));
}

test("the sample document opens", () => {
  expect(readDocument(block(sharing, "json"))).toMatchObject({
    flags: "-T ps_6_6",
    stage: "dxil-op-lower",
    view: { fold: false },
  });
});

test("the Python script makes a link that opens", async () => {
  const script = `${block(sharing, "python")}\nprint(link("// \\u00e9", "-T cs_6_6"))`;
  const link = new URL(execFileSync("python3", ["-c", script], { encoding: "utf8" }));
  expect(await readFragment(link.hash)).toMatchObject({ files: [{ text: "// é" }], flags: "-T cs_6_6" });
});

test("the table of a document has every stored field, with its values", () => {
  const rows = table(sharing, "| Field | Holds | If absent |");
  const { view, ...stored } = JSON.parse(writeDocument(newState("")));
  const fields = [...Object.keys(stored), ...Object.keys(view).map((name) => `view.${name}`)];
  expect([...rows.keys()].sort()).toEqual(fields.sort());
  for (const [field, values] of Object.entries({
    "view.tab": TABS,
    "view.tool": TOOLS,
    "view.layout": [...PRESETS, ...PANE_IDS],
    inputs: Object.keys(RUN_RANGES),
  })) {
    expect(rows.get(field)).toEqual(expect.arrayContaining([...values]));
  }
});

test("the table of the element has every attribute, with its values and default", () => {
  const rows = table(embedding, "| Attribute | Value | Default |");
  expect([...rows.keys()].sort()).toEqual([...BLOCK_ATTRIBUTES, "src", "src-a", "site"].sort());
  expect(rows.get("panes")).toEqual([...PANES, DEFAULT_APPEARANCE.panes.join(" ")]);
  expect(rows.get("theme")).toEqual(expect.arrayContaining([...THEMES]));
  expect(rows.get("theme")?.at(-1)).toBe(DEFAULT_APPEARANCE.theme);
  expect(rows.get("max-lines")).toEqual([String(DEFAULT_APPEARANCE.maxLines)]);
});
