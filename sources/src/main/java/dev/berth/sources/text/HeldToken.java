package dev.berth.sources.text;

import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.scanner.Scanner;
import org.snakeyaml.engine.v2.tokens.Token;

/**
 * The YAML library's scanner, with its next token at hand. The parser asks about each token several times, and the
 * scanner would each time look through its open keys again.
 */
final class HeldToken implements Scanner {
    private final Scanner scanner;
    private @Nullable Token held;

    HeldToken(Scanner scanner) {
        this.scanner = scanner;
    }

    @Override
    public boolean hasNext() {
        return held != null || scanner.hasNext();
    }

    @Override
    public Token peekToken() {
        if (held == null) {
            held = scanner.peekToken();
        }
        return held;
    }

    @Override
    public boolean checkToken(Token.ID choice) {
        return peekToken().getTokenId() == choice;
    }

    @Override
    public boolean checkToken(Token.ID... choices) {
        Token.ID next = peekToken().getTokenId();
        for (Token.ID choice : choices) {
            if (next == choice) {
                return true;
            }
        }
        return choices.length == 0;
    }

    @Override
    public Token next() {
        held = null;
        return scanner.next();
    }

    @Override
    public void resetDocumentIndex() {
        scanner.resetDocumentIndex();
    }
}
