package dev.berth.sources.machines;

import java.util.List;

/** What managed nodes keep back from pods by default, as the providers document it. */
final class Reservations {
    private static final List<Tier> CPU =
            List.of(new Tier(1000, .06), new Tier(2000, .01), new Tier(4000, .005), new Tier(Long.MAX_VALUE, .0025));
    private static final List<Tier> AZURE_CPU =
            List.of(new Tier(1000, .06), new Tier(2000, .04), new Tier(4000, .02), new Tier(Long.MAX_VALUE, .01));
    private static final List<Tier> MEMORY = List.of(
            new Tier(4096, .25),
            new Tier(8192, .2),
            new Tier(16_384, .1),
            new Tier(131_072, .06),
            new Tier(Long.MAX_VALUE, .02));

    /** In MiB: the kubelet evicts below this much free memory. */
    static final long EVICTION_THRESHOLD = 100;

    /** A share of the part of an amount that lies between the bound of the tier before, and this one. */
    private record Tier(long upTo, double share) {}

    private Reservations() {}

    /** On EKS and GKE. */
    static long milliCpus(long cpus) {
        return tiered(cpus * 1000, CPU);
    }

    static long milliCpusOnAzure(long cpus) {
        return tiered(cpus * 1000, AZURE_CPU);
    }

    /** On GKE and AKS. */
    static long mebibytes(long mebibytes) {
        return Math.max(255, tiered(mebibytes, MEMORY));
    }

    /** A kernel sees less memory than is rented. Karpenter reckons with 7.5% less until it has seen such a node. */
    static long visible(long mebibytes) {
        return mebibytes * 925 / 1000;
    }

    private static long tiered(long amount, List<Tier> tiers) {
        double sum = 0;
        long from = 0;
        for (Tier tier : tiers) {
            sum += Math.max(0, Math.min(amount, tier.upTo()) - from) * tier.share();
            from = tier.upTo();
        }
        return Math.round(sum);
    }
}
