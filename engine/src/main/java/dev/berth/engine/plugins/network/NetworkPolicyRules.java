package dev.berth.engine.plugins.network;

import dev.berth.engine.core.json.JsonNumber;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.IpAddress;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.framework.admission.Absence;
import dev.berth.engine.framework.admission.KindSpec;
import dev.berth.engine.framework.admission.validation.ContainerRules;
import dev.berth.engine.framework.admission.validation.Field;
import dev.berth.engine.framework.admission.validation.Format;
import dev.berth.engine.framework.admission.validation.MetadataRules;
import java.util.List;
import java.util.function.UnaryOperator;

/** What the API server does to a network policy. */
public final class NetworkPolicyRules {
    public static final KindSpec<?> KIND = KindSpec.of(
                    Kind.other("networking.k8s.io/v1", "NetworkPolicy", "networkpolicies", true),
                    Absence.OFTEN_LEFT_OUT)
            .onDemand()
            .specDefaults(NetworkPolicyRules::defaulted)
            .specValidation(NetworkPolicyRules::check);

    private NetworkPolicyRules() {}

    private static JsonObject defaulted(JsonObject spec) {
        UnaryOperator<JsonObject> rule = given -> given.editEach("ports", port -> port.withDefault("protocol", "TCP"));
        return spec.editEach("ingress", rule)
                .editEach("egress", rule)
                .withDefault("policyTypes", spec.has("egress") ? List.of("Ingress", "Egress") : List.of("Ingress"));
    }

    private static void check(Field spec) {
        MetadataRules.selector(spec.get("podSelector"));
        rules(spec.get("ingress"), "from");
        rules(spec.get("egress"), "to");
        Field types = spec.get("policyTypes");
        if (types.array().size() > 2) {
            types.invalid("may not specify more than two policyTypes");
        } else {
            types.items().forEach(type -> type.oneOf("Ingress", "Egress"));
        }
    }

    private static void rules(Field rules, String peers) {
        for (Field rule : rules.items()) {
            rule.get("ports").items().forEach(NetworkPolicyRules::port);
            rule.get(peers).items().forEach(NetworkPolicyRules::peer);
        }
    }

    private static void port(Field entry) {
        Field port = entry.get("port");
        entry.get("protocol").oneOf("TCP", "UDP", "SCTP");
        port.ifSet(ContainerRules::portReference);
        entry.get("endPort").ifSet(end -> {
            if (!(port.value() instanceof JsonNumber)) {
                end.invalid("may not be specified when `port` is " + (port.isSet() ? "non-numeric" : "not specified"));
            } else if (end.number() < port.number()) {
                end.holding(port.number()).invalid("must be greater than or equal to `port`");
            } else {
                ContainerRules.portNumber(end);
            }
        });
    }

    private static void peer(Field peer) {
        List<String> selectors = peer.setOf(List.of("podSelector", "namespaceSelector"));
        selectors.forEach(selector -> MetadataRules.selector(peer.get(selector)));
        peer.get("ipBlock").ifSet(NetworkPolicyRules::block);
        if (selectors.isEmpty() && !peer.has("ipBlock")) {
            peer.required("must specify a peer");
        } else if (!selectors.isEmpty() && peer.has("ipBlock")) {
            peer.forbidden("may not specify both ipBlock and another peer");
        }
    }

    private static void block(Field block) {
        block.get("cidr").require(Format.CIDR);
        IpAddress.Range whole = IpAddress.Range.parse(block.get("cidr").text());
        for (Field except : block.get("except").items()) {
            except.matches(Format.CIDR);
            IpAddress.Range part = IpAddress.Range.parse(except.text());
            if (whole != null
                    && part != null
                    && (!whole.contains(part.start()) || part.prefixLength() <= whole.prefixLength())) {
                except.invalid("must be a strict subset of `cidr`");
            }
        }
    }
}
