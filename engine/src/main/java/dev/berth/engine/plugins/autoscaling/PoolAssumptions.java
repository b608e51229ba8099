package dev.berth.engine.plugins.autoscaling;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Assumption;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.simulation.AddedNode;
import dev.berth.engine.framework.simulation.Assumer;
import dev.berth.engine.framework.simulation.Premises;
import dev.berth.engine.framework.workload.Owners;
import java.util.List;

/** What is taken on trust when the simulation adds a node. */
public final class PoolAssumptions implements Assumer {

    private record Neglected(List<Pod> pods) {}

    @Override
    public void ofPlacement(Pod pod, Premises premises) {
        Cluster cluster = premises.cluster();
        if (pod.isOfDaemonSet() || cluster.nodes().derive(AddedNode.ALL).isEmpty()) {
            return;
        }
        KubeObject owner = cluster.controllerOf(pod);
        List<Node> added = (owner == null ? List.of(pod) : cluster.controlledBy(owner, Kinds.POD))
                .stream()
                        .map(Pod::nodeName)
                        .distinct()
                        .<Node>mapMulti((name, found) -> {
                            // In a served cluster, or a saved plan, a node that was added before is real.
                            if (cluster.get(Kinds.NODE.key("", name)) instanceof Node node
                                    && premises.gains().observed().get(node.key()) == null) {
                                found.accept(node);
                            }
                        })
                        .toList();
        for (Pool pool : premises.facts().get(ScaleUps.POOLS).all()) {
            List<Node> own = added.stream()
                    .filter(node -> AddedNode.poolOf(node).equals(pool.title()))
                    .toList();
            if (!own.isEmpty()) {
                assume(pool, own, premises);
                if (pool.honoursPreferences()
                        && !pod.spec().affinity().pods().preferredNear().isEmpty()) {
                    premises.assume(new Assumption(
                            pool.key(),
                            Assumption.Why.NOT_EVALUATED,
                            "starts the same nodes whatever a pod's preferred pod affinity says"));
                }
                Key top = Owners.topOf(cluster, pod);
                premises
                        .learn(
                                Neglected.class,
                                "",
                                read -> new Neglected(
                                        read.coverage().simulated()
                                                ? List.of()
                                                : ScaleUps.neglected(read, new Pools(read))))
                        .pods()
                        .stream()
                        .filter(other ->
                                Owners.topOf(premises.gains().observed(), other).equals(top))
                        .limit(1)
                        .forEach(other -> premises.assume(new Assumption(
                                pool.key(),
                                Assumption.Why.NOT_EVALUATED,
                                "adds a node now, though it has added none for pod " + other.name())));
            }
        }
    }

    private static void assume(Pool pool, List<Node> added, Premises premises) {
        premises.assume(new Assumption(pool.key(), Assumption.Why.IN_STOCK, pool.title()));
        premises.need("", Kinds.DAEMON_SET);
        pool.unevaluated()
                .forEach(detail -> premises.assume(new Assumption(pool.key(), Assumption.Why.NOT_EVALUATED, detail)));
        added.stream()
                .map(node -> node.annotations().getOrEmpty(AddedNode.DOUBT))
                .filter(doubt -> !doubt.isEmpty())
                .forEach(doubt -> premises.assume(new Assumption(
                        pool.key(), Assumption.Why.MACHINE_UNSEEN, pool.title() + " can start " + doubt)));
    }
}
