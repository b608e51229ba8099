"""A minimal Kubernetes API client for a loopback server, configured from a kubeconfig."""

import base64
import http.client
import json
import ssl
import subprocess
import tempfile
import threading
import time
from urllib.parse import urlparse

from programs import VERSION, binary

ADMISSION = "/apis/admissionregistration.k8s.io/v1"
# plural -> (API prefix, kind, namespaced): every kind that bears on placement.
KINDS = {
    "namespaces": ("/api/v1", "Namespace", False),
    "nodes": ("/api/v1", "Node", False),
    "priorityclasses": ("/apis/scheduling.k8s.io/v1", "PriorityClass", False),
    "runtimeclasses": ("/apis/node.k8s.io/v1", "RuntimeClass", False),
    "storageclasses": ("/apis/storage.k8s.io/v1", "StorageClass", False),
    "csidrivers": ("/apis/storage.k8s.io/v1", "CSIDriver", False),
    "csinodes": ("/apis/storage.k8s.io/v1", "CSINode", False),
    "csistoragecapacities": ("/apis/storage.k8s.io/v1", "CSIStorageCapacity", True),
    "volumeattachments": ("/apis/storage.k8s.io/v1", "VolumeAttachment", False),
    "persistentvolumes": ("/api/v1", "PersistentVolume", False),
    "persistentvolumeclaims": ("/api/v1", "PersistentVolumeClaim", True),
    "deviceclasses": ("/apis/resource.k8s.io/v1", "DeviceClass", False),
    "resourceslices": ("/apis/resource.k8s.io/v1", "ResourceSlice", False),
    "resourceclaimtemplates": ("/apis/resource.k8s.io/v1", "ResourceClaimTemplate", True),
    "resourceclaims": ("/apis/resource.k8s.io/v1", "ResourceClaim", True),
    "resourcequotas": ("/api/v1", "ResourceQuota", True),
    "limitranges": ("/api/v1", "LimitRange", True),
    "serviceaccounts": ("/api/v1", "ServiceAccount", True),
    "services": ("/api/v1", "Service", True),
    "poddisruptionbudgets": ("/apis/policy/v1", "PodDisruptionBudget", True),
    "validatingadmissionpolicies": (ADMISSION, "ValidatingAdmissionPolicy", False),
    "validatingadmissionpolicybindings": (ADMISSION, "ValidatingAdmissionPolicyBinding", False),
    "validatingwebhookconfigurations": (ADMISSION, "ValidatingWebhookConfiguration", False),
    "mutatingwebhookconfigurations": (ADMISSION, "MutatingWebhookConfiguration", False),
    "deployments": ("/apis/apps/v1", "Deployment", True),
    "replicasets": ("/apis/apps/v1", "ReplicaSet", True),
    "statefulsets": ("/apis/apps/v1", "StatefulSet", True),
    "daemonsets": ("/apis/apps/v1", "DaemonSet", True),
    "controllerrevisions": ("/apis/apps/v1", "ControllerRevision", True),
    "jobs": ("/apis/batch/v1", "Job", True),
    "pods": ("/api/v1", "Pod", True),
    "events": ("/api/v1", "Event", True),
}
CHANGING = (
    "nodes",
    "pods",
    "persistentvolumes",
    "persistentvolumeclaims",
    "resourcequotas",
    "serviceaccounts",
    "namespaces",
    "poddisruptionbudgets",
    "deployments",
    "replicasets",
    "statefulsets",
    "daemonsets",
    "jobs",
)
PLURALS = {kind: plural for plural, (_, kind, _) in KINDS.items()}


class ApiError(Exception):
    def __init__(self, status, body):
        super().__init__(f"{status}: {body[:400]}")
        self.status = status


def wait_until(condition, what, seconds=180, pause=0.1):
    deadline = time.time() + seconds
    while time.time() < deadline:
        try:
            if condition():
                return
        except (OSError, ApiError):
            pass
        time.sleep(pause)
    raise SystemExit(f"gave up waiting for {what}")


def path_of(plural, namespace=None, name=None):
    prefix, _, namespaced = KINDS[plural]
    scope = f"/namespaces/{namespace}" if namespaced and namespace else ""
    return f"{prefix}{scope}/{plural}" + (f"/{name}" if name else "")


def object_path(plural, obj):
    return path_of(plural, obj["metadata"].get("namespace"), obj["metadata"]["name"])


class Api:
    def __init__(self, kubeconfig):
        view = [binary("kubectl"), f"--kubeconfig={kubeconfig}", "config", "view", "--raw", "--flatten", "-o", "json"]
        config = json.loads(subprocess.run(view, check=True, stdout=subprocess.PIPE).stdout)
        user = config["users"][0].get("user") or {} if config.get("users") else {}
        self.url = urlparse(config["clusters"][0]["cluster"]["server"])
        if self.url.hostname not in ("127.0.0.1", "localhost", "::1"):
            raise SystemExit(f"{kubeconfig} is not a loopback cluster; refusing to use it")
        self.headers = {"Authorization": "Bearer " + user["token"]} if "token" in user else {}
        self.tls = ssl._create_unverified_context()
        if "client-certificate-data" in user:
            with tempfile.NamedTemporaryFile() as pem:
                pem.write(b"\n".join(base64.b64decode(user[f"client-{k}-data"]) for k in ("certificate", "key")))
                pem.flush()
                self.tls.load_cert_chain(pem.name)
        self.local = threading.local()

    def connect(self, timeout=120):
        if self.url.scheme == "https":
            return http.client.HTTPSConnection(self.url.hostname, self.url.port, context=self.tls, timeout=timeout)
        return http.client.HTTPConnection(self.url.hostname, self.url.port, timeout=timeout)

    def call(self, method, path, body=None):
        media = "application/merge-patch+json" if method == "PATCH" else "application/json"
        for last_try in (False, True):
            try:
                if not getattr(self.local, "connection", None):
                    self.local.connection = self.connect()
                data = None if body is None else json.dumps(body).encode()
                self.local.connection.request(method, path, data, {**self.headers, "Content-Type": media})
                reply = self.local.connection.getresponse()
                text = reply.read().decode()
                break
            except (OSError, http.client.HTTPException):
                self.local.connection = None
                if last_try:
                    raise
        if reply.status >= 400:
            raise ApiError(reply.status, text)
        return json.loads(text) if text.startswith("{") else text

    def list(self, plural):
        return self.call("GET", path_of(plural)).get("items") or []

    def create(self, obj):
        return self.call("POST", path_of(PLURALS[obj["kind"]], obj["metadata"].get("namespace", "default")), obj)

    def objects(self):
        """Every object that bears on placement."""
        found = [
            {"apiVersion": prefix.split("/", 2)[2], "kind": kind, **item}
            for plural, (prefix, kind, _) in KINDS.items()
            if "resource.k8s.io" not in prefix or int(VERSION.split(".")[1]) >= 34
            for item in self.list(plural)
            if plural != "serviceaccounts" or not item["metadata"]["namespace"].startswith("kube-")
        ]
        for item in found:
            item["metadata"].pop("managedFields", None)
        return found

    def rest(self, quiet):
        """Waits until nothing that controllers write, events aside, has changed for `quiet` seconds."""
        last, since, deadline = None, time.time(), time.time() + 120 + quiet
        while time.time() - since < quiet:
            if time.time() > deadline:
                raise SystemExit("the cluster never came to rest")
            state = [(o["metadata"]["uid"], o["metadata"]["resourceVersion"]) for p in CHANGING for o in self.list(p)]
            if state != last:
                last, since = state, time.time()
            time.sleep(quiet / 4)

    def watch(self, plural):
        """Yields (type, object) for what exists now and for every later change."""
        connection = self.connect(timeout=None)
        connection.request("GET", path_of(plural) + "?watch=1&resourceVersion=0", headers=self.headers)
        for line in connection.getresponse():
            event = json.loads(line)
            yield event["type"], event["object"]
