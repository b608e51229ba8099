package dev.berth.engine.core.state;

import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Requirement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** How one label divides the nodes into domains, which are numbered from zero. */
public final class Topology {
    public static final int NO_DOMAIN = -1;

    private static final int FEW_DOMAINS = 6;

    private final int[] domainOfNode;
    private final List<String> values;
    private final int largestDomain;
    private final BitSet labelled;

    // Made on first use, since a topology may last only until the next node comes. A race only repeats the work.
    private volatile @Nullable Map<String, Integer> domainOfValue;
    private volatile BitSet @Nullable [] members;

    /** Takes ownership of the array, and numbers its domains anew, in the order of their first nodes. */
    private Topology(int[] domains, List<String> named) {
        domainOfNode = domains;
        values = new ArrayList<>(named.size());
        int[] renumbered = new int[named.size()];
        int[] sizes = new int[named.size()];
        long[] words = new long[(domains.length + Long.SIZE - 1) / Long.SIZE];
        int largest = 0;
        for (int node = 0; node < domains.length; node++) {
            int domain = domains[node];
            if (domain != NO_DOMAIN) {
                if (sizes[domain]++ == 0) {
                    renumbered[domain] = values.size();
                    values.add(named.get(domain));
                }
                domains[node] = renumbered[domain];
                largest = Math.max(largest, sizes[domain]);
                words[node >> 6] |= 1L << node;
            }
        }
        largestDomain = largest;
        labelled = BitSet.valueOf(words);
    }

    static Topology of(List<Node> nodes, String key) {
        Map<String, Integer> numbers = new LinkedHashMap<>();
        int[] domains = new int[nodes.size()];
        for (int node = 0; node < domains.length; node++) {
            String value = nodes.get(node).labels().get(key);
            domains[node] = value == null ? NO_DOMAIN : numbers.computeIfAbsent(value, unused -> numbers.size());
        }
        return new Topology(domains, List.copyOf(numbers.keySet()));
    }

    /** With one more node, which has this number and this value of the label. */
    Topology inserted(int node, @Nullable String value) {
        int domain = value == null ? NO_DOMAIN : values.indexOf(value);
        List<String> named = values;
        if (value != null && domain < 0) {
            named = new ArrayList<>(values);
            named.add(value);
            domain = values.size();
        }
        return new Topology(SortedArrays.inserted(domainOfNode, node, domain), named);
    }

    private BitSet members(int domain) {
        BitSet[] known = members;
        if (known == null) {
            known = new BitSet[size()];
            Arrays.setAll(known, unused -> new BitSet());
            for (int node = labelled.nextSetBit(0); node >= 0; node = labelled.nextSetBit(node + 1)) {
                known[domainOfNode[node]].set(node);
            }
            members = known;
        }
        return known[domain];
    }

    public int size() {
        return values.size();
    }

    /** How many nodes the domain with the most has. */
    public int largestDomain() {
        return largestDomain;
    }

    public int domainOf(int node) {
        return domainOfNode[node];
    }

    public int domainNamed(String value) {
        Map<String, Integer> known = domainOfValue;
        if (known == null) {
            known = new HashMap<>();
            for (int domain = 0; domain < size(); domain++) {
                known.put(values.get(domain), domain);
            }
            domainOfValue = known;
        }
        return known.getOrDefault(value, NO_DOMAIN);
    }

    public String value(int domain) {
        return values.get(domain);
    }

    public List<String> values() {
        return Collections.unmodifiableList(values);
    }

    public BitSet nodesIn(int domain) {
        return (BitSet) members(domain).clone();
    }

    /** The nodes that have the label at all. */
    public BitSet labelled() {
        return (BitSet) labelled.clone();
    }

    /** Takes the nodes of the domains that are not allowed out of the candidates. Nodes without a domain stay. */
    public void keepDomains(BitSet candidates, IntPredicate allowed) {
        if (size() <= FEW_DOMAINS) {
            for (int domain = 0; domain < size(); domain++) {
                if (!allowed.test(domain)) {
                    candidates.andNot(members(domain));
                }
            }
            return;
        }
        for (int node = candidates.nextSetBit(0); node >= 0; node = candidates.nextSetBit(node + 1)) {
            if (domainOfNode[node] != NO_DOMAIN && !allowed.test(domainOfNode[node])) {
                candidates.clear(node);
            }
        }
    }

    BitSet meeting(Requirement requirement) {
        BitSet found = new BitSet(domainOfNode.length);
        if (requirement.operator() == Requirement.Operator.IN) {
            for (String value : requirement.values()) {
                int domain = domainNamed(value);
                if (domain != NO_DOMAIN) {
                    found.or(members(domain));
                }
            }
            return found;
        }
        if (requirement.accepts(null)) {
            found.set(0, domainOfNode.length);
            found.andNot(labelled);
        }
        for (int domain = 0; domain < size(); domain++) {
            if (requirement.accepts(values.get(domain))) {
                found.or(members(domain));
            }
        }
        return found;
    }
}
