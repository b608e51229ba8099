package dev.berth.engine.plugins.runtimeclasses;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.RuntimeClass;
import dev.berth.engine.core.model.Toleration;
import dev.berth.engine.framework.admission.AdmissionPlugin;
import dev.berth.engine.framework.admission.AdmissionRequest;
import dev.berth.engine.framework.diagnosis.AdmissionExplainer;
import dev.berth.engine.framework.diagnosis.ObservedRefusal;
import dev.berth.engine.framework.diagnosis.Refusals;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.remedy.FieldConflict;
import dev.berth.engine.framework.remedy.MissingReferent;
import dev.berth.engine.framework.remedy.Move;
import dev.berth.engine.framework.remedy.Situation;
import dev.berth.engine.framework.remedy.Template;
import dev.berth.engine.framework.simulation.Assumer;
import dev.berth.engine.framework.simulation.Guarantor;
import dev.berth.engine.framework.simulation.Premises;
import dev.berth.engine.framework.simulation.Write;
import java.util.List;

/** The RuntimeClass plugin: a pod takes its class's overhead, node selector and tolerations. */
public final class RuntimeClasses implements AdmissionPlugin, AdmissionExplainer, Assumer, Guarantor {

    @Override
    public String name() {
        return "RuntimeClass";
    }

    @Override
    public void mutate(AdmissionRequest request) {
        Pod pod = request.newPod();
        if (pod == null || pod.spec().runtimeClassName().isEmpty()) {
            return;
        }
        String name = pod.spec().runtimeClassName();
        RuntimeClass runtime = request.read(cluster -> cluster.get(Kinds.RUNTIME_CLASS, name));
        if (runtime == null) {
            if (request.knows(Kinds.RUNTIME_CLASS)) {
                request.refuse(new Missing(Kinds.RUNTIME_CLASS.key("", name)));
            }
            return;
        }
        JsonObject spec = pod.specJson();
        if (!runtime.overhead().isEmpty()) {
            if (spec.has("overhead") && !pod.spec().overhead().equals(runtime.overhead())) {
                request.refuse(new FieldConflict(
                        runtime.key(),
                        "overhead",
                        "pod rejected: Pod's Overhead doesn't match RuntimeClass's defined Overhead"));
            }
            spec = spec.with("overhead", runtime.overhead().toJson());
        }
        runtime.nodeSelector().forEach((key, wanted) -> {
            String stated = pod.spec().nodeSelector().get(key);
            if (stated != null && !stated.equals(wanted)) {
                request.refuse(new FieldConflict(
                        runtime.key(),
                        "nodeSelector",
                        "conflict: runtimeClass.scheduling.nodeSelector[%s] = %s; pod.spec.nodeSelector[%s] = %s"
                                .formatted(key, wanted, key, stated)));
            }
        });
        if (runtime.json().has("scheduling")) {
            spec = spec.edit("nodeSelector", runtime.nodeSelector().json()::withAll)
                    .with(
                            "tolerations",
                            Toleration.merged(
                                    spec.objects("tolerations"),
                                    runtime.tolerations().objects()));
        }
        request.replaceSpec(spec);
    }

    @Override
    public void validate(AdmissionRequest request) {
        Pod pod = request.newPod();
        if (pod == null || !pod.specJson().has("overhead")) {
            return;
        }
        String name = pod.spec().runtimeClassName();
        RuntimeClass runtime = request.read(cluster -> cluster.get(Kinds.RUNTIME_CLASS, name));
        if (runtime == null ? name.isEmpty() : runtime.overhead().isEmpty()) {
            request.refuse(new FieldConflict(
                    Kinds.RUNTIME_CLASS.key("", name),
                    "overhead",
                    "pod rejected: Pod Overhead set without corresponding RuntimeClass defined Overhead"));
        }
    }

    @Override
    public boolean isLifted(ObservedRefusal observed) {
        return observed.message().contains("pod rejected: RuntimeClass") && observed.canSee(Kinds.RUNTIME_CLASS);
    }

    private record Missing(Key referent) implements MissingReferent {
        @Override
        public Code code() {
            return Code.RUNTIME_CLASS_MISSING;
        }

        @Override
        public String field() {
            return "runtimeClassName";
        }

        @Override
        public String message() {
            return "pod rejected: RuntimeClass \"" + referent.name() + "\" not found";
        }

        @Override
        public Explanation explain(Refusals refused) {
            return MissingReferent.super
                    .explain(refused)
                    .warn("just drop runtimeClassName: the pods would lose the isolation that it stands for.");
        }

        @Override
        public List<Move> provide(Situation situation, Template template) {
            return List.of(Move.byHand(
                    "provide " + Words.named(referent),
                    "Install the runtime on some nodes, and create " + Words.named(referent) + " with its handler."));
        }
    }

    /** The runtime class that a new pod names must exist, and may add to it. */
    @Override
    public void ofWrite(Write write, Premises premises) {
        if (write.creates()
                && write.object() instanceof Pod pod
                && !pod.spec().runtimeClassName().isEmpty()) {
            premises.need("", Kinds.RUNTIME_CLASS);
        }
    }
}
