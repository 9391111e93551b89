// Starts the service worker, and tells the user when it has fetched a new release.

import type { Playground } from "../model/playground";
import { watch } from "../model/watch";

export function workOffline(playground: Playground): void {
  // The development server has no release to keep, and a page without HTTPS has no service workers.
  if (import.meta.env.DEV || !("serviceWorker" in navigator)) return;
  const { serviceWorker } = navigator;

  let hasRelease = serviceWorker.controller !== null;
  serviceWorker.addEventListener("controllerchange", () => {
    const action = { label: "Reload", run: () => location.reload() };
    if (hasRelease) playground.notice.value = { text: "A new release is ready.", action };
    hasRelease = true;
  });

  // Once the compiler has loaded, the worker finds it in the browser's cache rather than fetching it a second time.
  const stop = watch(
    () => playground.result.value,
    (result) => {
      if (!result) return;
      queueMicrotask(() => stop());
      // If this fails, the page works as before, online.
      serviceWorker
        .register("service-worker.js")
        .then((registration) => registration.update())
        .catch(() => undefined);
    },
  );
}
