import { homedir } from "node:os";
import { commands, type ExtensionContext, type LogOutputChannel, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { findExecutable } from "./executable.mts";

const LANGUAGES = ["c", "cpp", "cuda-cpp", "objective-cpp"];

let client: LanguageClient | undefined;
let pendingRestart = Promise.resolve();

export function activate(context: ExtensionContext): void {
  const output = window.createOutputChannel("ortlint", { log: true });
  // Restarts run in sequence, so that two events cannot leave two servers.
  const restartServer = () => {
    pendingRestart = pendingRestart
      .then(stopServer)
      .then(() => startServer(output))
      .catch((error: Error) => output.error(error));
  };
  context.subscriptions.push(
    output,
    commands.registerCommand("ortlint.restart", restartServer),
    workspace.onDidGrantWorkspaceTrust(restartServer),
    workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("ortlint.path") && restartServer()),
  );
  restartServer();
}

export function deactivate(): Promise<void> {
  return pendingRestart.then(stopServer);
}

async function startServer(outputChannel: LogOutputChannel): Promise<void> {
  // In Restricted Mode, VS Code omits the workspace's value: the manifest lists the setting as restricted.
  const setting = workspace.getConfiguration("ortlint").get("path", "");
  const trustedDirectory = workspace.isTrusted ? workspace.workspaceFolders?.[0]?.uri.fsPath : undefined;
  const command = await findExecutable(setting, trustedDirectory);
  if (!command) {
    void showInstallInstructions(setting);
    return;
  }
  outputChannel.info(`Starting ${command} server`);
  client = new LanguageClient(
    "ortlint",
    // Windows searches the working directory for programs such as git, so it must not be the workspace.
    { command, args: ["server"], options: { cwd: homedir() } },
    {
      documentSelector: LANGUAGES.map((language) => ({ scheme: "file", language })),
      diagnosticCollectionName: "ortlint-server",
      outputChannel,
    },
  );
  await client.start();
}

async function stopServer(): Promise<void> {
  const stoppedClient = client;
  client = undefined;
  // `dispose` rejects if the server failed to start or is killed after a timeout. Neither prevents a restart.
  await stoppedClient?.dispose().catch(() => undefined);
}

async function showInstallInstructions(setting: string): Promise<void> {
  const choice = await window.showErrorMessage(
    `Cannot find the executable "${setting || "ortlint"}". With Python 3.15, run "pip install ." in a checkout of ` +
      `ortlint. If it is installed but not on PATH, set "ortlint.path"` +
      `${workspace.isTrusted ? "" : " in the user settings, or trust this workspace"}.`,
    "Retry",
    "Open Settings",
  );
  if (choice === "Retry") {
    await commands.executeCommand("ortlint.restart");
  } else if (choice === "Open Settings") {
    await commands.executeCommand("workbench.action.openSettings", "ortlint.path");
  }
}
