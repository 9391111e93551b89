// Which findings are shown, and where.

import type { Finding, Place } from "../api/types";
import { isSameFile } from "../model/paths";
import type { Playground } from "../model/playground";

export function hasPlace(finding: Finding): finding is Finding & Place {
  return finding.file !== null && finding.line !== null;
}

export function hasErrorIn(playground: Playground, path: string): boolean {
  const findings = playground.result.value?.trace?.summary.diagnostics ?? [];
  return findings.some(({ severity, file }) => severity === "error" && file !== null && isSameFile(file, path));
}

/** The findings of the shown stage, and those of the final result that only other stages show. */
export function currentFindings(playground: Playground): { here: Finding[]; elsewhere: Finding[] } {
  const final = playground.result.value?.trace?.summary.diagnostics ?? [];
  const shown = playground.shown.value;
  if (!shown || playground.isStale.value) return { here: final, elsewhere: [] };
  const key = ({ code, file, line, column, message }: Finding) => [code, file, line, column, message].join("\n");
  const here = shown.stage.diagnostics;
  const keys = new Set(here.map(key));
  return { here, elsewhere: final.filter((finding) => !keys.has(key(finding))) };
}
