// What leaves the browser when a document is shared: only what its results come from.

import { pathKey } from "../model/paths";
import { INPUT_NAME, type State } from "../model/state";

/** `included` are the paths that the compile read. Other files stay behind, and so does all source behind a binary. */
export function sharedState(state: State, included: string[]): State {
  const { files, view, binary } = state;
  if (binary) return { ...state, files: [{ name: INPUT_NAME, text: "" }], flags: "", view: { ...view, file: 0 } };
  const used = new Set(included.map(pathKey));
  const kept = files.filter(({ name }, index) => index === 0 || used.has(pathKey(name)));
  return {
    ...state,
    files: kept.map(({ name, text }) => ({ name, text })) as State["files"],
    view: {
      ...view,
      file: Math.max(
        0,
        kept.findIndex((file) => file === files[view.file]),
      ),
    },
  };
}
