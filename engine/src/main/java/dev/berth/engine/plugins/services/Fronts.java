package dev.berth.engine.plugins.services;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Service;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.simulation.Assumer;
import dev.berth.engine.framework.simulation.Premises;
import dev.berth.engine.framework.simulation.Write;
import java.util.ArrayList;
import java.util.List;

/** What leads to a Service, and fails when that has no ready endpoint. */
public final class Fronts implements Assumer {
    static List<Cause> of(Cluster cluster, Key service) {
        List<Cause> fronts = new ArrayList<>();
        String routes = "sends requests to " + Words.named(service) + ", and they would fail";
        cluster.list(Ingress.KIND, service.namespace()).stream()
                .filter(ingress -> !ingress.isTerminating() && ingress.leadsTo(service))
                .forEach(ingress -> fronts.add(new Cause(ingress.key(), "spec", routes)));
        Route.KINDS.stream()
                .flatMap(kind -> cluster.list(kind).stream())
                .filter(route -> !route.isTerminating() && route.leadsTo(service))
                .forEach(route -> fronts.add(new Cause(route.key(), "spec.rules", routes)));
        cluster.webhooks()
                .filter(webhook -> webhook.failsClosed() && service.equals(webhook.service()))
                .forEach(webhook -> fronts.add(new Cause(
                        webhook.configuration(),
                        "webhooks",
                        "has the webhook " + webhook.name()
                                + ", which fails closed: every write that it matches would be refused")));
        return fronts;
    }

    /** To delete a Service is harmless only if nothing leads to it. */
    @Override
    public void ofWrite(Write write, Premises premises) {
        if (write.byUser() && write.removes() && write.object() instanceof Service service && service.hasSelector()) {
            premises.need(service.namespace(), Ingress.KIND);
        }
    }
}
