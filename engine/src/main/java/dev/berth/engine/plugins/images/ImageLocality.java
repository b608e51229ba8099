package dev.berth.engine.plugins.images;

import dev.berth.engine.core.model.Container;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.framework.scheduler.CycleState;
import dev.berth.engine.framework.scheduler.ScorePlugin;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Prefers nodes that already have the pod's images. An image that few nodes have counts for less. */
public final class ImageLocality implements ScorePlugin {
    private static final long NEGLIGIBLE_BYTES = 23L << 20;
    private static final long FULL_MARKS_BYTES_A_CONTAINER = 1000L << 20;
    private static final Function<List<Node>, Map<String, Pulled>> PULLED = ImageLocality::pulled;

    private record Pulled(long bytes, BitSet nodes) {}

    @Override
    public void sign(Pod pod, List<@Nullable Object> signature) {
        pod.spec().allContainers().forEach(container -> signature.add(container.image()));
    }

    @Override
    public int weight() {
        return 1;
    }

    @Override
    public long[] score(CycleState state, int[] nodes) {
        Map<String, Pulled> pulled =
                state.nodes().derive(node -> node.statusJson().array("images"), PULLED);
        if (pulled.isEmpty()) {
            return new long[] {0};
        }
        long[] scores = new long[nodes.length];
        List<Container> containers = state.spec().allContainers();
        for (Container container : containers) {
            Pulled image = pulled.get(tagged(container.image()));
            if (image != null) {
                double share =
                        (double) image.nodes().cardinality() / state.nodes().size();
                long worth = (long) ((double) image.bytes() * share);
                for (int i = 0; i < nodes.length; i++) {
                    scores[i] += image.nodes().get(nodes[i]) ? worth : 0;
                }
            }
        }
        long range = FULL_MARKS_BYTES_A_CONTAINER * containers.size() - NEGLIGIBLE_BYTES;
        for (int i = 0; i < scores.length; i++) {
            scores[i] = MAX * Math.max(0, Math.min(range, scores[i] - NEGLIGIBLE_BYTES)) / range;
        }
        return scores;
    }

    /** Only the tag is filled in, not the registry, so {@code nginx} is not a node's {@code docker.io/library/nginx}. */
    private static String tagged(String image) {
        return image.lastIndexOf(':') > image.lastIndexOf('/') ? image : image + ":latest";
    }

    private static Map<String, Pulled> pulled(List<Node> nodes) {
        Map<String, Pulled> byName = new HashMap<>();
        for (int node = 0; node < nodes.size(); node++) {
            for (Node.Image image : nodes.get(node).images()) {
                for (String name : image.names()) {
                    byName.computeIfAbsent(name, unused -> new Pulled(image.bytes(), new BitSet()))
                            .nodes()
                            .set(node);
                }
            }
        }
        return byName;
    }
}
