// Settings that belong to this browser rather than to a shader: the theme and the sizes of the panes.

import { type Signal, signal } from "@preact/signals";
import { withStorage } from "../model/web-storage";

const preferences = new Map<string, Signal<string | null>>();

/** A signal that is kept in local storage, where the browser allows it. */
export function preference(name: string): Signal<string | null> {
  const key = `dxil-playground ${name}`;
  const known = preferences.get(key);
  if (known) return known;
  const stored = signal(withStorage(() => localStorage.getItem(key)));
  stored.subscribe((value) => value !== null && withStorage(() => localStorage.setItem(key, value)));
  preferences.set(key, stored);
  return stored;
}
