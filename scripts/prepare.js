// npm's `prepare` step. It builds the package for `npm pack`, and for an install from a git URL, for which npm runs no
// other step. npm also runs it after every `npm install` in a checkout, where nobody asked for a build.

import { realpathSync } from "node:fs";
import { sep } from "node:path";
import { root, run } from "./run.js";

const { npm_command: command, npm_config_ignore_scripts: ignoreScripts, INIT_CWD: caller = root } = process.env;

const isPacking = command === "pack" || command === "publish";
const isInCheckout = (realpathSync(caller) + sep).startsWith(realpathSync(root) + sep);

// Some releases of npm run this step in spite of `--ignore-scripts`.
if (ignoreScripts !== "true" && (isPacking || !isInCheckout)) run("npm", ["run", "build"]);
