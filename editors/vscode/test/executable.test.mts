import assert from "node:assert/strict";
import { mkdirSync, mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { findExecutable } from "../src/executable.mts";

const root = mkdtempDisposableSync(path.join(tmpdir(), "ortlint-"));
after(root.remove);

function createExecutable(directory: string): string {
  const file = path.join(root.path, directory, "ortlint");
  mkdirSync(path.dirname(file));
  writeFileSync(file, "", { mode: 0o755 });
  return file;
}

const installed = createExecutable("installed");
const local = createExecutable("local");
process.env.PATH = path.dirname(installed);

test("a name is searched on PATH only", async () => {
  assert.equal(await findExecutable("ortlint", path.dirname(local)), installed);
  assert.equal(await findExecutable("", undefined), installed);
});

test("a relative path needs a trusted directory", async () => {
  assert.equal(await findExecutable("local/ortlint", root.path), local);
  assert.equal(await findExecutable("local/ortlint", undefined), installed);
});

test("an absolute path is used only if it exists", async () => {
  assert.equal(await findExecutable(local, undefined), local);
  assert.equal(await findExecutable(`${local}-absent`, root.path), null);
});
