package dev.berth.engine.plugins.policy;

import dev.berth.engine.core.json.JsonNull;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Namespace;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.AdmissionRequest;
import dev.berth.engine.framework.admission.Names;
import dev.berth.engine.framework.cel.Fields;
import dev.berth.engine.framework.cel.Unknown;
import dev.berth.engine.framework.simulation.Write;
import dev.berth.engine.plugins.hooks.MatchResources;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One request as a policy sees it. Of a new pod, it touches what differs between replicas only when that is read. */
final class Attempt {
    private static final List<String> OF_TEMPLATE = List.of("labels", "annotations", "namespace");
    private static final Unknown USER = new Unknown("who makes the request");

    /** Without the object's name, if that is a new pod's. */
    final Write write;

    /** How often anything but the template was looked at. */
    int particulars;

    private final Supplier<KubeObject> whole;
    private final Reader reader;
    private final boolean isMutating;
    private final Map<String, Object> known = new HashMap<>();
    private final Fields withoutParams = withParams(JsonNull.NULL);
    private @Nullable JsonObject sent;
    private final @Nullable Namespace namespace;

    interface Reader {
        <T extends @Nullable Object> T read(Function<Cluster, T> query);
    }

    private Attempt(Write write, Supplier<KubeObject> whole, Reader reader, boolean isMutating) {
        this.write = write;
        this.whole = whole;
        this.reader = reader;
        this.isMutating = isMutating;
        String name = write.object().namespace();
        this.namespace = reader.<@Nullable Namespace>read(cluster -> MatchResources.knownNamespace(cluster, name));
    }

    static Attempt of(AdmissionRequest request, boolean isMutating) {
        Pod pod = request.newPod();
        Write write = new Write(
                operationOf(request),
                request.subresource(),
                request.oldObject(),
                pod == null ? request.object() : pod,
                false);
        return new Attempt(write, request::object, request::read, isMutating);
    }

    static Attempt of(Write write, Cluster cluster, boolean isMutating) {
        Reader reader = new Reader() {
            @Override
            public <T extends @Nullable Object> T read(Function<Cluster, T> query) {
                return query.apply(cluster);
            }
        };
        return new Attempt(write, write::object, reader, isMutating);
    }

    static Write.Operation operationOf(AdmissionRequest request) {
        return request.oldObject() == null ? Write.Operation.CREATE : Write.Operation.UPDATE;
    }

    <T extends @Nullable Object> T read(Function<Cluster, T> query) {
        return reader.read(query);
    }

    /** What replicas share besides their spec. */
    List<Object> surroundings() {
        KubeObject object = write.object();
        return List.of(
                object.namespace(),
                object.labels().json(),
                object.annotations().json(),
                Objects.requireNonNullElse(namespace, ""));
    }

    boolean isMatchedBy(Rule rule) {
        for (MatchResources matcher : rule.matchers) {
            Write named = rule.readsNames
                    ? new Write(
                            write.operation(),
                            write.subresource(),
                            write.before(),
                            write.object().kind().view(sent()),
                            false)
                    : write;
            if (!matcher.matches(named, namespace)) {
                return false;
            }
        }
        return true;
    }

    /** Null if the rule, which matches as far as berth can tell, surely does. */
    @Nullable
    Unknown doubtAbout(Rule rule) {
        for (MatchResources matcher : rule.matchers) {
            if (namespace == null
                    && !read(cluster ->
                            matcher.isCertainIn(cluster, write.object().namespace()))) {
                return new Unknown("the labels of a namespace that was not read");
            }
            if (!matcher.namesVersionOf(write)) {
                return new Unknown("the object in another API version");
            }
        }
        return null;
    }

    Fields variables(Object params) {
        return params == JsonNull.NULL ? withoutParams : withParams(params);
    }

    private Fields withParams(Object params) {
        Function<String, @Nullable Object> variable = this::variable;
        return fields(List::of, name -> name.equals("params") ? params : known.computeIfAbsent(name, variable));
    }

    private @Nullable Object variable(String name) {
        boolean isDeletion = write.operation() == Write.Operation.DELETE;
        KubeObject before = write.before();
        return switch (name) {
            case "object" -> isDeletion ? JsonNull.NULL : object();
            case "oldObject" ->
                before == null || write.operation() == Write.Operation.CREATE
                        ? JsonNull.NULL
                        : asRequested(before.json());
            case "request" -> request();
            case "namespaceObject" -> namespaceObject();
            case "authorizer" -> new Unknown("the authorizer");
            default -> null;
        };
    }

    private Object namespaceObject() {
        if (!write.object().kind().isNamespaced()) {
            return JsonNull.NULL;
        }
        return namespace == null ? new Unknown("a namespace that was not read") : namespace.json();
    }

    private Object object() {
        if (!(write.object() instanceof Pod pod) || !write.creates()) {
            return asRequested(sent());
        }
        Fields metadata = fields(
                () -> sent().object("metadata").keys(),
                name -> (OF_TEMPLATE.contains(name) ? pod.metadata() : sent().object("metadata")).get(name));
        return fields(() -> sent().keys(), name -> switch (name) {
            case "metadata" -> metadata;
            case "apiVersion", "kind", "spec" -> pod.json().get(name);
            default -> sent().get(name);
        });
    }

    /** A new object gets its generated name, its uid and its first status between mutation and validation. */
    private JsonObject sent() {
        particulars++;
        if (sent != null) {
            return sent;
        }
        KubeObject object = whole.get();
        JsonObject json = object.json();
        JsonObject metadata = object.metadata();
        if (write.creates() && isMutating) {
            boolean isGenerated = !object.generateName().isEmpty()
                    && object.name().matches(Pattern.quote(object.generateName()) + "\\w{5}");
            metadata = metadata.without("uid")
                    .without("creationTimestamp")
                    .without("generation")
                    .with("name", isGenerated ? null : metadata.get("name"));
        } else if (write.creates()) {
            metadata = metadata.with(
                            "name", object.name().isEmpty() ? Names.generate(object.generateName(), 0) : object.name())
                    .withDefault("uid", new UUID(0, 0).toString())
                    .withDefault("creationTimestamp", Times.format(read(Cluster::now)));
        }
        if (write.creates()) {
            metadata = metadata.without("resourceVersion");
            json = object instanceof PersistentVolumeClaim || (isMutating && object instanceof Pod)
                    ? json.with("status", JsonObject.EMPTY)
                    : json;
        }
        sent = json.with("metadata", metadata);
        return sent;
    }

    /** A Scale, an Eviction and a Binding are objects of their own. */
    private JsonObject asRequested(JsonObject json) {
        Kind<?> kind = requestedKind();
        JsonObject own = kind.skeleton(
                write.object().namespace(), json.object("metadata").string("name"));
        return switch (write.subresource()) {
            case Write.SCALE -> {
                int replicas = json.object("spec").integer("replicas", 0);
                yield own.with("spec", JsonObject.of("replicas", replicas == 0 ? null : replicas))
                        .with(
                                "status",
                                JsonObject.of("replicas", json.object("status").integer("replicas", 0)));
            }
            case Write.BINDING ->
                own.with(
                        "target",
                        JsonObject.of(
                                "kind", "Node", "name", json.object("spec").string("nodeName")));
            case Write.EVICTION -> own;
            default -> json;
        };
    }

    private Kind<?> requestedKind() {
        return switch (write.subresource()) {
            case Write.SCALE -> Kind.other("autoscaling/v1", "Scale", "scales", true);
            case Write.BINDING -> Kind.other("v1", "Binding", "bindings", true);
            case Write.EVICTION -> Kind.other("policy/v1", "Eviction", "evictions", true);
            default -> write.object().kind();
        };
    }

    private Fields request() {
        Kind<?> stored = write.object().kind();
        Kind<?> requested = requestedKind();
        JsonObject kind =
                JsonObject.of("group", requested.group(), "version", requested.version(), "kind", requested.name());
        JsonObject resource =
                JsonObject.of("group", stored.group(), "version", stored.version(), "resource", stored.plural());
        String subresource = write.subresource().isEmpty() ? null : write.subresource();
        JsonObject plain = JsonObject.of("kind", kind)
                .with("requestKind", kind)
                .with("resource", resource)
                .with("requestResource", resource)
                .with("subResource", subresource)
                .with("requestSubResource", subresource)
                .with(
                        "namespace",
                        write.object() instanceof Namespace
                                ? write.object().name()
                                : write.object().metadata().get("namespace"))
                .with("operation", write.operation().name())
                .with("dryRun", false);
        return fields(plain::keys, name -> switch (name) {
            case "name" -> sent().object("metadata").get(name);
            case "userInfo" -> USER;
            case "options" -> new Unknown("the options of the request");
            default -> plain.get(name);
        });
    }

    static Fields fields(Supplier<List<String>> names, Function<String, @Nullable Object> field) {
        return new Fields() {
            @Override
            public List<String> names() {
                return names.get();
            }

            @Override
            public @Nullable Object field(String name) {
                return field.apply(name);
            }
        };
    }
}
