// Lets a component ask the compiler for what only it needs, so that nothing hidden is ever worked out.

import { useLayoutEffect, useState } from "preact/hooks";
import type { Answer, Query } from "../api";
import type { RemoteTrace } from "../worker/client";

/**
 * What `load` gives, loaded again when `inputs` change. The last value stays meanwhile, so that nothing flickers.
 * It is undefined at first, and an error if loading failed.
 */
export function useLoaded<T>(load: () => Promise<T>, inputs: unknown[]): T | Error | undefined {
  const [loaded, setLoaded] = useState<{ value: T | Error }>();
  useLayoutEffect(() => {
    let isCurrent = true;
    const keep = (value: T | Error) => isCurrent && setLoaded({ value });
    load().then(keep, keep);
    return () => (isCurrent = false);
  }, inputs);
  return loaded?.value;
}

export function useAnswer<Q extends Query>(trace: RemoteTrace, query: Q | null): Answer<Q> | Error | undefined {
  return useLoaded(async () => query && trace.ask(query), [trace, JSON.stringify(query)]);
}
