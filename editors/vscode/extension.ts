// Runs `dxilc lsp` for HLSL files. The language and its grammar are built into VS Code.

import { commands, type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate({ subscriptions }: ExtensionContext): Promise<void> {
  const watcher = workspace.createFileSystemWatcher("**/{*.hlsl,*.hlsli,*.fx,*.fxh,*.usf,*.ush,*.h,dxilc_flags.txt}");

  async function restart() {
    await deactivate();
    const command = workspace.getConfiguration("dxilc").get("path", "dxilc");
    const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "hlsl" }));
    client = new LanguageClient(
      "dxilc",
      { command, args: ["lsp"] },
      { documentSelector, synchronize: { fileEvents: watcher } },
    );
    await client.start().catch(() => {
      void window.showErrorMessage(`'${command}' could not be started. Install dxilc, or set 'dxilc.path'.`);
    });
  }

  subscriptions.push(
    watcher,
    commands.registerCommand("dxilc.restart", restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("dxilc.path") && restart()),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
}
