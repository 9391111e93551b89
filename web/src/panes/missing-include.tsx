// What to do about an include that was not found: the folder that has it, or which folder is missing.

import type { Summary } from "../api/types";
import { findInclude } from "../model/fit";
import { baseName, missingInclude, normalPath } from "../model/paths";
import type { CompileResult } from "../model/playground";
import type { PaneProps } from "./links";

export function MissingInclude({
  playground,
  summary,
  result,
}: PaneProps & { summary: Summary; result: CompileResult }) {
  const include = missingInclude(summary.diagnostics);
  if (include === null) return null;
  const { source, paths } = result;
  const change = findInclude(source, summary, paths);
  const folder = playground.folder.value;
  if (!change && !folder) return null;

  function apply() {
    playground.update(findInclude(playground.state.peek(), summary, paths) ?? {});
    playground.fitFlags();
  }

  return (
    <p class="suggestions is-needed">
      {change ? (
        <>
          <span>There is a file that fits.</span>
          <button class="mono" onClick={apply}>
            {change.flags ? `Add ${change.flags.slice(change.flags.lastIndexOf("-I "))}` : `Rename it to ${include}`}
          </button>
        </>
      ) : (
        `${whatIsMissing(normalPath(include), paths, folder?.name ?? "")} Open a folder that holds it too, or drop the file here.`
      )}
    </p>
  );
}

function whatIsMissing(include: string, paths: string[], folder: string): string {
  if (include.startsWith("..")) return `${include} is outside ${folder}.`;
  const parent = include.slice(0, -baseName(include).length).replace(/^\//, "");
  const hasParent = paths.some((path) => `/${path}`.toLowerCase().includes(`/${parent}`.toLowerCase()));
  return hasParent ? `${folder} has no file ${include}.` : `${folder} has no folder ${parent.slice(0, -1)}.`;
}
