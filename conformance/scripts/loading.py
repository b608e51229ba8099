"""A real API server that holds a large cluster, to measure what reads one."""

import base64
import json
import os
import re
import tempfile
import urllib.request
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice

from controlplane import ControlPlane
from kube import PLURALS, Api, path_of, wait_until
from measure import run

# As many as etcd takes in one transaction.
BATCH = 128


def put(obj):
    meta, plural = obj["metadata"], PLURALS[obj["kind"]]
    meta.pop("resourceVersion", None)
    key = "/".join(
        filter(None, ("/registry", "minions" if plural == "nodes" else plural, meta.get("namespace"), meta["name"]))
    )
    text = json.dumps(obj, separators=(",", ":"))
    return {
        "requestPut": {
            "key": base64.b64encode(key.encode()).decode(),
            "value": base64.b64encode(text.encode()).decode(),
        }
    }


def fill(plane, objects):
    """Writes straight to etcd, in seconds where the API takes minutes. The API server learns of it by its own watches."""
    command = json.loads((plane.folder / "etcd.command").read_text())
    etcd = next(word.split("=", 1)[1] for word in command if word.startswith("--listen-client-urls="))
    direct, puts = urllib.request.build_opener(urllib.request.ProxyHandler({})), map(put, objects)
    while batch := list(islice(puts, BATCH)):
        direct.open(f"{etcd}/v3/kv/txn", json.dumps({"success": batch}).encode()).close()
    api = Api(plane.kubeconfig)
    # This read waits for the watch cache, or fails, and by then the cache holds all pods.
    revision = api.call("GET", path_of("namespaces") + "?limit=1")["metadata"]["resourceVersion"]
    fresh = f"?fieldSelector=spec.nodeName=none&resourceVersionMatch=NotOlderThan&resourceVersion={revision}"
    wait_until(lambda: api.call("GET", path_of("pods") + fresh), "the watch cache")


@contextmanager
def loaded(objects):
    """Until the block ends. No controller runs, so the objects stay as they are."""
    with tempfile.TemporaryDirectory() as scratch:
        plane = ControlPlane(scratch).up(without=("controllers", "scheduler", "standins"))
        try:
            fill(plane, objects)
            yield plane
        finally:
            plane.down()


def cpu_seconds(plane):
    """What the API server and etcd have used so far."""
    ticks = 0
    for part in ("apiserver", "etcd"):
        with open(f"/proc/{plane.children[part].pid}/stat") as stat:
            ticks += sum(map(int, stat.read().rsplit(")", 1)[1].split()[11:13]))
    return ticks / os.sysconf("SC_CLK_TCK")


def reads(plane):
    """How many reads the API server has answered so far, and with how many bytes, by its own count."""
    metrics = Api(plane.kubeconfig).call("GET", "/metrics")
    lines = re.findall(r'^apiserver_response_sizes_(count|sum){(.*verb="(?:GET|LIST)".*)} (.*)', metrics, re.MULTILINE)
    return [
        sum(float(value) for name, labels, value in lines if name == wanted and "/metrics" not in labels)
        for wanted in ("count", "sum")
    ]


@dataclass(frozen=True)
class Served:
    seconds: float
    client_seconds: float
    server_seconds: float
    requests: float
    megabytes: float


def served(plane, command, prints):
    """Runs a client, and says what it cost the server too."""
    requests, size = reads(plane)
    before = cpu_seconds(plane)
    timed = run(*command, exits=(0, 1), prints=prints, env={"KUBECONFIG": str(plane.kubeconfig)})
    # The kernel counts in hundredths, and a ratio needs more than none.
    used = max(cpu_seconds(plane) - before, 0.01)
    more, larger = reads(plane)
    return Served(timed.seconds, timed.cpu_seconds, used, more - requests, (larger - size) / 1e6)
