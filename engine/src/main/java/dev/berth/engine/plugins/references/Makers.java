package dev.berth.engine.plugins.references;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonString;
import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Job;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.schema.Schema;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.Referrer;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is going to make a ConfigMap or a Secret that is missing. berth plays none of these. */
final class Makers {
    private static final String SECTION = "makers";
    private static final Pattern FIELD = Pattern.compile("\\{([^}]*)}");

    private Makers() {}

    /** A maker that {@code ecosystem/makers.json} knows comes before one that only looks like it. */
    static @Nullable KubeObject of(Cluster cluster, Key wanted) {
        return Stream.concat(Stream.concat(known(cluster, wanted), unlisted(cluster, wanted)), jobs(cluster, wanted))
                .findFirst()
                .orElse(null);
    }

    /** Whether a known maker is sure to meet the reference, with its key. */
    static boolean vouchFor(Cluster cluster, Reference reference) {
        String key = reference.key();
        return known(cluster, reference.object())
                .filter(maker -> failureOf(maker) == null)
                .anyMatch(maker -> key.isEmpty()
                        || Objects.requireNonNull(entryOf(cluster, maker.kind()))
                                .strings("keys")
                                .contains(key)
                        || maker.specJson().toString().contains(Json.of(key).toString()));
    }

    /** The known makers that have yet to make something. */
    static List<Referrer.Wanted> wanted(Cluster cluster) {
        JsonObject entries = cluster.coverage().ecosystem().section(SECTION);
        return entries.keys().stream()
                .filter(name ->
                        name.matches("[\\w.-]+/\\w+") && !entries.object(name).isEmpty())
                .map(name -> name.split("/", 2))
                .map(parts -> new Referrer.Wanted(
                        Kinds.of(parts[0] + "/" + Referrer.ANY_VERSION, parts[1], true),
                        "",
                        "",
                        maker -> Stream.of(Secret.KIND, ConfigMap.KIND)
                                .anyMatch(kind -> namesMadeBy(cluster, maker, kind)
                                        .anyMatch(name -> cluster.get(kind.key(maker.namespace(), name)) == null))))
                .toList();
    }

    private static Stream<KubeObject> known(Cluster cluster, Key wanted) {
        return cluster.kinds().stream()
                .filter(kind -> entryOf(cluster, kind) != null)
                .<KubeObject>flatMap(kind -> cluster.list(kind, kind.isNamespaced() ? wanted.namespace() : "").stream())
                .filter(maker -> namesMadeBy(cluster, maker, wanted.kind()).anyMatch(wanted.name()::equals));
    }

    /** The condition by which it says that it has not done its work; null if there is none. */
    static @Nullable Condition failureOf(KubeObject maker) {
        return Lists.find(
                maker.conditions(), each -> List.of("Ready", "Synced").contains(each.type()) && !each.isTrue());
    }

    /** Whether {@code ecosystem/makers.json} describes it. */
    static boolean isKnown(Cluster cluster, KubeObject maker) {
        return entryOf(cluster, maker.kind()) != null;
    }

    private static Stream<String> namesMadeBy(Cluster cluster, KubeObject maker, Kind<?> made) {
        return Objects.requireNonNull(entryOf(cluster, maker.kind()))
                .strings(made.equals(Secret.KIND) ? "secrets" : "configMaps")
                .stream()
                .flatMap(pattern -> filled(pattern, maker));
    }

    /** Each {@code {a.b|@c}} becomes the field a.b or, if that is empty, the annotation c. A list gives a name for each item. */
    private static Stream<String> filled(String pattern, KubeObject object) {
        Matcher field = FIELD.matcher(pattern);
        if (!field.find()) {
            return Stream.of(pattern);
        }
        return Stream.of(field.group(1).split("\\|"))
                .map(path -> (path.startsWith("@")
                                ? Stream.of(object.annotations().getOrEmpty(path.substring(1)))
                                : textsAt(object.json(), List.of(path.split("\\.", -1))))
                        .filter(text -> !text.isEmpty())
                        .toList())
                .filter(texts -> !texts.isEmpty())
                .limit(1)
                .flatMap(List::stream)
                .flatMap(text -> filled(pattern.substring(field.end()), object)
                        .map(rest -> pattern.substring(0, field.start()) + text + rest));
    }

    private static Stream<String> textsAt(@Nullable Json value, List<String> path) {
        if (value instanceof JsonArray list) {
            return list.items().stream().flatMap(item -> textsAt(item, path));
        }
        if (value instanceof JsonObject object && !path.isEmpty()) {
            return textsAt(object.get(path.get(0)), path.subList(1, path.size()));
        }
        return value instanceof JsonString text && path.isEmpty() ? Stream.of(text.value()) : Stream.empty();
    }

    private static @Nullable JsonObject entryOf(Cluster cluster, Kind<?> kind) {
        return cluster.coverage().ecosystem().entry(SECTION, kind.group() + "/" + kind.name());
    }

    /** Custom resources of which nothing is known, and that have the name, as a ToySecret may, or state it. */
    private static Stream<KubeObject> unlisted(Cluster cluster, Key wanted) {
        return cluster.kinds().stream()
                .filter(kind -> kind.isNamespaced()
                        && Schema.resource(kind.apiVersion(), kind.name()) == null
                        && entryOf(cluster, kind) == null)
                .<KubeObject>flatMap(kind -> cluster.list(kind, wanted.namespace()).stream())
                .filter(object -> states(object.specJson(), wanted.name())
                        || (object.name().equals(wanted.name())
                                && object.kind().name().contains(wanted.kind().name())));
    }

    /** Labels and selectors do not count: a chart gives them the name that it gives all its objects. */
    private static boolean states(@Nullable Json value, String name) {
        if (value instanceof JsonObject object) {
            return object.keys().stream()
                    .anyMatch(key -> !key.matches("(?i).*(labels|selector)") && states(object.get(key), name));
        }
        if (value instanceof JsonArray array) {
            return array.items().stream().anyMatch(item -> states(item, name));
        }
        return value instanceof JsonString text && text.value().equals(name);
    }

    /** Jobs that are given the name, and do not need the object themselves. */
    private static Stream<Job> jobs(Cluster cluster, Key wanted) {
        Pattern word = Pattern.compile("(?<![\\w.-])" + Pattern.quote(wanted.name()) + "(?![\\w.-])");
        return cluster.list(Kinds.JOB, wanted.namespace()).stream()
                .filter(job -> job.template().spec().allContainers().stream()
                        .anyMatch(container -> word.matcher(container.json().strings("command") + " "
                                        + container.json().strings("args"))
                                .find()))
                .filter(job -> Reference.allIn(job.namespace(), job.template().spec()).stream()
                        .noneMatch(each -> each.object().equals(wanted)));
    }
}
