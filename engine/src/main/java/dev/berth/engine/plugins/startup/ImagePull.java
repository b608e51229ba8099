package dev.berth.engine.plugins.startup;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.model.Container;
import dev.berth.engine.core.model.ContainerStatus;
import dev.berth.engine.core.model.Event;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.Labels;
import dev.berth.engine.core.model.Node;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.framework.diagnosis.NearMiss;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Explanation;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Words;
import dev.berth.engine.framework.remedy.Cost;
import dev.berth.engine.plugins.references.MissingReferences;
import dev.berth.engine.plugins.references.Reference;
import dev.berth.engine.plugins.references.Unmet;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Why a container's image does not reach its node. */
final class ImagePull {
    static final List<String> REASONS = List.of(
            "ErrImagePull",
            "ImagePullBackOff",
            "InvalidImageName",
            "ErrImageNeverPull",
            "ImageInspectError",
            "RegistryUnavailable",
            "SignatureValidationFailed");

    private static final String DOCKER_HUB = "docker.io";

    private final StartingPod starting;
    private final Container container;
    private final Pod pod;
    private final String image;

    ImagePull(StartingPod starting, Container container) {
        this.starting = starting;
        this.container = container;
        this.pod = starting.pod();
        this.image = container.image();
    }

    Explanation explain(ContainerStatus.Waiting waiting) {
        // Before 1.32 a kubelet that backs off drops the error from the status, and only the event has it.
        PullError error = PullError.of(waiting.reason(), waiting.message());
        Event event = error == PullError.UNKNOWN
                ? starting.event(
                        container,
                        "Failed",
                        message -> message.startsWith("Failed to pull image") && message.contains(image))
                : null;
        if (event != null) {
            error = PullError.of("", event.message());
        }
        boolean mayLackCredentials = error == PullError.REFUSED || error == PullError.UNKNOWN;
        List<Unmet> secrets = mayLackCredentials ? MissingReferences.pullSecrets(starting.inquiry(), pod) : List.of();
        Explanation found = new Explanation(
                        Code.IMAGE_PULL_FAILED,
                        error.isCertain() ? Status.BLOCKED : starting.ofError(),
                        headline(error, secrets))
                .rootedIn(image)
                .because(starting.at(container, "image", StartingPod.named(container) + " runs " + image))
                .because(
                        event != null
                                ? starting.said(event)
                                : starting.reported(waiting.reason() + " on " + pod.nodeName()
                                        + (waiting.message().isEmpty()
                                                ? ""
                                                : ": " + Words.quote(gist(waiting.message())))));
        if (secrets.isEmpty()) {
            found.advise(advice(error));
        } else {
            lackingSecrets(secrets, found);
        }
        if (mayLackCredentials
                || error == PullError.NOT_FOUND
                || error == PullError.NO_SUCH_HOST
                || error == PullError.INVALID_NAME) {
            nearMiss(error, found);
        }
        return found;
    }

    private String headline(PullError error, List<Unmet> secrets) {
        String lacking = secrets.isEmpty()
                ? ""
                : "its pull secret " + secrets.get(0).reference().object().name() + " does not exist in namespace "
                        + pod.namespace();
        return switch (error) {
            case INVALID_NAME -> "\"" + image + "\" is not a valid image name";
            case NEVER_PULLED ->
                "node " + pod.nodeName() + " lacks the image " + image + ", and imagePullPolicy is Never";
            case OTHER_PLATFORM ->
                "the image " + image + " has no build for " + platform() + ", which node " + pod.nodeName() + " needs";
            case RATE_LIMITED -> "pulls of " + image + " are over a rate limit";
            case DISK_FULL -> "node " + pod.nodeName() + " has no disk space for the image " + image;
            case SHORT_NAME ->
                "the runtime of " + pod.nodeName() + " does not accept " + image + " without a registry's name";
            case SIGNATURE -> "the signature policy of " + pod.nodeName() + " rejects the image " + image;
            case OLD_FORMAT -> "the image " + image + " is in a format (schema 1) that the runtime no longer reads";
            case NOT_FOUND -> "the registry has no image " + image;
            case REFUSED ->
                registry() + " refuses the pull of " + image + (secrets.isEmpty() ? credentials() : ", as " + lacking);
            case NO_SUCH_HOST ->
                "node " + pod.nodeName() + " cannot resolve " + registry() + ", the registry of " + image;
            case UNTRUSTED ->
                "node " + pod.nodeName() + " cannot set up TLS with " + registry() + ", the registry of " + image;
            case UNREACHABLE ->
                "node " + pod.nodeName() + " gets no answer from " + registry() + ", the registry of " + image;
            case UNKNOWN ->
                "the image " + image + " cannot be pulled"
                        + (secrets.isEmpty() ? ", and berth cannot name the cause" : ", and " + lacking);
        };
    }

    private String advice(PullError error) {
        return switch (error) {
            case INVALID_NAME ->
                "Correct the name. Look for capitals, a space, an empty tag or a variable that was not filled in.";
            case NEVER_PULLED ->
                "Load the image onto every node that the pod may get, or set imagePullPolicy to IfNotPresent.";
            case OTHER_PLATFORM ->
                "Publish the image for " + platform()
                        + " too, or keep the pod on nodes that it was built for with a nodeSelector on kubernetes.io/arch or kubernetes.io/os.";
            case RATE_LIMITED ->
                "Pull with an account (imagePullSecrets) or through a mirror, or wait for the limit to lift. For \"pull QPS exceeded\", the limit is the kubelet's registryPullQPS.";
            case DISK_FULL -> "Free or enlarge the disk that holds the node's images.";
            case SHORT_NAME ->
                "Write the image's full name, such as " + DOCKER_HUB + "/" + (image.contains("/") ? "" : "library/")
                        + image + ".";
            case SIGNATURE -> "Sign the image with a key that the nodes trust, or use one that is signed.";
            case OLD_FORMAT -> "Build and push the image again with a current tool.";
            case NOT_FOUND -> "Correct the name or the tag, push the image, or go back to the version that ran.";
            case REFUSED ->
                (pullSecrets().isEmpty()
                                ? "If the image is private, add imagePullSecrets to the pod or its ServiceAccount, or let the nodes' identity read it."
                                : "Check that " + Words.either(pullSecrets()) + " is for " + registry()
                                        + ", has not expired, and may read this repository.")
                        + " Check the name too: many registries answer so for a repository that does not exist.";
            case NO_SUCH_HOST ->
                "Correct the registry's name, or the DNS of the nodes. A node pulls with its own resolver, which does not know the cluster's Services.";
            case UNTRUSTED -> "Renew the registry's certificate, or give the nodes' runtime its authority.";
            case UNREACHABLE ->
                "Check that the registry is up, and that the nodes' routes, firewall and proxy let them reach it.";
            case UNKNOWN ->
                "The kubelet tries again within five minutes, and " + starting.describe()
                        + " then shows the registry's answer.";
        };
    }

    private void lackingSecrets(List<Unmet> secrets, Explanation found) {
        for (Unmet secret : secrets) {
            found.because(
                            secret.reference().object(),
                            "is named in imagePullSecrets, and " + secret.describe(starting.cluster()))
                    .facing(secret);
        }
        found.advise("Create it: `kubectl create secret docker-registry "
                + secrets.get(0).reference().object().name() + " -n " + pod.namespace() + " --docker-server="
                + registry()
                + " --docker-username=USER --docker-password=TOKEN`. The kubelet tries again within five minutes.");
    }

    /** Only an image that a pod runs, or a node holds, is known to exist. */
    private void nearMiss(PullError error, Explanation found) {
        Stream<String> running = starting.cluster().list(Kinds.POD, pod.namespace()).stream()
                .filter(Pod::isReady)
                .flatMap(each -> each.spec().allContainers().stream())
                .map(Container::image);
        Node node = starting.cluster().get(Kinds.NODE, pod.nodeName());
        Stream<String> held =
                node == null ? Stream.empty() : node.images().stream().flatMap(each -> each.names().stream());
        List<String> known = Stream.concat(running, held)
                .filter(each -> !each.contains("@"))
                .distinct()
                .toList();
        if (known.contains(image)) {
            return;
        }
        List<String> otherTags = known.stream()
                .filter(each -> repository(each).equals(repository(image)))
                .toList();
        String tag = NearMiss.among(
                tag(image), otherTags.stream().map(ImagePull::tag).toList());
        String repository = otherTags.isEmpty()
                ? NearMiss.among(
                        repository(image),
                        known.stream()
                                .filter(each -> tag(each).equals(tag(image)))
                                .map(ImagePull::repository)
                                .toList())
                : null;
        String meant = repository != null ? repository + tag(image) : null;
        if (tag != null && error != PullError.NO_SUCH_HOST) {
            meant = repository(image) + tag;
        }
        if (meant != null) {
            found.because(pod.key(), "the cluster has " + meant + "; did you mean that?")
                    .facing(new Correction(
                            container.name(),
                            List.of("image"),
                            Json.of(meant),
                            Cost.CORRECTION,
                            "use the image " + meant));
        } else if (!otherTags.isEmpty() && error == PullError.NOT_FOUND) {
            found.because(
                    pod.key(),
                    "the cluster has " + Words.some(otherTags) + ", so the repository exists and the tag does not");
        }
    }

    /** Each layer between the kubelet and the registry repeats the image's name. */
    private String gist(String message) {
        return message.replaceAll(
                "(Back-off pulling image|failed to pull and unpack image|failed to resolve (reference|image)) \"[^\"]*\": |ErrImagePull: |rpc error: code = \\w+ desc = ",
                "");
    }

    private String credentials() {
        return pullSecrets().isEmpty()
                ? ", and the pod has no pull secret"
                : " with the pull secret " + Words.all(pullSecrets());
    }

    private List<String> pullSecrets() {
        return Reference.allIn(pod.namespace(), pod.spec()).stream()
                .filter(each -> each.use() == Reference.Use.PULL)
                .map(each -> each.object().name())
                .toList();
    }

    private String platform() {
        Node node = starting.cluster().get(Kinds.NODE, pod.nodeName());
        return node == null || !node.labels().has(Twins.ARCH)
                ? "the platform"
                : Objects.requireNonNullElse(node.labels().get(Labels.OS), "linux") + "/"
                        + node.labels().get(Twins.ARCH);
    }

    private String registry() {
        String first = image.substring(0, Math.max(0, image.indexOf('/')));
        return first.contains(".") || first.contains(":") || first.equals("localhost") ? first : DOCKER_HUB;
    }

    private static String repository(String name) {
        return name.replaceFirst("(:[^/@]*)?(@.*)?$", "");
    }

    /** With its colon, or its digest. */
    private static String tag(String name) {
        return name.substring(repository(name).length());
    }
}
