// The entry point of `embed.html`, the page for an iframe: a link's fragment gives the state, and the query the rest.

import { readFragment } from "../share/link";
import { MountedEmbed } from "./mount";
import { withSettings } from "./options";

const query = new URLSearchParams(location.search);

// A frame cannot read the theme of the page around it. `site` is ignored, so that a crafted address cannot redirect our
// link.
if (!query.has("theme") || query.get("theme") === "page") query.set("theme", "system");
query.delete("site");

addEventListener("hashchange", () => location.reload());

readFragment(location.hash).then(
  (state) => {
    const host = document.body.appendChild(Object.assign(document.createElement("main"), { className: "frame" }));
    const site = new URL("./", location.href);
    const attributes = (name: string) => query.get(name);
    const root = host.attachShadow({ mode: "open" });
    new MountedEmbed(root, withSettings(state, attributes, [...query.keys()]), attributes, site).resume();
  },
  ({ message }: Error) => {
    const note = document.body.appendChild(Object.assign(document.createElement("p"), { role: "alert" }));
    const link = Object.assign(document.createElement("a"), { href: "./", target: "_blank" });
    link.append("Open the playground");
    note.append(`This example could not be opened: ${message}. `, link);
  },
);
