package dev.berth.cli;

import dev.berth.sandbox.Kubeconfig;
import dev.berth.sandbox.Sandbox;
import dev.berth.sandbox.catalog.PatchTypes;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.file.PathUtils;

/** The part of {@link Rehearsal} that starts a sandbox sends it what a first few kubectl commands would, and reads it as a live cluster. */
final class ServeRehearsal {
    private static final String DEPLOYMENTS = "/apis/apps/v1/namespaces/default/deployments";
    private static final String WEB = """
            {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web"},
             "spec": {"selector": {"matchLabels": {"app": "web"}}, "template": {"metadata": {"labels": {"app": "web"}},
              "spec": {"containers": [{"name": "web", "image": "web", "resources": {"requests": {"cpu": "1"}}}]}}}}
            """;
    private static final String TABLE = "Accept: application/json;as=Table";

    private ServeRehearsal() {}

    static void run() throws IOException {
        Path folder = Files.createTempDirectory("berth");
        try (Sandbox sandbox = Sandbox.start(new Sandbox.Settings(null, 1, folder, 0, warning -> {}))) {
            Kubeconfig.write(sandbox, folder.resolve("kubeconfig"));
            send(sandbox, "GET /apis", "Accept: application/json;v=v2", "");
            send(sandbox, "GET /openapi/v3", "Accept: */*", "");
            send(sandbox, "GET /openapi/v3/apis/apps/v1?hash=0", "Accept: */*", "");
            send(sandbox, "GET " + DEPLOYMENTS + "/web", TABLE, "");
            send(sandbox, "POST " + DEPLOYMENTS, "Content-Type: application/json", WEB);
            send(sandbox, "PATCH " + DEPLOYMENTS + "/web", "Content-Type: " + PatchTypes.STRATEGIC, WEB);
            send(sandbox, "PATCH " + DEPLOYMENTS + "/web?fieldManager=a", "Content-Type: " + PatchTypes.APPLY, WEB);
            send(sandbox, "GET /berth/v1/rest", "Accept: */*", "");
            send(sandbox, "GET /api/v1/pods?fieldSelector=metadata.name!=a", TABLE, "");
            send(sandbox, "GET " + DEPLOYMENTS, "Accept: */*", "");
            Path kubeconfig = folder.resolve("kubeconfig");
            Rehearsal.run(kubeconfig, List.of("why", "--kubeconfig", kubeconfig.toString()));
            String stuck = WEB.replace("web", "stuck")
                    .replace("\"containers\"", "\"nodeSelector\": {\"kubernetes.io/os\": \"Linux\"}, \"containers\"");
            send(sandbox, "POST " + DEPLOYMENTS, "Content-Type: application/json", stuck);
            send(sandbox, "GET /berth/v1/rest", "Accept: */*", "");
            Rehearsal.run(kubeconfig, List.of("why", "deploy/stuck", "--kubeconfig", kubeconfig.toString()));
            Rehearsal.run(kubeconfig, List.of("wait", "--kubeconfig", kubeconfig.toString(), "--timeout=1ms"));
        } finally {
            PathUtils.deleteDirectory(folder);
        }
    }

    private static void send(Sandbox sandbox, String request, String header, String body) throws IOException {
        URI server = URI.create(sandbox.url());
        try (Socket socket = sandbox.certificate()
                .trustingContext()
                .getSocketFactory()
                .createSocket(server.getHost(), server.getPort())) {
            String text = String.join(
                    "\r\n",
                    request + " HTTP/1.1",
                    "Host: localhost",
                    "Connection: close",
                    "Authorization: Bearer " + sandbox.token(),
                    "Content-Length: " + body.length(),
                    header,
                    "",
                    body);
            socket.getOutputStream().write(text.getBytes(StandardCharsets.US_ASCII));
            socket.getInputStream().transferTo(OutputStream.nullOutputStream());
        }
    }
}
