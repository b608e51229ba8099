package dev.berth.engine.plugins.priority;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.PriorityClass;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.AdmissionPlugin;
import dev.berth.engine.framework.admission.AdmissionRequest;
import dev.berth.engine.framework.admission.BuiltIns;
import dev.berth.engine.framework.diagnosis.AdmissionExplainer;
import dev.berth.engine.framework.diagnosis.ObservedRefusal;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.remedy.Cost;
import dev.berth.engine.framework.remedy.FieldConflict;
import dev.berth.engine.framework.remedy.ManualRefusal;
import dev.berth.engine.framework.remedy.MissingReferent;
import dev.berth.engine.framework.remedy.Move;
import dev.berth.engine.framework.remedy.Situation;
import dev.berth.engine.framework.remedy.Template;
import dev.berth.engine.framework.simulation.Assumer;
import dev.berth.engine.framework.simulation.Guarantor;
import dev.berth.engine.framework.simulation.Premises;
import dev.berth.engine.framework.simulation.Write;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The Priority plugin: a pod's priority and preemption policy come from its class. */
public final class Priority implements AdmissionPlugin, AdmissionExplainer, Assumer, Guarantor {
    private static final String ADVICE = ") must not be provided in pod spec; priority admission controller computed ";

    /** For the empty name, the global default; of several, the lowest. */
    public static @Nullable PriorityClass classFor(Cluster cluster, String name) {
        if (!name.isEmpty()) {
            PriorityClass named = cluster.get(Kinds.PRIORITY_CLASS, name);
            return named != null ? named : BuiltIns.priorityClass(name);
        }
        PriorityClass lowest = null;
        for (PriorityClass candidate : cluster.list(Kinds.PRIORITY_CLASS)) {
            if (candidate.isGlobalDefault() && (lowest == null || candidate.value() < lowest.value())) {
                lowest = candidate;
            }
        }
        return lowest;
    }

    @Override
    public void mutate(AdmissionRequest request) {
        Pod pod = request.writtenPod();
        if (pod != null && request.oldObject() instanceof Pod old) {
            // What admission once gave the pod stays, where a replacement leaves it out.
            JsonObject spec = pod.specJson();
            for (String field : List.of("priority", "preemptionPolicy")) {
                spec = spec.has(field) ? spec : spec.with(field, old.specJson().get(field));
            }
            request.replaceSpec(spec);
        } else if (pod != null) {
            admit(request, pod);
        }
    }

    private static void admit(AdmissionRequest request, Pod pod) {
        String named = pod.spec().priorityClassName();
        PriorityClass found = request.read(cluster -> classFor(cluster, named));
        if (found == null && !request.knows(Kinds.PRIORITY_CLASS)) {
            return;
        }
        String name = found != null ? found.name() : named;
        Key key = Kinds.PRIORITY_CLASS.key("", name);
        if (found == null && !name.isEmpty()) {
            request.refuse(new Missing(key));
            return;
        }
        int value = found == null ? 0 : found.value();
        String policy = found == null ? "PreemptLowerPriority" : found.preemptionPolicy();
        JsonObject spec = pod.specJson();
        if (spec.integer("priority", value) != value) {
            request.refuse(new FieldConflict(
                    key,
                    "priority",
                    "the integer value of priority (" + pod.spec().priority() + ADVICE + value
                            + " from the given PriorityClass name"));
        }
        if (!spec.string("preemptionPolicy", policy).equals(policy)) {
            request.refuse(new FieldConflict(
                    key,
                    "preemptionPolicy",
                    "the string value of PreemptionPolicy (" + spec.string("preemptionPolicy") + ADVICE + policy
                            + " from the given PriorityClass name"));
        }
        request.replaceSpec(spec.with("priorityClassName", found == null ? null : name)
                .with("priority", value)
                .with("preemptionPolicy", policy));
    }

    @Override
    public void validate(AdmissionRequest request) {
        if (request.kind().equals(Kinds.PRIORITY_CLASS)
                && request.changesContent()
                && Kinds.PRIORITY_CLASS.cast(request.object()).isGlobalDefault()) {
            PriorityClass current = classFor(request.cluster(), "");
            if (current != null && !current.name().equals(request.object().name())) {
                request.refuse(ManualRefusal.forbidden(
                        "PriorityClass " + current.name() + " is already marked as default. Only one default can exist",
                        "unset globalDefault, here or in " + Words.named(current.key())));
            }
        }
    }

    @Override
    public boolean isLifted(ObservedRefusal observed) {
        return observed.message().contains("no PriorityClass with name") && observed.canSee(Kinds.PRIORITY_CLASS);
    }

    private record Missing(Key referent) implements MissingReferent {
        @Override
        public Code code() {
            return Code.PRIORITY_CLASS_MISSING;
        }

        @Override
        public String field() {
            return "priorityClassName";
        }

        @Override
        public String message() {
            return "no PriorityClass with name " + referent.name() + " was found";
        }

        @Override
        public List<Move> provide(Situation situation, Template template) {
            return List.of(
                    Move.creating(referent, JsonObject.of("value", 0))
                            .ifAgreedBy(
                                    "The cluster's owner",
                                    "the class gets the value 0, which ranks it above no other pod, and which cannot be changed later"),
                    Move.of(
                                    Cost.CONCESSION,
                                    "drop the priorityClassName " + referent.name(),
                                    template.remove(template.at(field())))
                            .ifAgreedBy(situation.subject(), "its pods then have the default priority"));
        }
    }

    /** The priority class that a new pod names must exist. */
    @Override
    public void ofWrite(Write write, Premises premises) {
        if (write.creates()
                && write.object() instanceof Pod pod
                && !pod.spec().priorityClassName().isEmpty()) {
            premises.need("", Kinds.PRIORITY_CLASS);
        }
    }
}
