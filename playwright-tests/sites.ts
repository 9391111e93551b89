// Two origins for a test: a copy of the built site under a sub-path, and a host for the pages that embed it.

import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { serve } from "../bin/server.js";
import { test as base } from "./fixtures";

const SUB_PATH = "tools/shader lab/";

export interface Site {
  url: string;
  folder: string;
  /** The paths that the server was asked for, by pages and by workers. */
  requests: string[];
  stop(): void;
}

/** Publishes a file and gives its address. Pages are sent under the policy that the manual documents. */
type Publish = (path: string, body: string | Uint8Array, policy?: string) => string;

export const test = base.extend<{ site: Site; publish: Publish }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  site: async ({}, use) => {
    const root = mkdtempSync(join(tmpdir(), "dxil-site-"));
    const folder = join(root, SUB_PATH);
    cpSync("dist", folder, { recursive: true });
    const { server, url } = await serve(root, 0);
    const requests: string[] = [];
    server.on("request", ({ url = "" }) => requests.push(url));
    await use({ url: new URL(SUB_PATH, url).href, folder, requests, stop: () => stop(server) });
    stop(server);
    rmSync(root, { recursive: true });
  },

  publish: async ({ site }, use) => {
    const files = new Map<string, { body: string | Uint8Array; policy: string }>();
    const server = createServer(({ url = "" }, response) => {
      const file = files.get(url);
      const type = url.endsWith(".css") ? "text/css" : "text/html; charset=utf-8";
      response.writeHead(file ? 200 : 404, { "Content-Type": type, "Content-Security-Policy": file?.policy ?? "" });
      response.end(file?.body);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    await use((path, body, policy = documentedPolicy(site)) => {
      files.set(`/${path}`, { body, policy });
      return `http://127.0.0.1:${(server.address() as AddressInfo).port}/${path}`;
    });
    stop(server);
  },
});

export function documentedPolicy(site: Site): string {
  const [, policy = ""] = /Content-Security-Policy:([^`]+)/.exec(readFileSync("docs/embedding.md", "utf8")) ?? [];
  return policy.replace(/\s+/g, " ").trim().replaceAll("https://example.org", new URL(site.url).origin);
}

/** A page with the script tag. */
export function article(site: Site, body: string): string {
  return `<!doctype html><html lang="en"><title>Article</title>
    <script type="module" src="${site.url}embed.js"></script>${body}`;
}

function stop(server: Server): void {
  server.close();
  server.closeAllConnections();
}
