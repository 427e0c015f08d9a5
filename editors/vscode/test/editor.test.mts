/** Drives the packaged extension in code-server. Needs `ortlint.vsix`, and ortlint, code-server and chromium on PATH. */

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempDisposableSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { type TestContext, test } from "node:test";
import { chromium, type Page } from "playwright-core";
import which from "which";

const TIMEOUT_MILLISECONDS = 120_000;
const CODE_ACTION_DEBOUNCE_MILLISECONDS = 2_000;
// The editor takes PATH from a login shell, which lacks the virtual environment.
const EXECUTABLE = await which("ortlint");
const SOURCE = `#include <onnxruntime_cxx_api.h>

Ort::Value wrap(OrtMemoryInfo* cpu, OrtAllocator* heap, int64_t* dims) {
  std::vector<float> pixels(4);
  auto mask = Ort::Value::CreateTensor<float>(heap, dims, 1);
  auto input = Ort::Value::CreateTensor(cpu, pixels.data(), 4, dims, 1);
  return input;
}

size_t get_rank(Ort::Session& session) {
  auto shape = session.GetInputTypeInfo(0).GetTensorTypeAndShapeInfo();
  return shape.GetDimensionsCount();
}
`;
const USER_SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.hover.above": false,
  "editor.minimap.enabled": false,
  "extensions.autoCheckUpdates": false,
  "files.autoSave": "off",
  "ortlint.path": EXECUTABLE,
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};
const TASK = {
  label: "lint",
  type: "process",
  command: EXECUTABLE,
  args: ["check", "--output-format", "concise"],
  problemMatcher: "$ortlint",
  group: { kind: "build", isDefault: true },
};

function writeFile(file: string, content: string | object): void {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content));
}

/** Opens an untrusted workspace in a new editor that listens on loopback. */
async function startEditor(context: TestContext): Promise<Page> {
  await using cleanup = new AsyncDisposableStack();
  const root = cleanup.use(mkdtempDisposableSync(path.join(tmpdir(), "ortlint-"))).path;
  const project = path.join(root, "project");
  writeFile(path.join(project, "model.cpp"), SOURCE);
  writeFile(path.join(project, "closed.cpp"), SOURCE);
  writeFile(path.join(project, ".vscode/settings.json"), { "ortlint.path": path.join(project, "absent") });
  writeFile(path.join(project, ".vscode/tasks.json"), { version: "2.0.0", tasks: [TASK] });
  writeFile(path.join(root, "data/User/settings.json"), USER_SETTINGS);

  const password = randomUUID();
  // code-server needs the Node.js that is installed beside it.
  const PATH = [path.dirname(await which("code-server")), process.env.PATH].join(path.delimiter);
  const env = { ...process.env, PATH, PASSWORD: password, EXTENSIONS_GALLERY: "{}", XDG_DATA_HOME: root };
  const options = ["--config", path.join(root, "config.yaml"), "--user-data-dir", path.join(root, "data")];
  options.push("--extensions-dir", path.join(root, "extensions"));
  options.push("--disable-telemetry", "--disable-update-check", "--disable-proxy", "--bind-addr", "127.0.0.1:0");
  execFileSync("code-server", [...options, "--install-extension", "ortlint.vsix"], { env });
  const server = spawn("code-server", options, { env, detached: true, stdio: ["ignore", "pipe", "inherit"] });
  const exit = once(server, "close");
  cleanup.defer(async () => {
    // The command may be a wrapper script, so end its process group.
    if (server.pid && server.exitCode === null) process.kill(-server.pid);
    await exit;
  });
  let url: string | undefined;
  for await (const line of createInterface(server.stdout)) {
    url = /http:\/\/127\.0\.0\.1:\d+/.exec(line)?.[0];
    if (url) break;
  }
  assert.ok(url, "code-server exited before it printed its URL");
  server.stdout.resume();

  const browser = await chromium.launch({
    executablePath: await which("chromium"),
    args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  cleanup.use(browser);
  const page = await browser.newPage({ viewport: { width: 1280, height: 600 } });
  page.setDefaultTimeout(TIMEOUT_MILLISECONDS);
  await page.request.post(`${url}/login`, { form: { password }, maxRedirects: 0 });
  await page.goto(`${url}/?folder=${project}`);
  await page.getByRole("treeitem", { name: "model.cpp" }).dblclick();
  const resources = cleanup.move();
  context.after(() => resources.disposeAsync());
  return page;
}

async function runCommand(page: Page, title: string): Promise<void> {
  await page.keyboard.press("F1");
  await page.locator(".quick-input-box input").fill(`>${title}`);
  await page.locator(".quick-input-list").getByText(title, { exact: true }).first().click();
}

test("the extension works in code-server", async (context) => {
  const page = await startEditor(context);
  const code = page.locator(".editor-instance .view-lines").first();
  const clickInput = (line: RegExp) => code.locator(".view-line", { hasText: line }).getByText("input").click();
  const waitForErrors = (count: number) =>
    page
      .locator('[id="status.problems"]')
      .getByText(new RegExp(`^\\s*${count}\\s+0\\s*$`))
      .first()
      .waitFor();

  // Restricted Mode ignores the workspace's executable.
  await page.locator('[id="status.workspaceTrust"]').waitFor();
  await waitForErrors(2);

  // Hints and hover show ownership.
  await code.getByText(/owns\sits\sdata/).waitFor();
  await clickInput(/auto\sinput/);
  await runCommand(page, "Show or Focus Hover");
  await page.locator(".monaco-hover").getByText("its data from").waitFor();
  if (process.env.SCREENSHOT_PATH) {
    await page.screenshot({ path: process.env.SCREENSHOT_PATH, clip: { x: 348, y: 118, width: 860, height: 256 } });
  }
  await page.keyboard.press("Escape");

  // A quick fix adds a suppression.
  await clickInput(/return\sinput/);
  await page.keyboard.press("Control+.");
  await page.locator(".action-widget").getByText("Suppress this finding").click({ force: true });
  await code.getByText(/NOLINT\(dangling-buffer\)/).waitFor();
  await waitForErrors(1);

  // Fix All edits the buffer. Shortly after diagnostics change, the editor requests code actions again, which
  // cancels a pending Fix All.
  await page.waitForTimeout(CODE_ACTION_DEBOUNCE_MILLISECONDS);
  await runCommand(page, "Fix All");
  await code.getByText("shape_owner").first().waitFor();
  await waitForErrors(0);

  // A trusted workspace's missing executable gives install instructions.
  await page.locator('[id="status.workspaceTrust"]').click();
  await page
    .getByRole("button", { name: /^Trust\b/ })
    .first()
    .click();
  await page
    .locator(".notifications-toasts")
    .getByText(/absent.*pip install/)
    .waitFor();

  // The problem matcher reads a task's output. The task saves the fixed file, so only the other has findings.
  await page.keyboard.press("Escape");
  await runCommand(page, "Tasks: Run Build Task");
  await waitForErrors(2);
});
