package dev.berth.engine.analysis.apply;

import static dev.berth.engine.testing.Sketch.briefly;
import static dev.berth.engine.testing.Sketch.driver;
import static dev.berth.engine.testing.Sketch.manifest;
import static dev.berth.engine.testing.Sketch.node;
import static dev.berth.engine.testing.Sketch.simulated;
import static dev.berth.engine.testing.Sketch.storageClass;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.analysis.Plan;
import dev.berth.engine.analysis.Planner;
import dev.berth.engine.analysis.WhatIf;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.patch.MergePatch;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Workers;
import dev.berth.engine.framework.redaction.SnapshotKey;
import dev.berth.engine.testing.Fixtures;
import dev.berth.engine.testing.Sketch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Short ways to deliver manifests to a small cluster. */
final class Releases {
    static final Delivery.Flags NO_FLAGS = Delivery.Flags.NONE;
    static final String ON_DISK = "storageClassName: disk";
    static final String NOWHERE = "nodeSelector: {pool: absent}";

    private Releases() {}

    static Cluster emptyCluster() {
        return simulated(node("a", 64, ""), driver("ebs.csi.aws.com"), storageClass("disk", "ebs.csi.aws.com", true))
                .cluster();
    }

    static Delivery.Flags as(String manager, boolean serverSide) {
        return new Delivery.Flags("shop", manager, serverSide, null, false, false, false);
    }

    static Delivery.Flags pruning(boolean prunes) {
        return new Delivery.Flags("", "", null, prunes, false, false, false);
    }

    /** The cluster after a first delivery, which must go well. */
    static Cluster installed(Delivery.Flags flags, KubeObject... objects) {
        Plan plan = plain(emptyCluster(), flags, objects);
        assertThat(findings(plan)).isEmpty();
        return plan.cluster();
    }

    static Plan rendered(Cluster cluster, Delivery.Flags flags, KubeObject... objects) {
        Map<Key, String> templates = new HashMap<>();
        Stream.of(objects).forEach(object -> templates.put(object.key(), "shop/templates/all.yaml"));
        return play(
                cluster,
                new Delivery(
                        "-",
                        Delivery.Form.STREAM,
                        List.of(objects),
                        templates,
                        "default",
                        Set.of(),
                        flags,
                        SnapshotKey.NONE));
    }

    static Plan plain(Cluster cluster, Delivery.Flags flags, KubeObject... objects) {
        return play(
                cluster,
                new Delivery(
                        "-",
                        Delivery.Form.STREAM,
                        List.of(objects),
                        Map.of(),
                        "default",
                        Set.of(),
                        flags,
                        SnapshotKey.NONE));
    }

    static Plan play(Cluster cluster, Delivery delivery) {
        return Planner.plan(cluster, List.of(state -> new WhatIf.Apply(delivery)), false, Workers.ONE);
    }

    static List<String> findings(Plan plan) {
        return briefly(plan.report().findings());
    }

    /** The status and code of each finding, for those whose object has a generated name. */
    static List<String> codes(Plan plan) {
        return plan.report().findings().stream()
                .map(finding -> finding.status().id() + " " + finding.code().id())
                .toList();
    }

    static String tool(Plan plan) {
        return plan.actions().get(0).description();
    }

    static Map<String, Integer> counts(Plan plan) {
        return plan.actions().get(0).objects();
    }

    static boolean has(Plan plan, KubeObject object) {
        return plan.cluster().get(object.key()) != null;
    }

    static JsonObject specOf(Cluster cluster, KubeObject object) {
        return Objects.requireNonNull(cluster.get(object.key())).specJson();
    }

    static KubeObject annotated(KubeObject object, String annotations) {
        return patched(object, "metadata: {annotations: {" + annotations + "}}");
    }

    static KubeObject labelled(KubeObject object, String labels) {
        return patched(object, "metadata: {labels: {" + labels + "}}");
    }

    static KubeObject patched(KubeObject object, String yaml) {
        return object.kind().view(MergePatch.apply(object.json(), Fixtures.tree("{" + yaml + "}")));
    }

    /** As if that manager had made the change. */
    static Cluster editedBy(String manager, Cluster cluster, KubeObject object, String yaml) {
        KubeObject live = Objects.requireNonNull(cluster.get(object.key()));
        return cluster.with(live.kind()
                .view(Merge.replacing(manager).of(live, patched(live, yaml).json(), cluster)));
    }

    static KubeObject account(String name) {
        return manifest(Kinds.SERVICE_ACCOUNT, name, "automountServiceAccountToken: false");
    }

    static KubeObject service(String app) {
        return manifest(Kinds.SERVICE, app, "spec: {selector: {app: " + app + "}, ports: [{port: 80}]}");
    }

    static KubeObject job(String name, String annotations, String podSpec) {
        return annotated(
                manifest(
                        Kinds.JOB,
                        name,
                        "spec: {template: {spec: {restartPolicy: Never, containers: [{name: app, image: app"
                                + Sketch.mountIn(podSpec) + "}], " + podSpec + "}}}"),
                annotations);
    }
}
