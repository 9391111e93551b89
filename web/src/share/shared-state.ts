// What leaves the browser when a document is shared: only what its results come from.

import { pathKey } from "../model/paths";
import { inputsForLink } from "../model/run-inputs";
import { INPUT_NAME, type Source, type State } from "../model/state";

/**
 * `included` are the paths that the compile read, and `includedByA` those that the baseline's read. Other files stay
 * behind, and so do all source behind a binary and the images and tables that a link has no room for.
 */
export function sharedState(whole: State, included: string[], includedByA: string[] = []): State {
  const { view, binary, baseline } = whole;
  const state = {
    ...whole,
    inputs: inputsForLink(whole.inputs),
    baseline: baseline && { ...baseline, files: baseline.files && onlyRead(baseline.files, includedByA) },
  };
  if (binary) return { ...state, files: [{ name: INPUT_NAME, text: "" }], flags: "", view: { ...view, file: 0 } };
  const files = onlyRead(whole.files, baseline?.files ? included : [...included, ...includedByA]);
  const file = files.findIndex(({ name }) => name === whole.files[view.file]?.name);
  return { ...state, files, view: { ...view, file: Math.max(0, file) }, pointer: file < 0 ? null : state.pointer };
}

function onlyRead(files: Source["files"], included: string[]): Source["files"] {
  const used = new Set(included.map(pathKey));
  const kept = files.filter(({ name }, index) => index === 0 || used.has(pathKey(name)));
  return kept.map(({ name, text }) => ({ name, text })) as Source["files"];
}
