package dev.berth.engine.framework.redaction;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Event;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.PersistentVolume;
import dev.berth.engine.core.model.PersistentVolumeClaim;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.ReplicatedWorkload;
import dev.berth.engine.core.model.VolumeAttachment;
import dev.berth.engine.core.schema.Kept;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.Words;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes hidden values out of the messages that quote them, as a failed probe's quotes its URL. */
public final class Quotations {
    static final String HIDDEN = "<hidden>";

    private static final int SHORTEST = 4;
    private static final int SHORTEST_PASSWORD = 8;

    /** A message may quote one part of a value, such as the password in a flag or in a URL. */
    private static final Pattern PART = Pattern.compile("[^\\s=:;,&?@/\"'\\\\()\\[\\]{}]+");

    private static final Pattern AMOUNT = Pattern.compile("[\\d.]{1,5}[A-Za-z]{0,2}");
    private static final Pattern WORD = Pattern.compile("[A-Za-z.-]{1,15}");

    /** What is a credential by its form, whether or not berth has seen it: it may have come from a Secret. */
    private static final Pattern CREDENTIAL = Pattern.compile("(?<=//)[^\\s/@\"]*:[^\\s/\"]*(?=@)"
            + "|(?<=[\\w/]\\?)(?!timeout=\\d+s\")\\w+=[^\\s\"']*(?<!:)"
            + "|(?<=Bearer )[\\w.~+/=-]{8,}"
            + "|(?<==)(?i:(?<=(password|passwd|pwd|secret|token|(access|account|api|secret)[-_]?key)=))[^\\s,;&\"']+|"
            + Placeholders.SALTED);

    /** @param isWord whether it could be an ordinary word, and so counts only where a message sets it off as a value */
    private record Secret(String text, String name, boolean isWord) {}

    private static final Comparator<Secret> LONGEST_FIRST = Comparator.comparingInt(
                    (Secret secret) -> -secret.text().length())
            .thenComparing(Secret::text)
            .thenComparing(Secret::isWord);

    private final Map<String, Set<Secret>> byStart = new HashMap<>();
    private final Set<String> kept = new HashSet<>();
    private final Map<String, Boolean> isPublic = new HashMap<>();

    /** Looks for the hidden values of these objects. */
    public Quotations(Iterable<? extends KubeObject> objects) {
        for (KubeObject object : objects) {
            Kept.in(object).rewrite(object.json(), this::note);
        }
    }

    /** The cluster, whose warnings and statuses no longer quote the hidden values of the objects that they are about. */
    public static Cluster removeFrom(Cluster cluster) {
        Cluster result = cluster;
        for (Kind<?> kind : cluster.kinds()) {
            for (KubeObject object : cluster.list(kind)) {
                if (!mayQuote(object)) {
                    continue;
                }
                JsonObject json = object.json();
                JsonObject clean = Kept.in(object)
                        .rewriteMessages(json, message -> new Quotations(behind(cluster, object)).removeFrom(message));
                result = clean.equals(json) ? result : result.with(kind.view(clean));
            }
        }
        return result;
    }

    /** Each value gives way to its name, by which the message still tells which setting is at fault. */
    public String removeFrom(String message) {
        StringBuilder clean = new StringBuilder();
        for (int at = 0; at < message.length(); ) {
            Secret secret = quotedAt(message, at);
            clean.append(secret == null ? message.charAt(at) : "<" + secret.name() + ">");
            at += secret == null ? 1 : secret.text().length();
        }
        return CREDENTIAL.matcher(Words.withoutEchoes(clean.toString())).replaceAll(HIDDEN);
    }

    /** What goes well, and what the scheduler says, quotes no value. That is nearly all of a large cluster. */
    private static boolean mayQuote(KubeObject object) {
        if (object instanceof Pod pod) {
            return pod.hasNode() && !pod.isReady();
        }
        if (object instanceof Event event) {
            return event.isWarning() && !event.reason().equals("FailedScheduling");
        }
        if (object instanceof ReplicatedWorkload) {
            return object.conditions().stream()
                    .anyMatch(each -> !each.isTrue()
                            || !(each.type().equals("Available") || each.type().equals("Progressing")));
        }
        return !(object instanceof Node);
    }

    /** The object, and those whose values a message about it could quote. */
    private static List<KubeObject> behind(Cluster cluster, @Nullable KubeObject object) {
        List<KubeObject> objects = new ArrayList<>();
        if (object instanceof Event event) {
            return behind(cluster, cluster.get(event.subject()));
        } else if (object instanceof Pod pod) {
            pod.claimNames()
                    .forEach(name -> objects.addAll(behind(cluster, cluster.get(Kinds.CLAIM, pod.namespace(), name))));
        } else if (object instanceof PersistentVolumeClaim claim) {
            objects.addAll(behind(cluster, cluster.volumeOf(claim)));
            objects.addAll(behind(cluster, cluster.get(Kinds.STORAGE_CLASS, claim.className())));
        } else if (object instanceof PersistentVolume volume) {
            objects.addAll(behind(cluster, cluster.get(Kinds.STORAGE_CLASS, volume.className())));
        } else if (object instanceof VolumeAttachment attachment) {
            objects.addAll(behind(cluster, cluster.get(Kinds.VOLUME, attachment.volumeName())));
        }
        if (object != null) {
            objects.add(object);
        }
        return objects;
    }

    private String note(Kept.Text text) {
        String value = text.isBase64() ? decoded(text.value()) : text.value();
        if (text.treatment() == Kept.Treatment.KEPT) {
            kept.add(value);
        } else if (text.treatment() == Kept.Treatment.HIDDEN && !Placeholders.isOne(value)) {
            note(value, text.name(), true);
            for (Matcher part = PART.matcher(value); part.find(); ) {
                note(part.group(), text.name(), part.start() > 0 && "=:".indexOf(value.charAt(part.start() - 1)) >= 0);
            }
        }
        return text.value();
    }

    private static String decoded(String base64) {
        try {
            return new String(Base64.getDecoder().decode(base64), StandardCharsets.UTF_8).strip();
        } catch (IllegalArgumentException malformed) {
            return base64;
        }
    }

    private void note(String text, String name, boolean isValue) {
        if (text.length() >= SHORTEST && !AMOUNT.matcher(text).matches()) {
            boolean isWord = WORD.matcher(text).matches() && !(isValue && text.length() >= SHORTEST_PASSWORD);
            byStart.computeIfAbsent(text.substring(0, SHORTEST), start -> new TreeSet<>(LONGEST_FIRST))
                    .add(new Secret(text, name, isWord));
        }
    }

    private @Nullable Secret quotedAt(String message, int at) {
        String start = message.substring(at, Math.min(message.length(), at + SHORTEST));
        for (Secret secret : byStart.getOrDefault(start, Set.of())) {
            if (message.startsWith(secret.text(), at)
                    && (!secret.isWord()
                            || isSetOff(message, at, at + secret.text().length()))
                    && !isPublic.computeIfAbsent(secret.text(), this::isPartOfKept)) {
                return secret;
            }
        }
        return null;
    }

    /** A name that is also some variable's value is still a name. */
    private boolean isPartOfKept(String text) {
        return kept.stream().anyMatch(each -> each.contains(text));
    }

    private static boolean isSetOff(String message, int start, int end) {
        return start > 0
                && "=:\"'".indexOf(message.charAt(start - 1)) >= 0
                && (end == message.length() || ",;@&\"' \n".indexOf(message.charAt(end)) >= 0);
    }
}
