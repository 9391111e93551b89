// Keeps the site for use offline. The build puts `RELEASE` before this text: an id, and the files that the page needs.
// So every release is a new script to the browser, which installs it in the background on the next visit.

/* global RELEASE */

const SCOPE = registration.scope;
const PREFIX = `dxil-playground ${SCOPE} `;
const CACHE = PREFIX + RELEASE.id;

/** These are kept as they are visited. Whatever else lies under the scope may not be ours. */
const KEPT_WHEN_VISITED = /^(manual\/|assets\/llvm|embed\.(js|html)$)/;

/** Lists the manual's files. It is stored after them, as the sign that all are there. */
const MANUAL_INDEX = "manual/files.json";

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(activate()));
addEventListener("fetch", (event) => {
  const { method, url } = event.request;
  if (method !== "GET" || !url.startsWith(SCOPE)) return;
  const path = url.slice(SCOPE.length).replace(/[?#].*/, "");
  if (path.startsWith("manual/")) event.waitUntil(keepManual());
  if (path === "" || path === "index.html") event.respondWith(fromRelease("./", event.request));
  else if (KEPT_WHEN_VISITED.test(path))
    event.respondWith(fromNetwork(path.replace(/\/$/, "/index.html"), event.request));
  else if (path.startsWith("assets/") || RELEASE.files.includes(path))
    event.respondWith(fromRelease(path, event.request));
});

async function install() {
  const cache = await caches.open(CACHE);
  await Promise.all(RELEASE.files.map((file) => keep(cache, file)));
  if (await caches.match(MANUAL_INDEX)) await keepManual();
  await skipWaiting();
}

async function keep(cache, file) {
  // An asset's name holds its hash, so the copy in the browser's cache will do, unless that is of a failure.
  let response = file.includes("assets/") ? await fetch(file, { cache: "force-cache" }) : null;
  if (!response?.ok) response = await fetch(file, { cache: "reload" });
  if (!response.ok) throw new Error(`${file} gave status ${response.status}`);
  await cache.put(file, response);
}

let keepingManual = null;

/** The manual swaps its pages in place without fetching their HTML, so it is kept whole once it is visited. */
function keepManual() {
  keepingManual ??= (async () => {
    const cache = await caches.open(CACHE);
    if (await cache.match(MANUAL_INDEX)) return;
    const index = await fetch(MANUAL_INDEX, { cache: "reload" });
    const files = await index.clone().json();
    await Promise.all(["embed.js", ...files.map((file) => `manual/${file}`)].map((file) => keep(cache, file)));
    await cache.put(MANUAL_INDEX, index);
  })().catch(() => void (keepingManual = null));
  return keepingManual;
}

/** The release before this one stays, as its pages may be open and have yet to load something. */
async function activate() {
  const others = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(others.slice(0, -1).map((name) => caches.delete(name)));
  await clients.claim();
}

async function fromRelease(path, request) {
  const response = (await kept(path)) ?? (await fetch(request));
  return response.ok ? response : fetch(request.url, { cache: "reload" });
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
