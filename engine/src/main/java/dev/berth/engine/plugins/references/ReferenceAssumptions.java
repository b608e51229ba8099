package dev.berth.engine.plugins.references;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Assumption;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.Referrer;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.simulation.Assumer;
import dev.berth.engine.framework.simulation.Premises;
import dev.berth.engine.framework.simulation.Write;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a new pod names must exist. Where berth cannot see that, a pod that is ready with the same reference proves it. */
public final class ReferenceAssumptions implements Assumer, Referrer {
    private record Proven(Set<List<?>> needs) {
        static Proven in(Cluster cluster, String namespace) {
            List<Pod> pods = cluster.list(Kinds.POD, namespace);
            // A pod that is ready may have started before the object was deleted.
            Set<Key> gone = pods.stream()
                    .filter(pod -> pod.isActive() && !pod.isReady())
                    .flatMap(pod -> MissingReferences.reportedMissing(cluster, pod).stream())
                    .map(Reference::object)
                    .collect(Collectors.toSet());
            return new Proven(pods.stream()
                    .filter(pod -> pod.isReady() || pod.phase().equals("Succeeded"))
                    .flatMap(pod -> Reference.requiredBy(pod).stream())
                    .filter(each -> !gone.contains(each.object()))
                    .<List<?>>flatMap(each -> Stream.of(List.of(each.object(), each.key()), List.of(each.object(), "")))
                    .collect(Collectors.toSet()));
        }
    }

    @Override
    public List<Wanted> wanted(Cluster cluster) {
        return Makers.wanted(cluster);
    }

    @Override
    public void ofWrite(Write write, Premises premises) {
        if (write.creates() && write.object() instanceof Pod pod) {
            Reference.requiredBy(pod).forEach(reference -> check(reference, premises));
        }
    }

    private static void check(Reference reference, Premises premises) {
        Key object = reference.object();
        switch (References.stateOf(premises.cluster(), reference)) {
            case MET -> {}
            case OBJECT_MISSING, KEY_MISSING -> {
                KubeObject maker = References.makerOf(premises.cluster(), object);
                if (maker != null && !Makers.vouchFor(premises.cluster(), reference)) {
                    premises.assume(
                            new Assumption(object, Assumption.Why.REFERENCE_MAY_BE_MADE, Words.named(maker.key())));
                }
            }
            case OBJECT_UNKNOWN -> unlessProven(reference, "", premises);
            case KEY_UNKNOWN -> unlessProven(reference, reference.key(), premises);
        }
    }

    private static void unlessProven(Reference reference, String detail, Premises premises) {
        String namespace = reference.object().namespace();
        Proven proven = premises.learn(Proven.class, namespace, cluster -> Proven.in(cluster, namespace));
        if (!proven.needs().contains(List.of(reference.object(), reference.key()))) {
            premises.assume(new Assumption(reference.object(), Assumption.Why.REFERENCE_UNSEEN, detail));
        }
    }
}
