// The fragment for a state, for components. Compression is asynchronous.

import { useEffect, useState } from "preact/hooks";
import type { State } from "../model/state";
import { writeFragment } from "./link";

/** Null at first. After a change of state, it is the earlier state's for a moment. */
export function useFragment(state: State): string | null {
  const [fragment, setFragment] = useState<string | null>(null);
  useEffect(() => {
    let isCurrent = true;
    void writeFragment(state).then((fragment) => isCurrent && setFragment(fragment));
    return () => void (isCurrent = false);
  }, [state]);
  return fragment;
}
