// Starts a worker, from the page's origin or another.

export function startWorker(url: URL): Worker {
  const options = { type: "module" } as const;
  if (url.origin === location.origin) return new Worker(url, options);
  // A worker's script must be of the page's origin, though it may import from another.
  const script = new Blob([`import ${JSON.stringify(url.href)};`], { type: "text/javascript" });
  return new Worker(URL.createObjectURL(script), options);
}
