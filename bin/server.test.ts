// What the `dxil-playground` command serves, and what it refuses.

import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { type IncomingMessage, request, type RequestOptions } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, expect, test } from "vitest";
import { serve } from "./server.js";

const folder = mkdtempSync(join(tmpdir(), "dxil-server-"));
mkdirSync(join(folder, "site/manual"), { recursive: true });
mkdirSync(join(folder, "site-private"));
for (const path of ["site/index.html", "site/manual/index.html", "site/a b.wasm", "site-private/secret"]) {
  writeFileSync(join(folder, path), path);
}
symlinkSync(join(folder, "site-private"), join(folder, "site/link"), "junction");

const { server, url } = await serve(join(folder, "site"), 0);

afterAll(() => {
  server.close();
  rmSync(folder, { recursive: true });
});

/** Unlike `fetch`, this sends a path as it is written. */
async function get(path: string, options: RequestOptions = {}) {
  const [response] = (await once(request(url, { path, ...options }).end(), "response")) as [IncomingMessage];
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

test("it serves files with their types, to other origins too", async () => {
  expect((await get("/?x=1")).body).toBe("site/index.html");
  const headers = { "content-type": "application/wasm", "access-control-allow-origin": "*" };
  expect(await get("/a%20b.wasm")).toMatchObject({ status: 200, headers });
  expect(await get("/manual")).toMatchObject({ status: 301, headers: { location: "./manual/" } });
});

test("it answers only this machine, and only reads", async () => {
  expect(server.address()).toMatchObject({ address: "127.0.0.1" });
  expect((await get("/", { headers: { host: "example.org" } })).status).toBe(403);
  expect((await get("/", { method: "PUT" })).status).toBe(405);
});

test.each([
  "/../site-private/secret",
  "/%2e%2e%2fsite-private/secret",
  "/..\\site-private\\secret",
  "/link/secret",
  "/%00",
  "/%",
  "/missing",
])("it does not serve %s", async (path) => expect((await get(path)).status).toBe(404));

test.each([["--port", "http"], ["--port", "65536"], ["--host=0.0.0.0"]])("the command refuses %s", (...args) => {
  const { status, stderr } = spawnSync(process.execPath, ["bin/dxil-playground.js", ...args], { encoding: "utf8" });
  expect([status, stderr.split(":", 2)]).toEqual([2, ["dxil-playground", " error"]]);
});
