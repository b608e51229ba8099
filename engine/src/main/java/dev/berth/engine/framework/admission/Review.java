package dev.berth.engine.framework.admission;

import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.framework.finding.ApiException;
import dev.berth.engine.framework.finding.Refusal;
import java.util.List;

/**
 * Admission's verdict on one object.
 *
 * @param object as it would be stored
 * @param refusals all of them, in the order in which upstream would meet them
 * @param charged the limits that the object counts against, with its share added to their usage
 * @param holdsForReplicas whether every pod of the same template gets this verdict, for as long as there is {@link Room}
 */
public record Review(
        KubeObject object,
        List<Refusal> refusals,
        List<String> warnings,
        List<KubeObject> charged,
        boolean holdsForReplicas) {
    public boolean admitted() {
        return refusals.isEmpty();
    }

    /** The refusals that no amount of room would lift. */
    public List<Refusal> byRules() {
        return refusals.stream()
                .filter(refusal -> !(refusal instanceof Shortage))
                .toList();
    }

    /** The API server's answer to an object that is not admitted. The name is the request's, or else its generateName. */
    public ApiException rejection(String requestedName) {
        Key requested = object.kind().key(object.namespace(), requestedName);
        return ApiException.refusing(new Refusal.Denial(requested, object.key(), refusals));
    }
}
