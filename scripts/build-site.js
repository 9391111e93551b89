// Builds `dist` from `pkg`: the page, the embed and the API, then the API's types and the manual.

import { run } from "./run.js";

run("vite", ["build"]);
run("tsc", ["--project", "web/tsconfig.types.json"]);
run("vitepress", ["build", "docs"]);
