package dev.berth.engine.framework.diagnosis;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Quantity;
import dev.berth.engine.core.model.Resources;
import dev.berth.engine.core.schema.Spelling;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.framework.finding.Words;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Hints at what the user probably meant. */
public final class NearMiss {
    private static final int SHORTEST_WITH_A_SLIP = 4;

    private static final Pattern COUNTER = Pattern.compile("[0-9]+|(?<=[-0-9])[a-z]$");

    private NearMiss() {}

    /** The candidate that differs only by letter case or by a slip of the finger, if there is one. */
    public static @Nullable String among(String given, Collection<String> candidates) {
        String series = seriesOf(given);
        return Spelling.nearest(
                given,
                candidates.stream()
                        .filter(candidate ->
                                (given.length() >= SHORTEST_WITH_A_SLIP || candidate.equalsIgnoreCase(given))
                                        && !series.equals(seriesOf(candidate)))
                        .toList());
    }

    /** node-1 is no misspelling of node-2, nor zone-a of zone-b. */
    private static String seriesOf(String name) {
        return COUNTER.matcher(name).replaceAll("#");
    }

    /** {@code "; did you mean X?"}, or nothing. */
    public static String hint(String given, Collection<String> candidates) {
        String meant = among(given, candidates);
        if (meant == null) {
            return "";
        }
        return "; did you mean " + meant + "?" + (meant.equalsIgnoreCase(given) ? " Letter case counts." : "");
    }

    /** A hint at an object of that name in another namespace, or of a like name in its own. */
    public static String hint(Cluster cluster, Key missing) {
        List<? extends KubeObject> all = cluster.list(missing.kind());
        List<String> elsewhere = all.stream()
                .filter(other -> other.name().equals(missing.name()))
                .map(KubeObject::namespace)
                .toList();
        String alike = hint(
                missing.name(),
                all.stream()
                        .filter(other -> other.namespace().equals(missing.namespace()))
                        .map(KubeObject::name)
                        .toList());
        return elsewhere.isEmpty()
                ? alike
                : "; one of that name is in namespace " + Words.some(elsewhere)
                        + ", but a pod can use only those of its own namespace" + alike;
    }

    /** A hint at a unit that is valid and almost certainly not meant, or nothing. */
    public static String unit(String resource, Quantity amount) {
        String text = amount.toString();
        if (resource.endsWith(Resources.CPU)) {
            return amount.value() >= 100 && text.matches("[0-9]+")
                    ? " (" + text + " means whole CPUs; did you mean " + text + "m?)"
                    : "";
        }
        boolean inBytes = resource.endsWith(Resources.MEMORY) || resource.endsWith(Resources.STORAGE);
        return inBytes && text.endsWith("m") && amount.value() < 100
                ? " (" + text + " means thousandths of a byte; did you mean " + text.replace("m", "Mi") + "?)"
                : "";
    }

    /** A hint where only the gap between 1G and 1Gi makes the amount too large, or nothing. */
    public static String decimalAgainstBinary(Quantity wanted, Quantity available) {
        String text = wanted.toString();
        if (!text.endsWith("i") || text.endsWith("Ki") || available.format() == Quantity.Format.BINARY_SI) {
            return "";
        }
        Quantity decimal = Quantity.parse(text.substring(0, text.length() - 1));
        return decimal.exceeds(available)
                ? ""
                : " (the i in " + text + " means powers of 1024, so it is more than " + decimal + ")";
    }
}
