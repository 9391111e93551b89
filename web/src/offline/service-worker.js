// Keeps the site for use offline. The build puts `RELEASE` before this text: an id, and the files that the page needs.
// So every release is a new script to the browser, which installs it in the background on the next visit.

/* global RELEASE */

const SCOPE = registration.scope;
const PREFIX = `dxil-playground ${SCOPE} `;
const CACHE = PREFIX + RELEASE.id;

/** These are kept as they are visited. Whatever else lies under the scope may not be ours. */
const KEPT_WHEN_VISITED = /^(manual\/|embed\.(js|html)$)/;

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(activate()));
addEventListener("fetch", (event) => {
  const { method, url } = event.request;
  if (method !== "GET" || !url.startsWith(SCOPE)) return;
  const path = url.slice(SCOPE.length).replace(/[?#].*/, "");
  if (path === "" || path === "index.html") event.respondWith(fromRelease("./", event.request));
  else if (KEPT_WHEN_VISITED.test(path)) event.respondWith(fromNetwork(path, event.request));
  else if (path.startsWith("assets/") || RELEASE.files.includes(path))
    event.respondWith(fromRelease(path, event.request));
});

async function install() {
  const cache = await caches.open(CACHE);
  // An asset's name holds its hash, so the copy that the page has just fetched will do.
  const request = (file) => new Request(file, { cache: file.startsWith("assets/") ? "force-cache" : "reload" });
  await cache.addAll(RELEASE.files.map(request));
  await skipWaiting();
}

/** The release before this one stays, as its pages may be open and have yet to load something. */
async function activate() {
  const others = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(others.slice(0, -1).map((name) => caches.delete(name)));
  await clients.claim();
}

async function fromRelease(path, request) {
  return (await kept(path)) ?? fetch(request);
}

async function fromNetwork(path, request) {
  try {
    const response = await fetch(request);
    const copy = response.ok && response.clone();
    // A full disk must not fail the request.
    if (copy) caches.open(CACHE).then((cache) => cache.put(path, copy).catch(() => undefined));
    return response;
  } catch {
    return (await kept(path)) ?? Response.error();
  }
}

async function kept(path) {
  const options = { ignoreVary: true };
  return (await caches.match(path, { ...options, cacheName: CACHE })) ?? caches.match(path, options);
}
