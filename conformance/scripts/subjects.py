"""A plan for each subject of the model, which grows with `size`: the cluster, the manifests, and more arguments.

An argument that is a list stands for a file with that JSON.
"""

import scaleout
from manifests import manifest

SMALL = {"name": "main", "image": "shop/app:1", "resources": {"requests": {"cpu": "100m", "memory": "64Mi"}}}


def nodes(count):
    return scaleout.cluster("basic", count, 0)


def deployment(name, **pod):
    labels = {"app": name}
    template = {"metadata": {"labels": labels}, "spec": {"containers": [SMALL], **pod}}
    spec = {"replicas": 2, "selector": {"matchLabels": labels}, "template": template}
    return manifest("Deployment", name, "default", "apps/v1", spec=spec)


def job(name, labels=None, annotations=None, **spec):
    template = {
        "metadata": {"annotations": annotations or {}},
        "spec": {"restartPolicy": "Never", "containers": [SMALL]},
    }
    return manifest("Job", name, "default", "batch/v1", labels, spec={**spec, "template": template})


def completions(size):
    return nodes(10), [job("batch", annotations={"berth/run-time": "10s"}, completions=5 * size, parallelism=50)], []


def budgets(size, guarded=True):
    """A tenth of the nodes are drained."""
    names = [f"app-{i}" for i in range(size)]
    specs = {name: {"maxUnavailable": 1, "selector": {"matchLabels": {"app": name}}} for name in names if guarded}
    guards = [manifest("PodDisruptionBudget", name, "default", "policy/v1", spec=specs[name]) for name in specs]
    drains = [word for i in range(max(1, size // 100)) for word in ("--drain", f"node-{i}")]
    return nodes(max(3, size // 10)), [*map(deployment, names), *guards], drains


def services(size):
    names = [f"app-{i}" for i in range(size)]
    specs = {name: {"selector": {"app": name}, "ports": [{"port": 80}]} for name in names}
    fronts = [manifest("Service", name, "default", spec=specs[name]) for name in names]
    return nodes(size // 10), [*fronts, *map(deployment, names)], []


def references(size):
    """Each workload needs a ConfigMap, and one in a hundred lacks it."""
    names = [f"app-{i}" for i in range(size)]
    maps = [manifest("ConfigMap", name, "default", data={"MODE": "live"}) for name in names if not name.endswith("00")]
    users = [deployment(name, volumes=[{"name": "config", "configMap": {"name": name}}]) for name in names]
    return nodes(size // 10), [*maps, *users], []


def policies(size):
    cluster, applications = scaleout.world("basic", size // 2, 5 * size)
    return [*cluster, *scaleout.policies(50)], applications, []


def devices(size):
    return *scaleout.world("devices", size // 4, 2 * size), []


def queues(size):
    """The queue's quota admits half of the Jobs."""

    def kueue(kind, name, namespace=None, **spec):
        return manifest(kind, name, namespace, "kueue.x-k8s.io/v1beta2", spec=spec)

    quotas = [{"name": "cpu", "nominalQuota": f"{50 * size}m"}, {"name": "memory", "nominalQuota": "1Ti"}]
    group = {"coveredResources": ["cpu", "memory"], "flavors": [{"name": "default", "resources": quotas}]}
    cluster = [
        *nodes(size // 10),
        kueue("ResourceFlavor", "default"),
        kueue("ClusterQueue", "all", namespaceSelector={}, resourceGroups=[group]),
        kueue("LocalQueue", "batch", "default", clusterQueue="all"),
    ]
    return cluster, [job(f"job-{i}", {"kueue.x-k8s.io/queue-name": "batch"}, suspend=True) for i in range(size)], []


def pools(size):
    """About one new node for every ten pods."""
    cluster, types, workloads = scaleout.autoscaled(2 * size)
    return cluster, workloads, ["--instance-types", types]


SUBJECTS = {
    each.__name__: each for each in (completions, budgets, services, references, policies, devices, queues, pools)
}
