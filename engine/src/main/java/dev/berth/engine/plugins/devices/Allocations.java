package dev.berth.engine.plugins.devices;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.NodeSelector;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.state.Cluster;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes down what the search picked for a claim, as its {@code status.allocation}. */
final class Allocations {
    private Allocations() {}

    static JsonObject of(Cluster cluster, ResourceClaim claim, List<Outcome.Pick> picks, Node node) {
        List<JsonObject> results = IntStream.range(0, picks.size())
                .mapToObj(i -> result(picks.get(i), claim.uid() + i))
                .toList();
        List<JsonObject> config =
                config(claim, picks.stream().map(Outcome.Pick::ask).toList());
        return JsonObject.of(
                        "devices",
                        JsonObject.EMPTY.withNonEmpty("results", results).withNonEmpty("config", config))
                .with("nodeSelector", reach(picks, node))
                .with(
                        "allocationTimestamp",
                        cluster.hasGate(DeviceKinds.BINDING_CONDITIONS) ? Times.format(cluster.now()) : null);
    }

    private static JsonObject result(Outcome.Pick pick, String seed) {
        Device device = pick.device();
        Device.Id id = device.id();
        Need need = pick.ask().need();
        JsonObject result = JsonObject.of(
                        "request", need.name(), "driver", id.driver(), "pool", id.pool(), "device", id.name())
                .withAll(need.json().only(List.of("adminAccess", "tolerations")))
                .withAll(device.json().only(List.of("bindingConditions", "bindingFailureConditions")));
        if (!device.isShareable()) {
            return result;
        }
        UUID share = UUID.nameUUIDFromBytes(seed.getBytes(StandardCharsets.UTF_8));
        return result.with("shareID", share.toString())
                .withNonEmpty("consumedCapacity", pick.share().toJson());
    }

    private static List<JsonObject> config(ResourceClaim claim, List<Ask> met) {
        List<JsonObject> config = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        for (Ask ask : met) {
            if (seen.add(ask.need().name())) {
                ask.deviceClass()
                        .specJson()
                        .objects("config")
                        .forEach(each -> config.add(each.with("source", "FromClass")
                                .with("requests", List.of(ask.need().name()))));
            }
        }
        for (JsonObject each : claim.specJson().object("devices").objects("config")) {
            if (!each.has("requests") || met.stream().anyMatch(ask -> ask.need().isAmong(each.strings("requests")))) {
                config.add(each.with("source", "FromClaim"));
            }
        }
        return config;
    }

    /** The nodes that can use all the devices; null if any can. A slice's selector has one term. */
    private static @Nullable JsonObject reach(List<Outcome.Pick> picks, Node node) {
        JsonObject term = JsonObject.EMPTY;
        for (Outcome.Pick pick : picks) {
            ResourceSlice.Reach reach = pick.device().reach();
            JsonObject selector = reach.selector();
            if (!reach.nodeName().isEmpty() || pick.device().json().bool("bindsToNode")) {
                return NodeSelector.only(node.name());
            }
            for (JsonObject own : selector == null ? List.<JsonObject>of() : selector.objects("nodeSelectorTerms")) {
                for (String list : own.keys()) {
                    term = term.with(
                            list,
                            Stream.concat(term.objects(list).stream(), own.objects(list).stream())
                                    .distinct()
                                    .toList());
                }
            }
        }
        return term.isEmpty() ? null : JsonObject.of("nodeSelectorTerms", List.of(term));
    }
}
