package dev.berth.conformance.browser;

import static dev.berth.engine.testing.Sketch.deployment;
import static dev.berth.engine.testing.Sketch.manifest;
import static dev.berth.engine.testing.Sketch.node;
import static dev.berth.engine.testing.Sketch.real;
import static dev.berth.engine.testing.Sketch.statefulSet;
import static dev.berth.engine.testing.Sketch.storageClass;

import dev.berth.engine.analysis.Auditor;
import dev.berth.engine.analysis.Planner;
import dev.berth.engine.analysis.WhatIf;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Workers;
import dev.berth.engine.framework.diagnosis.Diagnosis;
import dev.berth.engine.framework.finding.Locations;
import dev.berth.engine.plugins.Standard;
import dev.berth.engine.testing.Sketch;
import dev.berth.report.ReportHtml;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Reports of a small shop, made in this JVM. */
final class Pages {
    static final String LONG = "x".repeat(63);

    /** All pods but those of web start on node a. The pods of the workload with the long name fit nowhere. */
    static final Cluster SHOP = real(
            node("a", 8, "east"),
            storageClass("local", "rancher.io/local-path", true),
            deployment("api", 1, ""),
            deployment("pinned", 1, "nodeSelector: {kubernetes.io/hostname: a}"),
            statefulSet("db", 1, "storageClassName: local"),
            manifest(Kinds.SERVICE, "pinned", "spec: {selector: {app: pinned}, ports: [{port: 80}]}"),
            node("b", 8, "west"),
            node(LONG, 8, "west"),
            deployment("web", 3, Sketch.apart("web", "kubernetes.io/hostname")),
            deployment(LONG, 2, "nodeSelector: {%1$s/%1$s: %1$s}".formatted(LONG)));

    private Pages() {}

    static Key deploymentKey(String name) {
        return Kinds.DEPLOYMENT.key("default", name);
    }

    static String why(Cluster cluster) {
        return ReportHtml.of(Diagnosis.of(cluster), Locations.NONE, cluster, namespace -> true);
    }

    static String plan(Cluster cluster, WhatIf... steps) {
        List<WhatIf.Request> requests =
                Stream.of(steps).<WhatIf.Request>map(step -> state -> step).toList();
        return ReportHtml.of(Planner.plan(cluster, requests, false, Workers.ONE), Locations.NONE);
    }

    /** It destroys a volume, leaves a Service dark and its pod stuck, and moves another pod. */
    static String harmfulPlan() {
        return plan(
                SHOP,
                new WhatIf.Scale(Kinds.STATEFUL_SET.key("default", "db"), 0),
                new WhatIf.Delete(Kinds.CLAIM.key("default", "data-db-0")),
                new WhatIf.Delete(deploymentKey(LONG)),
                new WhatIf.Drain(List.of("a")));
    }

    static String audit(Cluster cluster) {
        return ReportHtml.of(
                Auditor.audit(cluster, object -> true, Workers.ONE, step -> {}),
                Locations.NONE,
                cluster,
                namespace -> true);
    }

    /** Nodes node-1 and up, of which node-2 is the only one that is not nearly full. */
    static Cluster nodes(int count) {
        List<KubeObject> objects = new ArrayList<>();
        for (int i = 1; i <= count; i++) {
            objects.add(node("node-" + i, i == 2 ? 64 : 2, ""));
            objects.add(Sketch.pod("pod-" + i, "nodeName: node-" + i));
        }
        return Cluster.of(Standard.CONTROL_PLANE, objects);
    }
}
