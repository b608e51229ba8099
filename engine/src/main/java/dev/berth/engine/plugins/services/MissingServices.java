package dev.berth.engine.plugins.services;

import dev.berth.engine.core.model.Container;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.ReplicatedWorkload;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.admission.Room;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.diagnosis.Ledger;
import dev.berth.engine.framework.diagnosis.Subject;
import dev.berth.engine.framework.diagnosis.SubjectExaminer;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Words;

/** A workload without its Service, where a quota would refuse one. The refusal went to the client, and left no event. */
public final class MissingServices implements SubjectExaminer {
    @Override
    public void examine(Inquiry inquiry, Subject subject, boolean asked, Ledger ledger) {
        Cluster cluster = inquiry.cluster();
        String namespace = subject.key().namespace();
        if (!(subject.object() instanceof ReplicatedWorkload workload)
                || workload.replicas() == 0
                || !Backends.areServicesShown(cluster, namespace)) {
            return;
        }
        String named = workload.serviceName();
        // A limit of zero is a rule against Services, and no accident.
        Room.Shortfall full = Lists.find(
                Room.of(cluster, Kinds.SERVICE.view(Kinds.SERVICE.skeleton(namespace, workload.name())))
                        .shortfalls(1),
                each -> !named.isEmpty()
                        || each.hard().names().stream()
                                .noneMatch(name -> each.hard().get(name).isZero()));
        if (full == null
                || !(named.isEmpty()
                        ? isUnexposed(cluster, workload)
                        : inquiry.lacks(Kinds.SERVICE.key(namespace, named)))) {
            return;
        }
        Explanation found = Explanation.risk(
                Code.SERVICE_MISSING,
                (named.isEmpty() ? "no Service selects its pods" : "its Service " + named + " does not exist")
                        + ", and " + full.name() + " has no room for another");
        if (named.isEmpty()) {
            found.because(
                    workload.key(),
                    workload.templateField() + ".spec.containers",
                    "declares ports, which no Service in namespace " + namespace + " leads to");
        } else {
            found.because(
                    workload.key(),
                    "spec.serviceName",
                    "names Service " + named + ", without which its pods have no DNS names");
        }
        ledger.add(
                found.because(
                                full.limit().key(),
                                "spec.hard",
                                "allows " + Words.amounts(full.hard()) + ", and " + Words.amounts(full.used())
                                        + " is used; a refused apply leaves no event")
                        .advise("If it should have a Service, raise " + full.name() + " to "
                                + Words.amounts(full.needed())
                                + " or delete a Service that is unused, and then apply the Service again."),
                "has no Service",
                0,
                null);
    }

    private static boolean isUnexposed(Cluster cluster, Workload workload) {
        return workload.template().spec().allContainers().stream().anyMatch(Container::hasPorts)
                && cluster.list(Kinds.SERVICE, workload.namespace()).stream()
                        .noneMatch(service ->
                                service.selector().matches(workload.template().labels()));
    }
}
