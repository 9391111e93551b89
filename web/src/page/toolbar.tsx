// The toolbar: what to compile and how, and the page's commands.

import { useComputed } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import type { SessionProps } from "../documents/dialog";
import { flagValue, withFlag } from "../model/flags";
import { TOOLS } from "../model/layout";
import { FlagsField } from "../panes/flags-field";
import type { PaneProps } from "../panes/links";
import { Icon } from "../ui/controls";
import type { DialogName } from "./app";
import { downloadContainer } from "./download";
import { chooseFiles, chooseFolder } from "./open";
import { TOOL_ROWS } from "./tools";

const TITLE = document.title;

interface ToolbarProps extends SessionProps {
  openDialog: (name: DialogName) => void;
}

export function Toolbar({ session, openDialog }: ToolbarProps) {
  const { playground } = session;
  const { name } = session.label.value;
  useLayoutEffect(() => void (document.title = `${name} · ${TITLE}`), [name]);
  const isCompiled = useComputed(() => playground.result.value?.trace?.summary.ok ?? false).value;
  return (
    <header class="toolbar">
      <h1>
        DXIL <span>Playground</span>
      </h1>
      <div class="sources">
        <button
          class="document"
          title="Your documents and their history"
          aria-haspopup="dialog"
          onClick={() => openDialog("documents")}
        >
          <span class="unseen">Documents: </span>
          <span class="gap clipped">{name}</span> <Icon name="down" />
        </button>
        <button aria-haspopup="dialog" onClick={() => openDialog("gallery")}>
          Examples
        </button>
        <span class="joined">
          <button title="Open source files, a zip or a compiled shader" onClick={() => chooseFiles(session)}>
            Open
          </button>
          <button class="square" title="Open a folder" aria-label="Open a folder" onClick={() => chooseFolder(session)}>
            <Icon name="folder" />
          </button>
        </span>
      </div>
      <Flags playground={playground} />
      <div class="commands">
        <ToolButtons playground={playground} />
        <button title="Copy a link, or embed this in a page" aria-haspopup="dialog" onClick={() => openDialog("share")}>
          Share
        </button>
        <button title="Download the container" disabled={!isCompiled} onClick={() => downloadContainer(playground)}>
          Download
        </button>
      </div>
    </header>
  );
}

const LANGUAGES = { hlsl: "HLSL", ir: "LLVM IR", container: "Compiled" };

/** The line of flags, and two menus that read and write `-x` and `-T` in it. */
function Flags({ playground }: PaneProps) {
  const flags = useComputed(() => playground.state.value.flags).value;
  const isBinary = useComputed(() => playground.state.value.binary !== null).value;
  const language = playground.language.value;
  const actualTarget = useComputed(() => playground.result.value?.trace?.summary.target).value;
  const targets = playground.reference.value?.targets ?? [];
  const target = (language === "hlsl" ? flagValue(flags, "T") : actualTarget) ?? "";
  const forced = isBinary ? null : flagValue(flags, "x");
  const set = (name: "x" | "T", value: string) => playground.update({ flags: withFlag(flags, name, value || null) });

  return (
    <fieldset class="flags" disabled={isBinary}>
      <select aria-label="Language" value={forced ?? ""} onChange={(event) => set("x", event.currentTarget.value)}>
        <option value="">{forced ? "Detect" : `${LANGUAGES[language]} (auto)`}</option>
        <option value="hlsl">{LANGUAGES.hlsl}</option>
        <option value="ir">{LANGUAGES.ir}</option>
      </select>
      <select
        aria-label="Target"
        title={language === "hlsl" ? undefined : "IR takes its target from its triple"}
        disabled={language !== "hlsl"}
        value={target}
        onChange={(event) => set("T", event.currentTarget.value)}
      >
        {(targets.includes(target) ? targets : [target, ...targets]).map((name) => (
          <option key={name} value={name}>
            {name || "Target"}
          </option>
        ))}
      </select>
      <FlagsField playground={playground} class="mono" placeholder="dxc's flags, such as -T ps_6_6 -E main -D FOG=1" />
    </fieldset>
  );
}

function ToolButtons({ playground }: PaneProps) {
  const open = playground.tool.value;
  return (
    <span class="joined">
      {TOOLS.filter((tool) => TOOL_ROWS[tool].title).map((tool) => (
        <button
          key={tool}
          title={TOOL_ROWS[tool].title}
          aria-pressed={tool === open}
          onClick={() => playground.toggleTool(tool)}
        >
          {TOOL_ROWS[tool].label}
        </button>
      ))}
    </span>
  );
}
