// The About box.

import type { PaneProps } from "../panes/links";
import { Dialog } from "../ui/dialog";

export function About({ playground, onClose }: PaneProps & { onClose(): void }) {
  const reference = playground.reference.value;
  return (
    <Dialog title="About" onClose={onClose}>
      <div class="prose">
        <h3>DXIL Playground {reference?.version}</h3>
        <p>
          A shader compiler that shows its work. It takes HLSL, LLVM IR or a compiled shader, and runs wholly in your
          browser: your text is sent nowhere.
        </p>
        <p>
          <strong>This is neither DXC nor LLVM.</strong> It is a compiler of its own, written in Rust, and its code can
          differ from theirs.
        </p>
        <h3>What it is checked against</h3>
        <ul>
          <li>LLVM 22’s tests of the DirectX back end, for what each pass does and prints.</li>
          <li>DXC 1.8.2405, for what HLSL means, and for signatures, registers, layouts and root signatures.</li>
          <li>Microsoft’s DXIL validator, for the containers that it writes.</li>
          <li>The published results of LLVM’s offload test suite, for what the code computes.</li>
        </ul>
        {reference && (
          <p>
            It checks {reference.rules.length} rules of validation. Microsoft’s validator has{" "}
            {reference.missingRules.length} more, so a shader that passes here can still be refused there.
          </p>
        )}
        <p class="muted">Licensed under MIT or Apache-2.0, as you choose.</p>
      </div>
    </Dialog>
  );
}
