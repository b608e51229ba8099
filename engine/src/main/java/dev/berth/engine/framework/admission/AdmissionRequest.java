package dev.berth.engine.framework.admission;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.ControlPlane;
import dev.berth.engine.core.state.FeatureGates;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.framework.finding.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One write on its way through admission. It records what each plugin looks at. Whatever a plugin concludes from
 * {@link #pod()} and {@link #read} alone holds for every replica of a template, and is worked out once. A plugin that
 * calls {@link #object()} or {@link #cluster()} is asked again for each, so test the {@link #kind()} first.
 */
public final class AdmissionRequest {
    public static final String RESIZE = "resize";

    public enum Operation {
        CREATE,
        UPDATE
    }

    record Read(Function<Cluster, ?> query, @Nullable Object answer) {}

    final List<Refusal> refusals = new ArrayList<>(0);
    final List<String> warnings = new ArrayList<>(0);
    final List<Read> reads = new ArrayList<>(0);
    KubeObject object;
    /** Whether a plugin has seen what may differ between replicas. */
    boolean isParticular;

    private final List<KubeObject> charged = new ArrayList<>(0);
    private final Cluster cluster;
    private final KubeObject sent;
    private final @Nullable KubeObject oldObject;
    private final String subresource;
    private final boolean changesContent;
    private boolean isValidating;

    AdmissionRequest(Cluster cluster, @Nullable KubeObject oldObject, KubeObject object, String subresource) {
        this.cluster = cluster;
        this.oldObject = oldObject;
        this.object = object;
        this.sent = object;
        this.subresource = subresource;
        this.changesContent = oldObject == null || !sameContent(oldObject.json(), object.json());
    }

    public Operation operation() {
        return oldObject == null ? Operation.CREATE : Operation.UPDATE;
    }

    /** Empty for the object itself. */
    public String subresource() {
        return subresource;
    }

    public Kind<?> kind() {
        return object.kind();
    }

    public String namespace() {
        return object.namespace();
    }

    /** False for an update that was sent with nothing new but metadata. */
    public boolean changesContent() {
        return changesContent;
    }

    /** Null for a creation. */
    public @Nullable KubeObject oldObject() {
        return oldObject;
    }

    /** As it was before any plugin saw it. */
    public KubeObject sent() {
        isParticular = true;
        return sent;
    }

    /** Whether an earlier plugin has refused it. */
    public boolean isRefused() {
        isParticular = true;
        return !refusals.isEmpty();
    }

    /** As the plugins so far have left it. */
    public KubeObject object() {
        isParticular = true;
        return object;
    }

    /** The pod with only its namespace, labels, annotations and spec. Null for any other kind. */
    public @Nullable Pod pod() {
        return object instanceof Pod pod ? withTemplate(Kinds.POD.skeleton(pod.namespace(), ""), pod) : null;
    }

    /** As {@link #pod()}, and null for an update too. */
    public @Nullable Pod newPod() {
        return oldObject == null ? pod() : null;
    }

    public Cluster cluster() {
        isParticular = true;
        return cluster;
    }

    /** The query is put again for each replica, and its answers are compared with {@code equals}. */
    public <T extends @Nullable Object> T read(Function<Cluster, T> query) {
        T answer = query.apply(cluster);
        reads.add(new Read(query, answer));
        return answer;
    }

    /** Whether an object of this kind that is absent, here in the request's namespace, is known not to exist. */
    public boolean knows(Kind<?> kind) {
        String namespace = namespace();
        return read(state -> state.coverage().knows(kind, namespace));
    }

    public void replace(KubeObject mutated) {
        isParticular = true;
        mutateTo(mutated);
    }

    /** Takes the labels, annotations and spec of a changed {@link #pod()}. */
    public void replacePod(Pod mutated) {
        mutateTo(withTemplate(object.json(), mutated));
    }

    public void replaceSpec(JsonObject spec) {
        mutateTo(kind().view(object.json().with("spec", spec)));
    }

    /** Lets the plugins ahead of this one fill in what it has added. */
    public void reinvokeThoseBefore(AdmissionPlugin plugin) {
        List<AdmissionPlugin> all = cluster.plugins(AdmissionPlugin.class);
        if (refusals.isEmpty()) {
            all.subList(0, all.indexOf(plugin)).forEach(earlier -> earlier.mutate(this));
        }
    }

    /** Upstream stops at the first refusal. Here the chain goes on, so that all of them can be mended at once. */
    public void refuse(Refusal refusal) {
        refusals.add(refusal);
    }

    public void warn(String warning) {
        warnings.add(warning);
    }

    /** For a {@link UsageLimiter}: a limit with this write added to its usage, to be stored along with it. */
    public void charge(KubeObject limit) {
        charged.add(limit);
    }

    void invalid(List<ApiException.Cause> errors) {
        isValidating = true;
        errors.forEach(error -> refuse(new Invalid(error)));
    }

    Review review(KubeObject stored, boolean holdsForReplicas) {
        return new Review(stored, List.copyOf(refusals), List.copyOf(warnings), List.copyOf(charged), holdsForReplicas);
    }

    static boolean sameContent(JsonObject one, JsonObject other) {
        return one.without("metadata")
                .without("status")
                .equals(other.without("metadata").without("status"));
    }

    private void mutateTo(KubeObject mutated) {
        if (isValidating) {
            throw new IllegalStateException("a plugin may change " + object.key() + " only while it mutates");
        }
        object = mutated;
    }

    private static Pod withTemplate(JsonObject json, Pod template) {
        JsonObject metadata = json.object("metadata")
                .with("labels", template.metadata().get("labels"))
                .with("annotations", template.metadata().get("annotations"));
        return Kinds.POD.view(json.with("metadata", metadata).with("spec", template.specJson()));
    }

    /** They are the same for every run that replicas share. */
    public FeatureGates gates() {
        return cluster.controlPlane().gates();
    }

    /** It is the same for every run that replicas share. */
    public ControlPlane controlPlane() {
        return cluster.controlPlane();
    }

    /** The pod, if the request creates it or changes its content through no subresource. */
    public @Nullable Pod writtenPod() {
        return changesContent() && subresource().isEmpty() ? pod() : null;
    }
}
