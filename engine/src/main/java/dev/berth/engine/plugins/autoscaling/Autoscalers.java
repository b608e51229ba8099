package dev.berth.engine.plugins.autoscaling;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Condition;
import dev.berth.engine.core.model.Event;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.ReplicatedWorkload;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Index;
import dev.berth.engine.framework.diagnosis.Inquiry;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The node autoscalers that show in a cluster, as the data file {@code ecosystem/autoscalers.json} describes them. */
public final class Autoscalers {
    private static final Function<List<Node>, Set<String>> NODE_KEYS = nodes -> nodes.stream()
            .flatMap(node -> Stream.concat(node.labels().keys().stream(), node.annotations().keys().stream()))
            .collect(Collectors.toSet());

    private static final Function<List<Event>, Set<String>> REPORTERS =
            events -> events.stream().map(Event::reporter).collect(Collectors.toSet());

    private static final Pattern NOMINATED_NODE = Pattern.compile("\\bnode/([-.a-z0-9]+)");

    private final Cluster cluster;
    private final JsonObject known;
    private final List<String> seen;

    private Autoscalers(Cluster cluster) {
        this.cluster = cluster;
        this.known = cluster.coverage().ecosystem().section("autoscalers");
        // Each diagnosis within a search for fixes asks anew, so nothing here walks the cluster again.

        Set<String> nodeKeys = cluster.nodes().derive(node -> List.of(node.labels(), node.annotations()), NODE_KEYS);
        Set<String> reporters = cluster.derive(Kinds.EVENT, REPORTERS);
        this.seen = known.keys().stream()
                .filter(name -> shows(known.object(name), nodeKeys, reporters))
                .toList();
    }

    public static Autoscalers in(Cluster cluster) {
        return new Autoscalers(cluster);
    }

    public List<String> names() {
        return seen;
    }

    private boolean shows(JsonObject autoscaler, Set<String> nodeKeys, Set<String> reporters) {
        List<String> taints = autoscaler.strings("taints");
        List<String> kinds = autoscaler.strings("kinds");
        return autoscaler.strings("pods").stream().anyMatch(this::runs)
                || autoscaler.strings("nodeLabels").stream().anyMatch(nodeKeys::contains)
                || cluster.nodes().taints().stream().anyMatch(taint -> taints.contains(taint.key()))
                || cluster.kinds().stream().anyMatch(kind -> kinds.contains(kind.group() + "/" + kind.name()))
                || autoscaler.strings("reporters").stream().anyMatch(reporters::contains);
    }

    /** What an autoscaler said of a pod. */
    record Word(String autoscaler, Event event, boolean accepts) {}

    /** The oldest first. */
    private List<Word> words(Pod pod) {
        List<Word> words = new ArrayList<>();
        for (Event event : cluster.eventsAbout(pod)) {
            String name = speaker(event);
            if (name != null) {
                words.add(new Word(
                        name, event, known.object(name).strings("accepted").contains(event.reason())));
            }
        }
        return words;
    }

    @Nullable
    Word lastWord(Pod pod) {
        List<Word> words = words(pod);
        return words.isEmpty() ? null : words.get(words.size() - 1);
    }

    /** Adds what an autoscaler has said about a pod that no present node takes. Those in {@code mayAdd} need not have spoken yet. */
    Explanation weigh(Pod pod, Explanation noNode, List<String> mayAdd) {
        Word word = lastWord(pod);
        if (word == null) {
            return mayAdd.isEmpty() ? noNode : unheard(pod, noNode, Words.all(mayAdd));
        }
        String name = word.autoscaler();
        noNode.because(said(pod, word));
        Node present = presentNode(word);
        if (!word.accepts()) {
            return noNode.why(noNode.headline() + "; " + name + " adds no node for it")
                    .advise("Or lift the limit that " + name + " names.");
        } else if (present != null) {
            return noNode.why(noNode.headline() + "; " + name + " adds no node, since it expects the pod to run on "
                            + present.name())
                    .advise("Or remove what keeps the pod off " + present.name() + ", which " + name
                            + " does not see.");
        }
        return promises(pod, word)
                ? awaited(name, name + " is adding a node for it", noNode)
                : overdue(name, pod, noNode);
    }

    private Explanation unheard(Pod pod, Explanation noNode, String names) {
        noNode.because(pod.key(), names + " runs in this cluster, and no word from it on this pod is to be seen");
        boolean tooSoon = pod.createdAt() != null
                && !isOlder(pod.createdAt(), Duration.ofMinutes(1))
                && pod.condition("PodScheduled") == null;
        return tooSoon
                ? noNode.restated(
                        noNode.code(), Status.UNKNOWN, noNode.headline() + "; " + names + " may yet add a node")
                : noNode;
    }

    /** Whether it says that a new node is coming, and that is not overdue. */
    boolean promises(Pod pod, Word word) {
        return word.accepts() && presentNode(word) == null && !isOverdue(word.autoscaler(), waitsSince(pod));
    }

    /** Whether it has refused the pod, has broken its promise, or has had the time to make one. */
    boolean neglects(Pod pod) {
        Word word = lastWord(pod);
        return word == null ? isOlder(waitsSince(pod), Inquiry.GRACE) : !promises(pod, word);
    }

    /** The node that a nomination names, unless that may still be starting. */
    private @Nullable Node presentNode(Word word) {
        Matcher named = NOMINATED_NODE.matcher(word.event().message());
        Node node = word.accepts() && named.find() ? cluster.get(Kinds.NODE, named.group(1)) : null;
        return node != null
                        && (node.labels().has("karpenter.sh/initialized")
                                || isOverdue(word.autoscaler(), node.createdAt()))
                ? node
                : null;
    }

    /**
     * A further promise does not start the wait anew, or nodes that never join would never be overdue. The first one
     * after nothing but refusals does: something was mended.
     */
    @Nullable
    Instant waitsSince(Pod pod) {
        List<Word> words = words(pod);
        Word first = words.stream().filter(Word::accepts).findFirst().orElse(null);
        if (first != null
                && !words.get(0).accepts()
                && words.stream().dropWhile(word -> !word.accepts()).allMatch(Word::accepts)) {
            return first.event().firstSeen();
        }
        Condition scheduled = pod.condition("PodScheduled");
        return scheduled == null || scheduled.since() == null ? pod.createdAt() : scheduled.since();
    }

    String waited(Pod pod) {
        return Words.duration(
                Duration.between(Objects.requireNonNullElse(waitsSince(pod), cluster.now()), cluster.now()));
    }

    boolean isOverdue(String autoscaler, @Nullable Instant since) {
        return isOlder(since, patience(autoscaler));
    }

    private Duration patience(String autoscaler) {
        return Duration.ofMinutes(known.object(autoscaler).integer("overdueMinutes", 15));
    }

    private boolean isOlder(@Nullable Instant time, Duration age) {
        return time != null && time.plus(age).isBefore(cluster.now());
    }

    Cause said(Pod pod, Word word) {
        return new Cause(
                pod.key(),
                "",
                word.autoscaler() + " said "
                        + Words.duration(Duration.between(word.event().lastSeen(), cluster.now())) + " ago: "
                        + Words.quote(word.event().message()),
                true);
    }

    Explanation awaited(String autoscaler, String promise, Explanation noNode) {
        return noNode.restated(Code.SCALE_UP_PENDING, Status.WAITING, promise + "; until then " + noNode.headline())
                .adviseInstead(
                        "Wait for the new node. It is overdue after " + Words.duration(patience(autoscaler)) + ".");
    }

    Explanation overdue(String autoscaler, Pod pod, Explanation noNode) {
        return noNode.restated(
                        noNode.code(),
                        Status.BLOCKED,
                        noNode.headline() + "; the node that " + autoscaler + " promised is overdue")
                .because(
                        pod.key(),
                        "has waited for " + waited(pod) + ", and a new node is due within "
                                + Words.duration(patience(autoscaler)))
                .adviseFirst("Find out why the new node has not joined.");
    }

    /** The autoscaler that accepts or refuses a pod with this event, if it is such an event. */
    private @Nullable String speaker(Event event) {
        List<String> speakers = known.keys().stream()
                .filter(name -> known.object(name).strings("accepted").contains(event.reason())
                        || known.object(name).strings("refused").contains(event.reason()))
                .toList();
        // A managed autoscaler may report under another name, but FailedScheduling is also the scheduler's reason.
        boolean unmistakable = speakers.size() == 1 && !event.reason().equals("FailedScheduling");
        return speakers.stream()
                .filter(name ->
                        unmistakable || known.object(name).strings("reporters").contains(event.reporter()))
                .findFirst()
                .orElse(null);
    }

    private boolean runs(String name) {
        return cluster.keys(Index.DEPLOYMENTS_BY_WORD, name.substring(name.lastIndexOf('-') + 1)).stream()
                .anyMatch(key -> key.name().contains(name)
                        && cluster.get(key) instanceof ReplicatedWorkload found
                        && found.replicas() > 0);
    }
}
