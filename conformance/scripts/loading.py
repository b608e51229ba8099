"""A real API server that holds a large cluster, to measure what reads one."""

import json
import os
import re
import tempfile
import urllib.request
from base64 import b64encode
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice

from controlplane import ControlPlane
from kube import KINDS, PLURALS, Api, path_of, wait_until
from measure import run

# As many as etcd takes in one transaction.
BATCH = 128
MAGIC = b"k8s\0"


def key_of(plural, namespace, name):
    return "/".join(filter(None, ("/registry", "minions" if plural == "nodes" else plural, namespace, name))).encode()


def write(plane, entries):
    command = json.loads((plane.folder / "etcd.command").read_text())
    etcd = next(word.split("=", 1)[1] for word in command if word.startswith("--listen-client-urls="))
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    puts = (
        {"requestPut": {"key": b64encode(key).decode(), "value": b64encode(value).decode()}} for key, value in entries
    )
    while batch := list(islice(puts, BATCH)):
        direct.open(f"{etcd}/v3/kv/txn", json.dumps({"success": batch}).encode()).close()


def varint(data, at):
    value = shift = 0
    while True:
        value, shift, at = value | (data[at] & 0x7F) << shift, shift + 7, at + 1
        if data[at - 1] < 0x80:
            return value, at


def parts(message, number):
    """The texts and messages that a protobuf message has under that number."""
    at = 0
    while at < len(message):
        tag, at = varint(message, at)
        size, at = varint(message, at)
        if tag & 7 == 2:
            if tag >> 3 == number:
                yield message[at : at + size]
            at += size


def field(number, content):
    size, head = len(content), bytearray([number << 3 | 2])
    while size >= 0x80:
        head.append(size & 0x7F | 0x80)
        size >>= 7
    return bytes(head) + bytes([size]) + content


def as_stored(api, plural):
    """The objects of the watch cache, each with its key, and encoded as the API server stores it."""
    connection = api.connect()
    accept = {"Accept": "application/vnd.kubernetes.protobuf"}
    connection.request("GET", path_of(plural) + "?resourceVersion=0", headers={**api.headers, **accept})
    body = connection.getresponse().read()
    prefix, kind, _ = KINDS[plural]
    header = MAGIC + field(1, field(1, prefix.split("/", 2)[2].encode()) + field(2, kind.encode()))
    for item in parts(next(parts(body[len(MAGIC) :], 2)), 2):
        meta = next(parts(item, 1))
        yield key_of(plural, next(parts(meta, 3)).decode(), next(parts(meta, 1)).decode()), header + field(2, item)


def fill(plane, objects):
    """Writes straight to etcd, in seconds where the API takes minutes.

    The API server reads JSON there too, but more slowly than the protobuf that it stores itself.
    So it is asked to encode each object, and that takes the JSON's place.
    """
    api, last = Api(plane.kubeconfig), {}

    def entry(obj):
        meta, plural = obj["metadata"], PLURALS[obj["kind"]]
        meta.pop("resourceVersion", None)
        where = plural, meta.get("namespace"), meta["name"]
        last[plural] = key_of(*where), path_of(*where)
        return key_of(*where), json.dumps(obj).encode()

    def is_cached(path):
        return api.call("GET", path + "?resourceVersion=0") == api.call("GET", path)

    write(plane, map(entry, objects))
    for plural, (key, path) in last.items():
        wait_until(partial(is_cached, path), f"the watch cache of {plural}")
        stored = dict(as_stored(api, plural))
        # The cache has them all once it has the one that is written last.
        stored[key] = stored.pop(key)
        write(plane, stored.items())
        wait_until(partial(is_cached, path), f"the watch cache of {plural}")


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
