package dev.berth.conformance.project;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.InstanceofCheck;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaCall;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaConstructor;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.state.Plugin;
import dev.berth.engine.framework.admission.Invalid;
import dev.berth.engine.framework.admission.Shortage;
import dev.berth.engine.framework.admission.UsageLimiter;
import dev.berth.engine.framework.diagnosis.Constraint;
import dev.berth.engine.framework.finding.NodeReason;
import dev.berth.engine.framework.finding.Refusal;
import dev.berth.engine.framework.remedy.PlacementRemedy;
import dev.berth.engine.framework.remedy.Remediable;
import dev.berth.engine.framework.remedy.ShortageRemedy;
import dev.berth.engine.plugins.Standard;
import dev.berth.engine.testing.Fixtures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The rules of docs/architecture.md that a compiler does not check. */
class ArchitectureTest {
    private static final List<String> MODULES =
            List.of("engine", "http", "sources", "report", "sandbox", "junit", "guard", "cli");
    private static final List<String> LAYERS = List.of("core", "framework", "analysis", "plugins", "api");
    private static final List<String> CORE = List.of("json", "model", "schema", "patch", "state");
    private static final List<String> FRAMEWORK = List.of(
            "finding",
            "redaction",
            "controller",
            "admission",
            "cel",
            "scheduler",
            "workload",
            "simulation",
            "diagnosis",
            "remedy");

    /** Reading the engine's own resources, and writing to a Writer that it is given, are allowed. */
    private static final Pattern OUTSIDE_WORLD = Pattern.compile(String.join(
            "|",
            "java\\.nio\\.(file|channels)\\..*",
            "java\\.net\\..*",
            "java\\.io\\.(File\\w*|RandomAccessFile|Console)\\..*",
            "java\\.lang\\.(Process\\w*|Runtime)\\..*",
            "java\\.lang\\.System\\.(in|out|err|exit|getenv|getProperty)"));

    private static final Pattern THREADS = Pattern.compile(String.join(
            "|",
            "java\\.lang\\.Thread\\..*",
            "java\\.util\\.Timer\\..*",
            "java\\..*\\.parallel\\w*",
            "java\\.util\\.concurrent\\.(\\w*Executor\\w*|ForkJoin\\w*|CompletableFuture)\\..*"));
    private static final Pattern CLOCK = Pattern.compile(String.join(
            "|",
            "java\\.lang\\.System\\.(currentTimeMillis|nanoTime)",
            "java\\.time\\..*\\.(now|system\\w*)",
            "java\\.util\\.(Date|Calendar)\\..*",
            "java\\.util\\.(Locale|TimeZone)\\.getDefault"));
    private static final Pattern CHANCE = Pattern.compile(String.join(
            "|",
            "java\\.lang\\.(Strict)?Math\\.random",
            "java\\.util\\.UUID\\.randomUUID",
            "java\\.security\\.SecureRandom\\..*",
            "java\\.util\\.concurrent\\.ThreadLocalRandom\\..*",
            "java\\.util\\.(Splittable)?Random\\.<init>/0",
            "java\\.util\\.Collections\\.shuffle/1"));

    private static final Set<String> SOURCES = productSources();
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(location ->
                    SOURCES.contains(location.asURI().toString().replaceAll(".*(?=dev/berth/)|(\\$.*)?\\.class$", "")))
            // The command's copies of the modules are prelinked, which hides who calls a lambda's body.
            .withImportOption(location -> !location.contains("/target/lib/berth-"))
            .importPackages("dev.berth");

    @Test
    void seesEverySourceFile() {
        assertThat(SOURCES.stream().filter(name -> !PRODUCT.contain(name.replace('/', '.'))))
                .as("classes of a module that conformance/pom.xml does not name")
                .isEmpty();
    }

    @Test
    void modulesDependOnlyOnEarlierOnes() {
        assertOrdered("dev.berth.", MODULES);
    }

    @Test
    void enginePackagesDependOnlyOnEarlierOnes() {
        assertOrdered("dev.berth.engine.", LAYERS);
        assertOrdered("dev.berth.engine.core.", CORE);
        assertOrdered("dev.berth.engine.framework.", FRAMEWORK);
    }

    @Test
    void frameworkAndAnalysisNameNoPlugin() {
        noClasses()
                .that()
                .resideInAnyPackage("..engine.core..", "..engine.framework..", "..engine.analysis..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("..engine.plugins..")
                .check(PRODUCT);
    }

    @Test
    void hostPortsLiveInOneFolder() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..plugins.ports")
                .and()
                .doNotBelongToAnyOf(Standard.class)
                .should()
                .dependOnClassesThat()
                .resideInAPackage("..plugins.ports")
                .check(PRODUCT);
    }

    /** Any other code asks the {@link Workload} or its model what it needs to know, so that a new kind can answer too. */
    @Test
    void onlyTheirOwnPluginsTellTheKindsOfWorkloadApart() {
        List<InstanceofCheck> checks = PRODUCT.stream()
                .flatMap(type -> type.getInstanceofChecks().stream())
                .filter(check -> check.getRawType().isAssignableTo(Workload.class)
                        && !check.getRawType().getModifiers().contains(JavaModifier.ABSTRACT))
                .toList();
        assertThat(checks)
                .isNotEmpty()
                .allSatisfy(check -> assertThat(check.getOwner().getOwner().getName())
                        .startsWith("dev.berth.engine.plugins.workloads."));
    }

    @Test
    void everyReasonHasAnExplanationAndSaysWhatWouldLiftIt() {
        List<Constraint> constraints = Standard.CONTROL_PLANE.plugins(Constraint.class);
        assertThat(constraints).allMatch(PlacementRemedy.class::isInstance);
        assertThat(PRODUCT.stream()
                        .filter(type -> type.isAssignableTo(NodeReason.class) && !type.isInterface())
                        .map(JavaClass::getName))
                .isNotEmpty()
                .isSubsetOf(constraints.stream()
                        .flatMap(constraint -> constraint.scope().reasons().stream())
                        .map(Class::getName)
                        .toList());
    }

    @Test
    void everyPluginIsInTheList() {
        // A plugin that only some releases or clusters have is added by another class of the list's package.
        Set<String> made = PRODUCT.stream()
                .filter(type -> type.getPackageName().equals(Standard.class.getPackageName()))
                .flatMap(type -> type.getAccessesFromSelf().stream())
                .map(access -> access.getTargetOwner().getName())
                .collect(Collectors.toCollection(TreeSet::new));
        Standard.CONTROL_PLANE
                .plugins(Plugin.class)
                .forEach(plugin -> made.add(plugin.getClass().getName()));
        assertThat(PRODUCT.stream()
                        .filter(type -> type.isAssignableTo(Plugin.class)
                                && !type.isInterface()
                                && !type.getModifiers().contains(JavaModifier.ABSTRACT)
                                && type.getPackageName().startsWith("dev.berth.engine."))
                        .map(JavaClass::getName)
                        .filter(name -> !made.contains(name)))
                .isEmpty();
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("dev.berth.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void everyRefusalIsExplainedAndHasARemedy() {
        classes()
                .that()
                .implement(Refusal.class)
                .and()
                .doNotBelongToAnyOf(Invalid.class)
                .should()
                .implement(Remediable.class)
                .orShould()
                .implement(Shortage.class)
                .check(PRODUCT);
        classes()
                .that()
                .implement(UsageLimiter.class)
                .should()
                .implement(ShortageRemedy.class)
                .check(PRODUCT);
    }

    /** Two threads that enter such a cycle at different classes wait for each other for ever. */
    @Test
    void staticInitialisersFormNoCycle() {
        Map<JavaClass, Set<JavaClass>> needs = new HashMap<>();
        for (JavaClass type : PRODUCT) {
            type.getStaticInitializer()
                    .ifPresent(initialiser -> needs.put(
                            type,
                            reachedFrom(initialiser, ArchitectureTest::called).stream()
                                    .flatMap(code -> code.getAccessesFromSelf().stream())
                                    .filter(access -> access.getTarget().resolveMember().stream()
                                            .anyMatch(member -> member instanceof JavaConstructor
                                                    || member.getModifiers().contains(JavaModifier.STATIC)))
                                    .map(JavaAccess::getTargetOwner)
                                    .filter(other -> !other.equals(type))
                                    .collect(Collectors.toSet())));
        }
        Function<JavaClass, Stream<JavaClass>> next = type -> needs.getOrDefault(type, Set.of()).stream();
        assertThat(needs).hasSizeGreaterThan(100);
        assertThat(needs.keySet())
                .filteredOn(type -> next.apply(type)
                        .anyMatch(other -> reachedFrom(other, next).contains(type)))
                .isEmpty();
    }

    @Test
    void engineHasNoInputOrOutput() {
        assertEngineAvoids(OUTSIDE_WORLD, "files, the network or the process");
    }

    @Test
    void engineStartsNoThreads() {
        assertEngineAvoids(THREADS, "threads");
    }

    @Test
    void engineReadsNoClock() {
        assertEngineAvoids(CLOCK, "the machine's clock, zone or locale");
    }

    @Test
    void engineSeedsItsRandomness() {
        assertEngineAvoids(CHANCE, "unseeded randomness");
    }

    private static Stream<JavaCodeUnit> called(JavaCodeUnit code) {
        return code.getCallsFromSelf().stream()
                .flatMap(call -> call.getTarget().resolveMember().stream())
                .filter(target -> PRODUCT.contain(target.getOwner().getName()))
                .map(JavaCodeUnit.class::cast);
    }

    /** With the start itself. */
    private static <T> Set<T> reachedFrom(T start, Function<T, Stream<T>> next) {
        Set<T> reached = new HashSet<>(Set.of(start));
        for (Deque<T> open = new ArrayDeque<>(reached); !open.isEmpty(); ) {
            next.apply(open.pop()).filter(reached::add).forEach(open::push);
        }
        return reached;
    }

    private static void assertOrdered(String parent, List<String> order) {
        Function<JavaClass, String> part =
                type -> type.getName().substring(parent.length()).split("\\.")[0];
        for (JavaClass type : PRODUCT) {
            if (type.getName().startsWith(parent)) {
                assertThat(order).as("the place of %s", type.getName()).contains(part.apply(type));
                List<String> later = order.subList(order.indexOf(part.apply(type)) + 1, order.size());
                assertThat(type.getDirectDependenciesFromSelf())
                        .filteredOn(use -> use.getTargetClass().getName().startsWith(parent)
                                && later.contains(part.apply(use.getTargetClass())))
                        .as("uses of a later part")
                        .isEmpty();
            }
        }
    }

    private static void assertEngineAvoids(Pattern members, String what) {
        noClasses()
                .that()
                .resideInAPackage("dev.berth.engine..")
                .should()
                .accessTargetWhere(describe("it uses " + what, access -> matches(members, access)))
                .check(PRODUCT);
    }

    /** A pattern names a member as {@code CLASS.NAME}, or as {@code CLASS.NAME/NUMBER_OF_PARAMETERS}. */
    private static boolean matches(Pattern members, JavaAccess<?> access) {
        String member = access.getTargetOwner().getName() + "." + access.getName();
        return members.matcher(member).matches()
                || (access instanceof JavaCall<?> call
                        && members.matcher(member + "/"
                                        + call.getTarget()
                                                .getRawParameterTypes()
                                                .size())
                                .matches());
    }

    /** Such as {@code dev/berth/cli/Main}. */
    private static Set<String> productSources() {
        Set<String> names = new TreeSet<>();
        for (String module : MODULES) {
            Path sources = Fixtures.ROOT.resolve(module).resolve("src/main/java");
            if (!Files.exists(sources)) continue;
            try (Stream<Path> files = Files.walk(sources)) {
                files.map(file -> sources.relativize(file).toString().replace('\\', '/'))
                        .filter(name -> name.endsWith(".java") && !name.endsWith("package-info.java"))
                        .forEach(name -> names.add(name.replace(".java", "")));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return names;
    }
}
