package dev.berth.engine.core.model;

import dev.berth.engine.core.json.JsonObject;
import java.util.HashMap;
import java.util.Map;

/** The kinds that the core and the framework name. A control plane's {@code KindSpec}s say which kinds it has. */
public final class Kinds {
    private static final Map<String, Kind<?>> BY_NAME = new HashMap<>();
    private static final String STORAGE = "storage.k8s.io/v1";
    private static final String ADMISSION = "admissionregistration.k8s.io/v1";

    public static final Kind<Namespace> NAMESPACE =
            registered(Kind.global("v1", "Namespace", Namespace.class, Namespace::new, "ns")
                    .called("namespace"));
    public static final Kind<Node> NODE =
            registered(Kind.global("v1", "Node", Node.class, Node::new, "no").called("node"));
    public static final Kind<PriorityClass> PRIORITY_CLASS = registered(
            Kind.global("scheduling.k8s.io/v1", "PriorityClass", PriorityClass.class, PriorityClass::new, "pc"));
    public static final Kind<RuntimeClass> RUNTIME_CLASS =
            registered(Kind.global("node.k8s.io/v1", "RuntimeClass", RuntimeClass.class, RuntimeClass::new));
    public static final Kind<StorageClass> STORAGE_CLASS =
            registered(Kind.global(STORAGE, "StorageClass", StorageClass.class, StorageClass::new, "sc")
                    .called("class"));
    public static final Kind<CsiDriver> CSI_DRIVER =
            registered(Kind.global(STORAGE, "CSIDriver", CsiDriver.class, CsiDriver::new));
    public static final Kind<CsiNode> CSI_NODE =
            registered(Kind.global(STORAGE, "CSINode", CsiNode.class, CsiNode::new));
    public static final Kind<StorageCapacity> STORAGE_CAPACITY =
            registered(Kind.namespaced(STORAGE, "CSIStorageCapacity", StorageCapacity.class, StorageCapacity::new));
    public static final Kind<VolumeAttachment> VOLUME_ATTACHMENT =
            registered(Kind.global(STORAGE, "VolumeAttachment", VolumeAttachment.class, VolumeAttachment::new));
    public static final Kind<PersistentVolume> VOLUME =
            registered(Kind.global("v1", "PersistentVolume", PersistentVolume.class, PersistentVolume::new, "pv")
                    .called("volume"));
    public static final Kind<PersistentVolumeClaim> CLAIM = registered(Kind.namespaced(
                    "v1", "PersistentVolumeClaim", PersistentVolumeClaim.class, PersistentVolumeClaim::new, "pvc")
            .called("claim"));
    public static final Kind<ResourceQuota> QUOTA =
            registered(Kind.namespaced("v1", "ResourceQuota", ResourceQuota.class, ResourceQuota::new, "quota")
                    .called("quota"));
    public static final Kind<LimitRange> LIMIT_RANGE =
            registered(Kind.namespaced("v1", "LimitRange", LimitRange.class, LimitRange::new, "limits"));
    public static final Kind<ServiceAccount> SERVICE_ACCOUNT =
            registered(Kind.namespaced("v1", "ServiceAccount", ServiceAccount.class, ServiceAccount::new, "sa"));
    public static final Kind<Service> SERVICE =
            registered(Kind.namespaced("v1", "Service", Service.class, Service::new, "svc"));
    public static final Kind<PodDisruptionBudget> DISRUPTION_BUDGET = registered(Kind.namespaced(
                    "policy/v1", "PodDisruptionBudget", PodDisruptionBudget.class, PodDisruptionBudget::new, "pdb")
            .called("budget"));
    public static final Kind<Deployment> DEPLOYMENT =
            registered(Kind.namespaced("apps/v1", "Deployment", Deployment.class, Deployment::new, "deploy"));
    public static final Kind<ReplicaSet> REPLICA_SET =
            registered(Kind.namespaced("apps/v1", "ReplicaSet", ReplicaSet.class, ReplicaSet::new, "rs"));
    public static final Kind<StatefulSet> STATEFUL_SET =
            registered(Kind.namespaced("apps/v1", "StatefulSet", StatefulSet.class, StatefulSet::new, "sts"));
    public static final Kind<DaemonSet> DAEMON_SET =
            registered(Kind.namespaced("apps/v1", "DaemonSet", DaemonSet.class, DaemonSet::new, "ds"));
    public static final Kind<Job> JOB = registered(Kind.namespaced("batch/v1", "Job", Job.class, Job::new));
    public static final Kind<CronJob> CRON_JOB =
            registered(Kind.namespaced("batch/v1", "CronJob", CronJob.class, CronJob::new, "cj"));
    public static final Kind<ControllerRevision> CONTROLLER_REVISION = registered(
            Kind.namespaced("apps/v1", "ControllerRevision", ControllerRevision.class, ControllerRevision::new));
    public static final Kind<OtherObject> AUTOSCALER = registered(Kind.namespaced(
            "autoscaling/v2",
            "HorizontalPodAutoscaler",
            OtherObject.class,
            json -> new OtherObject(Kinds.AUTOSCALER, json),
            "hpa"));
    public static final Kind<WebhookConfiguration> MUTATING_WEBHOOKS = registered(Kind.global(
            ADMISSION,
            "MutatingWebhookConfiguration",
            WebhookConfiguration.class,
            json -> new WebhookConfiguration(Kinds.MUTATING_WEBHOOKS, json)));
    public static final Kind<WebhookConfiguration> VALIDATING_WEBHOOKS = registered(Kind.global(
            ADMISSION,
            "ValidatingWebhookConfiguration",
            WebhookConfiguration.class,
            json -> new WebhookConfiguration(Kinds.VALIDATING_WEBHOOKS, json)));
    public static final Kind<OtherObject> VALIDATING_POLICY = registered(Kind.global(
            ADMISSION,
            "ValidatingAdmissionPolicy",
            OtherObject.class,
            json -> new OtherObject(Kinds.VALIDATING_POLICY, json)));
    public static final Kind<OtherObject> VALIDATING_POLICY_BINDING = registered(Kind.global(
            ADMISSION,
            "ValidatingAdmissionPolicyBinding",
            OtherObject.class,
            json -> new OtherObject(Kinds.VALIDATING_POLICY_BINDING, json)));
    public static final Kind<OtherObject> MUTATING_POLICY =
            Kind.other(ADMISSION, "MutatingAdmissionPolicy", "mutatingadmissionpolicies", false);
    public static final Kind<OtherObject> MUTATING_POLICY_BINDING =
            Kind.other(ADMISSION, "MutatingAdmissionPolicyBinding", "mutatingadmissionpolicybindings", false);
    public static final Kind<Pod> POD =
            registered(Kind.namespaced("v1", "Pod", Pod.class, Pod::new, "po").called("pod"));
    public static final Kind<Event> EVENT = registered(Kind.namespaced("v1", "Event", Event.class, Event::new, "ev"));

    private Kinds() {}

    /** The kind of that group and name. Only a control plane can give a view to one that is not named here. */
    public static Kind<?> of(String apiVersion, String name, boolean namespacedIfUnknown) {
        Kind<?> known = BY_NAME.get(name);
        if (known != null && known.group().equals(Kind.groupOf(apiVersion))) {
            return known;
        }
        return Kind.other(apiVersion, name, Kind.pluralOf(name), namespacedIfUnknown);
    }

    /** The typed view of any object. */
    public static KubeObject view(JsonObject json) {
        boolean namespaced = !json.object("metadata").string("namespace").isEmpty();
        return of(json.string("apiVersion"), json.string("kind"), namespaced).view(json);
    }

    private static <T extends KubeObject> Kind<T> registered(Kind<T> kind) {

        BY_NAME.put(kind.name(), kind);
        return kind;
    }
}
