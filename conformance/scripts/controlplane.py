"""A real Kubernetes control plane on loopback: etcd, kube-apiserver, kube-controller-manager, kube-scheduler."""

import json
import os
import secrets
import signal
import socket
import subprocess
import sys
from pathlib import Path

from kube import Api, wait_until
from programs import binary

PARTS = ("etcd", "apiserver", "controllers", "scheduler", "standins")
GATES = [f"--feature-gates={gates}"] if (gates := os.environ.get("KUBE_FEATURE_GATES")) else []


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class ControlPlane:
    def __init__(self, folder, binder_sync="1s", server_flags=()):
        """The volume binder's own default is 15s; 1s makes small cases quick and overloads large ones."""
        self.binder_sync = binder_sync
        self.server_flags = server_flags
        self.folder = Path(folder).resolve()
        self.kubeconfig = self.folder / "kubeconfig"
        self.children = {}

    def up(self, without=()):
        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            self.start_apiserver()
            for part in ("controllers", "scheduler", "standins"):
                if part not in without:
                    self.start(part)
            if "controllers" not in without:
                api = Api(self.kubeconfig)
                wait_until(
                    lambda: api.call("GET", "/api/v1/namespaces/default/serviceaccounts/default"), "the controllers"
                )
        except BaseException:
            self.down()
            raise
        return self

    def down(self):
        for part in reversed(PARTS):
            self.stop(part)

    def start(self, part):
        """Starts one part again, after `stop`. etcd and the API server keep their ports and data."""
        if part in ("etcd", "apiserver"):
            self.spawn(part, *json.loads((self.folder / f"{part}.command").read_text()))
            self.wait_until_ready()
        else:
            getattr(self, "start_" + part)()

    def start_apiserver(self):
        port, client, peer, token = free_port(), free_port(), free_port(), secrets.token_hex(16)
        key, etcd = self.folder / "sa.key", f"http://127.0.0.1:{client}"
        subprocess.run(["openssl", "ecparam", "-name", "prime256v1", "-genkey", "-noout", "-out", key], check=True)
        (self.folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
        self.kubeconfig.write_text(
            json.dumps(
                {
                    "apiVersion": "v1",
                    "kind": "Config",
                    "current-context": "reference",
                    "clusters": [
                        {
                            "name": "reference",
                            "cluster": {"server": f"https://127.0.0.1:{port}", "insecure-skip-tls-verify": True},
                        }
                    ],
                    "users": [{"name": "admin", "user": {"token": token}}],
                    "contexts": [{"name": "reference", "context": {"cluster": "reference", "user": "admin"}}],
                }
            )
        )
        self.kubeconfig.chmod(0o600)
        self.spawn(
            "etcd",
            binary("etcd"),
            f"--data-dir={self.folder}/etcd",
            "--unsafe-no-fsync",
            "--election-timeout=100",
            "--heartbeat-interval=10",
            "--quota-backend-bytes=8000000000",
            f"--listen-client-urls={etcd}",
            f"--advertise-client-urls={etcd}",
            f"--listen-peer-urls=http://127.0.0.1:{peer}",
        )
        self.spawn(
            "apiserver",
            binary("kube-apiserver"),
            f"--etcd-servers={etcd}",
            f"--cert-dir={self.folder}/certs",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            f"--secure-port={port}",
            "--endpoint-reconciler-type=none",
            f"--token-auth-file={self.folder}/tokens.csv",
            "--authorization-mode=RBAC",
            "--service-cluster-ip-range=10.96.0.0/16",
            "--allow-privileged",
            *GATES,
            *(["--runtime-config=api/all=true"] if GATES else []),
            *self.server_flags,
            "--service-account-issuer=https://kubernetes.default.svc",
            f"--service-account-key-file={key}",
            f"--service-account-signing-key-file={key}",
        )
        self.wait_until_ready()

    def wait_until_ready(self):
        api = Api(self.kubeconfig)
        wait_until(lambda: api.call("GET", "/readyz") == "ok", f"kube-apiserver (see {self.folder}/apiserver.log)")

    def start_controllers(self):
        self.spawn(
            "controllers",
            binary("kube-controller-manager"),
            *self.client_flags(),
            *GATES,
            "--node-monitor-period=1s",
            "--node-monitor-grace-period=240h",
            "--node-startup-grace-period=240h",
            f"--pvclaimbinder-sync-period={self.binder_sync}",
            f"--flex-volume-plugin-dir={self.folder}/flex",
        )

    def start_scheduler(self, *flags):
        """A Pending pod keeps the message of its last attempt; a new scheduler judges them all again."""
        # Now and then the scheduler misses that a claim is bound. By default it would retry after any test's deadline.
        retry = "--pod-max-in-unschedulable-pods-duration=1m"
        self.spawn("scheduler", binary("kube-scheduler"), *self.client_flags(), "-v=1", retry, *GATES, *flags)
        log = self.folder / "scheduler.log"
        wait_until(lambda: "Starting Kubernetes Scheduler" in log.read_text(), f"kube-scheduler (see {log})")

    def start_standins(self):
        self.spawn("standins", sys.executable, "-B", Path(__file__).with_name("standins.py"), self.kubeconfig)

    def client_flags(self):
        return (
            f"--kubeconfig={self.kubeconfig}",
            "--leader-elect=false",
            "--secure-port=0",
            "--kube-api-qps=5000",
            "--kube-api-burst=5000",
        )

    def spawn(self, part, *command):
        (self.folder / f"{part}.command").write_text(json.dumps(command, default=str))
        with open(self.folder / f"{part}.log", "w") as log:
            self.children[part] = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
            )
        (self.folder / f"{part}.pid").write_text(str(self.children[part].pid))

    def stop(self, part):
        pid_file = self.folder / f"{part}.pid"
        if not pid_file.exists():
            return
        pid = int(pid_file.read_text())

        def alive():
            # The folder in its arguments shows that the id has not gone to another process since.
            listed = subprocess.run(["ps", "-ww", "-o", "args=", "-p", str(pid)], capture_output=True, text=True)
            return str(self.folder) in listed.stdout

        if alive():
            os.kill(pid, signal.SIGKILL)
        if part in self.children:
            self.children.pop(part).wait()
        wait_until(lambda: not alive(), f"{part} to end")
        pid_file.unlink()
