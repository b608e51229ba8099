package dev.berth.engine.framework.admission.validation;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The volumes of a pod, and the mounts and devices that name them. */
public final class PodVolumeRules {
    /** The sources with rules here, in the order in which upstream looks for them, with the text fields that each needs. */
    private static final List<List<String>> SOURCES = List.of(
            List.of("emptyDir"),
            List.of("hostPath", "path"),
            List.of("secret", "secretName"),
            List.of("nfs", "server", "path"),
            List.of("persistentVolumeClaim", "claimName"),
            List.of("configMap", "name"),
            List.of("csi", "driver"));

    private static final List<String> ORDER =
            SOURCES.stream().map(entry -> entry.get(0)).toList();

    private PodVolumeRules() {}

    /** Gives the names of the valid volumes: a mount of any other is not found. */
    static Set<String> check(Field volumes) {
        Set<String> valid = new HashSet<>();
        for (Field volume : volumes.items()) {
            int known = volume.errorCount();
            source(volume);
            volume.get("name").require(Format.DNS_LABEL);
            if (valid.contains(volume.get("name").text())) {
                volume.get("name").duplicate();
            }
            if (volume.errorCount() == known) {
                valid.add(volume.get("name").text());
            }
        }
        return valid;
    }

    static void checkUses(Field container, Field spec, Set<String> volumes) {
        Set<String> paths = new HashSet<>();
        Field mounts = container.get("volumeMounts");
        for (Field mount : mounts.items()) {
            use(mount, "mountPath", volumes, paths);
            mount.get("subPath").ifSet(path -> descending(mounts.get("subPath").holding(path.text())));
            mount.get("subPathExpr").ifSet(path -> {
                if (mount.has("subPath")) {
                    path.invalid("subPathExpr and subPath are mutually exclusive");
                }
                descending(mounts.get("subPathExpr").holding(path.text()));
            });
            mounts.get("mountPropagation")
                    .holding(mount.get("mountPropagation").value())
                    .oneOf("Bidirectional", "HostToContainer", "None");
            if (mount.get("mountPropagation").is("Bidirectional")
                    && !container.get("securityContext").get("privileged").isTrue()) {
                mounts.get("mountPropagation")
                        .forbidden("Bidirectional mount propagation is available only to privileged containers");
            }
            Field recursive = mounts.get("recursiveReadOnly")
                    .holding(mount.get("recursiveReadOnly").value());
            recursive.oneOf("Disabled", "Enabled", "IfPossible");
            if ((recursive.is("Enabled") || recursive.is("IfPossible"))
                    && !mount.get("readOnly").isTrue()) {
                recursive.forbidden("may only be specified when readOnly is true");
            }
        }
        Set<String> devicePaths = new HashSet<>();
        for (Field device : container.get("volumeDevices").items()) {
            use(device, "devicePath", volumes, devicePaths);
            if (spec.get("volumes").array().objects().stream()
                    .anyMatch(volume -> device.get("name").is(volume.string("name"))
                            && !volume.has("persistentVolumeClaim")
                            && !volume.has("ephemeral"))) {
                device.get("name")
                        .invalid(
                                "can only use volume source type of PersistentVolumeClaim or Ephemeral for block mode");
            }
        }
    }

    /** For the sources that pods and persistent volumes share. */
    public static void sourceFields(Field holder, String type) {
        Field source = holder.get(type);
        SOURCES.stream()
                .filter(entry -> entry.get(0).equals(type))
                .flatMap(entry -> entry.stream().skip(1))
                .forEach(name -> source.get(name).requireText());
        Field path = source.get("path");
        if (type.equals("hostPath")) {
            noBacksteps(path);
            source.get("type")
                    .oneOf(
                            "",
                            "BlockDevice",
                            "CharDevice",
                            "Directory",
                            "DirectoryOrCreate",
                            "File",
                            "FileOrCreate",
                            "Socket");
        } else if (type.equals("nfs") && !path.text().startsWith("/")) {
            path.invalid("must be an absolute path");
        }
    }

    public static void noBacksteps(Field path) {
        if (("/" + path.text() + "/").contains("/../")) {
            path.invalid("must not contain '..'");
        }
    }

    private static void source(Field volume) {
        List<String> types = new ArrayList<>(volume.object().without("name").keys());
        types.sort(Comparator.comparingInt(type -> ORDER.contains(type) ? ORDER.indexOf(type) : ORDER.size()));
        if (types.isEmpty()) {
            return;
        }
        sourceFields(volume, types.get(0));
        Field source = volume.get(types.get(0));
        VolumeFileRules.check(source);
        if (source.get("sizeLimit").quantity().signum() < 0) {
            source.get("sizeLimit").forbidden("SizeLimit field must be a valid resource quantity");
        }
        if (types.get(0).equals("ephemeral")) {
            Field template = source.get("volumeClaimTemplate");
            template.requireSet("");
            template.ifSet(stated -> ClaimRules.check(stated.get("spec")));
        }
        types.stream().skip(1).forEach(extra -> volume.get(extra).forbidden("may not specify more than 1 volume type"));
    }

    private static void use(Field use, String pathField, Set<String> volumes, Set<String> paths) {
        use.get("name").requireText();
        if (!volumes.contains(use.get("name").text())) {
            use.get("name").notFound("");
        }
        Field path = use.get(pathField);
        path.requireText();
        if (!paths.add(path.text())) {
            path.invalid("must be unique");
        }
    }

    static void descending(Field path) {
        if (path.text().startsWith("/")) {
            path.invalid("must be a relative path");
        }
        noBacksteps(path);
    }
}
