package dev.berth.engine.plugins.references;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.simulation.Maker;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Many charts have a hook make a password or a certificate. The hook is often gone by the time that a pod needs it. */
public final class HookProducts implements Maker {
    @Override
    public List<KubeObject> productsOf(Cluster cluster, KubeObject program, List<KubeObject> manifests) {
        Map<Key, JsonObject> keys = new TreeMap<>();
        Set<Key> given = manifests.stream().map(KubeObject::key).collect(Collectors.toSet());
        for (KubeObject manifest : manifests) {
            if (manifest instanceof Workload workload && !workload.key().equals(program.key())) {
                for (Reference reference : Reference.allIn(
                        workload.namespace(), workload.template().spec())) {
                    Key wanted = reference.object();
                    if (!given.contains(wanted)
                            && References.stateOf(cluster, reference) == References.State.OBJECT_MISSING
                            && mayMake(cluster, program, wanted, manifests)) {
                        keys.merge(
                                wanted,
                                reference.key().isEmpty() ? JsonObject.EMPTY : JsonObject.of(reference.key(), ""),
                                JsonObject::withAll);
                    }
                }
            }
        }
        List<KubeObject> products = new ArrayList<>();
        keys.forEach((key, data) -> products.add(
                key.kind().view(key.kind().skeleton(key.namespace(), key.name()).with("data", data))));
        return products;
    }

    /** It is given the name, or the chart has a role that may create the kind, and that is the hook's or names the object. */
    private static boolean mayMake(Cluster cluster, KubeObject program, Key wanted, List<KubeObject> manifests) {
        KubeObject maker = References.makerOf(cluster, wanted);
        return (maker != null && maker.key().equals(program.key()))
                || manifests.stream()
                        .filter(role -> role.kind().name().equals("Role")
                                && role.namespace().equals(wanted.namespace()))
                        .filter(role -> lists(role, wanted, "verbs", "create"))
                        .anyMatch(role ->
                                lists(role, wanted, "resourceNames", wanted.name()) || holds(program, role, manifests));
    }

    /** Whether one of the role's rules for the object's kind has this value in that field. */
    private static boolean lists(KubeObject role, Key wanted, String field, String value) {
        return role.json().objects("rules").stream()
                .anyMatch(
                        rule -> rule.strings("resources").contains(wanted.kind().plural())
                                && rule.strings(field).contains(value));
    }

    private static boolean holds(KubeObject program, KubeObject role, List<KubeObject> manifests) {
        String account =
                (program instanceof Workload job ? job.template().spec() : ((Pod) program).spec()).serviceAccountName();
        return manifests.stream()
                .filter(binding -> binding.kind().name().equals("RoleBinding")
                        && binding.json().object("roleRef").string("name").equals(role.name()))
                .flatMap(binding -> binding.json().objects("subjects").stream())
                .anyMatch(subject -> subject.string("kind").equals(Kinds.SERVICE_ACCOUNT.name())
                        && subject.string("name").equals(account));
    }
}
