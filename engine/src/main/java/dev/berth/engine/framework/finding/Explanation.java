package dev.berth.engine.framework.finding;

import dev.berth.engine.core.model.Key;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The one builder of findings. A summary is the object, its state, and the {@code headline} that says why. */
public final class Explanation {
    private static final int LONGEST_HEADLINE = 560;
    private static final int MOST_ADVICE = 3;

    private final Set<Cause> causes = new LinkedHashSet<>();
    private final Set<String> advice = new LinkedHashSet<>();
    private final Set<String> avoid = new LinkedHashSet<>();
    private final List<Obstacle> obstacles = new ArrayList<>();
    private Code code;
    private Status status;
    private String headline;
    private @Nullable Key object;
    private String lead = "";
    private long missing;
    private @Nullable Instant began;
    private String root = "";
    private String shared = "";
    private List<NodeGroup> nodes = List.of();

    public Explanation(Code code, Status status, String headline) {
        this.code = code;
        this.status = status;
        this.headline = headline;
    }

    public static Explanation blocked(Code code, String headline) {
        return new Explanation(code, Status.BLOCKED, headline);
    }

    public static Explanation waiting(Code code, String headline) {
        return new Explanation(code, Status.WAITING, headline);
    }

    public static Explanation risk(Code code, String headline) {
        return new Explanation(code, Status.RISK, headline);
    }

    public static Explanation unknown(Code code, String headline) {
        return new Explanation(code, Status.UNKNOWN, headline);
    }

    /** For one whose object is known from the start. {@code state} follows its name in the summary. */
    public static Explanation of(Key object, Code code, Status status, String state) {
        return titled(object, code, status, Words.subject(object) + " " + state);
    }

    /** The same with a summary that does not start with the object's name. */
    public static Explanation titled(Key object, Code code, Status status, String lead) {
        Explanation found = new Explanation(code, status, "");
        found.object = object;
        found.lead = lead;
        return found;
    }

    public Code code() {
        return code;
    }

    public Status status() {
        return status;
    }

    public String headline() {
        return headline;
    }

    public List<Obstacle> obstacles() {
        return obstacles;
    }

    /** The claims whose trouble this explains. */
    public List<Key> claims() {
        return obstacles.stream()
                .flatMap(obstacle -> obstacle instanceof Obstacle.ClaimStuck stuck
                        ? Stream.of(stuck.claim())
                        : obstacle.explains().stream())
                .toList();
    }

    public boolean isBlocked() {
        return status == Status.BLOCKED;
    }

    /** Explanations of one subject with the same identity are one finding. */
    public String identity() {
        return identityIf(status);
    }

    public String identityIf(Status other) {
        return code + " " + other + " " + root;
    }

    /** Tells this root cause from others of the same code. If it is a {@link Key}, all that it holds up share it. */
    public Explanation rootedIn(Object thing) {
        root = thing.toString();
        return thing instanceof Key ? sharing(root) : this;
    }

    /** Names a cause that is no one object, such as a taint. Findings of one code that share a cause print as one. */
    public Explanation sharing(String cause) {
        shared = cause;
        return this;
    }

    public String shared() {
        return shared;
    }

    public Explanation restated(Code newCode, Status newStatus, String newHeadline) {
        code = newCode;
        status = newStatus;
        headline = newHeadline;
        return this;
    }

    public Explanation restated(Status newStatus, String newHeadline) {
        return restated(code, newStatus, newHeadline);
    }

    public Explanation because(Cause cause) {
        causes.add(cause);
        return this;
    }

    public Explanation because(Key object, String field, String detail) {
        return because(new Cause(object, field, detail));
    }

    /** A cause that lies in no one field of the object. */
    public Explanation because(Key object, String detail) {
        return because(object, "", detail);
    }

    /** A cause in the cluster's own words, which berth did not derive. */
    public Explanation observed(Key object, String field, String detail) {
        return because(new Cause(object, field, detail, true));
    }

    /** Puts a link at the head of the chain. */
    public Explanation beneath(Cause cause) {
        return beneath(List.of(cause));
    }

    public Explanation beneath(List<Cause> head) {
        List<Cause> rest = List.copyOf(causes);
        causes.clear();
        causes.addAll(head);
        causes.addAll(rest);
        return this;
    }

    public Explanation withoutCauses() {
        causes.clear();
        return this;
    }

    public List<Cause> causes() {
        return List.copyOf(causes);
    }

    public List<String> advice() {
        return List.copyOf(advice);
    }

    /** Takes in the other's wrong fixes. */
    public Explanation warnedBy(Explanation other) {
        avoid.addAll(other.avoid);
        return this;
    }

    /** Points the causes in a template at a pod that still has what the template no longer does. */
    public Explanation blaming(Key workload, String templateField, Key pod) {
        List<Cause> before = List.copyOf(causes);
        causes.clear();
        for (Cause cause : before) {
            boolean inTemplate =
                    cause.object().equals(workload) && cause.field().startsWith(templateField + ".");
            causes.add(
                    inTemplate
                            ? new Cause(pod, cause.field().substring(templateField.length() + 1), cause.detail())
                            : cause);
        }
        return this;
    }

    public Explanation advise(String sentence) {
        advice.add(sentence);
        return this;
    }

    public Explanation adviseFirst(String sentence) {
        List<String> rest = List.copyOf(advice);
        advice.clear();
        advice.add(sentence);
        advice.addAll(rest);
        return this;
    }

    /** Takes in another fault of the same root cause. */
    public Explanation absorb(Explanation other) {
        causes.addAll(other.causes);
        advice.addAll(other.advice);
        return this;
    }

    /** Drops the advice so far, for a cause that turns out to need another remedy. */
    public Explanation adviseInstead(String sentence) {
        advice.clear();
        avoid.clear();
        return advise(sentence);
    }

    /** The text follows "Do not". */
    public Explanation warn(String wrongFix) {
        avoid.add(wrongFix);
        return this;
    }

    public Explanation facing(Obstacle obstacle) {
        obstacles.add(obstacle);
        return this;
    }

    public Explanation on(List<NodeGroup> groups) {
        nodes = groups;
        return this;
    }

    /** Ends the summary with the cause. */
    public Explanation why(String cause) {
        headline = cause;
        return this;
    }

    public Explanation missing(long replicas) {
        missing = replicas;
        return this;
    }

    /** For a trouble that began before the pod's or the workload's state shows it. */
    public Explanation lasting(@Nullable Instant since) {
        began = since;
        return this;
    }

    public @Nullable Instant began() {
        return began;
    }

    public Explanation warnedBy(Finding other) {
        avoid.addAll(other.avoid());
        return this;
    }

    /** For one that was begun with its object. */
    public Finding finding() {
        return finding(Objects.requireNonNull(object), lead, missing, null);
    }

    /** The {@code state} follows the subject's name, such as "is Pending". */
    public Finding about(Key subject, String state, long replicas, @Nullable Instant since) {
        return finding(subject, Words.subject(subject) + " " + state, replicas, since);
    }

    private Finding finding(Key subject, String opening, long replicas, @Nullable Instant since) {
        String start = Words.abridged(opening, LONGEST_HEADLINE);
        String cause = Words.abridged(headline, LONGEST_HEADLINE);
        return new Finding(
                subject,
                code,
                status,
                cause.isEmpty() ? start : start + ": " + cause,
                cause.isEmpty() ? start : cause,
                Cause.chain(subject, causes),
                nodes,
                advice.stream().limit(MOST_ADVICE).toList(),
                avoid.stream().limit(MOST_ADVICE).toList(),
                replicas,
                since,
                List.copyOf(obstacles),
                List.of(),
                shared.isEmpty() ? "" : code.id() + "/" + shared);
    }
}
