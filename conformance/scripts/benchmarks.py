"""The benchmarks. Each row runs berth and its peer, and yields comparisons."""

import itertools
import json
import os
import statistics
import subprocess
import tempfile
import time
from contextlib import contextmanager
from functools import cached_property, partial
from hashlib import sha256
from pathlib import Path
from subprocess import PIPE

import loading
import scaleout
import subjects
from controlplane import ControlPlane, free_port
from kube import Api, path_of
from largecluster import NAMESPACES, SHAPES
from manifests import manifest
from measure import Comparison, in_turns, megabytes, run, running, seconds
from programs import binary

SCRIPTS = Path(__file__).resolve().parent
ROOT = SCRIPTS.parent.parent
JAVA = f"{os.environ['JAVA_HOME']}/bin/java" if os.environ.get("JAVA_HOME") else "java"
PACKAGE = "dev.berth.conformance.bench."


def rendered_chart(components):
    """What `helm template` prints for a namespace, and five objects for each component."""
    objects = [manifest("Namespace", "shop")]
    for name in (f"part-{number}" for number in range(components)):
        labels = {"app.kubernetes.io/instance": "shop", "app.kubernetes.io/name": name}
        container = {
            "name": "app",
            "image": f"{name}:1",
            "envFrom": [{"configMapRef": {"name": name}}, {"secretRef": {"name": name}}],
            "resources": {"requests": {"cpu": "10m", "memory": "16Mi"}},
        }
        template = {"metadata": {"labels": labels}, "spec": {"serviceAccountName": name, "containers": [container]}}
        workload = {"replicas": 2, "selector": {"matchLabels": labels}, "template": template}
        objects += [
            manifest("ServiceAccount", name, labels=labels),
            manifest("ConfigMap", name, labels=labels, data={"MODE": "live"}),
            manifest("Secret", name, labels=labels, stringData={"TOKEN": "none"}),
            manifest("Service", name, labels=labels, spec={"selector": labels, "ports": [{"port": 80}]}),
            manifest("Deployment", name, version="apps/v1", labels=labels, spec=workload),
        ]
    return "".join(f"---\n# Source: shop/templates/all.yaml\n{json.dumps(each)}\n" for each in objects)


class Bench:
    def __init__(self, rounds, slow_rounds, small, inputs):
        self.rounds, self.slow_rounds = rounds, slow_rounds
        self.largest, self.tenth = (100, 50) if small else (5000, 500)
        self.race_nodes, self.race_pods = (100, 200) if small else (1000, 5000)
        self.subject_size = 500 if small else 2000
        self.small = small
        generator = b"".join((SCRIPTS / name).read_bytes() for name in ("bigdump", "largecluster.py", "manifests.py"))
        self.inputs = inputs.resolve() / sha256(generator).hexdigest()[:8]
        self.inputs.mkdir(parents=True, exist_ok=True)
        self.plain_runs = {}

    def rows(self):
        return {
            "why-json": self.why_json,
            "why-stream": self.why_stream,
            "why-yaml": self.why_yaml,
            "why-small": self.why_small,
            "live-all": self.live_all,
            "live-one": self.live_one,
            "mcp-warm": self.mcp_warm,
            **{f"race-{name}": partial(self.race, name) for name in scaleout.WORKLOADS},
            "policies": self.policies,
            "autoscaler": self.autoscaler,
            "start": self.start,
            "guard": self.guard,
            "growth": self.growth,
            **{f"subject-{name}": partial(self.subject, name) for name in subjects.SUBJECTS},
            "drain": self.drain,
            "plan-chart": self.plan_chart,
            "plan-largest": self.plan_largest,
            **{f"shape-{name}": partial(self.shape, name) for name in SHAPES if name != "plain"},
            "inner-loops": self.inner_loops,
        }

    def prepare(self):
        print("running", self.berth, "and", self.java[0])
        dumps = [(self.largest, shape, "compact") for shape in SHAPES]
        for dump in [(self.largest,), (self.tenth,), (self.tenth, "plain", "yaml"), (50, "plain", "compact"), *dumps]:
            print(self.dump(*dump), flush=True)

    @cached_property
    def berth(self):
        """The installed launcher, which ./berth builds."""
        if "BERTH" in os.environ:
            return os.environ["BERTH"]
        subprocess.run([ROOT / "berth", "--version"], check=True, stdout=subprocess.DEVNULL)
        return ROOT / "target/launcher/bin/berth"

    @cached_property
    def java(self):
        """The command that runs a class of the conformance module."""
        build = "mvn -q -B -Pbench -DskipTests -Dassembly.skipAssembly -Dmaven.javadoc.skip -Dmaven.source.skip package"
        subprocess.run(build.split(), cwd=ROOT, check=True, stdout=2)
        folder = ROOT / "conformance/target/bench"
        return JAVA, "-XX:+UseSerialGC", "-cp", f"{folder}/test-classes:{(folder / 'classpath').read_text()}"

    def dump(self, nodes, shape="plain", form="json"):
        file = self.inputs / f"{shape}-{nodes}.{form.replace('compact', 'compact.json')}"
        if not file.exists():
            with open(f"{file}.part", "w") as part:
                flags = [] if form == "json" else [f"--{form}"]
                subprocess.run([SCRIPTS / "bigdump", str(nodes), "--shape", shape, *flags], stdout=part, check=True)
            os.rename(part.name, file)
        return file

    def why(self, dump):
        return partial(run, self.berth, "why", "-o", "json", "--from", dump, exits=(1,), prints="team-0/stuck-0")

    def plan(self, dump):
        change = ("-n", "team-2", "--scale", "deployment/app-2=35")
        return partial(run, self.berth, "plan", "--from", dump, *change, exits=(0, 1), prints="app-2")

    def audit(self, dump):
        return partial(run, self.berth, "audit", "-o", "json", "--from", dump, exits=(0, 1), prints='"findings"')

    def why_json(self):
        dump, work = self.dump(self.largest), f"`why -o json`, {self.largest} nodes"
        ours, theirs = in_turns(self.rounds, self.why(dump), partial(run, "jq", "empty", dump))
        yield Comparison(work, "`jq empty`", seconds(ours), seconds(theirs), 0.4)
        yield Comparison(work + ", resident", "1 GB", megabytes(ours), [1024], 1, "MB")

    def why_stream(self):
        """jq reads each text from a plain file."""
        plain, different = self.dump(self.largest), self.dump(self.largest, "all-different")
        packed = Path(f"{plain}.gz")
        if not packed.exists():
            subprocess.run(["gzip", "--keep", plain], check=True)

        def piped(dump):
            line = 'cat "$1" | "$0" why -o json --from -'
            return partial(run, "sh", "-c", line, self.berth, dump, exits=(1,), prints="team-0/stuck-0")

        for dump, ways in (
            (plain, {"from a pipe": piped(plain), "from gzip": self.why(packed)}),
            (different, {"from a pipe, every pod different": piped(different)}),
        ):
            theirs, *sides = in_turns(self.rounds, partial(run, "jq", "empty", dump), *ways.values())
            for way, ours in zip(ways, sides, strict=True):
                work = f"`why -o json`, {self.largest} nodes {way}"
                yield Comparison(work, "`jq empty`", seconds(ours), seconds(theirs), 0.3)
                yield Comparison(work + ", resident", "1 GB", megabytes(ours), [1024], 1, "MB")

    def why_yaml(self):
        dump = self.dump(self.tenth, form="yaml")
        ours, theirs = in_turns(self.rounds, self.why(dump), partial(run, *self.java, PACKAGE + "YamlEvents", dump))
        yield Comparison(
            f"`why`, {self.tenth} nodes as YAML", "snakeyaml-engine's events", seconds(ours), seconds(theirs), 2
        )

    def why_small(self):
        dump = ROOT / "recordings/cases/mission-taint-and-pinned-volume/snapshot.json"
        why = partial(run, self.berth, "why", "--from", dump, exits=(1,), prints="volume-node-conflict")
        classes = self.java[-1].split(":")[0]
        ours, theirs = in_turns(5 * self.rounds, why, partial(run, JAVA, "-cp", classes, PACKAGE + "Empty"))
        yield Comparison("`why`, a recorded case", "an empty Java program", seconds(ours), seconds(theirs), 8)

    def mcp_warm(self):
        """From a server's second question on. It works each answer out anew."""
        dump = self.dump(self.tenth)
        cold = partial(run, self.berth, "why", "--from", dump, exits=(1,), prints="team-0/stuck-0")
        with subprocess.Popen([self.berth, "mcp", "--from", dump], stdin=PIPE, stdout=PIPE, text=True) as server:
            numbers = itertools.count()

            def send(method, **fields):
                print(json.dumps({"jsonrpc": "2.0", "method": method, **fields}), file=server.stdin, flush=True)

            def request(method, params, prints):
                begun = time.perf_counter()
                send(method, id=next(numbers), params=params)
                if prints not in (answer := server.stdout.readline()):
                    raise SystemExit(f"berth mcp answered {method} without {prints!r}: {answer[:500]}")
                return time.perf_counter() - begun

            client = {"name": "bench", "version": "1"}
            request("initialize", {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}, "berth")
            send("notifications/initialized")

            def why(**arguments):
                return request("tools/call", {"name": "why", "arguments": arguments}, "team-0/stuck-0")

            why()
            brief, full, theirs = in_turns(self.rounds, why, partial(why, detail="full"), cold)
        work = f"`why` in a running `mcp`, {self.tenth} nodes"
        yield Comparison(work, "`why`", brief, seconds(theirs), 0.2)
        yield Comparison(work + ", with every fix", "`why`", full, seconds(theirs))

    @contextmanager
    def live(self):
        """Gives a function that compares berth with kubectl, each by its arguments and a text that it must print."""
        nodes = 150 if self.small else 1000
        # Its version decides whether the API server can answer a list from the watch cache.
        etcd = subprocess.check_output([binary("etcd"), "--version"], text=True).splitlines()[0].split()[-1]

        def compare(work, ours, peer, theirs, target, rounds):
            work = f"{work}, live, {nodes} nodes, etcd {etcd}"
            sides = in_turns(
                rounds,
                partial(loading.served, plane, (self.berth, *ours[0]), ours[1]),
                partial(loading.served, plane, (*kubectl, *theirs[0]), theirs[1]),
            )
            yield Comparison(work, peer, *map(seconds, sides), target)
            for what, field, unit in (
                ("requests", "requests", ""),
                ("bytes sent", "megabytes", "MB"),
                ("the server's CPU time", "server_seconds", "s"),
                ("the client's CPU time", "client_seconds", "s"),
            ):
                samples = ([getattr(each, field) for each in side] for side in sides)
                yield Comparison(f"{work}: {what}", peer, *samples, unit=unit)

        with loading.loaded(SHAPES["managed-fields"](nodes)) as plane:
            # These runs fill kubectl's cache of discovery, and let the server settle.
            kubectl = (binary("kubectl"), f"--cache-dir={plane.folder}/cache")
            loading.served(plane, (*kubectl, "get", "nodes"), "node-0")
            loading.served(plane, (self.berth, "why", "-A"), "stuck-0")
            yield compare

    def live_all(self):
        ours, theirs = (("why", "-A"), "stuck-0"), (("get", "pods", "-A", "-o", "json"), "stuck-0")
        with self.live() as compare:
            yield from compare("`why -A`", ours, "`kubectl get pods -A -o json`", theirs, 0.1, self.rounds)

    def live_one(self):
        # Of the Deployments that are stuck, every third has a selector that no node meets.
        with self.live() as compare:
            for state, name, answer in (("stuck", "stuck-2", "(proven"), ("healthy", "app-2", "Nothing is stuck")):
                named = (f"deploy/{name}", "-n", "team-2")
                ours, theirs = (("why", *named), answer), (("describe", *named), "Pod Template")
                yield from compare(f"`why deploy/NAME`, {state}", ours, "`kubectl describe`", theirs, 15, self.rounds)
            last = ("-n", f"team-{NAMESPACES - 1}")
            ours, theirs = (("why", *last), "Nothing is stuck"), (("get", "pods", *last), "Running")
            yield from compare("`why -n NAME`, healthy", ours, "`kubectl get pods`", theirs, None, self.rounds)

    def plan_scale_out(self, workload, nodes, pods, env=None):
        folder = self.inputs / f"{workload}-{nodes}-{pods}"
        scaleout.write(folder, *scaleout.world(workload, nodes, pods))
        files = ("--from", folder / "cluster.json", "-f", folder / "workloads.json")
        return partial(run, self.berth, "plan", *files, prints="new -> 100 of 100", env=env)

    def policies(self):
        workload, nodes, pods = next(iter(scaleout.WORKLOADS)), self.race_nodes, self.race_pods
        plain = self.plan_scale_out(workload, nodes, pods)
        file = self.inputs / "policies.json"
        file.write_text(scaleout.as_list(scaleout.policies(50)))
        guarded = partial(plain, "--from", file)
        ours, theirs = in_turns(self.rounds, guarded, plain)
        yield Comparison(
            f"`plan`, {pods} pods under 50 policies", "the same without", seconds(ours), seconds(theirs), 1.5
        )

    def autoscaler(self):
        pods, folder = (200 if self.small else 2000), self.inputs / "autoscaler"
        objects, types, workloads = scaleout.autoscaled(pods)
        scaleout.write(folder, objects, workloads)
        listed, saved, grown = (folder / f"{name}.json" for name in ("types", "saved", "grown"))
        listed.write_text(json.dumps(types))
        plan = partial(run, self.berth, "plan", "-f", folder / "workloads.json", "--instance-types", listed)
        adding = partial(plan, "--from", folder / "cluster.json", prints="new nodes")
        saved.unlink(missing_ok=True)
        adding("--save", saved)
        nodes = [each for each in json.loads(saved.read_text())["items"] if each["kind"] == "Node"]
        grown.write_text(scaleout.as_list([*nodes, objects[-1]]))
        ours, theirs = in_turns(self.rounds, adding, partial(plan, "--from", grown, prints="new -> 100 of 100"))
        work = f"`plan`, {pods} pods that need {len(nodes) - 3} new nodes of {len(types)} types"
        yield Comparison(work, "the same with the nodes there", seconds(ours), seconds(theirs), 2)
        ours, theirs = ([one.cpu_seconds for one in runs] for runs in (ours, theirs))
        yield Comparison(work + ", CPU time", "the same with the nodes there", ours, theirs, 2)

    @contextmanager
    def serving(self):
        with tempfile.TemporaryDirectory() as scratch:
            kubeconfig = Path(scratch, "kubeconfig")
            with running(self.berth, "serve", "--write-kubeconfig", kubeconfig, ready=kubeconfig.exists):
                yield kubeconfig

    def race(self, workload):
        # The real binder goes through every volume for each claim, and cannot finish the full size.
        nodes, pods = self.race_nodes, self.race_pods
        if workload == "local-volumes" and not self.small:
            nodes, pods = nodes // 5, pods // 5
        if workload == "devices" and not self.small:
            nodes, pods = 250, 2000
        world = scaleout.world(workload, nodes, pods)

        def serve():
            with self.serving() as kubeconfig:
                return scaleout.race(kubeconfig, *world)

        plan, served = in_turns(self.rounds, self.plan_scale_out(workload, nodes, pods), serve)
        real = [scaleout.race_real(*world) for _ in range(self.slow_rounds)]
        work = f"{workload}, {pods} pods on {nodes} nodes"
        least = 50 if (nodes, pods) == (self.race_nodes, self.race_pods) else 20
        yield Comparison(f"`plan`, {work}", "real Kubernetes", seconds(plan), real, least, faster=True)
        yield Comparison(f"`serve`, {work}", "real Kubernetes", served, real, 10, faster=True)

    def start(self):
        def serve():
            begun = time.perf_counter()
            with self.serving() as kubeconfig:
                Api(kubeconfig).list("namespaces")
                return time.perf_counter() - begun

        def cluster_up():
            with tempfile.TemporaryDirectory() as scratch:
                try:
                    return run(SCRIPTS / "cluster", "up", scratch).seconds
                finally:
                    run(SCRIPTS / "cluster", "down", scratch)

        fresh = subprocess.run([*self.java, PACKAGE + "FreshCluster"], check=True, stdout=subprocess.PIPE).stdout
        ours, theirs = in_turns(self.rounds, serve, cluster_up)
        yield Comparison("`serve`, to its first answer", "`cluster up`", ours, theirs, 0.4)
        yield Comparison(
            "a fresh cluster in a warm JUnit run", "`cluster up`", json.loads(fresh), theirs, 50, faster=True
        )

    def guard(self):
        with tempfile.TemporaryDirectory() as scratch:
            plane = ControlPlane(scratch, binder_sync="15s").up(without=("standins",))
            try:
                scaling = Scaling(plane, self.race_nodes, 10 if self.small else 200)
                ours, theirs = in_turns(self.rounds, partial(scaling.guarded, self.berth), scaling.slowest)
            finally:
                plane.down()
        yield Comparison(
            f"`kubectl scale` under `guard`, 99th percentile, {self.race_nodes} nodes",
            "without `guard`",
            ours,
            theirs,
            2,
        )

    def growth(self):
        large, tenth, at_largest = self.dump(self.largest), self.dump(self.tenth), {}
        for command, most in ((self.why, 12), (self.plan, 12), (self.audit, 30)):
            ours, theirs = in_turns(self.rounds, command(large), command(tenth))
            work, peer = f"`{command.__name__}`, {self.largest} nodes", f"{self.tenth} nodes"
            at_largest[command.__name__] = seconds(ours)
            yield Comparison(work, peer, seconds(ours), seconds(theirs), most)
            yield Comparison(work + ", resident", peer, megabytes(ours), megabytes(theirs), most, "MB")
        yield Comparison(f"`audit`, {self.largest} nodes", "`why`", at_largest["audit"], at_largest["why"], 4)

    def plan_subject(self, name, cluster, manifests, arguments):
        scaleout.write(self.inputs / name, cluster, manifests)
        files = ("--from", self.inputs / name / "cluster.json", "-f", self.inputs / name / "workloads.json")
        for i, argument in enumerate(arguments):
            if isinstance(argument, list):
                arguments[i] = self.inputs / name / f"argument-{i}.json"
                arguments[i].write_text(json.dumps(argument))
        return partial(run, self.berth, "plan", *files, *arguments, exits=(0, 1), prints="new -> ")

    def subject(self, name):
        sizes = (self.subject_size, self.subject_size // 10)
        sides = (self.plan_subject(f"{name}-{size}", *subjects.SUBJECTS[name](size)) for size in sizes)
        ours, theirs = in_turns(self.rounds, *sides)
        yield Comparison(f"`plan`, {name}, size {sizes[0]}", f"size {sizes[1]}", seconds(ours), seconds(theirs), 10)

    def drain(self):
        size = self.subject_size
        sides = (self.plan_subject(f"drain-{has}", *subjects.budgets(size, guarded=has)) for has in (True, False))
        ours, theirs = in_turns(self.rounds, *sides)
        yield Comparison(f"`plan --drain` under {size} budgets", "the same without", seconds(ours), seconds(theirs))

    def plan_chart(self):
        snapshot, chart = self.inputs / f"snapshot-{self.tenth}.json", self.inputs / "chart.yaml"
        run(self.berth, "snapshot", "--from", self.dump(self.tenth), "-o", snapshot)
        chart.write_text(rendered_chart(components=60))
        plan = partial(run, self.berth, "plan", "--from", snapshot, "-n", "shop", "-f", chart, prints="Helm installs")
        ours, theirs = ([one.cpu_seconds for one in runs] for runs in in_turns(self.rounds, plan, self.why(snapshot)))
        yield Comparison(f"`plan`, a chart of 300 objects, {self.tenth} nodes, CPU time", "`why`", ours, theirs, 1.5)

    def plan_largest(self):
        sides = [
            self.plan_scale_out("basic", nodes, 30 * nodes, {"BERTH_OPTS": "-Xmx2g"})
            for nodes in (self.largest, self.tenth)
        ]
        ours, theirs = in_turns(self.slow_rounds, *sides)
        work = f"`plan`, {30 * self.largest} pods on {self.largest} nodes in a 2 GB heap"
        yield Comparison(work, f"{30 * self.tenth} on {self.tenth}", seconds(ours), seconds(theirs))

    def shape(self, name):
        for command in (self.why, self.plan):
            if command not in self.plain_runs:
                (self.plain_runs[command],) = in_turns(self.rounds, command(self.dump(self.largest, form="compact")))
            (ours,) = in_turns(self.slow_rounds, command(self.dump(self.largest, name, "compact")))
            theirs = self.plain_runs[command]
            work, most = f"`{command.__name__}`, {name}, {self.largest} nodes", 2 if name == "preemption" else None
            yield Comparison(work, "the plain dump", seconds(ours), seconds(theirs), most)

    def inner_loops(self):
        dumps, results = (
            [str(self.dump(nodes, form="compact")) for nodes in (self.largest, 50)],
            self.inputs / "jmh.json",
        )
        brief = ["-wi", "1", "-i", "2"] if self.small else []
        run(
            *self.java,
            "org.openjdk.jmh.Main",
            "-foe",
            "true",
            "-p",
            "dump=" + ",".join(dumps),
            "-rf",
            "json",
            "-rff",
            results,
            *brief,
        )
        samples = {
            (r["benchmark"].rsplit(".", 1)[1], r["params"]["dump"]): r["primaryMetric"]["rawData"][0]
            for r in json.loads(results.read_text())
        }
        for name in dict.fromkeys(name for name, _ in samples):
            yield Comparison(
                f"JMH `{name}`, {self.largest} nodes", "50 nodes", *(samples[name, dump] for dump in dumps), unit="µs"
            )


class Scaling:
    """One Deployment under a quota on a real control plane, scaled up a replica at a time."""

    def __init__(self, plane, nodes, steps):
        self.api, self.kubeconfig, self.steps = Api(plane.kubeconfig), plane.kubeconfig, steps
        self.scale = (
            binary("kubectl"),
            f"--kubeconfig={plane.kubeconfig}",
            f"--cache-dir={plane.folder}/cache",
            "scale",
            "deployment/app-0",
        )
        quota = manifest("ResourceQuota", "compute", "default", spec={"hard": {"cpu": "100"}})
        for obj in (*scaleout.cluster("basic", nodes, 0), quota, scaleout.application("basic", 0)):
            self.api.create(obj)

    def slowest(self):
        self.api.call("PATCH", path_of("deployments", "default", "app-0"), {"spec": {"replicas": 0}})
        self.api.rest(2)
        times = [run(*self.scale, f"--replicas={count + 1}").seconds for count in range(self.steps)]
        return statistics.quantiles(times, n=100, method="inclusive")[98]

    def warns(self):
        tried = subprocess.run([*self.scale, "--replicas=5000", "--dry-run=server"], capture_output=True, text=True)
        return "quota compute" in tried.stderr

    def guarded(self, berth):
        address = f"127.0.0.1:{free_port()}"
        with running(
            berth,
            "guard",
            "--kubeconfig",
            self.kubeconfig,
            "--listen",
            address,
            "--register-url",
            f"https://{address}",
            ready=self.warns,
        ):
            return self.slowest()
