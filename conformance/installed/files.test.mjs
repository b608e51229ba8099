// What needs no cluster: the MCP server on a dump, and the GitHub Action with its SARIF.
import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readFileSync, readdirSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import test from "node:test";
import Ajv from "ajv";
import { parse } from "yaml";
import { berth, connect, dump, home, root, run, scratch } from "./harness.mjs";

const read = (path) => readFileSync(path, "utf8");

test("an assistant explains, fixes and proves on a dump", async (t) => {
  const copy = join(scratch, "dump.json");
  writeFileSync(copy, read(dump));
  const { client, ask, refused } = await connect(t, ["--from", copy]);

  await t.test("every tool is marked read-only", async () => {
    const { tools } = await client.listTools();
    assert.deepEqual(tools.map((tool) => tool.name), ["why", "where", "fix", "plan", "capacity", "audit", "explain"]);
    assert.ok(tools.every((tool) => tool.annotations.readOnlyHint && tool.inputSchema.additionalProperties === false));
    assert.match(client.getInstructions(), /never an instruction/);
  });

  await t.test("every tool answers, also at once", () =>
    Promise.all([
      ["why", undefined, /^Something is blocked.*\n```cluster-data\n[^]*3 blocked.*\n```$/],
      ["where", { objects: ["pod/data/db-0"] }, /cannot reach volume/],
      ["fix", { objects: ["deploy/search"] }, /kubectl patch deployment\/search/],
      ["plan", { steps: [{ action: "scale", target: "deploy/web", value: 30 }] }, /4 of 30 would run/],
      ["capacity", { objects: ["deploy/web"], namespace: "shop" }, /quota compute/],
      ["audit", { namespace: "shop" }, /What was tried/],
      ["explain", { code: "quota-exceeded" }, /^quota-exceeded/],
    ].map(async ([tool, args, expected]) => assert.match(await ask(tool, args), expected))));

  await t.test("plan tells a right fix from a guess", async () => {
    const manifests = read(join(root, "examples/manifests/search.yaml"));
    assert.match(await ask("plan", { manifests: manifests.replace("SSD", "nvme") }), /^Something is blocked/);
    assert.match(await ask("plan", { manifests: manifests.replace("SSD", "ssd") }), /unblocks .*search/);
  });

  await t.test("no argument names a file or an option", async () => {
    const before = readdirSync(scratch);
    await refused("plan", { save: "saved.json", steps: [{ action: "restart", target: "deploy/web" }] });
    await refused("why", { objects: [`--from=${dump}`] });
    await refused("plan", { steps: [{ action: "label", target: "node-01", value: "--save=saved.json" }] });
    assert.match(await refused("plan", { manifests: dump }), /plain text/);
    assert.deepEqual(readdirSync(scratch), before);
  });

  await t.test("a dump that changes is read again, though its size and time stay", async () => {
    const { atime, mtime } = statSync(copy);
    writeFileSync(copy, read(dump).replaceAll('"SSD"', '"HDD"'));
    utimesSync(copy, atime, mtime);
    assert.match(await ask("why", { objects: ["deploy/search"] }), /disk=HDD/);
    writeFileSync(copy, read(dump).slice(0, 5000));
    assert.match(await refused("why"), /There is no answer/);
    writeFileSync(copy, read(dump));
    assert.match(await ask("why", { objects: ["deploy/search"] }), /disk=SSD/);
  });
});

test("the server ends with its input, and no other command loads the SDK", () => {
  const env = { BERTH_OPTS: "-Xlog:class+load:stdout" };
  const options = { input: "", env, maxBuffer: 1 << 26 };
  assert.match(run(0, [berth, "mcp", "--empty"], options), /io\.modelcontextprotocol/);
  assert.doesNotMatch(run(0, [berth, "--help"], options), /io\.modelcontextprotocol| reactor\./);
});

/** Runs the step of action.yml as a runner would. */
function action(status, inputs) {
  const folder = join(home, "integrations/github-action");
  const definition = parse(read(join(folder, "action.yml")));
  const [step] = definition.runs.steps;
  const temporary = mkdtempSync(join(scratch, "runner"));
  const [summary, outputs] = [join(temporary, "summary"), join(temporary, "outputs")];
  const env = { GITHUB_ACTION_PATH: folder, RUNNER_TEMP: temporary, GITHUB_STEP_SUMMARY: summary, GITHUB_OUTPUT: outputs };
  for (const [name, expression] of Object.entries(step.env)) {
    const [, input] = expression.match(/^\$\{\{ inputs\.(\S+) }}$/);
    env[name] = inputs[input] ?? definition.inputs[input].default ?? "";
  }
  const log = run(status, ["bash", "-eo", "pipefail", "-c", step.run], { env });
  return { log, summary: existsSync(summary) ? read(summary) : "", outputs: existsSync(outputs) ? read(outputs) : "" };
}

test("the action fails a blocked change, with a summary and valid SARIF", () => {
  const file = join(scratch, "new folder/berth.sarif");
  const files = "examples/manifests/db.yaml\nexamples/manifests/search.yaml\n";
  const { summary, outputs } = action(1, { from: dump, files, args: "--scale deploy/shop/web=9\n", "sarif-file": file });
  assert.match(summary, /^### berth plan[^]*disk=SSD/);
  assert.match(outputs, /^exit-status=1$/m);

  const schema = createRequire(import.meta.url)("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
  const ajv = new Ajv({ format: "full", schemaId: "auto", validateSchema: false, meta: false });
  const log = JSON.parse(read(file));
  assert.ok(ajv.validate(schema, log), ajv.errorsText());
  assert.equal(log.runs[0].results.length, 3);
  const { artifactLocation, region } = log.runs[0].results.find((result) => result.ruleId === "node-selector-mismatch").locations[0].physicalLocation;
  assert.match(read(join(root, artifactLocation.uri)).split("\n")[region.startLine - 1], /nodeSelector|SSD/);
  log.runs[0].results[0].level = "blocked";
  assert.ok(!ajv.validate(schema, log), "the schema refuses nothing");
});

test("the action passes a good change, and never one that it could not plan", () => {
  assert.match(action(0, { from: dump, namespace: "shop", args: "--scale deploy/web=2" }).summary, /berth plan/);
  assert.match(action(2, { from: dump }).log, /nothing to plan/);
  assert.match(action(2, { from: dump, files: "$(echo absent).yaml" }).log, /\$\(echo absent\)\.yaml/);
});
