package dev.berth.engine.plugins.autoscaling.karpenter;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.MachineTypes;
import dev.berth.engine.core.state.Topology;
import dev.berth.engine.framework.admission.KindSpec;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.controller.NamedController;
import dev.berth.engine.framework.controller.WorkQueue;
import dev.berth.engine.framework.simulation.Guarantor;
import dev.berth.engine.plugins.autoscaling.Pool;
import dev.berth.engine.plugins.autoscaling.PoolSource;
import java.util.List;
import java.util.stream.Stream;

/** Karpenter's kinds, and its NodePools as pools. It also keeps their count of resources when a node goes. */
public final class Karpenter extends NamedController implements PoolSource, Guarantor {
    static final String API = "karpenter.sh/v1";

    /** It changes the prices and the resources of machine types. berth only looks whether there is one. */
    static final Kind<?> OVERLAY = Kind.other("karpenter.sh/v1alpha1", "NodeOverlay", "nodeoverlays", false);

    public static final KindSpec<?> POOLS = KindSpec.ofAddOn(NodePool.KIND);
    public static final KindSpec<?> CLAIMS = KindSpec.ofAddOn(NodeClaim.KIND);
    public static final KindSpec<?> OVERLAYS = KindSpec.ofAddOn(OVERLAY);
    public static final KindSpec<?> EC2_CLASSES = KindSpec.ofAddOn(NodeClass.EC2);
    public static final KindSpec<?> AUTO_MODE_CLASSES = KindSpec.ofAddOn(NodeClass.AUTO_MODE);
    public static final KindSpec<?> AKS_CLASSES = KindSpec.ofAddOn(NodeClass.AKS);

    public Karpenter() {
        super("karpenter", Kinds.NODE);
    }

    @Override
    public List<Pool> pools(Cluster cluster) {
        List<NodePool> pools =
                cluster.list(NodePool.KIND).stream().filter(NodePool::isLegible).toList();
        if (pools.isEmpty()) {
            return List.of();
        }
        MachineTypes types = MachineTypes.of(cluster)
                .including(cluster.list(NodeClaim.KIND).stream()
                        .filter(claim ->
                                claim.is("Launched") && claim.nodeName().isEmpty())
                        .map(claim -> MachineTypes.seen(claim.labels(), claim.capacity(), claim.allocatable()))
                        .toList());
        return pools.stream()
                .<Pool>map(pool -> new KarpenterPool(cluster, pool, types))
                .toList();
    }

    /** A node of a pool that was not read shows that there are more. */
    @Override
    public List<String> accountsFor(Cluster cluster) {
        Topology pools = cluster.nodes().topology(NodePool.LABEL);
        boolean areAllRead = cluster.count(NodePool.KIND) > 0
                && cluster.list(NodePool.KIND).stream().allMatch(NodePool::isLegible)
                && pools.values().stream().allMatch(pool -> cluster.get(NodePool.KIND, pool) != null);
        return areAllRead
                ? Stream.of(Cloud.values()).map(cloud -> cloud.autoscaler).toList()
                : List.of();
    }

    @Override
    public boolean dependsOn(Key object) {
        return object.kind().equals(Kinds.DEPLOYMENT) && object.name().endsWith(name());
    }

    @Override
    public void start(WorkQueue queue) {}

    @Override
    public void observe(Change change, WorkQueue queue) {
        if (change.isRemoval() && change.latest().labels().has(NodePool.LABEL)) {
            queue.enqueue(NodePool.KIND.key("", change.latest().labels().getOrEmpty(NodePool.LABEL)));
        }
    }

    @Override
    public void reconcile(Key key, Api api) {
        if (api.cluster().get(key) instanceof NodePool pool) {
            api.editStatus(key, status -> NodePool.using(status, new Fleet(api.cluster(), pool).capacity()));
        }
    }
}
