"""One scale-out, timed from creating the workloads until every pod has a node."""

import tempfile
import time

from controlplane import ControlPlane
from kube import Api, wait_until
from manifests import HOST, ZONE, ZONES, as_list, manifest, node, pinned, storage

WORKLOADS = ("basic", "spread", "anti-affinity", "local-volumes", "devices")
REPLICAS = 100
GPU = "gpu.example.com"


def devices(nodes, pods):
    """A quarter more devices than the pods need, a class for them, and a template that asks for a large one."""

    def resource(kind, name, namespace=None, **spec):
        return manifest(kind, name, namespace, "resource.k8s.io/v1", spec=spec)

    def selecting(expression):
        return [{"cel": {"expression": expression}}]

    gpus = [
        {"name": f"gpu-{i}", "attributes": {"index": {"int": i}}, "capacity": {"memory": {"value": "80Gi"}}}
        for i in range(-(-pods * 5 // (4 * nodes)))
    ]
    large = selecting(f"device.capacity['{GPU}'].memory.compareTo(quantity('40Gi')) >= 0")
    request = {"name": "gpu", "exactly": {"deviceClassName": GPU, "selectors": large}}
    return [
        resource("DeviceClass", GPU, selectors=selecting(f"device.driver == '{GPU}'")),
        resource("ResourceClaimTemplate", "one-gpu", "default", spec={"devices": {"requests": [request]}}),
        *(
            resource(
                "ResourceSlice",
                name,
                driver=GPU,
                nodeName=name,
                pool={"name": name, "generation": 1, "resourceSliceCount": 1},
                devices=gpus,
            )
            for name in (f"node-{i}" for i in range(nodes))
        ),
    ]


def cluster(workload, nodes, pods):
    ready = [{"type": "Ready", "status": "True"}]
    objects = [node(f"node-{i}", 32, "128Gi", zone=ZONES[i % 3], conditions=ready) for i in range(nodes)]
    if workload == "local-volumes":
        objects.append(
            storage(
                "StorageClass",
                "local",
                provisioner="kubernetes.io/no-provisioner",
                volumeBindingMode="WaitForFirstConsumer",
            )
        )
        objects += [
            manifest(
                "PersistentVolume",
                f"disk-{i}",
                status={"phase": "Available"},
                spec={
                    "storageClassName": "local",
                    "accessModes": ["ReadWriteOnce"],
                    "capacity": {"storage": "100Gi"},
                    "local": {"path": f"/mnt/disk-{i}"},
                    "nodeAffinity": pinned(HOST, f"node-{i % nodes}"),
                },
            )
            for i in range(pods)
        ]
    if workload == "devices":
        objects += devices(nodes, pods)
    return objects


def application(workload, i):
    labels = {"app": f"app-{i}"}
    selector = {"matchLabels": labels}
    requests = {"cpu": f"{100 + i % 7 * 50}m", "memory": f"{256 + i % 5 * 128}Mi"}
    pod = {"containers": [{"name": "main", "image": "shop/app:1", "resources": {"requests": requests}}]}
    spec = {"replicas": REPLICAS, "selector": selector, "template": {"metadata": {"labels": labels}, "spec": pod}}
    if workload == "spread":
        pod["topologySpreadConstraints"] = [
            {"topologyKey": key, "maxSkew": 1, "whenUnsatisfiable": rule, "labelSelector": selector}
            for key, rule in ((ZONE, "DoNotSchedule"), (HOST, "ScheduleAnyway"))
        ]
    if workload == "anti-affinity":
        pod["affinity"] = {
            "podAntiAffinity": {
                "requiredDuringSchedulingIgnoredDuringExecution": [{"topologyKey": HOST, "labelSelector": selector}]
            }
        }
    if workload == "devices":
        pod["resourceClaims"] = [{"name": "gpu", "resourceClaimTemplateName": "one-gpu"}]
        pod["containers"][0]["resources"]["claims"] = [{"name": "gpu"}]
    if workload == "local-volumes":
        claim = {
            "storageClassName": "local",
            "accessModes": ["ReadWriteOnce"],
            "resources": {"requests": {"storage": "50Gi"}},
        }
        spec.update(
            podManagementPolicy="Parallel", volumeClaimTemplates=[{"metadata": {"name": "data"}, "spec": claim}]
        )
    return manifest(
        "StatefulSet" if workload == "local-volumes" else "Deployment", labels["app"], "default", "apps/v1", spec=spec
    )


def world(workload, nodes, pods):
    return cluster(workload, nodes, pods), [application(workload, i) for i in range(pods // REPLICAS)]


def autoscaled(pods):
    """A NodePool without nodes, 800 machine types with prices, and workloads of which about ten pods share a node."""
    requirements = [{"key": "karpenter.kwok.sh/instance-cpu", "operator": "Lt", "values": ["33"]}]
    template = {"spec": {"nodeClassRef": {"group": "karpenter.kwok.sh", "name": "main"}, "requirements": requirements}}
    pool = manifest("NodePool", "general", None, "karpenter.sh/v1", spec={"template": template})
    types = [
        {
            "name": f"f{family}.{cpu}x",
            "architecture": ("amd64", "arm64")[family % 2],
            "resources": {"cpu": str(cpu), "memory": f"{cpu * 2 ** (1 + family % 3)}Gi"},
            "offerings": [
                {"zone": zone, "capacityType": usage, "price": round(cpu * (0.04 + family / 5000) * share, 4)}
                for zone in ZONES
                for usage, share in (("on-demand", 1), ("spot", 0.4))
            ],
        }
        for family in range(100)
        for cpu in (1, 2, 4, 8, 12, 16, 24, 32)
    ]
    workloads = [application(("basic", "basic", "spread", "anti-affinity")[i % 4], i) for i in range(pods // REPLICAS)]
    for i, workload in enumerate(workloads):
        requests = workload["spec"]["template"]["spec"]["containers"][0]["resources"]["requests"]
        requests.update(cpu=f"{2000 + i % 5 * 500}m", memory=f"{2 + i % 3 * 2}Gi")
    return [*cluster("basic", 3, 0), pool], types, workloads


def policies(count):
    """Bound policies that every pod meets, each with an expression of its own. A fifth read the pod's name."""
    rules = (
        "object.spec.containers.all(c, !c.image.startsWith('banned-{}.example.com/'))",
        "!has(object.spec.volumes) || object.spec.volumes.all(v, !has(v.hostPath) || v.hostPath.path == '/var/log/{}')",
        "object.metadata.?labels[?'tier-{}'].orValue('front') in ['front', 'back']",
        "object.spec.containers.all(c,"
        " quantity(c.resources.?requests.?cpu.orValue('0')).isLessThan(quantity('1{}00')))",
        "!object.metadata.name.startsWith('debug-{}')",
    )
    version = "admissionregistration.k8s.io/v1"
    pods = {
        "resourceRules": [
            {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE", "UPDATE"], "resources": ["pods"]}
        ]
    }
    objects = []
    for i in range(count):
        name = f"rule-{i}"
        policy = {"matchConstraints": pods, "validations": [{"expression": rules[i % len(rules)].format(i)}]}
        binding = {"policyName": name, "validationActions": ["Deny"]}
        for kind, spec in (("ValidatingAdmissionPolicy", policy), ("ValidatingAdmissionPolicyBinding", binding)):
            objects.append({"apiVersion": version, "kind": kind, "metadata": {"name": name}, "spec": spec})
    return objects


def write(folder, objects, applications):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "cluster.json").write_text(as_list(objects))
    (folder / "workloads.json").write_text(as_list(applications))


def race_real(objects, applications):
    """Rate limits are lifted, and no kubelet stand-in takes CPU from the control plane."""
    with tempfile.TemporaryDirectory() as scratch:
        plane = ControlPlane(scratch, binder_sync="15s").up(without=("standins",))
        try:
            return race(plane.kubeconfig, objects, applications)
        finally:
            plane.down()


def race(kubeconfig, objects, applications):
    api = Api(kubeconfig)
    for obj in objects:
        api.create(obj)
    wait_until(lambda: not any(n["spec"].get("taints") for n in api.list("nodes")), "ready nodes", 600)
    plural, start = applications[0]["kind"].lower() + "s", time.time()
    for obj in applications:
        api.create(obj)
    while True:
        made = sum(w.get("status", {}).get("replicas", 0) for w in api.list(plural))
        if (
            made == REPLICAS * len(applications)
            and not api.call("GET", "/api/v1/pods?fieldSelector=spec.nodeName=&limit=1")["items"]
        ):
            return time.time() - start
        if time.time() - start > 1500:
            raise SystemExit("not done after 1500 s")
        time.sleep(max(0.02, (time.time() - start) / 30))
