// Keeps the keyboard's place when the control that has the focus is removed or disabled. Browsers drop it on the body.

const FOCUSABLE = ":is(button, select, input, [tabindex]):not(:disabled, [tabindex='-1'])";

/** Gives the focus to the editor, or else to the first control, of the nearest ancestor that is left. */
export function keepFocus(root: HTMLElement): () => void {
  let ancestry: HTMLElement[] = [];
  const remember = (event: FocusEvent) => {
    ancestry = event.composedPath().filter((node) => node instanceof HTMLElement);
  };
  const observer = new MutationObserver(() => {
    const [focused] = ancestry;
    if (!focused || (focused.isConnected && !focused.matches(":disabled"))) return;
    const survivors = ancestry.filter((element) => element.isConnected && root.contains(element));
    ancestry = [];
    const { activeElement } = root.getRootNode() as Document | ShadowRoot;
    if (document.activeElement !== document.body && activeElement !== focused) return;
    for (const ancestor of survivors) {
      const editor = focused.isConnected ? null : ancestor.closest(".pane-input")?.querySelector(".cm-content");
      const candidates = [editor, ...ancestor.querySelectorAll(FOCUSABLE)] as (HTMLElement | null)[];
      const next = candidates.find((candidate) => candidate?.checkVisibility({ visibilityProperty: true }));
      if (next) return next.focus({ preventScroll: true });
    }
  });
  root.addEventListener("focusin", remember);
  observer.observe(root, { subtree: true, childList: true, attributeFilter: ["disabled"] });
  return () => {
    root.removeEventListener("focusin", remember);
    observer.disconnect();
  };
}
