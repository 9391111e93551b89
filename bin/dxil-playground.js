#!/usr/bin/env node
// The package's command: serves the built site on this machine.

import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { serve } from "./server.js";

const DEFAULT_PORT = "7878";
const SITE = fileURLToPath(new URL("../dist", import.meta.url));

const HELP = `Usage: dxil-playground [--port N]

Serves DXIL Playground and its manual on 127.0.0.1, to this machine alone.

  -p, --port N   The port, or 0 for any free one (default ${DEFAULT_PORT})
  -h, --help     Prints this text
  -V, --version  Prints the version

To publish the site, copy this folder to any host of static files:
  ${SITE}`;

function fail(status, message) {
  console.error(`dxil-playground: error: ${message}`);
  process.exit(status);
}

function readOptions() {
  const options = {
    port: { type: "string", short: "p", default: DEFAULT_PORT },
    help: { type: "boolean", short: "h" },
    version: { type: "boolean", short: "V" },
  };
  try {
    return parseArgs({ options }).values;
  } catch (error) {
    fail(2, `${error.message}\nTry --help.`);
  }
}

async function start(port) {
  if (!/^\d+$/.test(port) || Number(port) > 65535) fail(2, `the port must be from 0 to 65535, not '${port}'`);
  if (!existsSync(SITE)) fail(1, "the site is not built: run `npm run build` in the checkout");
  try {
    const { url } = await serve(SITE, Number(port));
    console.log(`DXIL Playground is at ${url} and its manual at ${url}manual/\nPress Ctrl+C to stop.`);
  } catch (error) {
    fail(1, error.code === "EADDRINUSE" ? `port ${port} is in use: choose another with --port` : error.message);
  }
}

const { port, help, version } = readOptions();
if (help) console.log(HELP);
else if (version) console.log(JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8")).version);
else await start(port);
