// Settings that belong to this browser rather than to a shader: the theme and the sizes of the panes.

import { useState } from "preact/hooks";

/** Like `useState`, kept in local storage where the browser allows it. */
export function usePreference(name: string): [value: string | null, set: (value: string) => void] {
  const key = `dxil-playground ${name}`;
  const [changed, setChanged] = useState<Record<string, string>>({});
  return [
    changed[key] ?? withStorage((storage) => storage.getItem(key)),
    (value) => {
      setChanged({ ...changed, [key]: value });
      withStorage((storage) => storage.setItem(key, value));
    },
  ];
}

function withStorage<T>(use: (storage: Storage) => T): T | null {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}
