// Renders an embed into its element. This is the heavy part of an embed: the editors and the panes come with it.

import { render } from "preact";
import { Playground } from "../model/playground";
import type { State } from "../model/state";
import embedStyle from "../styles/embed.css?inline";
import panesStyle from "../styles/panes.css?inline";
import { keepFocus } from "../ui/keep-focus";
import { readContent } from "./content";
import { type Attributes, readAppearance, withSettings } from "./options";
import { EmbedView } from "./view";

/** A constructed sheet is parsed once for all embeds, and needs no `style-src` in the page's security policy. */
const STYLE = new CSSStyleSheet();
STYLE.replaceSync(panesStyle + embedStyle);

export async function mount(element: HTMLElement, root: ShadowRoot, site: URL): Promise<MountedEmbed> {
  const attributes: Attributes = (name) => element.getAttribute(name);
  return new MountedEmbed(root, withSettings(await readContent(element), attributes), attributes, site);
}

export class MountedEmbed {
  readonly #container = document.createElement("div");
  #playground: Playground | null = null;

  constructor(
    root: ShadowRoot,
    /** What the author wrote, which the reader can go back to. */
    private original: State,
    private readonly attributes: Attributes,
    private readonly site: URL,
    /** The state to resume with. */
    private latest = original,
  ) {
    this.#container.className = "boundary";
    // The page sees our keys as pressed outside any field, and would take a typed `/` for its search shortcut.
    for (const type of ["keydown", "keypress", "keyup"]) {
      this.#container.addEventListener(type, (event) => event.stopPropagation());
    }
    keepFocus(this.#container);
    root.adoptedStyleSheets = [...root.adoptedStyleSheets, STYLE];
    root.replaceChildren(this.#container);
  }

  resume(): void {
    if (this.#playground) return;
    this.#playground = new Playground(this.latest);
    this.#render();
  }

  /** Frees the editors and the worker's memory, and keeps the reader's edits. */
  suspend(): void {
    if (!this.#playground) return;
    this.latest = this.#playground.state.peek();
    render(null, this.#container);
    this.#playground.dispose();
    this.#playground = null;
  }

  attributeChanged(name: string): void {
    this.original = withSettings(this.original, this.attributes, [name]);
    this.latest = withSettings(this.#playground?.state.peek() ?? this.latest, this.attributes, [name]);
    this.#playground?.update(this.latest);
    this.#render();
  }

  #render(): void {
    if (!this.#playground) return;
    const props = { original: this.original, appearance: readAppearance(this.attributes), site: this.#siteAddress() };
    render(<EmbedView playground={this.#playground} {...props} />, this.#container);
  }

  #siteAddress(): string {
    return this.attributes("site")?.split("#")[0] ?? this.site.href;
  }
}
