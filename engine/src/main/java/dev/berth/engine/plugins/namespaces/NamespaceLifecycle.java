package dev.berth.engine.plugins.namespaces;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Namespace;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Coverage;
import dev.berth.engine.framework.admission.AdmissionPlugin;
import dev.berth.engine.framework.admission.AdmissionRequest;
import dev.berth.engine.framework.diagnosis.Refusals;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.remedy.Move;
import dev.berth.engine.framework.remedy.Remediable;
import dev.berth.engine.framework.remedy.Situation;
import dev.berth.engine.framework.remedy.Template;
import dev.berth.engine.framework.simulation.Guarantor;
import java.util.List;

/** The NamespaceLifecycle plugin: nothing is created in a namespace that is missing or on its way out. */
public final class NamespaceLifecycle implements AdmissionPlugin, Guarantor {
    @Override
    public void mutate(AdmissionRequest request) {
        if (request.operation() != AdmissionRequest.Operation.CREATE
                || !request.kind().isNamespaced()) {
            return;
        }
        String name = request.namespace();
        Namespace namespace = request.read(cluster -> cluster.get(Kinds.NAMESPACE, name));
        if (namespace == null ? isMissing(request.read(Cluster::coverage), name) : namespace.isTerminating()) {
            request.refuse(new Unavailable(Kinds.NAMESPACE.key("", name), namespace != null));
        }
    }

    /** A read of some namespaces says nothing of the others. */
    private static boolean isMissing(Coverage coverage, String name) {
        return coverage.knows(Kinds.NAMESPACE)
                && (coverage.namespaces().isEmpty() || coverage.namespaces().contains(name))
                && !Namespace.BUILT_IN.contains(name);
    }

    private record Unavailable(Key namespace, boolean isTerminating) implements Remediable {
        @Override
        public Code code() {
            return Code.NAMESPACE_UNAVAILABLE;
        }

        @Override
        public String message() {
            return isTerminating
                    ? "unable to create new content in namespace " + namespace.name()
                            + " because it is being terminated"
                    : ApiException.notFound(namespace).getMessage();
        }

        @Override
        public ApiException answer(Denial denial) {
            ApiException.Cause cause = new ApiException.Cause(
                    "NamespaceTerminating",
                    "namespace " + namespace.name() + " is being terminated",
                    "metadata.namespace");
            return isTerminating
                    ? ApiException.forbidden(denial.requested(), message()).withCauses(List.of(cause))
                    : ApiException.notFound(namespace);
        }

        @Override
        public List<Cause> causes(Key refused, String specField) {
            return isTerminating
                    ? Remediable.super.causes(refused, specField)
                    : List.of(new Cause(
                            refused,
                            "metadata.namespace",
                            "is in namespace " + namespace.name() + ", which does not exist"));
        }

        @Override
        public Explanation explain(Refusals refused) {
            String state = isTerminating ? "is being deleted, and takes nothing new" : "does not exist";
            return Explanation.blocked(code(), "its namespace " + state)
                    .because(namespace, state)
                    .advise("Create the namespace, once any deletion has finished.");
        }

        /** A deletion cannot be taken back. */
        @Override
        public List<Move> moves(Situation situation, Template template, KubeObject admitted) {
            return isTerminating
                    ? List.of()
                    : List.of(Move.creating(namespace, JsonObject.EMPTY)
                            .ifAgreedBy("The cluster's owner", "a new namespace has no quota or policy yet"));
        }
    }
}
