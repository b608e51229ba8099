package dev.berth.conformance.browser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.LIST;

import dev.berth.conformance.harness.Berth;
import dev.berth.conformance.harness.Result;
import dev.berth.conformance.harness.Scratch;
import dev.berth.conformance.harness.Wait;
import dev.berth.engine.analysis.WhatIf;
import dev.berth.engine.analysis.apply.Delivery;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Times;
import dev.berth.engine.core.state.Cluster;
import dev.berth.engine.core.state.Coverage;
import dev.berth.engine.framework.finding.Assumptions;
import dev.berth.engine.framework.finding.Cause;
import dev.berth.engine.framework.finding.Code;
import dev.berth.engine.framework.finding.Finding;
import dev.berth.engine.framework.finding.Fix;
import dev.berth.engine.framework.finding.Locations;
import dev.berth.engine.framework.finding.NodeGroup;
import dev.berth.engine.framework.finding.Report;
import dev.berth.engine.framework.finding.ShellText;
import dev.berth.engine.framework.finding.Status;
import dev.berth.engine.framework.finding.Step;
import dev.berth.engine.plugins.Standard;
import dev.berth.engine.plugins.affinity.SelectorReason;
import dev.berth.engine.testing.Fixtures;
import dev.berth.engine.testing.RecordedCase;
import dev.berth.engine.testing.Sketch;
import dev.berth.report.ReportHtml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogType;

/** The HTML report in Chromium. Screenshots go to conformance/target/screenshots. */
class ReportPageTest {
    private static final String MARKUP = "</pre></script><img src=x onerror=\"document.title='run'\"> & 'q'";
    /** Opens every fold, and gives what reaches past the window's edge or holds more than its width. */
    private static final String CUT_OFF = """
            for (const fold of document.querySelectorAll("details")) fold.open = true;
            for (const card of document.querySelectorAll("article")) card.style.contentVisibility = "visible";
            return [...document.querySelectorAll("body *:not(svg *)")]
              .filter((each) => each.getBoundingClientRect().right > document.documentElement.clientWidth
                || each.scrollWidth > each.clientWidth + 1)
              .map((each) => each.outerHTML.slice(0, 80));""";

    private static ChromeDriver browser;

    @BeforeAll
    static void start() {
        browser = Browser.start();
    }

    @AfterAll
    static void stop() {
        browser.quit();
    }

    /** The page's policy blocks any fetch and any foreign script, and Chromium logs each one that it blocks. */
    @AfterEach
    void nothingWasLogged() {
        browser.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
        browser.executeCdpCommand("Emulation.setScriptExecutionDisabled", Map.of("value", false));
        assertThat(browser.manage().logs().get(LogType.BROWSER).getAll()).isEmpty();
    }

    @Test
    void drawsTheChainAndTheNodes() throws IOException {
        openWhy("mission-taint-and-pinned-volume");
        type("/", "pod/default/db");

        assertThat(texts(".chain b")).containsSubsequence("POD db", "CLAIM orders", "NODES 3 ruled out");
        assertThat(texts(".grid thead th")).containsExactly("Node", "Taints and cordon", "Node selection", "Volumes");
        assertThat(texts(".grid tbody tr")).anyMatch(row -> row.matches("(?s)node-02 ✓ ok ✗ is not node-01 ✓ ok"));
        screenshot("why");
    }

    @Test
    void showsQuotaUse() throws IOException {
        openWhy("mission-quota-by-priority-class");

        assertThat(texts(".usage tr")).contains("test-quota1/pods-burstable cpu 100% · 10 of 10");
        screenshot("quota");
    }

    @Test
    void showsWhatAPlanChanges() throws IOException {
        openPage("mission-quota-by-priority-class", "plan", "-n", "test-quota1", "--scale", "deploy/web-burstable=30");

        assertThat(texts(".verdict")).singleElement().asString().contains("10 of 30 would run");
        assertThat(texts(".steps li")).singleElement().asString().contains("web-burstable to 30");
        assertThat(texts(".chain b")).contains("QUOTA pods-burstable");
        assertThat(texts("h2")).contains("WORKLOADS", "QUOTA USE AFTER THE CHANGE");
        screenshot("plan");
    }

    @Test
    void showsWhatAnAuditTried() throws IOException {
        openPage("mission-quota-by-priority-class", "audit");

        assertThat(texts(".rows tbody th")).contains("Restart each workload", "Drain each node");
        screenshot("audit");
    }

    @ParameterizedTest
    @CsvSource({
        "deploy/web-burstable, The limit is quota, WHAT WOULD STOP ONE REPLICA MORE",
        "--spare-nodes, could go, 'NODE USE TODAY, BY REQUESTS'",
        "--quota, has too little, QUOTA PODS-BURSTABLE"
    })
    void answersEachQuestionOfCapacityOnAPhone(String question, String verdict, String heading) {
        resize(360, 640);
        openPage("mission-quota-by-priority-class", "capacity", "-n", "test-quota1", question);

        assertThat(texts(".verdict")).singleElement().asString().contains(verdict);
        assertThat(texts("h2")).contains(heading);
        assertThat(browser.executeScript(CUT_OFF)).asInstanceOf(LIST).isEmpty();
    }

    @Test
    void foldsManyFindingsUntilAKeyOrALinkOpensThem() {
        open(
                Cluster.empty(Standard.CONTROL_PLANE),
                Stream.of("a", "b", "c", "d")
                        .map(name -> finding(name, Status.BLOCKED))
                        .toArray(Finding[]::new));
        String opened = "article > details[open] h3";
        assertThat(texts(opened)).containsExactly("a is stuck");

        browser.findElements(By.cssSelector("article > details > summary"))
                .get(1)
                .sendKeys(Keys.ENTER);
        browser.get(browser.getCurrentUrl() + "#no-nodes/Pod/default/d");
        Wait.untilAsserted(
                "the link", () -> assertThat(texts(opened)).containsExactly("a is stuck", "b is stuck", "d is stuck"));
        browser.findElement(By.id("expand")).sendKeys(Keys.ENTER);
        assertThat(texts(opened)).hasSize(4);
    }

    @Test
    void filtersByWordsAndStatus() {
        open(
                Cluster.empty(Standard.CONTROL_PLANE),
                finding("api", Status.BLOCKED),
                finding("db", Status.BLOCKED),
                finding("cache", Status.WAITING));

        type("/", "STUCK db");
        assertThat(texts("article > details > summary")).containsExactly("BLOCKED db is stuck");
        assertThat(texts("#shown")).containsExactly("Found 1 of 3 findings.");
        type(Keys.ESCAPE, Keys.TAB, "w");
        assertThat(texts("article > details > summary")).containsExactly("WAITING cache is stuck");
    }

    @Test
    void followsTheSystemsThemeUntilItIsSwitched() throws IOException {
        browser.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", "dark"))));
        openWhy("mission-five-causes-of-a-pending-claim");
        assertThat(background("body")).isEqualTo("rgba(18, 21, 26, 1)");
        screenshot("dark");

        type(Keys.TAB, Keys.TAB, Keys.TAB, Keys.TAB, Keys.SPACE);
        assertThat(background("body")).isEqualTo("rgba(245, 246, 248, 1)");
        browser.executeCdpCommand("Emulation.setEmulatedMedia", Map.of("features", List.of()));
    }

    @Test
    void showsMarkupAsTextAndCopiesACommandExactly() {
        Step.Kubectl step = new Step.Kubectl(List.of("create", "-f", "-", MARKUP), "note: " + MARKUP + "\n");
        open(
                Cluster.empty(Standard.CONTROL_PLANE),
                finding(MARKUP, Status.BLOCKED)
                        .withFixes(List.of(new Fix(
                                MARKUP, true, true, List.of(), List.of(step), List.of(MARKUP), Assumptions.NONE))));
        assertThat(texts("article > details > summary")).containsExactly("BLOCKED " + MARKUP + " is stuck");
        assertThat(browser.findElements(By.tagName("img"))).isEmpty();

        browser.executeCdpCommand(
                "Browser.grantPermissions",
                Map.of("permissions", List.of("clipboardReadWrite", "clipboardSanitizedWrite")));
        browser.findElement(By.className("copy")).sendKeys(Keys.ENTER);
        Wait.untilAsserted("the copy", () -> assertThat(texts(".copy")).containsExactly("Copied"));
        assertThat(browser.executeScript("return navigator.clipboard.readText()"))
                .isEqualTo(ShellText.script(List.of(step)));
    }

    @Test
    void laysOutFewOfFiveThousandNodesAndFindsAny() {
        JsonObject status = JsonObject.of("allocatable", JsonObject.of("cpu", "4", "memory", "8Gi", "pods", "110"));
        open(Cluster.of(
                Standard.CONTROL_PLANE,
                IntStream.range(0, 5000)
                        .mapToObj(i -> Kinds.NODE.view(
                                Kinds.NODE.skeleton("", "node-" + i).with("status", status)))
                        .toList()));
        assertThat(texts(".usage tbody th")).hasSize(12);

        browser.findElement(By.className("more")).click();
        assertThat(texts(".more")).containsExactly("Show more (4788 left)");
        type("/", "node-4999");
        assertThat(texts(".usage tbody th")).containsExactly("node-4999");
    }

    @ParameterizedTest
    @ValueSource(ints = {360, 700, 1200})
    void cutsNothingOffAndNeverScrollsSideways(int width) throws IOException {
        resize(width, 800);
        for (String page : List.of(Pages.harmfulPlan(), Pages.audit(Pages.SHOP), Pages.why(Pages.SHOP))) {
            open(page);
            assertThat(browser.executeScript(CUT_OFF)).asInstanceOf(LIST).isEmpty();
            assertThat(texts(".fail")).isNotEmpty().noneMatch(String::isEmpty);
        }
        screenshot("width-" + width);
    }

    @ParameterizedTest
    @CsvSource({"360, 640", "1280, 600"})
    void answersAPlanOnTheFirstScreen(int width, int height) throws IOException {
        resize(width, height);
        open(Pages.harmfulPlan());

        assertThat(texts(".glance p"))
                .containsExactly(
                        "1 volume destroyed",
                        "1 Service and 1 workload",
                        "2 objects",
                        "1 pod moved, 2 not replaced, 3 removed");
        assertThat(texts(".glance li:first-child").get(0)).isEqualTo("Claim default/data-db-0, 1Gi");
        assertThat(isOnScreen(".verdict") && isOnScreen(".glance")).isTrue();
        screenshot("glance-" + width);
    }

    @Test
    void tellsDestroyedDataAndDoubtFromGoodNews() {
        WhatIf harmless = new WhatIf.Scale(Pages.deploymentKey("api"), 2);
        open(Pages.plan(Pages.SHOP, harmless));
        assertThat(texts(".glance p")).containsExactly("Nothing", "Nothing", "Nothing", "1 pod placed");
        String good = background(".headline");

        open(Pages.harmfulPlan());
        assertThat(background(".headline")).isEqualTo("rgba(179, 38, 30, 1)").isNotEqualTo(good);
        assertThat(texts(".trouble")).contains("DESTROYED");

        open(Pages.plan(
                Pages.SHOP.withCoverage(Coverage.COMPLETE.withUnknown(Kinds.SERVICE, Coverage.Gap.FORBIDDEN)),
                harmless));
        assertThat(texts(".glance .unknown p")).contains("Unknown: services were not read");
    }

    @Test
    void datesAPlanByItsInputAndCountsDeletedPendingPods() {
        open(Pages.harmfulPlan());

        assertThat(texts(".headline .note")).containsExactly("As of " + Times.format(Pages.SHOP.now()));
        assertThat(texts("#workloads tbody tr"))
                .anyMatch(row -> row.contains(Pages.LONG) && row.endsWith("2 Pending removed"));
    }

    @Test
    void drawsReadyPodsOverTime() {
        open(Pages.plan(
                Sketch.real(
                        Sketch.node("a", 4, ""),
                        Sketch.deployment("web", 2, ""),
                        Sketch.node("b", 4, ""),
                        Sketch.node("c", 4, "")),
                new WhatIf.Fail(List.of("a"), false)));

        assertThat(texts(".charts td p")).containsExactly("2 before, 0 at the lowest, 2 of 2 after");
        assertThat(texts(".times span")).containsExactlyInAnyOrder("+0s", "+5m");
        assertThat(browser.executeScript("""
                const area = document.querySelector(".chart .area");
                return [50, 500, 950].map((x) => area.isPointInFill(new DOMPoint(x, 500)));""")).isEqualTo(List.of(true, false, true));
    }

    @Test
    void drawsWorkloadsAgainstZonesAndNodes() {
        open(Pages.audit(Pages.SHOP));

        assertThat(texts(".exposure thead th")).containsExactly("Workload", "east", "west");
        assertThat(texts(".exposure tbody tr"))
                .contains("Deployment default/pinned ✗ stranded · 1 pod ✗ a")
                .endsWith("Deployment default/api ! interrupted · 1 pod ! a");

        open(Pages.audit(Sketch.real(
                Sketch.node("a", 4, "east"), Sketch.node("b", 4, "west"), Sketch.deployment("web", 2, ""))));
        assertThat(texts(".exposure td")).containsExactly("✓ survives · 1 pod ✓ a", "✓ survives · 1 pod ✓ b");
    }

    @Test
    void drawsNoGoodNewsOfAnAuditThatDidNotSeeAllPods() {
        open(Pages.audit(Pages.SHOP.withCoverage(Coverage.COMPLETE.withNamespaces(List.of("default")))));

        assertThat(texts(".exposure tbody tr")).contains("Deployment default/api ? unknown · 1 pod ? a");
    }

    @Test
    void givesOneNodesFiguresAsItsOwn() {
        Pod big = Sketch.manifest(
                Kinds.POD, "big", "spec: {containers: [{name: a, image: a, resources: {requests: {cpu: '99'}}}]}");
        open(Pages.why(Pages.nodes(30).with(big)));

        assertThat(texts(".grid tbody tr"))
                .singleElement()
                .asString()
                .startsWith("node-2 29 more fail the same checks ✗ node-2 has only 64 cpu");
    }

    @Test
    void putsAnExactNameFirstAndSaysWhenNothingMatches() {
        open(Pages.why(Pages.nodes(300)));
        type("/", "node-2");
        assertThat(texts(".usage tbody th")).hasSize(12).startsWith("node-2");

        type("x");
        assertThat(texts("#shown")).containsExactly("Nothing matches “node-2x”.");
        browser.findElement(By.id("clear")).sendKeys(Keys.ENTER);
        assertThat(texts(".usage tbody th")).hasSize(12);
        assertThat(browser.switchTo().activeElement().getDomAttribute("id")).isEqualTo("filter");

        open(Cluster.empty(Standard.CONTROL_PLANE), finding("db-2", Status.BLOCKED), finding("db", Status.WAITING));
        type("/", "db");
        assertThat(texts("h3")).containsExactly("db is stuck", "db-2 is stuck");
    }

    @Test
    void findsARowPastTheFirstForty() {
        List<KubeObject> many = IntStream.range(10, 55)
                .<KubeObject>mapToObj(i -> Sketch.deployment("app-" + i, 0, ""))
                .toList();
        open(Pages.plan(Pages.SHOP, new WhatIf.Apply(Delivery.of("file", many))));
        assertThat(texts("#workloads .more")).containsExactly("Show more (5 left)");

        type("/", "app-54");
        assertThat(texts("#workloads tbody th")).containsExactly("Deployment default/app-54");
        assertThat(isOnScreen("#workloads")).isTrue();
    }

    @Test
    void aLinkShowsAFindingThatTheFilterHid() {
        open(Cluster.empty(Standard.CONTROL_PLANE), finding("api", Status.BLOCKED), finding("db", Status.BLOCKED));
        // The second time, the address does not change.
        for (int time = 0; time < 2; time++) {
            type("/", "api");
            assertThat(texts("h3")).containsExactly("api is stuck");
            browser.executeScript(
                    "Object.assign(document.createElement('a'), {href: '#no-nodes/Pod/default/db'}).click()");
            Wait.untilAsserted(
                    "the link", () -> assertThat(texts("article:focus h3")).containsExactly("db is stuck"));
            assertThat(isOnScreen("article:focus h3")).isTrue();
        }
    }

    @Test
    void keepsFocusAfterTheLastShowMore() {
        open(Pages.why(Pages.nodes(20)));
        browser.findElement(By.className("more")).sendKeys(Keys.ENTER);

        assertThat(texts(".more")).isEmpty();
        assertThat(texts("tr:focus")).containsExactly(texts(".usage tbody tr").get(12));
    }

    @Test
    void holdsEveryRowWithScriptsOff() {
        browser.executeCdpCommand("Emulation.setScriptExecutionDisabled", Map.of("value", true));
        open(Pages.why(Pages.nodes(20)));
        assertThat(texts("#controls")).isEmpty();
        assertThat(texts(".rest > summary")).containsExactly("Show the other 8");

        browser.findElement(By.cssSelector(".rest > summary")).sendKeys(Keys.ENTER);
        assertThat(texts(".usage tbody th")).hasSize(20).endsWith("node-2");
    }

    private static void resize(int width, int height) {
        browser.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    private static boolean isOnScreen(String selector) {
        return Boolean.TRUE.equals(browser.executeScript(
                "const box = document.querySelector(arguments[0]).getBoundingClientRect();"
                        + " return box.height > 0 && box.top >= 0 && box.bottom <= innerHeight",
                selector));
    }

    private static Finding finding(String name, Status status) {
        Key pod = Kinds.POD.key("default", name);
        return new Finding(
                pod,
                Code.NO_NODES,
                status,
                name + " is stuck",
                name,
                List.of(new Cause(pod, name, name)),
                List.of(new NodeGroup(List.of(name), List.of(new SelectorReason.OtherNodeNamed(name)))),
                List.of(name),
                List.of(name),
                1,
                null,
                List.of(),
                List.of(),
                "");
    }

    private static void open(Cluster cluster, Finding... findings) {
        Report report = Report.of(List.of(findings), List.of(), findings.length, Fixtures.NOW);
        open(ReportHtml.of(report, Locations.NONE, cluster, namespace -> true));
    }

    private static void openWhy(String recording) {
        openPage(recording, "why");
    }

    private static void openPage(String recording, String... command) {
        Result result = Berth.run(List.of(command), "-o", "html", "--from", new RecordedCase(recording).snapshotFile());
        assertThat(result.exit()).as("%s", result).isIn(0, 1);
        open(result.stdout());
    }

    private static void open(String page) {
        browser.get(Scratch.file("report.html", page).toUri().toString());
    }

    private static void type(CharSequence... keys) {
        new Actions(browser).sendKeys(keys).perform();
    }

    /** Of the elements that are not hidden. */
    private static List<String> texts(String selector) {
        return browser.findElements(By.cssSelector(selector + ":not([hidden], [hidden] *)")).stream()
                .map(element -> element.getText().replace('\n', ' '))
                .toList();
    }

    private static String background(String selector) {
        return browser.findElement(By.cssSelector(selector)).getCssValue("background-color");
    }

    private static void screenshot(String name) throws IOException {
        Path folder = Files.createDirectories(Fixtures.ROOT.resolve("conformance/target/screenshots"));
        Files.write(folder.resolve(name + ".png"), browser.getScreenshotAs(OutputType.BYTES));
    }
}
