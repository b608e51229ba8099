// The MCP server and the Helm and k9s plugins, against real Kubernetes on loopback.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import test, { after, before } from "node:test";
import { parse } from "yaml";
import { connect, home, root, run, scratch, until } from "./harness.mjs";

const cluster = join(root, "conformance/scripts/cluster");
const plane = join(scratch, "plane");
const kubeconfig = join(plane, "kubeconfig");
const env = { KUBECONFIG: kubeconfig, HOME: scratch, COLUMNS: "200" };
const which = (program) => run(0, [cluster, "which", program]).trim();
const [KUBECTL, HELM] = [which("kubectl"), which("helm")];
const kubectl = (words, input) => run(0, [KUBECTL, ...words.split(" ")], { env, input });
const helm = (status, words, options) => run(status, [HELM, ...words.split(" ")], { env, ...options });
const charts = "conformance/src/test/charts";
let context;

before(() => {
  run(0, [cluster, "up", plane]);
  context = kubectl("config current-context").trim();
  kubectl("apply -f -", `---
    {apiVersion: v1, kind: List, items: [
      {apiVersion: v1, kind: Node, metadata: {name: a, labels: {kubernetes.io/hostname: a}}, status: {capacity: {cpu: 4, pods: 110}}},
      {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: local},
       provisioner: rancher.io/local-path, volumeBindingMode: WaitForFirstConsumer},
      {apiVersion: apps/v1, kind: Deployment, metadata: {name: lost}, spec: {selector: {matchLabels: {app: lost}}, template: {
        metadata: {labels: {app: lost}}, spec: {nodeSelector: {disk: ssd}, containers: [{name: app, image: app}]}}}}]}`);
  run(0, [HELM, "plugin", "install", join(home, "integrations/helm")], { env });
  helm(0, `install shop ${charts}/notes -n shop --create-namespace --set claim=kept --wait --timeout=60s`);
});
after(() => run(0, [cluster, "down", plane]));

test("Helm plans a first install, also of a chart that brings its own definitions", () => {
  const fresh = helm(0, `berth upgrade --install -n fresh --create-namespace second ${charts}/notes`);
  assert.match(fresh, /Helm installs release second[^]*fresh\/notes +new -> 1 of 1/);
  assert.match(helm(0, `berth install store ${charts}/store --no-hooks`), /default\/store +new -> 2 of 2[^]*without lookups/);
  assert.doesNotMatch(kubectl("get namespaces,customresourcedefinitions,secrets -A"), /fresh|shelves|store/);
});

test("Helm plans an upgrade with the user's own flags, and changes nothing", () => {
  const upgrade = `berth upgrade shop ${charts}/notes -n shop --kube-context ${context}`;
  assert.match(helm(0, `${upgrade} --reuse-values --set tag=2 --wait --dry-run=none`), /Helm upgrades release shop.*1 configured.*1 hook run/);
  // Without --reuse-values, the claim's name falls back to the chart's default.
  const report = JSON.parse(helm(1, `${upgrade} --set tag=2 --no-hooks -- -o json`).match(/^{[^]*^}/m)[0]);
  assert.deepEqual(report.findings.map((finding) => finding.code), ["data-deleted"]);
  assert.equal(report.plan.steps[0].objects.hooks, undefined);

  assert.match(helm(2, `${upgrade} --description`), /needs an argument/);
  assert.match(helm(2, `${upgrade} --kube-token secret`), /only through a kubeconfig/);
  assert.equal(JSON.parse(helm(0, "history shop -n shop -o json")).length, 1);
});

const PATH = `${join(home, "bin")}:${process.env.PATH}`;
const k9sPlugins = join(home, "integrations/k9s/berth.yaml");
const shown = { "berth-why": /\[node-selector-mismatch]/, "berth-fix": /1\. .*proven/, "berth-where": /has no label disk/, "berth-drain": /Played on a copy[^]*drain/ };

test("each command of the k9s plugin runs", () => {
  for (const [name, plugin] of Object.entries(parse(readFileSync(k9sPlugins, "utf8")).plugins)) {
    const NAME = plugin.scopes.includes("nodes") ? "a" : "lost";
    const values = { KUBECONFIG: kubeconfig, CONTEXT: context, NAMESPACE: "default", RESOURCE_NAME: "deployments", NAME };
    const words = plugin.args.map((word) => word.replace(/\$(\w+)/g, (_, variable) => values[variable]));
    assert.match(run(0, [plugin.command, ...words], { env: { PATH } }), shown[name]);
  }
});

test("the real k9s runs them on its keys", { skip: !process.env.K9S && "set K9S to the program; it also needs tmux" }, async (t) => {
  const config = join(scratch, "k9s");
  cpSync(k9sPlugins, join(config, "k9s/plugins/berth.yaml"));
  const tmux = (...words) => run(0, ["tmux", "-S", join(scratch, "tmux"), ...words], { env: { ...env, PATH, XDG_CONFIG_HOME: config, XDG_DATA_HOME: config } });
  const sees = (pattern) => until(pattern, () => pattern.test(tmux("capture-pane", "-p")));
  tmux("new-session", "-d", "-x", "200", "-y", "50", process.env.K9S, "--splashless", "-n", "default", "-c", "deployments");
  t.after(() => tmux("kill-server"));
  for (const [key, name] of [["Y", "berth-why"], ["Q", "berth-fix"], ["W", "berth-where"]]) {
    await sees(/Why stuck[^]*lost/);
    tmux("send-keys", key);
    await sees(shown[name]);
    tmux("send-keys", "q");
  }
  await sees(/Why stuck/);
  tmux("send-keys", ":pods", "Enter");
  await sees(/(?=[^]*Why stuck)(?=[^]*Proven fixes)(?=[^]*Where it fits)[^]*lost-.*Pending/);
  tmux("send-keys", ":nodes", "Enter");
  await sees(/Plan a drain[^]*Ready/);
  tmux("send-keys", "Y");
  await sees(shown["berth-drain"]);
});

test("the MCP server follows the cluster, and says so when it cannot", async (t) => {
  const { ask, refused } = await connect(t, ["--kubeconfig", kubeconfig, "--request-timeout", "5s"]);
  assert.match(await ask("why"), /default\/lost.*disk=ssd/);
  // A kind that is read only for a plan comes from the same server.
  assert.match(await ask("plan", { manifests: "{apiVersion: example.com/v1, kind: Shelf, metadata: {name: s}}" }), /apply-refused/);

  kubectl("label node a disk=ssd");
  await until("the pod to run", async () => /Nothing is stuck/.test(await ask("why")));

  run(0, [cluster, "stop", plane, "apiserver"]);
  await until("the outage to show", () => refused("why").then((text) => /could not be read/.test(text), () => false));
});
