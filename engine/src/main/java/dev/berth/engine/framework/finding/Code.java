package dev.berth.engine.framework.finding;

/** The stable name of a root cause. Each has a page, which {@code berth explain} prints. */
public enum Code {
    // A pod has no node.
    NO_NODES,
    NODE_SELECTOR_MISMATCH,
    UNTOLERATED_TAINT,
    NODES_UNAVAILABLE,
    INSUFFICIENT_RESOURCES,
    TOO_MANY_PODS,
    HOST_PORT_TAKEN,
    SPREAD_UNSATISFIABLE,
    POD_AFFINITY_UNMET,
    POD_ANTI_AFFINITY,
    VOLUME_NODE_CONFLICT,
    VOLUME_IN_USE,
    ATTACH_LIMIT,
    SCHEDULING_GATED,
    PREEMPTION_PENDING,
    NOT_YET_SCHEDULED,
    OTHER_SCHEDULER,
    SCALE_UP_PENDING,
    NODE_GONE,
    KUBELET_REFUSED,
    CONTROL_PLANE_DOWN,

    // Pods are not created.
    QUOTA_EXCEEDED,
    QUOTA_NEEDS_RESOURCES,
    LIMIT_RANGE_VIOLATED,
    POD_SECURITY_VIOLATED,
    POLICY_DENIED,
    POLICY_BROKEN,
    SERVICE_ACCOUNT_MISSING,
    PRIORITY_CLASS_MISSING,
    RUNTIME_CLASS_MISSING,
    SECRET_NOT_MOUNTABLE,
    POD_INVALID,
    POD_NAME_TAKEN,
    NAMESPACE_UNAVAILABLE,
    CONTROLLER_PENDING,
    WEBHOOK_UNAVAILABLE,
    REFUSAL_OBSERVED,
    SUSPENDED,

    // A queue holds it back.
    QUEUED,
    QUEUE_MISSING,
    QUEUE_INACTIVE,
    QUEUE_UNSUITABLE,
    QUEUE_TOO_SMALL,

    // A pod gets no devices.
    DEVICE_CLAIM_UNUSABLE,
    DEVICE_CLASS_MISSING,
    DEVICE_REQUEST_BROKEN,
    NO_MATCHING_DEVICE,
    DEVICES_IN_USE,

    // A claim has no volume.
    CLAIM_MISSING,
    CLAIM_HAS_NO_CLASS,
    STORAGE_CLASS_MISSING,
    PROVISIONER_ABSENT,
    PROVISIONER_DOWN,
    PROVISIONING_FAILED,
    ACCESS_MODE_UNSUPPORTED,
    STORAGE_TOPOLOGY_CONFLICT,
    NO_STORAGE_CAPACITY,
    NO_MATCHING_VOLUME,
    NAMED_VOLUME_UNUSABLE,
    WAITING_FOR_CONSUMER,
    NODE_NAME_SKIPS_BINDING,
    BINDING_PENDING,

    // A volume or a bound claim is in trouble.
    CLAIM_LOST,
    CLAIM_TERMINATING,
    VOLUME_TERMINATING,
    VOLUME_RELEASED,
    VOLUME_FAILED,

    // A pod has a node, and does not run.
    VOLUME_ATTACHED_ELSEWHERE,
    VOLUME_MOUNT_FAILED,
    NODE_PLUGIN_MISSING,
    STUCK_ON_DEAD_NODE,
    POD_TERMINATING,
    SANDBOX_FAILED,
    CONFIG_MISSING,
    KUBELET_STALLED,

    IMAGE_PULL_FAILED,
    CONTAINER_CANNOT_START,
    OUT_OF_MEMORY,
    CRASH_LOOP,
    INIT_UNFINISHED,
    PROBE_FAILING,
    READINESS_GATE_UNMET,
    EVICTED,
    JOB_FAILED,
    NOT_READY,

    // It looks healthy, and is not.
    ROLLOUT_DEADLOCKED,
    DAEMONSET_EXCLUDED,
    AFFINITY_NO_LONGER_HOLDS,
    REPLACEMENT_REFUSED,
    RESIZE_PENDING,
    SERVICE_MISSING,
    NAMESPACE_TERMINATING,
    WORKLOAD_TERMINATING,

    // berth cannot tell.
    INCOMPLETE_INPUT,
    NOT_MODELLED,

    // A planned change would do harm.
    APPLY_REFUSED,
    DRAIN_BLOCKED,
    DATA_DELETED,
    EMPTY_DIR_LOST,
    SERVICE_DARK,
    DEPENDS_ON_TIE,
    NEVER_RESTS,
    UPGRADE_BREAKS,

    // It runs now, and would not come back.
    RESTART_STALLS,
    NODE_LOSS,
    ZONE_LOSS,
    NO_CONTROLLER,
    AUTOSCALER_OVER_QUOTA,
    CRONJOB_REFUSED,
    CLASS_LEFT_TO_DEFAULT,
    IMMEDIATE_ZONAL_BINDING,
    TOPOLOGY_LABEL_MISSING;

    /** Whether a suitable new node would end it. One does nothing for a pod whose own rules or volumes contradict. */
    public boolean isWantOfNodes() {
        return switch (this) {
            case NO_NODES,
                    NODE_SELECTOR_MISMATCH,
                    UNTOLERATED_TAINT,
                    NODES_UNAVAILABLE,
                    INSUFFICIENT_RESOURCES,
                    TOO_MANY_PODS,
                    HOST_PORT_TAKEN,
                    SPREAD_UNSATISFIABLE,
                    POD_ANTI_AFFINITY,
                    ATTACH_LIMIT -> true;
            default -> false;
        };
    }

    /** {@code quota-exceeded}. */
    public String id() {
        return Words.id(this);
    }
}
