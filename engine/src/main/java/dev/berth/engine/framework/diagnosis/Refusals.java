package dev.berth.engine.framework.diagnosis;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.Admission;
import dev.berth.engine.framework.admission.Invalid;
import dev.berth.engine.framework.admission.Review;
import dev.berth.engine.framework.admission.Room;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Obstacle;
import dev.berth.engine.framework.finding.Refusal;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.simulation.RequestCheck;
import dev.berth.engine.framework.simulation.Write;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Why admission turns down what a controller creates: one explanation for each object that refuses it. */
public final class Refusals {
    private final Cluster cluster;
    private final PodSource source;
    private final Review review;

    Refusals(Inquiry inquiry, PodSource template, KubeObject wanted) {
        this.cluster = inquiry.cluster();
        this.review = Admission.review(cluster, wanted);
        this.source = review.object() instanceof Pod pod ? template.with(pod) : template;
    }

    /** Every refusal of {@code count} such objects, the quotas that have room for only some of them included. */
    public static List<Explanation> explain(
            Inquiry inquiry, PodSource source, KubeObject controller, KubeObject wanted, long count) {
        Refusals refusals = new Refusals(inquiry, source, wanted);
        List<Explanation> found = refusals.byRules();
        found.addAll(refusals.byQuota(inquiry.cluster(), count));
        found.forEach(each -> each.facing(refusals.obstacle(controller, wanted, count)));
        return found;
    }

    /** What refuses a request about a pod that exists; null if nothing does. {@code request} is a noun phrase. */
    static @Nullable Explanation ofRequest(Inquiry inquiry, PodSource source, Write write, String request) {
        List<Refusal> refusals = RequestCheck.refusals(write, inquiry.cluster());
        if (refusals.isEmpty()) {
            return null;
        }
        Refusal first = refusals.get(0);
        Key pod = write.object().key();
        if (first.code() == Code.WEBHOOK_UNAVAILABLE) {
            // That is the same cause, with the same cure, whatever the request.
            Explanation down = ((Explained) first).explain(new Refusals(inquiry, source, write.object()));
            return down.beneath(new Cause(pod, "the API server refuses " + request));
        }
        Explanation found =
                Explanation.blocked(first.code(), "the API server refuses " + request + ": " + first.message());
        refusals.forEach(refusal -> tell(found, pod, "spec", refusal));
        return found;
    }

    public Cluster cluster() {
        return cluster;
    }

    public PodSource source() {
        return source;
    }

    public Review review() {
        return review;
    }

    Obstacle obstacle(KubeObject controller, KubeObject wanted, long count) {
        return new Obstacle.Refused(controller, wanted, count, review.refusals());
    }

    /** The quotas of {@code state} that lack room for that many. */
    public List<Explanation> byQuota(Cluster state, long count) {
        return Room.of(state, review.object()).shortfalls(count).stream()
                .map(shortfall -> ((ShortageExplainer) shortfall.limiter())
                        .explain(state, source, review.object(), shortfall, count))
                .toList();
    }

    /** The refusals that no amount of free quota would lift. */
    List<Explanation> byRules() {
        Map<String, Explanation> found = new LinkedHashMap<>();
        for (Refusal refusal : review.byRules()) {
            Explanation next =
                    refusal instanceof Invalid invalid ? explain(invalid) : ((Explained) refusal).explain(this);
            found.merge(next.identity(), next, Explanation::absorb);
        }
        return new ArrayList<>(found.values());
    }

    private Explanation explain(Invalid invalid) {
        return cluster.plugins(AdmissionExplainer.class).stream()
                .map(plugin -> plugin.explain(this, invalid))
                .filter(Objects::nonNull)
                .findFirst()
                .orElseGet(() -> invalid(invalid.field().replaceFirst("^spec\\.?", ""), invalid.message()));
    }

    /** Events expire, so a limit that was raised is named whether or not a refusal still does. */
    Explanation withRoom(Explanation unrefused) {
        for (ShortageExplainer limiter : cluster.plugins(ShortageExplainer.class)) {
            review.charged().stream()
                    .filter(limit -> !unrefused.isBlocked() && limit.kind().equals(limiter.kind()))
                    .forEach(limit -> unrefused.because(limiter.hasRoom(limit)));
        }
        return unrefused;
    }

    /** {@code field} is under the spec. */
    public Explanation invalid(String field, String message) {
        String noun = review.object().kind().noun();
        String detail = "makes a " + noun + " that the API server refuses: " + Words.quote(message);
        return Explanation.blocked(Code.POD_INVALID, "its " + noun + "s are not valid: " + Words.quote(message))
                .because(
                        review.object() instanceof Pod
                                ? source.at(field, detail)
                                : new Cause(source.object(), "spec", detail))
                .advise("Correct that field." + source.howToChange());
    }

    /** Points at the field that admission objects to. {@code specField} is where the object has its pod's spec. */
    public static void tell(Explanation told, Key refused, String specField, Refusal refusal) {
        refusal.causes(refused, specField).forEach(told::because);
        if (!refusal.advice().isEmpty()) {
            told.advise(refusal.advice());
        }
    }
}
