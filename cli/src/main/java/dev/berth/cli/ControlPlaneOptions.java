package dev.berth.cli;

import dev.berth.engine.core.model.InvalidValueException;
import dev.berth.engine.core.model.Lists;
import dev.berth.engine.core.model.Release;
import dev.berth.engine.core.state.ControlPlane;
import dev.berth.engine.core.state.FeatureGates;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.plugins.Standard;
import dev.berth.sources.BadInputException;
import dev.berth.sources.InstanceTypesFile;
import dev.berth.sources.SchedulerConfigFile;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say which Kubernetes a cluster runs. Every command that plays a cluster has them. */
final class ControlPlaneOptions {
    @Option(
            names = "--scheduler-config",
            paramLabel = "FILE",
            description = "The scheduler's KubeSchedulerConfiguration, or a ConfigMap that holds it.")
    private List<String> schedulerConfigs = new ArrayList<>();

    @Option(
            names = "--instance-types",
            paramLabel = "FILE",
            description =
                    "The machine types that a node autoscaler can rent: JSON from aws, gcloud, az or Karpenter's kwok provider.")
    private List<String> instanceTypes = new ArrayList<>();

    @Option(
            names = "--kubernetes-version",
            paramLabel = "1.N",
            description = "Play this release (default: the cluster's own, or else 1.34).")
    private @Nullable String version;

    @Option(
            names = "--feature-gates",
            paramLabel = "NAME=BOOL",
            split = ",",
            description = "The gates that differ from the release's defaults.")
    private List<String> gates = new ArrayList<>();

    @Option(
            names = "--admission-plugins",
            paramLabel = "NAME",
            split = ",",
            description = "Admission plugins that are on besides the default ones; NAME=false for one that is off.")
    private List<String> admissionPlugins = new ArrayList<>();

    /** Unless a release was stated, whoever reads a cluster gives this the cluster's own. */
    ControlPlane controlPlane() {
        return InstanceTypesFile.addTo(
                SchedulerConfigFile.addTo(withDefaultProfile(), schedulerConfigs), instanceTypes);
    }

    List<String> files() {
        return Lists.concat(schedulerConfigs, instanceTypes);
    }

    private ControlPlane withDefaultProfile() {
        FeatureGates chosen =
                FeatureGates.DEFAULT.in(version == null ? Release.DEFAULT : release("--kubernetes-version", version));
        try {
            return admitting().withGates(chosen.with(gates));
        } catch (InvalidValueException invalid) {
            throw new BadInputException("--feature-gates: " + invalid.getMessage());
        }
    }

    private ControlPlane admitting() {
        try {
            return Standard.admitting(Standard.CONTROL_PLANE, admissionPlugins);
        } catch (InvalidValueException invalid) {
            throw new BadInputException("--admission-plugins: " + invalid.getMessage());
        }
    }

    static Release release(String option, String version) {
        try {
            return Release.stated(version);
        } catch (InvalidValueException invalid) {
            throw new BadInputException(option + ": " + invalid.getMessage() + ", not " + Words.quote(version));
        }
    }
}
