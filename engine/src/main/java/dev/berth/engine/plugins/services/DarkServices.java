package dev.berth.engine.plugins.services;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Service;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.controller.Change;
import dev.berth.engine.framework.finding.Interruption;
import dev.berth.engine.framework.simulation.Guarantor;
import dev.berth.engine.framework.simulation.Turnover;
import dev.berth.engine.framework.simulation.Watcher;
import dev.berth.engine.framework.workload.Owners;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Times each Service that had a ready endpoint when a step began, for as long as it has none. */
public final class DarkServices implements Watcher, Guarantor {
    @Override
    public Watch watch(Supplier<Cluster> current) {
        return new Gaps(current);
    }

    private static final class Gaps implements Watch {
        private final Supplier<Cluster> current;
        private final Map<Key, Blackout> latest = new TreeMap<>();
        private final Map<Key, Duration> ended = new HashMap<>();
        private final Set<Key> dark = new HashSet<>();
        private final Map<List<?>, List<Key>> selecting = new HashMap<>();
        private Cluster atStep;

        Gaps(Supplier<Cluster> current) {
            this.current = current;
            this.atStep = current.get();
        }

        @Override
        public void beginStep() {
            atStep = current.get();
        }

        @Override
        public void accept(Change change) {
            if (change.latest() instanceof Service) {
                selecting.clear();
                check(change.key(), null);
                return;
            }
            if (change.before() instanceof Pod was && was.isActive() && was.hasNode()) {
                for (Key key : servicesOf(was)) {
                    if (current.get().get(key) instanceof Service service
                            && service.isServedBy(was)
                            && !(change.after() instanceof Pod now && service.isServedBy(now))) {
                        check(key, was);
                    }
                }
            }
            if (!dark.isEmpty() && change.after() instanceof Pod pod && pod.isActive() && pod.hasNode()) {
                for (Key key : servicesOf(pod)) {
                    if (dark.contains(key)
                            && current.get().get(key) instanceof Service service
                            && service.isServedBy(pod)) {
                        end(key);
                    }
                }
            }
        }

        private List<Key> servicesOf(Pod pod) {
            return selecting.computeIfAbsent(
                    List.of(pod.namespace(), pod.labels()),
                    unused -> current.get().selecting(Kinds.SERVICE, pod.namespace(), pod.labels()).stream()
                            .map(Service::key)
                            .toList());
        }

        /** @param lost the pod that has just stopped serving; null where the Service has changed */
        private void check(Key key, @Nullable Pod lost) {
            Cluster cluster = current.get();
            boolean answers = cluster.get(key) instanceof Service service
                    && !service.isTerminating()
                    && (!service.hasSelector()
                            || new Backends(cluster, key).readyPod() != null
                            || new Backends(cluster, key).hasOtherEndpoint());
            if (answers) {
                end(key);
                return;
            }
            Pod earlier = new Backends(atStep, key).readyPod();
            if (earlier != null && dark.add(key)) {
                Pod last = lost == null ? earlier : lost;
                Key backend = Owners.topOf(atStep.controllerOf(last) != null ? atStep : cluster, last);
                latest.put(key, new Blackout(key, backend, last, lost == null, cluster));
            }
        }

        private void end(Key key) {
            if (dark.remove(key)) {
                Instant since =
                        Objects.requireNonNull(latest.get(key)).cluster().now();
                ended.merge(key, Duration.between(since, current.get().now()), Duration::plus);
            }
        }

        @Override
        public List<Interruption> interruptions() {
            return latest.values().stream()
                    .flatMap(
                            gap -> gap
                                    .told(current.get(), dark.contains(gap.service()) ? null : ended.get(gap.service()))
                                    .stream())
                    .toList();
        }
    }

    /** A Service stays up if it is served by all the pods, old and new. */
    @Override
    public boolean vouchesFor(Turnover turnover) {
        Cluster cluster = turnover.cluster();
        Pod next = turnover.next();
        return turnover.pods().stream()
                .map(Pod::labels)
                .distinct()
                .flatMap(labels -> cluster.selecting(Kinds.SERVICE, next.namespace(), labels).stream())
                .allMatch(service -> turnover.pods().stream().allMatch(service::isServedBy)
                        && service.selector().matches(next.labels())
                        && service.findsPortOn(next));
    }
}
