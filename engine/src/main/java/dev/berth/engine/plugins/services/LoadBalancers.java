package dev.berth.engine.plugins.services;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Service;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Api;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.controller.NamedController;
import dev.berth.engine.framework.controller.Options;
import dev.berth.engine.framework.controller.WorkQueue;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Stands in for a cloud in a served cluster, so that a client that waits for a load balancer's address gets one. */
public final class LoadBalancers extends NamedController {
    /** 198.18.0.0/15 is set aside for tests, and leads nowhere. */
    private static final String RANGE = "198.18.";

    public LoadBalancers() {
        super("service-controller", Kinds.SERVICE);
    }

    @Override
    public boolean runsWith(Options options) {
        return options.served();
    }

    @Override
    public void start(WorkQueue queue) {
        queue.enqueueAll(queue.cluster().list(Kinds.SERVICE));
    }

    @Override
    public void observe(Change change, WorkQueue queue) {
        queue.enqueue(change.key());
    }

    /** An address that somebody else has given stays. */
    @Override
    public void reconcile(Key key, Api api) {
        if (!(api.cluster().get(key) instanceof Service service)) {
            return;
        }
        boolean wantsOne = service.specJson().string("type").equals("LoadBalancer");
        if (wantsOne && addressesOf(service).isEmpty()) {
            JsonObject address = JsonObject.of(
                    "ip", service.specJson().string("loadBalancerIP", free(api.cluster())), "ipMode", "VIP");
            api.editStatus(key, status -> status.with("loadBalancer", JsonObject.of("ingress", List.of(address))));
        } else if (!wantsOne && !addressesOf(service).isEmpty()) {
            api.editStatus(key, status -> status.with("loadBalancer", JsonObject.EMPTY));
        }
    }

    private static List<JsonObject> addressesOf(Service service) {
        return service.statusJson().object("loadBalancer").objects("ingress");
    }

    private static String free(Cluster cluster) {
        Set<String> taken = cluster.list(Kinds.SERVICE).stream()
                .flatMap(service -> addressesOf(service).stream())
                .map(address -> address.string("ip"))
                .collect(Collectors.toSet());
        return IntStream.rangeClosed(1, taken.size() + 1)
                .mapToObj(host -> RANGE + (host >> 8) + "." + (host & 0xFF))
                .filter(address -> !taken.contains(address))
                .findFirst()
                .orElseThrow();
    }
}
