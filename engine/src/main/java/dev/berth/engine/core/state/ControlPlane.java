package dev.berth.engine.core.state;

import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Release;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The Kubernetes that a cluster runs: a release, its feature gates, and one ordered list of plugins. */
public final class ControlPlane {

    private final FeatureGates gates;
    private final List<Plugin> plugins;
    private final Map<Kind<?>, KindPlugin> kinds = new LinkedHashMap<>();
    private final Map<Object, Object> derived = new ConcurrentHashMap<>();

    public ControlPlane(FeatureGates gates, List<? extends Plugin> plugins) {

        this.gates = gates;
        this.plugins = List.copyOf(plugins);
        for (Plugin plugin : plugins) {
            if (plugin instanceof KindPlugin declared && kinds.put(declared.kind(), declared) != null) {
                throw new IllegalArgumentException("the kind " + declared.name() + " is declared twice");
            }
        }
    }

    public Release release() {
        return gates.release();
    }

    public ControlPlane withGates(FeatureGates other) {
        return other.equals(gates) ? this : new ControlPlane(other, plugins);
    }

    /** For a cluster that reports a version such as {@code v1.33.4-eks}, or none. A release that the user stated stays. */
    public ControlPlane running(String version) {
        int minor = Release.minorOf(version);
        return minor < 0 || release().isStated() ? this : withGates(gates.in(new Release(minor, false)));
    }

    public FeatureGates gates() {
        return gates;
    }

    /** Those that implement the interface, in the order of the list. */
    @SuppressWarnings("unchecked") // What is kept under a role is the list of its plugins.
    public <T> List<T> plugins(Class<T> role) {
        Object known = derived.get(role);
        return known != null
                ? (List<T>) known
                : remembered(
                        role,
                        plane -> plugins.stream()
                                .filter(role::isInstance)
                                .map(role::cast)
                                .toList());
    }

    /** Works something out from the plugins once. {@code fact} must be a constant. */
    public <T> T derive(Function<ControlPlane, T> fact) {
        return remembered(fact, fact);
    }

    @SuppressWarnings("unchecked") // A key always comes with the same work. A race only repeats it.
    private <T> T remembered(Object key, Function<ControlPlane, T> work) {
        Object known = derived.get(key);
        if (known == null) {
            known = work.apply(this);
            derived.put(key, known);
        }
        return (T) known;
    }

    /** The kinds that its plugins declare, with what is referred to before what refers to it. */
    public List<Kind<?>> kinds() {
        return List.copyOf(kinds.keySet());
    }

    public @Nullable KindPlugin declarationOf(Kind<?> kind) {
        return kinds.get(kind);
    }

    /** Whether every cluster serves the kind, and berth reads all of it. */
    public boolean models(Kind<?> kind) {
        KindPlugin declared = kinds.get(kind);
        return declared != null && declared.isModelled();
    }

    /** The kind as a plugin declares it, with its view and its scope; or else as given. */
    public Kind<?> resolve(Kind<?> kind) {
        KindPlugin declared = kind.hasView() ? null : kinds.get(kind);
        return declared == null ? kind : declared.kind();
    }

    /** The object through the view that its kind has here. */
    public KubeObject view(KubeObject object) {
        Kind<?> kind = resolve(object.kind());
        return kind.hasView() && !object.kind().hasView() ? kind.view(object.json()) : object;
    }

    /** With these plugins after all the others. */
    public ControlPlane plus(Plugin... more) {
        List<Plugin> all = new ArrayList<>(plugins);
        Collections.addAll(all, more);
        return new ControlPlane(gates, all);
    }

    public ControlPlane without(Class<? extends Plugin> role) {
        return new ControlPlane(
                gates,
                plugins.stream().filter(plugin -> !role.isInstance(plugin)).toList());
    }
}
