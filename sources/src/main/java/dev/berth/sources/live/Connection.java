package dev.berth.sources.live;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.sources.BadInputException;
import dev.berth.sources.UnreadableClusterException;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which cluster to talk to, and as whom, chosen as kubectl chooses it. It never falls back on a default address.
 *
 * @param kubeconfig the user's {@code --kubeconfig}
 * @param context the user's {@code --context}
 * @param impersonation the user's {@code --as} and the like, under the names of the kubeconfig's fields
 * @param timeout for each request
 * @param interactive whether standard input is a terminal, at which a credential plug-in may prompt
 */
public record Connection(
        @Nullable String kubeconfig,
        @Nullable String context,
        JsonObject impersonation,
        Duration timeout,
        Map<String, String> environment,
        boolean interactive) {
    private static final String SERVICE_ACCOUNT = "/var/run/secrets/kubernetes.io/serviceaccount/";

    /**
     * This runs the kubeconfig's credential plug-in, if it has one.
     *
     * @throws BadInputException if the kubeconfig cannot be used
     * @throws UnreadableClusterException if there is none
     */
    public ApiClient open() {
        return open(ApiClient.SLEEP, true);
    }

    /** The same, but in a pod that has no kubeconfig it takes the pod's service account. */
    public ApiClient openAlsoInPod() {
        if (!files().isEmpty()) {
            return open();
        }
        String host = environment.getOrDefault("KUBERNETES_SERVICE_HOST", "");
        if (host.isEmpty()) {
            throw new UnreadableClusterException(
                    "no kubeconfig was found, and this is not a pod. Give one with --kubeconfig or KUBECONFIG");
        }
        String server = "https://" + (host.contains(":") ? "[" + host + "]" : host) + ":"
                + environment.getOrDefault("KUBERNETES_SERVICE_PORT", "443");
        String authority = environment.getOrDefault("KUBERNETES_CERTS_CA_FILE", SERVICE_ACCOUNT + "ca.crt");
        String token = environment.getOrDefault("KUBERNETES_AUTH_SERVICEACCOUNT_TOKEN", SERVICE_ACCOUNT + "token");
        Section pod = new Section("the pod's service account", Path.of(""), JsonObject.EMPTY);
        return new ApiClient(
                new Kubeconfig(
                        pod.with(JsonObject.of("server", server, "certificate-authority", authority)),
                        pod.with(JsonObject.of("tokenFile", token)),
                        ""),
                this,
                ApiClient.SLEEP,
                true);
    }

    ApiClient open(ApiClient.Sleeper sleeper, boolean keepsFieldSets) {
        if (files().isEmpty()) {
            throw new UnreadableClusterException(
                    "no kubeconfig was found. Give one with --kubeconfig or KUBECONFIG, or give a dump with --from PATH");
        }
        return new ApiClient(Kubeconfig.read(files(), context), this, sleeper, keepsFieldSets);
    }

    private List<Path> files() {
        if (kubeconfig != null) {
            return List.of(Path.of(kubeconfig));
        }
        String listed = environment.getOrDefault("KUBECONFIG", "");
        String home = environment.getOrDefault("HOME", environment.getOrDefault("USERPROFILE", ""));
        Stream<Path> candidates = listed.isEmpty()
                ? Stream.of(home).filter(folder -> !folder.isEmpty()).map(folder -> Path.of(folder, ".kube", "config"))
                : Arrays.stream(listed.split(File.pathSeparator)).map(Path::of);
        return candidates.filter(Connection::mayHoldText).toList();
    }

    /** A pipe has no size. */
    private static boolean mayHoldText(Path file) {
        return Files.isRegularFile(file)
                ? file.toFile().length() > 0
                : Files.exists(file) && !Files.isDirectory(file) && !file.equals(Path.of("/dev/null"));
    }
}
