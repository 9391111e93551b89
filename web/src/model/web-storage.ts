// Local and session storage, which throw where they are full or forbidden.

/** Null if `use` throws. */
export function withStorage<T>(use: () => T): T | null {
  try {
    return use();
  } catch {
    return null;
  }
}
