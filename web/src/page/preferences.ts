// Settings that belong to this browser rather than to a shader: the theme and the sizes of the panes.

import { useState } from "preact/hooks";

/** Like `useState`, kept in local storage where the browser allows it. */
export function usePreference(name: string): [value: string | null, set: (value: string) => void] {
  const key = `dxil-playground ${name}`;
  const [value, setValue] = useState(() => withStorage((storage) => storage.getItem(key)));
  return [
    value,
    (next) => {
      setValue(next);
      withStorage((storage) => storage.setItem(key, next));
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
