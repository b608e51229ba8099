// BERTH_HOME names an installed berth: the folder that holds bin/ and integrations/.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

assert.ok(process.env.BERTH_HOME, "set BERTH_HOME to an installed berth");
// No test may reach the cluster of whoever runs it.
Object.assign(process.env, { KUBECONFIG: "/dev/null", KUBERNETES_SERVICE_HOST: "" });

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const home = process.env.BERTH_HOME;
export const berth = join(home, "bin/berth");
export const dump = join(root, "examples/stuck-cluster.json");
export const scratch = mkdtempSync(join(tmpdir(), "berth-installed-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** Fails unless the command exits with that status. Gives both of its streams. */
export function run(status, [program, ...words], { env, ...options } = {}) {
  const result = spawnSync(program, words, { cwd: root, encoding: "utf8", timeout: 120_000, ...options, env: { ...process.env, ...env } });
  const output = result.stdout + result.stderr;
  assert.equal(result.status, status, `${program} ${words.join(" ")}: ${result.error ?? output}`);
  return output;
}

export async function until(what, holds) {
  for (const end = Date.now() + 60_000; !(await holds()); await new Promise((wake) => setTimeout(wake, 100))) {
    assert.ok(Date.now() < end, `gave up waiting for ${what}`);
  }
}

/** The official client, on a server that ends with the test. */
export async function connect(t, args, env = {}) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command: berth, args: ["mcp", ...args], cwd: scratch, env: { ...process.env, ...env } }));
  t.after(() => client.close());
  const call = (isError) => async (name, args) => {
    const result = await client.callTool({ name, arguments: args });
    assert.equal(result.isError, isError, result.content[0].text);
    return result.content[0].text;
  };
  return { client, ask: call(false), refused: call(true) };
}
