// All that the language server adds to the source editor. It is loaded once there is HLSL to edit.

import type { Extension } from "@codemirror/state";
import type { Playground } from "../../model/playground";
import type { Client } from "../../worker/client";
import { commands } from "./commands";
import { complete } from "./complete";
import { Connection } from "./connection";
import { decorations } from "./decorations";
import { hover, signatureHelp } from "./tips";

export function languageFeatures(playground: Playground, client: Client): Extension {
  const connection = new Connection(playground, client);
  return [complete, hover, signatureHelp, decorations, commands].map((feature) => feature(connection));
}
