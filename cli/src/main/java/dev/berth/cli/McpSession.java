package dev.berth.cli;

import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonText;
import dev.berth.sources.BadInputException;
import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpServerFeatures.SyncToolSpecification;
import io.modelcontextprotocol.server.transport.StdioServerTransportProvider;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import io.modelcontextprotocol.spec.McpSchema.ServerCapabilities;
import io.modelcontextprotocol.spec.McpSchema.Tool;
import io.modelcontextprotocol.spec.McpSchema.ToolAnnotations;
import io.modelcontextprotocol.spec.McpServerSession;
import io.modelcontextprotocol.spec.McpServerTransport;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** One client's connection. No other class names the MCP SDK, so that no other command loads it. */
final class McpSession {
    private static final int LONGEST_MESSAGE = 16 << 20;

    private final McpJsonMapper mapper = McpJsonDefaults.getMapper();
    private final CountDownLatch ended = new CountDownLatch(1);

    private volatile boolean hasInputEnded;

    private McpSession() {}

    static McpSession start(Console console, McpTools tools) {
        McpSession session = new McpSession();
        McpServer.sync(session.transport(console))
                .serverInfo("berth", Main.version())
                .instructions(tools.instructions())
                .capabilities(ServerCapabilities.builder().tools(false).build())
                .validateToolInputs(true)
                .tools(tools.all().stream()
                        .map(tool -> session.served(tool, tools))
                        .toList())
                .build();
        return session;
    }

    /** Until the client closes its end. The SDK also ends a session, without a word, at a line that it cannot take. */
    void awaitEnd() throws InterruptedException {
        ended.await();
        if (!hasInputEnded) {
            throw new BadInputException("the client sent a line that is no JSON-RPC message, or is longer than "
                    + (LONGEST_MESSAGE >> 20) + " MiB");
        }
    }

    private SyncToolSpecification served(JsonObject tool, McpTools tools) {
        ToolAnnotations onlyReads = ToolAnnotations.builder()
                .readOnlyHint(true)
                .destructiveHint(false)
                .idempotentHint(true)
                .openWorldHint(false)
                .build();
        return SyncToolSpecification.builder()
                .tool(Tool.builder(
                                tool.string("name"),
                                mapper,
                                tools.schemaOf(tool).toString())
                        .title(tool.string("title"))
                        .description(tool.string("description"))
                        .annotations(onlyReads)
                        .build())
                .callHandler((exchange, request) -> {
                    McpAnswer answer = tools.call(tool, asJson(request.arguments()));
                    return CallToolResult.builder()
                            .addTextContent(answer.text())
                            .isError(answer.isError())
                            .build();
                })
                .build();
    }

    private JsonObject asJson(@Nullable Map<String, Object> arguments) {
        try {
            return arguments == null ? JsonObject.EMPTY : JsonText.parseObject(mapper.writeValueAsString(arguments));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The SDK tells only the transport that a session is over. */
    private StdioServerTransportProvider transport(Console console) {
        InputStream in = new FilterInputStream(console.in()) {
            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                int count = super.read(bytes, offset, length);
                hasInputEnded = count < 0;
                return count;
            }
        };
        return new StdioServerTransportProvider(mapper, in, console.bytesOut(), LONGEST_MESSAGE) {
            @Override
            public void setSessionFactory(McpServerSession.Factory sessions) {
                super.setSessionFactory(transport -> sessions.create(new Observed(transport, ended)));
            }
        };
    }

    private record Observed(McpServerTransport transport, CountDownLatch closed) implements McpServerTransport {
        @Override
        public Mono<Void> sendMessage(JSONRPCMessage message) {
            return transport.sendMessage(message);
        }

        @Override
        public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
            return transport.unmarshalFrom(data, type);
        }

        @Override
        public Mono<Void> closeGracefully() {
            return transport.closeGracefully().doOnTerminate(closed::countDown);
        }
    }
}
