// The Share dialog: the link to the page's state, and the snippets that embed it, with a live preview.

import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { MountedEmbed } from "../embed/mount";
import { type Appearance, DEFAULT_APPEARANCE, PANES, THEMES } from "../embed/options";
import { useLoaded } from "../model/answers";
import type { Playground } from "../model/playground";
import { pointerTo } from "../model/pointer";
import { baselineSource, type State, toJob } from "../model/state";
import type { PaneProps } from "../panes/links";
import "../styles/share.css";
import { CopyButton } from "../ui/controls";
import { Dialog } from "../ui/dialog";
import { Tabs } from "../ui/tabs";
import { sharedClient } from "../worker/client";
import { Contents } from "./contents";
import { Pointing } from "./pointing";
import { sharedState } from "./shared-state";
import { attributesOf, elementSnippet, forPanes, frameSnippet, markdownSnippet, scriptTag } from "./snippets";
import { useFragment } from "./use-fragment";

const FORMS = ["Link", "HTML", "Markdown", "Iframe"] as const;

/** The length past which mail and chat programs start to cut links short. */
const LONG_LINK = 8000;

export function ShareDialog({ playground, onClose }: PaneProps & { onClose(): void }) {
  const [form, setForm] = useState<(typeof FORMS)[number]>("Link");
  const [appearance, setAppearance] = useState(() => appearanceOf(playground));
  const whole = playground.state.value;
  const included = (playground.result.value?.trace ?? playground.shown.value?.trace)?.files.included;
  const includedByA = useLoaded(() => baselineIncludes(whole), [whole.baseline]);
  const [pointer] = useState(() =>
    pointerTo(playground.followed.peek(), playground.shown.peek(), playground.file.peek().name),
  );
  const [isPointing, setPointing] = useState(true);
  const state = useMemo(
    () =>
      sharedState(
        { ...whole, pointer: isPointing ? pointer : null },
        included ?? [],
        Array.isArray(includedByA) ? includedByA : [],
      ),
    [whole, isPointing, included, includedByA],
  );
  const fragment = useFragment(state);
  const isReady = !whole.baseline || includedByA !== undefined;
  const isIr = playground.result.value?.trace?.summary.language === "ir";
  const binaries = [state, forPanes(state, appearance).baseline]
    .flatMap((side) => side?.binary?.name ?? [])
    .join(" and ");
  const site = new URL("./", location.href);

  return (
    <Dialog title="Share" onClose={onClose}>
      <div class="share">
        <Pointing
          {...{ pointer, isPointing }}
          note={whole.note}
          onPointing={setPointing}
          onNote={(note) => playground.update({ note })}
        />
        <Tabs
          label="Ways to share"
          tabs={FORMS.map((label) => ({ label }))}
          chosen={FORMS.indexOf(form)}
          onChoose={(index) => setForm(FORMS[index] ?? form)}
        />
        <div role="tabpanel" aria-label={form}>
          {form === "Link" && isReady && fragment && <LinkForm link={site.href + fragment} />}
          {form !== "Link" && <Choices appearance={appearance} onChange={setAppearance} />}
          {form === "HTML" && (
            <Copyable name="snippet" text={elementSnippet(state, appearance, site)}>
              {binaries ? `Put ${binaries} beside your page.` : "One script serves all embeds of a page."}
            </Copyable>
          )}
          {form === "Markdown" && <MarkdownForm block={markdownSnippet(state, appearance, isIr)} site={site} />}
          {form === "Iframe" && isReady && fragment && (
            <Copyable name="snippet" text={frameSnippet(fragment, appearance, site)}>
              For sites that allow no scripts. Its height is fixed.
            </Copyable>
          )}
          <Contents
            state={form === "Link" || form === "Iframe" ? state : forPanes(state, appearance)}
            whole={whole}
            hasInputs={form === "Link" || form === "Iframe"}
          />
          {form !== "Link" && <Preview state={state} appearance={appearance} site={site} />}
        </div>
      </div>
    </Dialog>
  );
}

/** An embed starts with the usual panes, and the open tool if it can have that. */
function appearanceOf({ tool }: Playground): Appearance {
  return {
    ...DEFAULT_APPEARANCE,
    panes: PANES.filter((pane) => DEFAULT_APPEARANCE.panes.includes(pane) || pane === tool.peek()),
  };
}

/** The paths that side A of a comparison reads. */
async function baselineIncludes(state: State): Promise<string[]> {
  if (!state.baseline) return [];
  const trace = await sharedClient.compile(toJob(baselineSource(state, state.baseline)));
  trace.close();
  return trace.files.included;
}

function LinkForm({ link }: { link: string }) {
  return (
    <Copyable name="link" text={link}>
      {link.length > LONG_LINK
        ? `It has ${link.length} characters. Some mail and chat programs cut such links short.`
        : "The link itself holds all of the below. Nothing is uploaded."}
    </Copyable>
  );
}

function MarkdownForm({ block, site }: { block: string | null; site: URL }) {
  if (block === null)
    return <p class="warning">A code block holds one text file and simple flags. Use HTML for this.</p>;
  return (
    <>
      <Copyable name="snippet" text={block}>
        Readers without JavaScript see the code block.
      </Copyable>
      <Copyable name="script tag" text={scriptTag(site)}>
        Add this once to your site’s template.
      </Copyable>
    </>
  );
}

function Copyable({ name, text, children }: { name: string; text: string; children: string }) {
  const rows = Math.min(7, Math.max(text.split("\n").length, Math.ceil(text.length / 100)));
  return (
    <div class="copyable">
      <textarea class="mono" aria-label={`The ${name}`} readOnly rows={rows} value={text} />
      <span class="muted gap">{children}</span>
      <CopyButton label={`Copy the ${name}`} text={text}>
        Copy the {name}
      </CopyButton>
    </div>
  );
}

const PANE_LABELS = {
  passes: "Passes",
  input: "Input",
  ir: "IR",
  metadata: "Metadata",
  validation: "Validation",
  cost: "Cost",
  compare: "Compare",
};
const THEME_LABELS = { page: "As the page", system: "As the system", light: "Light", dark: "Dark" };

function Choices({ appearance, onChange }: { appearance: Appearance; onChange(appearance: Appearance): void }) {
  const { panes, theme, isReadOnly } = appearance;
  const change = (part: Partial<Appearance>) => onChange({ ...appearance, ...part });
  return (
    <div class="choices">
      <fieldset class="gap" aria-label="Panes">
        {PANES.map((pane) => (
          <label key={pane}>
            <input
              type="checkbox"
              checked={panes.includes(pane)}
              disabled={panes.join() === pane}
              onChange={() => change({ panes: PANES.filter((other) => panes.includes(other) !== (other === pane)) })}
            />
            {PANE_LABELS[pane]}
          </label>
        ))}
      </fieldset>
      <label>
        <input type="checkbox" checked={isReadOnly} onChange={() => change({ isReadOnly: !isReadOnly })} />
        Read-only
      </label>
      <label>
        Theme
        <select value={theme} onChange={({ currentTarget }) => change({ theme: THEMES[currentTarget.selectedIndex] })}>
          {THEMES.map((name) => (
            <option key={name} value={name}>
              {THEME_LABELS[name]}
            </option>
          ))}
        </select>
      </label>
    </div>
  );
}

function Preview({ state, appearance, site }: { state: State; appearance: Appearance; site: URL }) {
  const parent = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const host = document.createElement("div");
    parent.current?.replaceChildren(host);
    const attributes = attributesOf(state, appearance);
    const embed = new MountedEmbed(
      host.attachShadow({ mode: "open" }),
      state,
      (name) => attributes[name] ?? null,
      site,
    );
    embed.resume();
    return () => embed.suspend();
  }, [state, appearance, site.href]);
  // It is a picture of the snippet: edits in it would reach nothing.
  return <div class="preview" ref={parent} inert />;
}
