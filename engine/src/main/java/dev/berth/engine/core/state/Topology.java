package dev.berth.engine.core.state;

import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Requirement;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;

/** How one label divides the nodes into domains, which are numbered from zero. */
public final class Topology {
    public static final int NO_DOMAIN = -1;

    private static final int FEW_DOMAINS = 6;

    private final int[] domainOfNode;
    private final int largestDomain;
    private final Map<String, Integer> domainOfValue = new HashMap<>();
    private final List<String> values = new ArrayList<>();
    private final List<BitSet> members = new ArrayList<>();
    private final BitSet labelled = new BitSet();

    Topology(Node[] nodes, String key) {
        domainOfNode = new int[nodes.length];
        for (int node = 0; node < nodes.length; node++) {
            String value = nodes[node].labels().get(key);
            domainOfNode[node] = value == null ? NO_DOMAIN : join(node, value);
        }
        largestDomain = members.stream().mapToInt(BitSet::cardinality).max().orElse(0);
    }

    private int join(int node, String value) {
        int domain = domainNamed(value);
        if (domain == NO_DOMAIN) {
            domain = values.size();
            domainOfValue.put(value, domain);
            values.add(value);
            members.add(new BitSet());
        }
        members.get(domain).set(node);
        labelled.set(node);
        return domain;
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
        return domainOfValue.getOrDefault(value, NO_DOMAIN);
    }

    public String value(int domain) {
        return values.get(domain);
    }

    public List<String> values() {
        return Collections.unmodifiableList(values);
    }

    public BitSet nodesIn(int domain) {
        return (BitSet) members.get(domain).clone();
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
                    candidates.andNot(members.get(domain));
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
                    found.or(members.get(domain));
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
                found.or(members.get(domain));
            }
        }
        return found;
    }
}
