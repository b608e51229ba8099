package dev.berth.engine.framework.cel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.core.json.JsonNull;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.framework.redaction.Redaction;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExpressionTest {
    private static final Environment PLAIN = Environment.of("self", "secret");
    private static final Map<String, Object> VARIABLES = Map.of(
            "self",
            JsonObject.of(
                    "n",
                    3,
                    "names",
                    List.of("a", "b"),
                    "none",
                    JsonNull.NULL,
                    "hidden",
                    Redaction.BLANK,
                    "map",
                    Map.of("k", "v")),
            "secret",
            new Unknown("a secret"));

    private static Result of(String source) {
        return PLAIN.compile(source).evaluate(VARIABLES);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "self.n == 3 && self.n < 3.5 && type(self.n) == int && self.none == null && self.map == {'k': 'v'}",
                "self.names + ['c'] == ['a', 'b', 'c'] && self.names.indexOf('b') == 1 && self.names[0].indexOf('a') == 0",
                "self.?missing.orValue(1) == 1 && self.map[?'k'].hasValue() && self.map.all(k, v, k < v) && 'k' in self.map",
                "has(self.hidden) && (self.hidden == 'x' || true) && !(secret.x && false)",
                "quantity('1Gi').add(1).isGreaterThan(quantity('1024Mi')) && quantity('1k') == quantity('1e3') && !isQuantity('1GB')",
                "[1, 2].sum() == 3 && ['b', 'a'].min() == 'a' && sets.contains(self.names, ['a']) && self.names.join('-') == 'a-b'",
                "url('https://u@[::1]:80/a b?x=%41').getHostname() == '::1' && url('/?x=%41').getQuery() == {'x': ['A']} && !isURL('a.b/c')",
                "string(ip('2001:DB8:0:0:1:0:0:1')) == '2001:db8::1:0:0:1' && string(ip('::')) == '::' && !isIP('::ffff:1.2.3.4')",
                "cidr('10.0.0.0/8').containsIP('10.1.2.3') && !cidr('10.0.0.0/8').containsCIDR('10.0.0.0/7') && string(1) == '1'",
                "semver('1.9.0-rc.2').isLessThan(semver('1.9.0-rc.10')) && semver('v2.03', true) == semver('2.3.0')",
                "format.dns1123Label().validate('a.b').value() == ['must not contain dots'] && format.named('uuid').hasValue()",
                "'%s %d %.1f %s'.format(['a', 1, 1.25, self.names]) == 'a 1 1.2 [\"a\", \"b\"]' && 'a1b22'.findAll('[0-9]+') == ['1', '22']"
            })
    void holds(String source) {
        assertThat(of(source)).isEqualTo(new Result(true, ""));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
        self.missing.x == 1; no such key: missing
        self.map['x'] == 1; no such key: x
        self.none.x == 1; no such key: x
        self.names[2] == 1; index out of bounds: 2
        self.n + 'a' == 'b'; no such overload
        self.n / 0 == 1; division by zero
        int(self.names[0]) == 1; type conversion error from 'string' to 'int'
        quantity('1m').asInteger() == 1; cannot convert value to integer
        """)
    void failsInTheServersWords(String source, String error) {
        assertThat(of(source).error()).isEqualTo(error);
    }

    @Test
    void isUnknownOnlyWhereThatCouldDecide() {
        assertThat(of("self.hidden.startsWith('r')").unknown()).isEqualTo(Unknown.HIDDEN);
        assertThat(of("self.missing || secret.x").unknown()).isEqualTo(new Unknown("a secret"));
    }

    @Test
    void boundsItsWork() {
        String nested = "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9].all(x, ".repeat(9) + "true" + ")".repeat(9);
        assertThat(of(nested + " || true").isTooCostly()).isTrue();
        assertThat(of("['xx']" + ".map(s, s + s + s + s)".repeat(20) + " == []").isTooCostly())
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "cel.bind(x, 1, x == 1)",
                "[2, 1].sort() == [1, 2]",
                "Object{a: 1, b: Object.b{c: 'd'}}.b.c == 'd'"
            })
    void offersSomeThingsOnlyOnRequest(String source) {
        Environment wide = Environment.of()
                .with(
                        Environment.Option.BINDINGS,
                        Environment.Option.LIST_EXTENSIONS,
                        Environment.Option.OBJECT_LITERALS);
        assertThat(PLAIN.compile(source).fault()).startsWith("compilation failed: ERROR: <input>:1:");
        assertThat(wide.compile(source).evaluate(Map.of())).isEqualTo(new Result(true, ""));
    }
}
