package dev.berth.engine.plugins.release;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.ReplicatedWorkload;
import dev.berth.engine.core.state.Assumption;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.simulation.Assumer;
import dev.berth.engine.framework.simulation.Premises;
import dev.berth.engine.framework.simulation.Write;
import dev.berth.engine.framework.workload.Owners;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What a release may do that berth does not play: anything, if it is newer than berth, and else the features listed here. */
public final class ReleaseAssumptions implements Assumer {
    @Override
    public void ofWrite(Write write, Premises premises) {
        if (write.byUser()) {
            Assumption.ofRelease(premises.cluster().release()).ifPresent(premises::assume);
        }
        if (write.object() instanceof ReplicatedWorkload set
                && set.updateStrategy().equals("Recreate")) {
            premises.assume(notModelled(set.key(), "the Recreate strategy"));
        }
    }

    @Override
    public void ofPlacement(Pod pod, Premises premises) {
        Cluster cluster = premises.cluster();
        Assumption.ofRelease(cluster.release()).ifPresent(premises::assume);
        features(pod.specJson()).forEach(feature -> premises.assume(notModelled(Owners.topOf(cluster, pod), feature)));
        if (!pod.claimNames().isEmpty()) {
            cluster.list(Kinds.CSI_DRIVER).stream()
                    .filter(driver -> driver.specJson().bool("preventPodSchedulingIfMissing"))
                    .forEach(driver -> premises.assume(notModelled(driver.key(), "preventPodSchedulingIfMissing")));
        }
    }

    /** A stored pod has these fields only where their gates are on. */
    private static List<String> features(JsonObject spec) {
        List<String> features = new ArrayList<>(0);
        Stream.of("schedulingGroup", "workloadRef").filter(spec::has).forEach(field -> features.add("the " + field));
        if (spec.objects("tolerations").stream()
                .anyMatch(each -> List.of("Gt", "Lt").contains(each.string("operator")))) {
            features.add("the toleration with Gt or Lt");
        }
        if (spec.objects("volumes").stream()
                .flatMap(volume -> volume.object("projected").objects("sources").stream())
                .anyMatch(source -> source.has("podCertificate"))) {
            features.add("the wait for the pod certificate");
        }
        boolean restartsAll = Stream.concat(
                        spec.objects("initContainers").stream(), spec.objects("containers").stream())
                .flatMap(container -> container.objects("restartPolicyRules").stream())
                .anyMatch(rule -> rule.string("action").equals("RestartAllContainers"));
        if (restartsAll || (spec.bool("hostNetwork") && !spec.bool("hostUsers", true))) {
            features.add("the need for a feature that nodes declare");
        }
        return features;
    }

    private static Assumption notModelled(Key subject, String feature) {
        return new Assumption(subject, Assumption.Why.NOT_EVALUATED, "fares as it would without " + feature);
    }
}
