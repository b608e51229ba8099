package dev.berth.engine.plugins.queues;

import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.framework.admission.validation.Field;
import dev.berth.engine.framework.admission.validation.ResourceRules;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a ClusterQueue and a Cohort have in common: quota for each flavor and resource, and a cohort to share it with. */
abstract class QuotaOwner extends KubeObject {
    static final String KEPT =
            "spec.resourceGroups.coveredResources spec.resourceGroups.flavors.name spec.resourceGroups.flavors.resources.* "
                    + "spec.fairSharing.weight status.fairSharing.weightedShare status.conditions:Conditions ";

    /** One resource of one flavor, which is the unit that quota is kept in. */
    record Pool(String flavor, String resource) {}

    /** A limit that is null is no limit. */
    record Share(
            Quantity nominal,
            @Nullable Quantity borrowingLimit,
            @Nullable Quantity lendingLimit) {
        static final Share NONE = new Share(Quantity.ZERO, null, null);
    }

    /** Resources that a pod set takes from one and the same flavor. The flavors are tried in order. */
    record Group(List<String> resources, List<String> flavors) {}

    private static final Function<JsonArray, Map<Pool, Share>> SHARES = QuotaOwner::shares;

    QuotaOwner(Kind<?> kind, JsonObject json) {
        super(kind, json);
    }

    /** The name of the cohort above it, or empty. */
    abstract String cohort();

    List<Group> groups() {
        return specJson()
                .array("resourceGroups")
                .map(group -> new Group(
                        group.strings("coveredResources"),
                        group.array("flavors").map(flavor -> flavor.string("name"))));
    }

    Share share(Pool pool) {
        return specJson().array("resourceGroups").derive(SHARES).getOrDefault(pool, Share.NONE);
    }

    /** Kueue reports a share only while fair sharing is on. */
    boolean sharesFairly() {
        return statusJson().has("fairSharing");
    }

    private static Map<Pool, Share> shares(JsonArray groups) {
        Map<Pool, Share> shares = new HashMap<>();
        for (JsonObject group : groups.objects()) {
            for (JsonObject flavor : group.objects("flavors")) {
                for (JsonObject quota : flavor.objects("resources")) {
                    shares.put(
                            new Pool(flavor.string("name"), quota.string("name")),
                            new Share(
                                    Quantity.from(quota.get("nominalQuota")),
                                    limit(quota, "borrowingLimit"),
                                    limit(quota, "lendingLimit")));
                }
            }
        }
        return shares;
    }

    private static @Nullable Quantity limit(JsonObject quota, String field) {
        return quota.has(field) ? Quantity.from(quota.get(field)) : null;
    }

    static void validate(Field root) {
        for (Field group : root.get("spec").get("resourceGroups").items()) {
            for (Field flavor : group.get("flavors").items()) {
                for (Field quota : flavor.get("resources").items()) {
                    for (String name : List.of("nominalQuota", "borrowingLimit", "lendingLimit")) {
                        ResourceRules.amount(quota.get(name), name);
                    }
                }
            }
        }
    }
}
