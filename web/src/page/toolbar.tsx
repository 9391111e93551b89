// The toolbar: what to compile and how, and the page's commands.

import { useComputed } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import type { SessionProps } from "../documents/dialog";
import type { LlvmToggle } from "../llvm/toggle";
import { flagValue, withFlag } from "../model/flags";
import { FlagsField } from "../panes/flags-field";
import type { PaneProps } from "../panes/links";
import { Icon, IconButton } from "../ui/controls";
import type { DialogName } from "./app";
import { downloadContainer } from "./download";
import { chooseFiles, chooseFolder } from "./open";
import { usePreference } from "./preferences";

const TITLE = document.title;

interface ToolbarProps extends SessionProps {
  openDialog: (name: DialogName) => void;
  llvm: LlvmToggle;
}

export function Toolbar({ session, openDialog, llvm }: ToolbarProps) {
  const { playground } = session;
  const { name } = session.label.value;
  useLayoutEffect(() => void (document.title = `${name} · ${TITLE}`), [name]);
  const isRunning = useComputed(() => playground.state.value.view.run).value;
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
          <button title="Open a folder" aria-label="Open a folder" onClick={() => chooseFolder(session)}>
            <Icon name="folder" />
          </button>
        </span>
      </div>
      <Flags playground={playground} />
      <div class="commands">
        <button
          title="Run the shader at the chosen pass"
          aria-pressed={isRunning}
          onClick={() => playground.updateView({ run: !isRunning })}
        >
          Run
        </button>
        <button
          title="LLVM's tests, any list of passes, and a reducer"
          aria-pressed={llvm.isOpen}
          onClick={llvm.toggle}
        >
          LLVM
        </button>
        <button title="Copy a link, or embed this in a page" aria-haspopup="dialog" onClick={() => openDialog("share")}>
          Share
        </button>
        <button title="Download the container" disabled={!isCompiled} onClick={() => downloadContainer(playground)}>
          Download
        </button>
      </div>
      <div class="extras">
        <ThemeSwitch />
        <IconButton icon="keys" label="Keyboard shortcuts" onClick={() => openDialog("keys")} />
        {import.meta.env.PROD && <IconButton icon="manual" label="Manual" onClick={() => open("manual/")} />}
        <IconButton icon="about" label="About" onClick={() => openDialog("about")} />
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

/** The system's theme serves until the user picks one. */
function ThemeSwitch() {
  const [theme, setTheme] = usePreference("theme");
  useLayoutEffect(() => void (document.documentElement.dataset.theme = theme ?? "auto"), [theme]);
  const isDark = () => (theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches);
  return <IconButton icon="theme" label="Switch theme" onClick={() => setTheme(isDark() ? "light" : "dark")} />;
}
