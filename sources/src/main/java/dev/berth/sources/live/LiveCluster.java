package dev.berth.sources.live;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.ControlPlane;
import dev.berth.engine.core.state.Coverage;
import dev.berth.engine.core.state.Coverage.Gap;
import dev.berth.engine.framework.admission.KindSpec;
import dev.berth.engine.framework.admission.Read;
import dev.berth.engine.framework.admission.Referrer;
import dev.berth.engine.framework.finding.Locations;
import dev.berth.sources.Cores;
import dev.berth.sources.Implied;
import dev.berth.sources.LoadedCluster;
import dev.berth.sources.UnreadableClusterException;
import dev.berth.sources.live.Lister.Listed;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads as much of a live cluster as its user may. It reads what the control plane's kinds ask for, and no more. */
public final class LiveCluster {
    static final int PARALLEL_LISTS = 6;
    private static final int MOST_SINGLE_READS = 25;

    /** A pod names a claim, which names a volume. */
    private static final int LONGEST_CHAIN = 3;

    /** What only other objects name is not watched, and is read again when it is this old. */
    private static final Duration WANTED_FOR = Duration.ofSeconds(5);

    /** A kind that is not served has no objects. But in these groups a 404 means a gateway, or an older version. */
    private static final List<String> ALWAYS_SERVED = List.of("", "apps", "batch", "policy");

    private final ApiClient client;
    private final ControlPlane controlPlane;
    private final Lister lister;
    private final String home;

    /** The lists that were allowed. Where two give one object, the later wins. */
    private final Map<Feed, Listed> lists = new LinkedHashMap<>();

    private final Map<Feed, Listed> wantedLists = new HashMap<>();
    private Instant wantedAt = Instant.MIN;
    private Coverage coverage = Coverage.COMPLETE;

    /** Empty while all namespaces are read. */
    private volatile String scope = "";

    interface Reading<T> {
        T get() throws InterruptedException;
    }

    /** @param end the reply to the widest read, which may be a refusal although a narrower one was allowed */
    private record Fetched(Feed feed, Listed listed, Reply end) {}

    LiveCluster(ControlPlane controlPlane, ApiClient client, @Nullable String namespace, Consumer<String> progress) {
        this.controlPlane = controlPlane;
        this.client = client;
        this.lister = new Lister(client, controlPlane, progress);
        this.home = namespace == null ? client.namespace() : namespace;
    }

    /**
     * Reads every namespace if that is allowed, since room on nodes depends on them all.
     *
     * @param namespace what to read if the whole cluster is forbidden; null for the context's
     * @param progress called from several threads
     * @throws UnreadableClusterException if a read fails, or not even pods may be read
     */
    public static LoadedCluster read(
            ControlPlane controlPlane, Connection connection, @Nullable String namespace, Consumer<String> progress) {
        return read(controlPlane, connection, namespace, progress, ApiClient.SLEEP);
    }

    public static LoadedCluster read(
            ControlPlane controlPlane,
            Connection connection,
            @Nullable String namespace,
            Consumer<String> progress,
            ApiClient.Sleeper sleeper) {
        try (ApiClient client = connection.open(sleeper, true)) {

            progress.accept("Connecting to " + client.server());
            return new LoadedCluster(
                    uninterrupted(new LiveCluster(controlPlane, client, namespace, progress)::read),
                    Locations.NONE,
                    client.namespace());
        }
    }

    /**
     * For a question that applies no manifest. It reads that namespace alone if the shortcut finds it enough, and it
     * passes over the field sets in {@code managedFields}, which are a third of most objects.
     *
     * @param finish is applied to the cluster, before the shortcut sees it
     */
    public static LoadedCluster readToAsk(
            ControlPlane controlPlane,
            Connection connection,
            @Nullable String namespace,
            UnaryOperator<Cluster> finish,
            @Nullable Shortcut shortcut,
            Consumer<String> progress) {
        try (ApiClient client = connection.open(ApiClient.SLEEP, false)) {
            progress.accept("Connecting to " + client.server());
            Function<Cluster, LoadedCluster> loaded =
                    cluster -> new LoadedCluster(finish.apply(cluster), Locations.NONE, client.namespace());
            return uninterrupted(() -> {
                LoadedCluster part = shortcut == null
                        ? null
                        : new LiveCluster(controlPlane, client, namespace, progress).readHome(shortcut, loaded);
                return part != null
                        ? part
                        : loaded.apply(new LiveCluster(controlPlane, client, namespace, progress).read());
            });
        }
    }

    /** Null if that does not settle the answer. */
    private @Nullable LoadedCluster readHome(Shortcut shortcut, Function<Cluster, LoadedCluster> loaded)
            throws InterruptedException {
        scope = home;
        if (!listAll(pods ->
                shortcut.isWorthTrying(pods.stream().map(Kinds.POD::cast).toList()))) {
            return null;
        }
        Cluster read = assembled();
        LoadedCluster part = loaded.apply(read.withCoverage(read.coverage().withNamespaces(List.of())));
        try (Elsewhere elsewhere = new Elsewhere(client, lister, home)) {
            return shortcut.suffices(part, elsewhere) ? part : null;
        } catch (Elsewhere.Unavailable refused) {
            return null;
        }
    }

    static <T> T uninterrupted(Reading<T> reading) {
        try {
            return reading.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UnreadableClusterException("interrupted while reading the cluster");
        }
    }

    Cluster read() throws InterruptedException {
        listAll();
        return assembled();
    }

    private Cluster assembled() throws InterruptedException {
        List<KubeObject> objects = lists.values().stream()
                .flatMap(listed -> listed.objects().stream())
                .toList();
        Cluster cluster = withWanted(
                Cluster.of(controlPlane.running(coverage.version()), objects, Cores.forObjects(objects.size()))
                        .withCoverage(coverage));
        List<KubeObject> fresh = objects;
        for (int round = 0; round < LONGEST_CHAIN && !fresh.isEmpty(); round++) {
            fresh = readAgain(Referents.missingFrom(cluster, fresh));
            cluster = cluster.withAll(fresh);
        }
        return withImplied(cluster.at(client.now()), objects);
    }

    void listAll() throws InterruptedException {
        listAll(pods -> true);
    }

    /** It gives up, and says so, if the pods fail the test. */
    private boolean listAll(Predicate<List<KubeObject>> goesOn) throws InterruptedException {
        Reply version = client.get("/version");
        if (version.isFailure()) {
            throw unreadable("the cluster", version);
        }
        coverage = coverage.withVersion(version.body().string("gitVersion"));
        ExecutorService threads = Executors.newFixedThreadPool(PARALLEL_LISTS, ApiClient::daemon);
        try {
            CountDownLatch begun = new CountDownLatch(1);
            Future<Listed> pods = threads.submit(() -> listPods(begun));
            begun.await();

            List<Future<Fetched>> rest = KindSpec.all(controlPlane).stream()
                    .filter(spec -> !spec.kind().equals(Kinds.POD) && !spec.isOnDemand())
                    .flatMap(spec -> spec.reads().stream().map(read -> threads.submit(() -> list(spec.kind(), read))))
                    .toList();
            Listed listedPods = Pages.result(pods);
            if (!goesOn.test(listedPods.objects())) {
                return false;
            }
            lists.put(Feed.of(Kinds.POD, scope), listedPods);
            if (!scope.isEmpty()) {
                coverage = coverage.withNamespaces(List.of(scope));
            }
            for (Future<Fetched> each : rest) {
                Fetched fetched = Pages.result(each);
                noteGap(fetched.feed().kind(), fetched.end());
                if (fetched.listed().end().code() != Reply.FORBIDDEN) {
                    lists.put(fetched.feed(), fetched.listed());
                }
            }
            return true;
        } finally {
            threads.shutdownNow();
        }
    }

    /** A mirror that holds what {@link #listAll} gave. */
    Mirror mirror(Clock clock) {
        Mirror mirror =
                new Mirror(controlPlane.running(coverage.version()), coverage, List.copyOf(lists.keySet()), clock);
        lists.forEach((feed, listed) -> mirror.listed(feed, listed.objects()));
        lists.replaceAll((feed, listed) -> new Listed(
                listed.kind(),
                List.of(),
                new Reply(Reply.OK, listed.end().body().without("items"))));
        return mirror;
    }

    String versionOf(Feed feed) {
        return Objects.requireNonNull(lists.get(feed)).version();
    }

    /** What that mirror holds now, with all that a read adds to its lists. */
    synchronized Cluster completed(Cluster mirrored) throws InterruptedException {
        return withImplied(withWanted(mirrored), mirrored.objects());
    }

    private Cluster withWanted(Cluster listed) throws InterruptedException {
        if (wantedAt.plus(WANTED_FOR).isBefore(Instant.now())) {
            wantedLists.clear();
            wantedAt = Instant.now();
        }
        Cluster cluster = listed.recognized();
        for (Referrer.Wanted wanted : Referrer.allIn(cluster)) {
            cluster = cluster.withAll(read(wanted));
        }
        return cluster;
    }

    private Cluster withImplied(Cluster cluster, List<KubeObject> objects) {
        return Implied.addTo(
                cluster.withCoverage(
                        coverage.withNotes(cluster.controlPlane().gates().notes())),
                objects);
    }

    /** The other lists wait until this one has begun: it decides the scope, and whatever pods name is then listed later than they were. */
    private Listed listPods(CountDownLatch begun) throws InterruptedException {
        try {
            Listed pods = lister.list(Feed.of(Kinds.POD, scope), begun::countDown);
            if (pods.end().code() == Reply.FORBIDDEN && begun.getCount() > 0) {
                scope = home;
                pods = lister.list(Feed.of(Kinds.POD, home), begun::countDown);
            }
            if (!pods.end().isOk()) {
                throw unreadable("pods of the cluster", pods.end());
            }
            return pods;
        } finally {
            begun.countDown();
        }
    }

    private Fetched list(Kind<?> kind, Read read) throws InterruptedException {
        Fetched wide = fetch(new Feed(kind, read.isShared() ? read.namespace() : scope, "", read));
        if (wide.end().code() != Reply.FORBIDDEN || !read.namespace().isEmpty()) {
            return wide;
        }
        if (kind.equals(Kinds.NAMESPACE)) {
            Fetched own = fetch(new Feed(kind, "", "", Read.named("", home)));
            return !own.listed().objects().isEmpty() && !scope.isEmpty()
                    ? own
                    : new Fetched(own.feed(), own.listed(), wide.end());
        }
        if (kind.isNamespaced() && scope.isEmpty()) {
            Fetched own = fetch(new Feed(kind, home, "", read));
            return new Fetched(own.feed(), own.listed(), wide.end());
        }
        return wide;
    }

    private Fetched fetch(Feed feed) throws InterruptedException {
        Listed listed = answered(lister.list(feed));
        return new Fetched(feed, listed, listed.end());
    }

    /** Whole, unless berth has them so already, or may never read the kind's content. */
    private List<KubeObject> read(Referrer.Wanted wanted) throws InterruptedException {
        KindSpec<?> spec = KindSpec.in(controlPlane, wanted.kind());
        if (spec.reads().get(0).isMetadataOnly() || (controlPlane.models(wanted.kind()) && scope.isEmpty())) {
            return List.of();
        }
        // Of a kind that no plugin declares, any object shows that the kind was read.
        boolean isDeclared = controlPlane.declarationOf(wanted.kind()) != null;
        Feed feed = new Feed(
                wanted.kind(),
                wanted.namespace().isEmpty() ? scope : wanted.namespace(),
                isDeclared && !wanted.name().isEmpty() ? "metadata.name=" + wanted.name() : "",
                Read.ALL);
        Listed listed = wantedLists.get(feed);
        if (listed == null) {
            Kind<?> kind = lister.discovered(feed.kind());
            if (kind == null) {
                return List.of();
            }
            listed = lister.list(kind, feed.namespace(), feed.filter(), Read.ALL);
            wantedLists.put(feed, listed);
        }
        if (wanted.isOptional() && listed.end().isFailure()) {
            // An operator's conversion webhook may be the very thing that is down.
            coverage = coverage.withUnknown(listed.kind(), Gap.UNREADABLE);
        } else {
            answered(listed);
        }
        // What is forbidden of a declared kind is on record already, or lies in a namespace that is.
        if (!isDeclared) {
            noteGap(listed.kind(), listed.end());
        }
        return listed.objects().stream()
                .filter(object ->
                        !(isDeclared || wanted.isOptional()) || wanted.picks().test(object))
                .toList();
    }

    private List<KubeObject> readAgain(SortedSet<Key> missing) throws InterruptedException {
        SortedMap<Kind<?>, List<Key>> byKind = new TreeMap<>();
        missing.forEach(key ->
                byKind.computeIfAbsent(key.kind(), kind -> new ArrayList<>()).add(key));
        List<KubeObject> found = new ArrayList<>();
        for (Map.Entry<Kind<?>, List<Key>> keys : byKind.entrySet()) {
            if (keys.getValue().size() > MOST_SINGLE_READS) {
                Fetched all = list(keys.getKey(), Read.ALL);
                noteGap(keys.getKey(), all.end());
                all.listed().objects().stream()
                        .filter(object -> missing.contains(object.key()))
                        .forEach(found::add);
                continue;
            }
            for (Key key : keys.getValue()) {
                // A role may allow list and not get, and then the list stands.
                found.addAll(answered(lister.get(key)).objects());
            }
        }
        return found;
    }

    /** A failed read could hide anything, and says nothing of what the user may see. So no answer rests on one. */
    private Listed answered(Listed listed) {
        if (listed.end().isFailure()) {
            throw unreadable(listed.kind().qualifiedPlural() + " of the cluster", listed.end());
        }
        return listed;
    }

    /** Records a list that is not whole. What it did give is still true. */
    private void noteGap(Kind<?> kind, Reply end) {
        if (end.code() == Reply.FORBIDDEN) {
            coverage = coverage.withUnknown(kind, Gap.FORBIDDEN);
        } else if (!end.isOk() && ALWAYS_SERVED.contains(kind.group())) {
            coverage = coverage.withUnknown(kind, Gap.UNREADABLE);
        }
    }

    private UnreadableClusterException unreadable(String what, Reply reply) {
        String advice = switch (reply.code()) {
            case Reply.UNAUTHORIZED -> ". The kubeconfig's credentials were refused: log in again";
            case Reply.FORBIDDEN -> ". Name a namespace of yours with -n, or ask for the `view` role";
            default -> "";
        };
        return new UnreadableClusterException(
                "cannot read " + what + " at " + client.server() + ": " + reply.describe() + advice);
    }
}
