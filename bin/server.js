// A server of static files that answers only this machine, and only from inside one folder.

import { once } from "node:events";
import { readFile, realpath, stat } from "node:fs/promises";
import { createServer, STATUS_CODES } from "node:http";
import { extname, join, sep } from "node:path";

const LOOPBACK = "127.0.0.1";

/** A foreign site can point a name of its own at the loopback address. Its requests then carry that name. */
const LOCAL_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/i;

const TYPES = {
  ".css": "text/css; charset=utf-8",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".json": "application/json",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/**
 * Serves a folder on a port, or with 0 on any free one.
 * @param {string} folder
 * @param {number} port
 */
export async function serve(folder, port) {
  const root = await realpath(folder);
  const server = createServer(async (request, response) => {
    // What cannot be decoded, found or read is all the same to the visitor.
    const { status, headers, body } = await answer(root, request).catch(() => refusal(404));
    response.writeHead(status, {
      ...headers,
      "Content-Length": Buffer.byteLength(body),
      "Cache-Control": "no-cache",
      "X-Content-Type-Options": "nosniff",
      // Pages on other origins embed the playground.
      "Access-Control-Allow-Origin": "*",
    });
    response.end(body);
  });
  await once(server.listen(port, LOOPBACK), "listening");
  return { server, url: `http://${LOOPBACK}:${server.address().port}/` };
}

async function answer(root, { method, url, headers }) {
  if (!LOCAL_HOST.test(headers.host ?? "")) return refusal(403);
  if (method !== "GET" && method !== "HEAD") return refusal(405, { Allow: "GET, HEAD" });
  const [pathname] = url.split("?");
  const name = decodeURIComponent(pathname) + (pathname.endsWith("/") ? "index.html" : "");
  // The real path has no `..` and no symbolic link that could lead out.
  const path = await realpath(join(root, name));
  if (!path.startsWith(root + sep)) return refusal(404);
  if ((await stat(path)).isDirectory()) return refusal(301, { Location: `./${pathname.split("/").at(-1)}/` });
  const type = TYPES[extname(path)] ?? "application/octet-stream";
  return { status: 200, headers: { "Content-Type": type }, body: await readFile(path) };
}

function refusal(status, headers = {}) {
  return { status, headers: { ...headers, "Content-Type": "text/plain" }, body: `${STATUS_CODES[status]}\n` };
}
