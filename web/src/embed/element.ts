// `<dxil-playground>`. Until it comes near the viewport it only shows its children, and has loaded nothing.

import { BLOCK_ATTRIBUTES } from "./code-blocks";
import { TAG } from "./marker";
import type { MountedEmbed } from "./mount";

/** Rules for the host lose to the page's own, so that an author can set its margins and width. */
const HOST_STYLE = ":host { display: block; margin-block: 1em } :host([hidden]) { display: none }";

/** `site` is the folder of the playground that the embeds link to. */
export function defineElement(site: URL): void {
  if (customElements.get(TAG)) return;
  const style = new CSSStyleSheet();
  style.replaceSync(HOST_STYLE);

  const nearViewport = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) if (isIntersecting) void (target as Embed).load();
    },
    { rootMargin: "100px" },
  );

  class Embed extends HTMLElement {
    static readonly observedAttributes = [...BLOCK_ATTRIBUTES, "site"];
    readonly #root = this.attachShadow({ mode: "open" });
    #mounted: MountedEmbed | null = null;
    #isLoading = false;

    constructor() {
      super();
      this.#root.adoptedStyleSheets = [style];
      this.#root.append(document.createElement("slot"));
    }

    connectedCallback(): void {
      nearViewport.observe(this);
    }

    disconnectedCallback(): void {
      nearViewport.unobserve(this);
      this.#mounted?.suspend();
    }

    attributeChangedCallback(name: string, before: string | null, after: string | null): void {
      if (before !== after) this.#mounted?.attributeChanged(name);
    }

    /** If this fails, the children stay, and it is tried again when the element next comes into view. */
    async load(): Promise<void> {
      if (this.#isLoading) return;
      this.#isLoading = true;
      try {
        const [{ mount }] = await Promise.all([import("./mount"), parsed()]);
        this.#mounted ??= await mount(this, this.#root, site);
        if (this.isConnected) this.#mounted.resume();
      } catch (error) {
        this.#showFailure(error as Error);
      } finally {
        this.#isLoading = false;
      }
    }

    #showFailure({ message }: Error): void {
      const note = Object.assign(document.createElement("p"), { role: "status" });
      note.textContent = `The live example could not be loaded: ${message}`;
      this.#root.replaceChildren(document.createElement("slot"), note);
    }
  }

  customElements.define(TAG, Embed);
}

/** With an `async` script, an element can be in view before the parser has reached its end. */
export function parsed(): Promise<unknown> {
  if (document.readyState !== "loading") return Promise.resolve();
  return new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));
}
