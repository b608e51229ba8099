package dev.berth.engine.plugins.autoscaling.groups;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How a provider names a node group to the autoscaler, and by which label its nodes name their pool. */
enum Provider {
    EKS(
            "eks.amazonaws.com/nodegroup",
            "eks-(.+?)-[0-9a-f]{8}(?:-[0-9a-f]{4}){0,3}(?:-[0-9a-f]{12})?",
            "aws eks update-nodegroup-config --cluster-name CLUSTER --nodegroup-name POOL --scaling-config maxSize=SIZE"),
    EKSCTL(
            "alpha.eksctl.io/nodegroup-name",
            "eksctl-.+?-nodegroup-(.+)-NodeGroup-\\w+",
            "eksctl scale nodegroup --cluster CLUSTER --name POOL --nodes-max SIZE"),
    AKS(
            "kubernetes.azure.com/agentpool",
            "aks-([a-z0-9]+)-[0-9]+-vmss?",
            "az aks nodepool update --resource-group GROUP --cluster-name CLUSTER --name POOL --update-cluster-autoscaler --min-count LEAST --max-count SIZE"),
    /** The name holds the cluster's and the pool's, both cut short, so only its nodes tell the pool. It has a group for each zone. */
    GKE(
            "cloud.google.com/gke-nodepool",
            ".*/zones/[^/]+/instanceGroups/().+",
            "gcloud container node-pools update POOL --cluster CLUSTER --enable-autoscaling --max-nodes SIZE"),
    OTHER("", "().*", "");

    final String label;
    private final Pattern name;
    private final String command;

    Provider(String label, String name, String command) {
        this.label = label;
        this.name = Pattern.compile(name, Pattern.DOTALL);
        this.command = command;
    }

    static Provider of(String group) {
        return Stream.of(values())
                .filter(each -> each.name.matcher(group).matches())
                .findFirst()
                .orElseThrow();
    }

    /** Empty if the name does not tell. */
    String poolOf(String group) {
        Matcher parts = name.matcher(group);
        return parts.matches() ? parts.group(1) : "";
    }

    /** Empty if there is none. What berth does not know stays in capitals. */
    String command(String pool, int least, String most) {
        return command.replace("LEAST", String.valueOf(least))
                .replace("SIZE", most)
                .replace("POOL", pool.matches("[\\w.-]+") ? pool : "POOL");
    }
}
