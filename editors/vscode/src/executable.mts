import path from "node:path";
import which from "which";

const DEFAULT_COMMAND = "ortlint";

/**
 * Returns the absolute path of the executable that `setting` names, or null if there is none.
 *
 * A relative path starts at `trustedDirectory`. Without one it is ignored, since it would name a file of the workspace.
 */
export async function findExecutable(setting: string, trustedDirectory: string | undefined): Promise<string | null> {
  let command = setting || DEFAULT_COMMAND;
  if (!path.isAbsolute(command) && path.basename(command) !== command) {
    command = trustedDirectory ? path.resolve(trustedDirectory, command) : DEFAULT_COMMAND;
  }
  const executable = await which(command, { nothrow: true });
  return executable && path.resolve(executable);
}
