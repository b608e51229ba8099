package dev.berth.report;

import dev.berth.engine.analysis.NewNodes;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.framework.finding.Words;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The nodes that an autoscaler would add, for a person or as JSON. */
final class NewNodesText {
    static final String TITLE = "Nodes that an autoscaler would add";

    private static final int PRICE_DIGITS = 4;

    private NewNodesText() {}

    static Section section(String title, List<NewNodes> all) {
        boolean hasPrices = all.stream().anyMatch(each -> each.price() != null);
        int columns = hasPrices ? 5 : 4;
        return Section.of(
                title,
                List.of("Pool", "Nodes", "Machine", "Zone", "Per hour").subList(0, columns),
                all,
                each -> List.of(
                                each.pool(),
                                String.valueOf(each.names().size()),
                                machine(each),
                                each.zone().isEmpty() ? "-" : each.zone(),
                                price(NewNodes.price(List.of(each))))
                        .subList(0, columns));
    }

    private static String machine(NewNodes nodes) {
        String size =
                nodes.cpu() + " cpu, " + Math.round((double) nodes.memory().value() / (1 << 30) * 10) / 10.0 + "Gi";
        return (nodes.type().isEmpty() ? "some type" : nodes.type()) + " (" + size.replace(".0Gi", "Gi") + ")"
                + (nodes.capacityType().isEmpty() ? "" : ", " + nodes.capacityType());
    }

    private static String price(@Nullable BigDecimal price) {
        return price == null
                ? "-"
                : price.setScale(PRICE_DIGITS, RoundingMode.HALF_UP)
                        .stripTrailingZeros()
                        .toPlainString();
    }

    /** {@code 3 new nodes at 0.6 an hour}. */
    static String total(List<NewNodes> all) {
        BigDecimal price = NewNodes.price(all);
        return Words.count(NewNodes.count(all), "new node") + (price == null ? "" : " at " + price(price) + " an hour");
    }

    static List<JsonObject> json(List<NewNodes> all) {
        return all.stream()
                .map(each -> JsonObject.of(
                                "pool", each.pool(), "count", each.names().size())
                        .withNonEmpty("instanceType", each.type())
                        .with("cpu", each.cpu().toString())
                        .with("memory", each.memory().toString())
                        .withNonEmpty("zone", each.zone())
                        .withNonEmpty("capacityType", each.capacityType())
                        .with("pricePerHour", each.price())
                        .with("nodes", each.names()))
                .toList();
    }

    /** {@code 2 m7i.xlarge in east-1a}. */
    static String brief(NewNodes nodes) {
        return nodes.names().size() + " " + (nodes.type().isEmpty() ? "of " + nodes.cpu() + " cpu" : nodes.type())
                + (nodes.zone().isEmpty() ? "" : " in " + nodes.zone());
    }
}
