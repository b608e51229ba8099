package dev.berth.engine.plugins;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.MachineType;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.ControlPlane;
import dev.berth.engine.core.state.FeatureGates;
import dev.berth.engine.core.state.MachineTypes;
import dev.berth.engine.core.state.Plugin;
import dev.berth.engine.framework.admission.Absence;
import dev.berth.engine.framework.admission.DryRuns;
import dev.berth.engine.framework.admission.KindSpec;
import dev.berth.engine.framework.admission.Read;
import dev.berth.engine.framework.diagnosis.ReplacementRisk;
import dev.berth.engine.framework.scheduler.SchedulerConfiguration;
import dev.berth.engine.framework.scheduler.SchedulingQueue;
import dev.berth.engine.plugins.affinity.AddedAffinityConstraint;
import dev.berth.engine.plugins.affinity.AffinityDrift;
import dev.berth.engine.plugins.affinity.Evictor;
import dev.berth.engine.plugins.affinity.InterPodAffinity;
import dev.berth.engine.plugins.affinity.NodeAffinity;
import dev.berth.engine.plugins.affinity.NodeName;
import dev.berth.engine.plugins.affinity.PodAffinityConstraint;
import dev.berth.engine.plugins.affinity.PodAntiAffinityConstraint;
import dev.berth.engine.plugins.affinity.SelectorConstraint;
import dev.berth.engine.plugins.affinity.SelectorRemedy;
import dev.berth.engine.plugins.autoscaling.AutoscalerRules;
import dev.berth.engine.plugins.autoscaling.PoolAssumptions;
import dev.berth.engine.plugins.autoscaling.PoolRemedy;
import dev.berth.engine.plugins.autoscaling.Provisioner;
import dev.berth.engine.plugins.autoscaling.ReplicaBounds;
import dev.berth.engine.plugins.autoscaling.ScaleDownRules;
import dev.berth.engine.plugins.autoscaling.ScaleUps;
import dev.berth.engine.plugins.autoscaling.groups.ClusterAutoscaler;
import dev.berth.engine.plugins.autoscaling.groups.ComputeClassAdmission;
import dev.berth.engine.plugins.autoscaling.groups.GroupMinimums;
import dev.berth.engine.plugins.autoscaling.karpenter.Karpenter;
import dev.berth.engine.plugins.autoscaling.karpenter.PoolPins;
import dev.berth.engine.plugins.controlplane.ExpiredLeases;
import dev.berth.engine.plugins.customresources.CustomResources;
import dev.berth.engine.plugins.customresources.DefinitionRules;
import dev.berth.engine.plugins.devices.ClaimController;
import dev.berth.engine.plugins.devices.DeviceAssumptions;
import dev.berth.engine.plugins.devices.DeviceClaims;
import dev.berth.engine.plugins.devices.DeviceDrivers;
import dev.berth.engine.plugins.devices.DeviceKinds;
import dev.berth.engine.plugins.devices.DeviceMatchConstraint;
import dev.berth.engine.plugins.devices.DeviceUseConstraint;
import dev.berth.engine.plugins.devices.DynamicResources;
import dev.berth.engine.plugins.disruption.BudgetRemedy;
import dev.berth.engine.plugins.disruption.BudgetRules;
import dev.berth.engine.plugins.disruption.DisruptionController;
import dev.berth.engine.plugins.disruption.HeldDrains;
import dev.berth.engine.plugins.images.ImageLocality;
import dev.berth.engine.plugins.limitranges.LimitRangeRules;
import dev.berth.engine.plugins.limitranges.LimitRanger;
import dev.berth.engine.plugins.managed.AdmissionSwitch;
import dev.berth.engine.plugins.managed.ExtendedResourceToleration;
import dev.berth.engine.plugins.managed.ManagedClusters;
import dev.berth.engine.plugins.managed.PodNodeSelector;
import dev.berth.engine.plugins.managed.PodTolerationRestriction;
import dev.berth.engine.plugins.namespaces.HeldNamespaces;
import dev.berth.engine.plugins.namespaces.NamespaceController;
import dev.berth.engine.plugins.namespaces.NamespaceLifecycle;
import dev.berth.engine.plugins.namespaces.NamespaceRules;
import dev.berth.engine.plugins.network.IngressRules;
import dev.berth.engine.plugins.network.NetworkPolicyRules;
import dev.berth.engine.plugins.nodes.Kubelet;
import dev.berth.engine.plugins.nodes.NodeAssumptions;
import dev.berth.engine.plugins.nodes.NodeFaults;
import dev.berth.engine.plugins.nodes.NodeLifecycle;
import dev.berth.engine.plugins.nodes.NodeRules;
import dev.berth.engine.plugins.nodes.NodeSupply;
import dev.berth.engine.plugins.nodes.PodCollector;
import dev.berth.engine.plugins.nodes.PodsOnNodes;
import dev.berth.engine.plugins.openshift.SecurityContextConstraints;
import dev.berth.engine.plugins.operators.OperatorAssumptions;
import dev.berth.engine.plugins.operators.OperatorPods;
import dev.berth.engine.plugins.owners.GarbageCollector;
import dev.berth.engine.plugins.owners.HeldWorkloads;
import dev.berth.engine.plugins.pods.PodKinds;
import dev.berth.engine.plugins.podsecurity.PodSecurity;
import dev.berth.engine.plugins.policy.MutatingAdmissionPolicy;
import dev.berth.engine.plugins.policy.PolicyAssumptions;
import dev.berth.engine.plugins.policy.PolicyRefusals;
import dev.berth.engine.plugins.policy.PolicySafeguard;
import dev.berth.engine.plugins.policy.ValidatingAdmissionPolicy;
import dev.berth.engine.plugins.ports.HostPortConstraint;
import dev.berth.engine.plugins.ports.NodePorts;
import dev.berth.engine.plugins.priority.Priority;
import dev.berth.engine.plugins.priority.PriorityClassRules;
import dev.berth.engine.plugins.queues.Kueue;
import dev.berth.engine.plugins.queues.KueueController;
import dev.berth.engine.plugins.queues.KueueWebhook;
import dev.berth.engine.plugins.queues.QueueAssumptions;
import dev.berth.engine.plugins.queues.QueueRemedy;
import dev.berth.engine.plugins.queues.QueuedWork;
import dev.berth.engine.plugins.quota.QuotaController;
import dev.berth.engine.plugins.quota.QuotaRules;
import dev.berth.engine.plugins.quota.QuotaSafeguard;
import dev.berth.engine.plugins.quota.ResourceQuotaAdmission;
import dev.berth.engine.plugins.rbac.RbacRules;
import dev.berth.engine.plugins.references.ConfigRules;
import dev.berth.engine.plugins.references.HookProducts;
import dev.berth.engine.plugins.references.MissingReferences;
import dev.berth.engine.plugins.references.ReferenceAssumptions;
import dev.berth.engine.plugins.release.ReleaseAssumptions;
import dev.berth.engine.plugins.resources.NodeResourcesBalancedAllocation;
import dev.berth.engine.plugins.resources.NodeResourcesFit;
import dev.berth.engine.plugins.resources.PendingResizes;
import dev.berth.engine.plugins.resources.RoomConstraint;
import dev.berth.engine.plugins.runtimeclasses.RuntimeClassRules;
import dev.berth.engine.plugins.runtimeclasses.RuntimeClasses;
import dev.berth.engine.plugins.serviceaccounts.ServiceAccounts;
import dev.berth.engine.plugins.services.DarkServices;
import dev.berth.engine.plugins.services.EndpointSlice;
import dev.berth.engine.plugins.services.EndpointSlices;
import dev.berth.engine.plugins.services.Fronts;
import dev.berth.engine.plugins.services.Ingress;
import dev.berth.engine.plugins.services.LoadBalancers;
import dev.berth.engine.plugins.services.MissingServices;
import dev.berth.engine.plugins.services.Route;
import dev.berth.engine.plugins.services.ServiceAddresses;
import dev.berth.engine.plugins.services.ServiceRules;
import dev.berth.engine.plugins.spread.PodTopologySpread;
import dev.berth.engine.plugins.spread.SkewConstraint;
import dev.berth.engine.plugins.startup.FailedJobs;
import dev.berth.engine.plugins.startup.NodeSideAssumptions;
import dev.berth.engine.plugins.startup.RepeatedEvictions;
import dev.berth.engine.plugins.startup.Shortfalls;
import dev.berth.engine.plugins.startup.StartUpAssumptions;
import dev.berth.engine.plugins.startup.StartUpRemedy;
import dev.berth.engine.plugins.startup.StartUps;
import dev.berth.engine.plugins.startup.Twins;
import dev.berth.engine.plugins.startup.UnfinishedWork;
import dev.berth.engine.plugins.taints.DefaultTolerationSeconds;
import dev.berth.engine.plugins.taints.NodeUnschedulable;
import dev.berth.engine.plugins.taints.TaintConstraint;
import dev.berth.engine.plugins.taints.TaintEviction;
import dev.berth.engine.plugins.taints.TaintSafeguard;
import dev.berth.engine.plugins.taints.TaintToleration;
import dev.berth.engine.plugins.volumes.Attachments;
import dev.berth.engine.plugins.volumes.ClaimBinder;
import dev.berth.engine.plugins.volumes.DefaultStorageClass;
import dev.berth.engine.plugins.volumes.EphemeralClaims;
import dev.berth.engine.plugins.volumes.PersistentVolumeClaimResize;
import dev.berth.engine.plugins.volumes.Protection;
import dev.berth.engine.plugins.volumes.Provisioners;
import dev.berth.engine.plugins.volumes.VolumeAssumptions;
import dev.berth.engine.plugins.volumes.VolumeKinds;
import dev.berth.engine.plugins.volumes.VolumeLifecycle;
import dev.berth.engine.plugins.volumes.diagnosis.ClaimExaminer;
import dev.berth.engine.plugins.volumes.diagnosis.ClaimRisks;
import dev.berth.engine.plugins.volumes.diagnosis.PodClaims;
import dev.berth.engine.plugins.volumes.diagnosis.StorageHazards;
import dev.berth.engine.plugins.volumes.diagnosis.UnseenProvisioner;
import dev.berth.engine.plugins.volumes.diagnosis.VolumeExaminer;
import dev.berth.engine.plugins.volumes.remedy.DataSafeguard;
import dev.berth.engine.plugins.volumes.remedy.VolumeConstraint;
import dev.berth.engine.plugins.volumes.remedy.VolumeNudger;
import dev.berth.engine.plugins.volumes.remedy.VolumeRemedy;
import dev.berth.engine.plugins.volumes.scheduling.NodeVolumeLimits;
import dev.berth.engine.plugins.volumes.scheduling.VolumeBinding;
import dev.berth.engine.plugins.volumes.scheduling.VolumeRestrictions;
import dev.berth.engine.plugins.volumes.scheduling.VolumeZone;
import dev.berth.engine.plugins.webhooks.AskedServer;
import dev.berth.engine.plugins.webhooks.SuspectWebhooks;
import dev.berth.engine.plugins.webhooks.WebhookAssumptions;
import dev.berth.engine.plugins.webhooks.WebhookCalls;
import dev.berth.engine.plugins.webhooks.WebhookKinds;
import dev.berth.engine.plugins.webhooks.WebhookRefusals;
import dev.berth.engine.plugins.witnesses.Witnesses;
import dev.berth.engine.plugins.workloads.RefusedRevisions;
import dev.berth.engine.plugins.workloads.ReplicationControllers;
import dev.berth.engine.plugins.workloads.WorkloadAssumptions;
import dev.berth.engine.plugins.workloads.WorkloadKinds;
import dev.berth.engine.plugins.workloads.daemonset.DaemonSetController;
import dev.berth.engine.plugins.workloads.daemonset.DaemonSetRemedy;
import dev.berth.engine.plugins.workloads.daemonset.IdleDaemonSets;
import dev.berth.engine.plugins.workloads.deployment.DeploymentController;
import dev.berth.engine.plugins.workloads.deployment.PausedDeployments;
import dev.berth.engine.plugins.workloads.deployment.RefusedResizes;
import dev.berth.engine.plugins.workloads.deployment.ReplicaSetController;
import dev.berth.engine.plugins.workloads.deployment.RolloutRemedy;
import dev.berth.engine.plugins.workloads.job.CronJobs;
import dev.berth.engine.plugins.workloads.job.JobController;
import dev.berth.engine.plugins.workloads.job.RefusedRuns;
import dev.berth.engine.plugins.workloads.job.SuspendedJobs;
import dev.berth.engine.plugins.workloads.statefulset.StatefulSetController;
import dev.berth.engine.plugins.workloads.statefulset.TakenNames;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The one list of all that berth models. Within each part the order is Kubernetes' own, and it matters. */
public final class Standard {
    public static final ControlPlane CONTROL_PLANE = new ControlPlane(
            FeatureGates.DEFAULT,
            Stream.of(
                            kinds(),
                            admission(),
                            scheduler(),
                            controllers(),
                            constraints(),
                            diagnosis(),
                            remedies(),
                            assumptions())
                    .flatMap(List::stream)
                    .toList());

    private Standard() {}

    /** What is referred to comes before what refers to it. */
    private static List<Plugin> kinds() {
        return List.of(
                NamespaceRules.KIND,
                NodeRules.KIND,
                PriorityClassRules.KIND,
                RuntimeClassRules.KIND,
                VolumeKinds.STORAGE_CLASS,
                VolumeKinds.CSI_DRIVER,
                VolumeKinds.CSI_NODE,
                VolumeKinds.STORAGE_CAPACITY,
                VolumeKinds.VOLUME_ATTACHMENT,
                VolumeKinds.VOLUME,
                VolumeKinds.CLAIM,
                DeviceKinds.CLASS,
                DeviceKinds.SLICE,
                DeviceKinds.TAINT_RULE,
                DeviceKinds.TEMPLATE,
                DeviceKinds.CLAIM,
                QuotaRules.KIND,
                LimitRangeRules.KIND,
                ServiceAccounts.KIND,
                ConfigRules.CONFIG_MAP,
                ConfigRules.SECRET,
                ServiceRules.KIND,
                BudgetRules.KIND,
                WorkloadKinds.DEPLOYMENT,
                WorkloadKinds.REPLICA_SET,
                WorkloadKinds.STATEFUL_SET,
                WorkloadKinds.DAEMON_SET,
                WorkloadKinds.JOB,
                WorkloadKinds.CRON_JOB,
                WorkloadKinds.CONTROLLER_REVISION,
                AutoscalerRules.KIND,
                WebhookKinds.MUTATING,
                WebhookKinds.VALIDATING,
                KindSpec.of(Kinds.VALIDATING_POLICY, Absence.TRACELESS),
                KindSpec.of(Kinds.VALIDATING_POLICY_BINDING, Absence.TRACELESS),
                KindSpec.of(EndpointSlice.KIND, Absence.TRACED)
                        .reading(Read.SHARED)
                        .notMirrored()
                        .oftenForbidden(),
                Ingress.SPEC,
                Route.spec(Route.HTTP),
                Route.spec(Route.GRPC),
                Route.spec(Route.TLS),
                Route.spec(Route.TCP),
                Route.spec(Route.UDP),
                ExpiredLeases.LEASES,
                Kueue.FLAVORS,
                Kueue.COHORTS,
                Kueue.CLUSTER_QUEUES,
                Kueue.LOCAL_QUEUES,
                Kueue.PRIORITY_CLASSES,
                Kueue.WORKLOADS,
                Karpenter.EC2_CLASSES,
                Karpenter.AUTO_MODE_CLASSES,
                Karpenter.AKS_CLASSES,
                Karpenter.OVERLAYS,
                ClusterAutoscaler.MACHINE_DEPLOYMENTS,
                ClusterAutoscaler.MACHINE_SETS,
                ClusterAutoscaler.COMPUTE_CLASSES,
                Karpenter.POOLS,
                Karpenter.CLAIMS,
                PodKinds.POD,
                PodKinds.EVENT,
                IngressRules.CLASS,
                NetworkPolicyRules.KIND,
                RbacRules.ROLE,
                RbacRules.CLUSTER_ROLE,
                RbacRules.BINDING,
                RbacRules.CLUSTER_BINDING,
                DefinitionRules.KIND,
                KindSpec.of(Kinds.MUTATING_POLICY, Absence.TRACED).ifServed(),
                KindSpec.of(Kinds.MUTATING_POLICY_BINDING, Absence.TRACELESS).ifServed());
    }

    private static List<Plugin> admission() {
        return List.of(
                new CustomResources(),
                new NamespaceLifecycle(),
                new LimitRanger(),
                new ServiceAccounts(),
                new PodSecurity(),
                new PodNodeSelector(),
                new Priority(),
                new DefaultTolerationSeconds(),
                new PodTolerationRestriction(),
                new ExtendedResourceToleration(),
                new ComputeClassAdmission(),
                new DefaultStorageClass(),
                new PersistentVolumeClaimResize(),
                new RuntimeClasses(),
                new ServiceAddresses(),
                new MutatingAdmissionPolicy(),
                new ValidatingAdmissionPolicy(),
                new KueueWebhook(),
                new WebhookCalls(),
                new WebhookRefusals(),
                new SecurityContextConstraints(),
                new PolicyRefusals(),
                new ResourceQuotaAdmission());
    }

    /** Filters in the order of the default profile, then the plugins that only score. */
    private static List<Plugin> scheduler() {
        return List.of(
                new NodeUnschedulable(),
                new NodeName(),
                new TaintToleration(),
                new NodeAffinity(),
                new NodePorts(),
                new NodeResourcesFit(),
                new VolumeRestrictions(),
                new NodeVolumeLimits(),
                new VolumeBinding(),
                new VolumeZone(),
                new PodTopologySpread(),
                new InterPodAffinity(),
                new DynamicResources(),
                new NodeResourcesBalancedAllocation(),
                new ImageLocality());
    }

    /** In the order in which they take their turns. */
    private static List<Plugin> controllers() {
        return List.of(
                new NamespaceController(),
                new QuotaController(),
                new NodeLifecycle(),
                new GarbageCollector(),
                new DeploymentController(),
                new ReplicaSetController(),
                new StatefulSetController(),
                new DaemonSetController(),
                new KueueController(),
                new JobController(),
                new CronJobs(),
                new VolumeLifecycle(),
                new ClaimBinder(),
                new Protection(),
                new EphemeralClaims(),
                new ClaimController(),
                new Provisioners(),
                new Attachments(),
                new DeviceDrivers(),
                new SchedulingQueue(),
                new Kubelet(),
                new DisruptionController(),
                new TaintEviction(),
                new PodCollector(),
                new Evictor(),
                new ReplicaBounds(),
                new EndpointSlices(),
                new LoadBalancers(),
                new OperatorPods(),
                new Karpenter(),
                new Provisioner());
    }

    /** What explains, besides the plugins above. */
    private static List<Plugin> diagnosis() {
        return List.of(
                new PausedDeployments(),
                new RefusedResizes(),
                new RefusedRevisions(),
                new TakenNames(),
                new QueuedWork(),
                new SuspendedJobs(),
                new IdleDaemonSets(),
                new AffinityDrift(),
                new ClaimRisks(),
                new ReplacementRisk(),
                new RefusedRuns(),
                new PendingResizes(),
                new MissingServices(),
                new DarkServices(),
                new HeldDrains(),
                new HeldNamespaces(),
                new ExpiredLeases(),
                new SuspectWebhooks(),
                new PodClaims(),
                new DeviceClaims(),
                new MissingReferences(),
                new PodsOnNodes(),
                new ClaimExaminer(),
                new VolumeExaminer(),
                new ReplicationControllers(),
                new StorageHazards(),
                new UnseenProvisioner(),
                new ScaleUps(),
                new ScaleDownRules(),
                new ClusterAutoscaler(),
                new GroupMinimums(),
                new PoolPins(),
                new RepeatedEvictions(),
                new FailedJobs(),
                new HeldWorkloads(),
                new UnfinishedWork(),
                // These three answer for what all the others leave.
                new StartUps(),
                new Twins(),
                new Shortfalls());
    }

    /** What proposes fixes, and what no fix may do. */
    private static List<Plugin> remedies() {
        return List.of(
                new RolloutRemedy(),
                new DaemonSetRemedy(),
                new SelectorRemedy(),
                new NodeFaults(),
                new BudgetRemedy(),
                new QueueRemedy(),
                new VolumeRemedy(),
                new StartUpRemedy(),
                new VolumeNudger(),
                new PoolRemedy(),
                NodeSupply.REMEDY,
                new TaintSafeguard(),
                new QuotaSafeguard(),
                new PolicySafeguard(),
                new DataSafeguard());
    }

    /** What says what was not read or not evaluated. */
    private static List<Plugin> assumptions() {
        return List.of(
                new NodeAssumptions(),
                new PoolAssumptions(),
                new WorkloadAssumptions(),
                new ReferenceAssumptions(),
                new HookProducts(),
                new StartUpAssumptions(),
                new NodeSideAssumptions(),
                new QueueAssumptions(),
                new ConfigRules(),
                new RbacRules(),
                new VolumeAssumptions(),
                new DeviceAssumptions(),
                new WebhookAssumptions(),
                new PolicyAssumptions(),
                new OperatorAssumptions(),
                new Fronts(),
                new ManagedClusters(),
                new ReleaseAssumptions());
    }

    /** In the order in which a person narrows down where a pod could run. */
    private static List<Plugin> constraints() {
        return List.of(
                new SelectorConstraint(),
                new AddedAffinityConstraint(),
                VolumeConstraint.VOLUME_PLACE,
                VolumeConstraint.VOLUME_SUPPLY,
                new DeviceMatchConstraint(),
                TaintConstraint.SET_ASIDE,
                RoomConstraint.SIZE,
                TaintConstraint.TAINT,
                TaintConstraint.UNAVAILABLE,
                new PodAffinityConstraint(),
                new PodAntiAffinityConstraint(),
                new SkewConstraint(),
                new HostPortConstraint(),
                VolumeConstraint.VOLUME_IN_USE,
                VolumeConstraint.ATTACH_LIMIT,
                RoomConstraint.POD_COUNT,
                RoomConstraint.ROOM,
                new DeviceUseConstraint(),
                new Witnesses());
    }

    /** The live cluster, with its own API server as the last word on what its webhooks do. */
    public static Cluster asking(Cluster live, DryRuns server, Consumer<String> unanswered) {
        return live.withControlPlane(live.controlPlane().plus(new AskedServer(live, server, unanswered)));
    }

    /**
     * With admission plugins that are on or off, each as {@code NAME} or {@code NAME=false}.
     *
     * @throws InvalidValueException if Kubernetes has no such plugin
     */
    public static ControlPlane admitting(ControlPlane plane, List<String> settings) {
        return settings.isEmpty()
                ? plane
                : plane.plus(settings.stream()
                        .map(setting -> AdmissionSwitch.parse(setting))
                        .toArray(Plugin[]::new));
    }

    /** With the profiles of a KubeSchedulerConfiguration that has no faults. */
    public static ControlPlane scheduling(ControlPlane plane, JsonObject configuration) {
        return plane.plus(new SchedulerConfiguration(configuration));
    }

    /** With the user's list of all the machine types that the cloud offers. */
    public static ControlPlane renting(ControlPlane plane, List<MachineType> types) {
        return plane.plus(new MachineTypes(types, true));
    }
}
