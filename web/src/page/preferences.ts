// Settings that belong to this browser rather than to a shader: the theme and the sizes of the panes.

import { useState } from "preact/hooks";
import { withStorage } from "../model/web-storage";

/** Like `useState`, kept in local storage where the browser allows it. */
export function usePreference(name: string): [value: string | null, set: (value: string) => void] {
  const key = `dxil-playground ${name}`;
  const [changed, setChanged] = useState<Record<string, string>>({});
  return [
    changed[key] ?? withStorage(() => localStorage.getItem(key)),
    (value) => {
      setChanged({ ...changed, [key]: value });
      withStorage(() => localStorage.setItem(key, value));
    },
  ];
}
