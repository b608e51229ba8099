package dev.berth.sources;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.ControlPlane;
import dev.berth.engine.core.state.Coverage;
import dev.berth.engine.core.state.Coverage.Gap;
import dev.berth.engine.framework.admission.Absence;
import dev.berth.engine.framework.admission.KindSpec;
import dev.berth.engine.framework.admission.Read;
import dev.berth.engine.framework.admission.Referrer;
import dev.berth.engine.framework.redaction.Quotations;
import dev.berth.engine.framework.redaction.Redaction;
import dev.berth.engine.plugins.customresources.CustomDefinition;
import dev.berth.engine.plugins.references.Secret;
import java.io.IOException;
import java.io.Writer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The file that {@code berth snapshot} writes; docs/snapshot.md gives its format. */
public final class Snapshot {
    private static final String GROUP = "berth/";
    private static final String VERSION = GROUP + "v2";
    private static final List<String> READABLE = List.of(GROUP + "v1", VERSION);
    /** What a snapshot holds if its header does not say. */
    private static final List<String> FIRST_KINDS =
            List.of(("Namespace Node PriorityClass RuntimeClass StorageClass CSIDriver CSINode CSIStorageCapacity "
                            + "VolumeAttachment PersistentVolume PersistentVolumeClaim ResourceQuota LimitRange ServiceAccount Service "
                            + "PodDisruptionBudget Deployment ReplicaSet StatefulSet DaemonSet Job CronJob ControllerRevision Pod Event "
                            + "HorizontalPodAutoscaler MutatingWebhookConfiguration ValidatingWebhookConfiguration "
                            + "ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding MutatingAdmissionPolicy MutatingAdmissionPolicyBinding")
                    .split(" "));

    private static final String KIND = "Snapshot";

    private final Cluster cluster;
    private final @Nullable String namespace;
    private final Redaction redaction;

    /** @param namespace the only one to write; null for all */
    public Snapshot(Cluster cluster, @Nullable String namespace, Redaction redaction) {
        this.cluster = cluster;
        this.namespace = namespace;
        this.redaction = redaction;
    }

    /** Writes the modelled kinds, redacted, one object a line. Gives the number of objects. */
    public int write(Writer out) throws IOException {
        Coverage coverage =
                namespace == null ? cluster.coverage() : cluster.coverage().withNamespaces(List.of(namespace));
        List<String> listed = coverage.listed().stream()
                .filter(part -> namespace == null
                        || part.endsWith("/" + namespace)
                        || part.equals(Coverage.part(CustomDefinition.KIND, "")))
                .toList();
        String header = header(cluster.withCoverage(coverage))
                .with("listed", listed.isEmpty() ? null : listed)
                .toString();
        out.write(header.substring(0, header.length() - 1) + ",\"items\": [");
        // Nothing of a custom resource is known to be harmless, so its words would all be taken for secrets.
        Quotations quotations = new Quotations(cluster.kinds().stream()
                .filter(kind -> cluster.controlPlane().models(kind) || kind.equals(Secret.KIND))
                .flatMap(kind -> cluster.list(kind).stream())
                .toList());
        Set<KubeObject> wanted = new LinkedHashSet<>();
        Referrer.allIn(cluster)
                .forEach(each -> cluster.list(each.kind()).stream()
                        .filter(each.picks())
                        .filter(object -> namespace == null
                                || !each.namespace().isEmpty()
                                || List.of("", namespace).contains(object.namespace()))
                        .forEach(wanted::add));
        int count = 0;
        for (KindSpec<?> spec : specs()) {
            for (KubeObject object : cluster.list(spec.kind())) {
                // A dump may hold more than a live read would.
                Read read = spec.reads().stream()
                        .filter(each -> each.covers(object.key()))
                        .reduce((first, last) -> last)
                        .orElse(null);
                if (read != null
                        && (namespace == null
                                || read.isShared()
                                || !spec.kind().isNamespaced()
                                || object.namespace().equals(namespace))) {
                    out.write((count++ == 0 ? "\n" : ",\n")
                            + redaction.apply(read.of(object), quotations).json());
                    wanted.remove(object);
                }
            }
        }
        for (KubeObject object : wanted) {
            Read read =
                    KindSpec.in(cluster.controlPlane(), object.kind()).reads().get(0);
            out.write((count++ == 0 ? "\n" : ",\n")
                    + redaction.apply(read.of(object), quotations).json());
        }
        out.write("\n]}\n");
        return count;
    }

    static JsonObject header(Cluster cluster) {
        Coverage coverage = cluster.coverage();
        List<JsonObject> unread = new ArrayList<>();
        coverage.unknownKinds()
                .forEach((kind, gap) -> unread.add(
                        JsonObject.of("apiVersion", kind.apiVersion(), "kind", kind.name(), "reason", reasonOf(gap))));
        return JsonObject.of("apiVersion", VERSION)
                .with("kind", KIND)
                .with("takenAt", Times.format(cluster.now()))
                .with("kubernetesVersion", coverage.version())
                .with("namespaces", coverage.namespaces())
                .with(
                        "kinds",
                        cluster.controlPlane().kinds().stream().map(Kind::name).toList())
                .with("unread", unread)
                .with(
                        "notShown",
                        coverage.notShown().isEmpty()
                                ? null
                                : coverage.notShown().stream().map(Kind::name).toList());
    }

    static boolean isHeader(JsonObject json) {
        return json.string("kind").equals(KIND) && json.string("apiVersion").startsWith(GROUP);
    }

    static void check(Entry header, Remarks remarks) {
        if (!READABLE.contains(header.json().string("apiVersion"))) {
            remarks.error(header.about(
                    List.of("apiVersion"), "a newer berth wrote this file; this one reads up to " + VERSION));
        } else if (Times.parse(header.json().string("takenAt")) == null) {
            remarks.error(header.about(List.of("takenAt"), "takenAt must be a time such as 2026-01-05T12:00:00Z"));
        }
    }

    /** The latest time that these headers record, or null. */
    static @Nullable Instant timeOf(List<Entry> headers) {
        return Times.latest(
                headers.stream().map(header -> Times.parse(header.json().string("takenAt"))));
    }

    static Coverage coverageOf(JsonObject header, ControlPlane controlPlane) {
        List<String> held = header.has("kinds") ? header.strings("kinds") : FIRST_KINDS;
        Coverage coverage = Coverage.COMPLETE
                .withListed(header.strings("listed"))
                .withNamespaces(header.strings("namespaces"))
                .withVersion(header.string("kubernetesVersion"))
                .withNotShown(controlPlane.kinds().stream()
                        .filter(kind -> header.strings("notShown").contains(kind.name()) || !held.contains(kind.name()))
                        .toList());
        for (JsonObject unread : header.objects("unread")) {
            Gap gap = Arrays.stream(Gap.values())
                    .filter(known -> reasonOf(known).equals(unread.string("reason")))
                    .findFirst()
                    .orElse(Gap.UNREADABLE);
            coverage = coverage.withUnknown(
                    controlPlane.resolve(Kinds.of(unread.string("apiVersion"), unread.string("kind"), true)), gap);
        }
        return coverage;
    }

    private static String reasonOf(Gap gap) {
        return switch (gap) {
            case FORBIDDEN -> "forbidden";
            case UNREADABLE -> "failed";
            case NOT_DUMPED -> "not-dumped";
        };
    }

    /** The declared kinds, and in outline those that were read only because a quota counts them. */
    private List<KindSpec<?>> specs() {
        List<KindSpec<?>> specs = new ArrayList<>(KindSpec.all(cluster.controlPlane()));
        specs.removeIf(spec -> spec.reads().isEmpty());
        for (Kind<?> kind : cluster.kinds()) {
            if (specs.stream().noneMatch(spec -> spec.kind().equals(kind))
                    && cluster.namespacesWith(kind).stream()
                            .anyMatch(each -> cluster.coverage().hasListed(kind, each))) {
                specs.add(KindSpec.of(kind, Absence.OFTEN_LEFT_OUT).reading(Read.only(Read::outline)));
            }
        }
        return specs;
    }
}
