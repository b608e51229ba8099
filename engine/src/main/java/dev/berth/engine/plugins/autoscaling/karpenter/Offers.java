package dev.berth.engine.plugins.autoscaling.karpenter;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.MachineType;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.model.Taint;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.MachineTypes;
import dev.berth.engine.core.state.Topology;
import dev.berth.engine.plugins.autoscaling.Offer;
import dev.berth.engine.plugins.autoscaling.Requirements;
import dev.berth.engine.plugins.autoscaling.ValueSet;
import dev.berth.engine.plugins.autoscaling.Wishes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The nodes that a NodePool could start: each machine type that it allows, in each zone, with the labels that pods wish for. */
final class Offers {
    /** In the order in which Karpenter likes them. A reservation runs out, so berth uses one only where it must. */
    static final List<String> CAPACITY_TYPES = List.of("spot", "on-demand", "reserved");

    private static final List<String> OF_OFFERINGS = List.of(Labels.ZONE, Cloud.ZONE_ID, Offer.CAPACITY_TYPE);

    /** Values for the labels that a type leaves open. {@code guessed} are those of which it is not known that the type has them. */
    private record Choice(JsonObject labels, List<String> guessed) {}

    private final Cloud cloud;
    private final Requirements allowed;
    private final Wishes wishes;
    private final Set<String> variedKeys;
    private final Sizes sizes;
    private final List<Taint> taints;
    private final Map<String, String> zoneIds = new HashMap<>();
    private final Set<String> knownZones = new TreeSet<>();
    private final Set<String> zones = new TreeSet<>();
    private final Set<Offer> offers = new LinkedHashSet<>();

    Offers(
            Cluster cluster,
            NodePool pool,
            @Nullable NodeClass nodeClass,
            Requirements requirements,
            Wishes wishes,
            Sizes sizes) {
        this.cloud = pool.template().cloud();
        this.allowed = cloud.implied(requirements);
        this.wishes = wishes;
        this.sizes = sizes;
        this.taints = pool.template().taints();
        this.variedKeys = new TreeSet<>(pool.template().minValues().keySet());
        wishes.topologyKeys().forEach(key -> variedKeys.add(Requirements.normalized(key)));
        if (nodeClass != null) {
            zoneIds.putAll(nodeClass.zones());
        }
        Topology ids = cluster.nodes().topology(Cloud.ZONE_ID);
        for (int id = 0; id < ids.size(); id++) {
            zoneIds.put(
                    cluster.nodes().node(ids.nodesIn(id).nextSetBit(0)).labels().getOrEmpty(Labels.ZONE),
                    ids.value(id));
        }
        ValueSet inZones = allowed.get(Labels.ZONE);
        Topology present = cluster.nodes().topology(Labels.ZONE);
        Stream.concat(inZones.named().stream(), present.values().stream())
                // AKS labels a node that is in no zone with a number.
                .filter(zone -> inZones.has(zone) && (inZones.isFinite() || !zone.matches("[0-9]+")))
                .forEach(knownZones::add);
        zones.addAll(knownZones);
        wishes.all().stream()
                .flatMap(wish -> wish.labels().get(Labels.ZONE).named().stream())
                .filter(inZones::has)
                .forEach(zones::add);
    }

    /** {@code own} names the types that the pool is seen to start. */
    List<Offer> of(MachineTypes types, Set<String> own) {
        List<Requirements> ways = Stream.concat(
                        Stream.of(allowed),
                        wishes.all().stream().map(wish -> cloud.implied(allowed.and(wish.labels()))))
                .filter(way -> way.conflicts().isEmpty())
                .distinct()
                .toList();
        Map<Set<String>, List<Choice>> byKnownLabels = new HashMap<>();
        for (MachineType type : types.all()) {
            JsonObject labels = labelsOf(type);
            if (labels == null) {
                continue;
            }
            Set<String> known = new TreeSet<>(type.labels().keySet());
            known.addAll(labels.keys());
            for (Choice choice : byKnownLabels.computeIfAbsent(
                    known,
                    keys -> ways.stream()
                            .flatMap(way -> choices(way, keys).stream())
                            .distinct()
                            .toList())) {
                List<String> guessed = choice.guessed().stream()
                        .filter(key -> !own.contains(type.name()) || wishes.concern(key))
                        .toList();
                // A node shows all the labels of its type, while a list may leave some out.
                if (guessed.isEmpty() || types.isComplete()) {
                    add(
                            sizes.fitted(type),
                            labels.withAll(choice.labels()),
                            guessed.isEmpty()
                                    ? ""
                                    : type.name() + " with "
                                            + new Labels(choice.labels().only(guessed)));
                }
            }
        }
        Set<String> names =
                new TreeSet<>(types.all().stream().map(MachineType::name).toList());
        for (Wishes.Wish wish :
                wishes.all().isEmpty() ? List.of(new Wishes.Wish(Requirements.NONE, Resources.NONE)) : wishes.all()) {
            if (!types.isComplete() || sizes.needsOverlay(wish.requests())) {
                addUnseen(wish, sizes.needsOverlay(wish.requests()) ? Set.of() : names);
            }
        }
        return List.copyOf(offers);
    }

    /** For a wish that it cannot meet, they show how near the pool comes. */
    private void addUnseen(Wishes.Wish wish, Set<String> seen) {
        Requirements way = cloud.implied(allowed.and(wish.labels()));
        way = way.conflicts().isEmpty() ? way : allowed;
        if (way.get(MachineType.LABEL).isFinite()) {
            way = cloud.implied(way.and(MachineType.LABEL, ValueSet.of("NotIn", List.copyOf(seen))));
        }
        if (!way.conflicts().isEmpty()) {
            return;
        }
        for (MachineType type : sizes.unseen(way, wish.requests())) {
            JsonObject labels = Objects.requireNonNull(labelsOf(type));
            for (Choice choice : choices(way, type.labels().keySet())) {
                List<String> asked =
                        choice.guessed().stream().filter(wish.labels()::has).toList();
                add(
                        type,
                        labels.withAll(choice.labels()),
                        Sizes.isLargest(type, wish.requests())
                                ? Offer.LARGEST
                                : Sizes.describe(type)
                                        + (asked.isEmpty()
                                                ? ""
                                                : ", labelled "
                                                        + new Labels(
                                                                choice.labels().only(asked))));
            }
        }
    }

    /** Null if the pool does not allow the type. */
    private @Nullable JsonObject labelsOf(MachineType type) {
        Map<String, List<String>> given = new HashMap<>();
        if (!type.name().isEmpty()) {
            cloud.implied(Requirements.NONE.and(MachineType.LABEL, ValueSet.of(List.of(type.name()))))
                    .byKey()
                    .forEach((key, values) -> given.put(key, List.copyOf(values.named())));
        }
        given.putAll(type.labels());
        Map<String, Json> labels = new HashMap<>();
        for (Map.Entry<String, List<String>> label : given.entrySet()) {
            if (!cloud.knows(label.getKey())) {
                continue;
            }
            ValueSet values = allowed.get(label.getKey());
            String value = Lists.find(label.getValue(), values::has);
            if (value != null) {
                labels.put(label.getKey(), Json.of(value));
            } else if (!label.getValue().isEmpty() || !values.mayBeAbsent()) {
                return null;
            }
        }
        return JsonObject.copyOf(labels);
    }

    /** One choice; or one for each value of a label over which pods spread. */
    private List<Choice> choices(Requirements way, Set<String> known) {
        List<JsonObject> all = List.of(JsonObject.EMPTY);
        List<String> guessed = new ArrayList<>();
        for (String key : way.byKey().keySet()) {
            ValueSet values = way.get(key);
            String example = values.example();
            boolean isPoolsOwn = !cloud.knows(key);
            // A pod cannot bring a label of its own into being.
            boolean isLeftOut = isPoolsOwn ? !allowed.has(key) : values.mayBeAbsent();
            if (known.contains(key) || OF_OFFERINGS.contains(key) || example == null || isLeftOut) {
                continue;
            }
            List<String> tried =
                    variedKeys.contains(key) && values.isFinite() ? List.copyOf(values.named()) : List.of(example);
            all = all.stream()
                    .flatMap(labels -> tried.stream().map(value -> labels.with(key, value)))
                    .toList();
            if (key.startsWith(cloud.typePrefix)
                    || key.equals(MachineType.LABEL)
                    || key.equals(Cloud.ARCH)
                    || !allowed.has(key)) {
                guessed.add(key);
            }
        }
        return all.stream().map(labels -> new Choice(labels, guessed)).toList();
    }

    private void add(MachineType type, JsonObject labels, String doubt) {
        JsonObject aliased = withAliases(labels, cloud).json();
        boolean isChosen = variedKeys.contains(Offer.CAPACITY_TYPE) || wishes.concern(Offer.CAPACITY_TYPE);
        Set<String> served = new TreeSet<>();
        for (String capacityType : CAPACITY_TYPES.stream()
                .filter(allowed.get(Offer.CAPACITY_TYPE)::has)
                .toList()) {
            for (MachineType.Offering offering : type.offerings()) {
                boolean isOffered = offering.capacityType().isEmpty()
                        || offering.capacityType().equals(capacityType);
                if (!isOffered && !capacityType.equals("reserved")) {
                    continue;
                }
                for (String zone : zonesOf(offering)) {
                    if (served.add(zone) || isChosen) {
                        boolean isKnown = zone.isEmpty()
                                || knownZones.contains(zone)
                                || !offering.zone().isEmpty();
                        String machine = doubt.isEmpty() ? type.name() : doubt;
                        String where = isKnown || doubt.equals(Offer.LARGEST) ? doubt : machine + " in " + zone;
                        offers.add(new Offer(
                                new Labels(inZone(aliased.with(Offer.CAPACITY_TYPE, capacityType), zone)),
                                taints,
                                type.capacity(),
                                type.allocatable(),
                                isOffered ? offering.price() : null,
                                where));
                    }
                }
            }
        }
    }

    private List<String> zonesOf(MachineType.Offering offering) {
        if (!offering.zone().isEmpty()) {
            return Stream.of(offering.zone()).filter(this::allows).toList();
        }
        return Stream.concat(
                        knownZones.isEmpty() ? Stream.of("") : Stream.empty(),
                        zones.stream().filter(this::allows))
                .toList();
    }

    private boolean allows(String zone) {
        String id = zoneIds.getOrDefault(zone, "");
        return allowed.get(Labels.ZONE).has(zone)
                && (id.isEmpty() || allowed.get(Cloud.ZONE_ID).has(id));
    }

    private JsonObject inZone(JsonObject labels, String zone) {
        return zone.isEmpty()
                ? labels
                : labels.with(Labels.ZONE, zone)
                        .with(cloud.driverZone, zone)
                        .with("failure-domain.beta.kubernetes.io/zone", zone)
                        .withNonEmpty(Cloud.ZONE_ID, zoneIds.getOrDefault(zone, ""));
    }

    /** With the older names of its labels, which a real node has too. */
    static Labels withAliases(JsonObject labels, Cloud cloud) {
        JsonObject all = labels.with(cloud.driverZone, labels.get(Labels.ZONE));
        for (Map.Entry<String, String> renamed : Labels.RENAMED.entrySet()) {
            all = all.with(renamed.getKey(), labels.get(renamed.getValue()));
        }
        return new Labels(all);
    }
}
