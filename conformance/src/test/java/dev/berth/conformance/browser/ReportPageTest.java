package dev.berth.conformance.browser;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.conformance.harness.Berth;
import dev.berth.conformance.harness.Result;
import dev.berth.conformance.harness.Scratch;
import dev.berth.conformance.harness.Wait;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.model.Key;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.state.Cluster;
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
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogType;

/** The HTML report in Chromium. Screenshots go to conformance/target/screenshots. */
class ReportPageTest {
    private static final String MARKUP = "</pre></script><img src=x onerror=\"document.title='run'\"> & 'q'";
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
        assertThat(background()).isEqualTo("rgba(18, 21, 26, 1)");
        screenshot("dark");

        type(Keys.TAB, Keys.TAB, Keys.TAB, Keys.TAB, Keys.SPACE);
        assertThat(background()).isEqualTo("rgba(245, 246, 248, 1)");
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

    @Test
    void fitsAPhone() throws IOException {
        browser.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", 390, "height", 900, "deviceScaleFactor", 1, "mobile", false));
        openWhy("mission-taint-and-pinned-volume");
        screenshot("phone");
        Object width = browser.executeScript("return document.documentElement.scrollWidth");
        browser.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());

        assertThat((Long) width).isLessThanOrEqualTo(390);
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

    private static String background() {
        return browser.findElement(By.tagName("body")).getCssValue("background-color");
    }

    private static void screenshot(String name) throws IOException {
        Path folder = Files.createDirectories(Fixtures.ROOT.resolve("conformance/target/screenshots"));
        Files.write(folder.resolve(name + ".png"), browser.getScreenshotAs(OutputType.BYTES));
    }
}
