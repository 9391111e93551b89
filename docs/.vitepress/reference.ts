// Writes the reference pages from the compiler's own tables.

import type { MarkdownRenderer } from "vitepress";
import type { Operation, Reference, Rule } from "../../web/src/api";
import { DEFAULT_APPEARANCE, type PaneName } from "../../web/src/embed/options";
import { DEFAULT_VIEW, newState, TABS } from "../../web/src/model/state";
import { markdownSnippet } from "../../web/src/share/snippets";

/** The line that a table replaces. It makes sense to someone who reads the page in the repository. */
const PLACEHOLDER = /^> The built manual has this table here: `(\S+)`$/gm;

const TABLES: Record<string, (reference: Reference) => string[]> = {
  passes: ({ passes }) => passes.flatMap(({ name, help }) => [`## ${text(name)}`, text(help)]),
  operations: ({ operations }) => [`There are ${operations.length} operations.`, ...operations.flatMap(operation)],
  rules: ({ rules }) => [`There are ${rules.length}.`, ...rules.flatMap(rule)],
  "missing-rules": ({ missingRules }) => missing(missingRules),
};

export function referenceTables(markdown: MarkdownRenderer, reference: Reference): void {
  markdown.core.ruler.after("normalize", "reference-tables", (state) => {
    state.src = state.src.replace(PLACEHOLDER, (_, name: string) => {
      const table = TABLES[name];
      if (!table) throw new Error(`the compiler has no table called ${name}`);
      return table(reference).join("\n\n");
    });
  });
}

function operation({ opcode, name, function: callee, operands, overloads, since, stages, help }: Operation): string[] {
  const facts = [
    `Opcode ${opcode}`,
    `shader model ${since}`,
    overloads.length > 0 && `overloads ${overloads.map(code).join(" ")}`,
    stages.length > 0 && `only in ${text(stages.join(", "))} shaders`,
  ];
  const call = code(`${callee}(${[opcode, ...operands].join(", ")})`);
  return [`## ${text(name)}`, `${call}\\\n${text(help)}\\\n${facts.filter(Boolean).join(" · ")}`];
}

function rule({ code: name, dxcName, explanation, fix, example, exampleArgs, picture }: Rule): string[] {
  const tab = TABS.find((tab) => tab === picture);
  const state = newState(example, { flags: exampleArgs, view: { ...DEFAULT_VIEW, tab: tab ?? DEFAULT_VIEW.tab } });
  const panes: PaneName[] = tab ? ["input", "metadata", "validation"] : ["input", "validation"];
  const isIr = /^(target|define) /m.test(example);
  const block = example && markdownSnippet(state, { ...DEFAULT_APPEARANCE, panes }, isIr);
  return [
    `### ${text(name)}`,
    text(explanation),
    `**Fix.** ${text(fix)}`,
    dxcName
      ? `Microsoft's validator calls it ${dxcName.split(", ").map(code).join(", ")}.`
      : "Microsoft's validator has no such rule.",
    block ? `::: details Example\n${block}\n:::` : "",
  ];
}

/** By the first part of their names, such as `Instr`. */
function missing(names: string[]): string[] {
  const family = (name: string) => name.split(".")[0] ?? name;
  const members = (prefix: string) => names.filter((name) => family(name) === prefix);
  const families = [...new Set(names.map(family))].sort();
  return [
    `There are ${names.length}.`,
    ...families.flatMap((prefix) => [`### ${text(prefix)}`, members(prefix).map(code).join(", ")]),
  ];
}

/** The compiler's texts are plain, apart from code between backticks. */
function text(plain: string): string {
  const line = plain.replace(/\s+/g, " ");
  return line.replace(/(`[^`]+`)|[!-/:-@[-`{-~]/g, (punctuation, span?: string) => span ?? `\\${punctuation}`);
}

function code(name: string): string {
  return `\`${name}\``;
}
