package dev.berth.sources;

import dev.berth.engine.core.json.Json;
import dev.berth.engine.core.json.JsonArray;
import dev.berth.engine.core.json.JsonObject;
import dev.berth.engine.core.json.JsonString;
import dev.berth.engine.core.model.Kind;
import dev.berth.engine.core.model.Kinds;
import dev.berth.engine.core.model.KubeObject;
import dev.berth.engine.core.model.Pod;
import dev.berth.engine.core.model.Workload;
import dev.berth.engine.core.schema.FieldPath;
import dev.berth.engine.core.schema.Mismatch;
import dev.berth.engine.core.schema.Schema;
import dev.berth.engine.core.schema.SchemaCheck;
import dev.berth.engine.core.schema.Spelling;
import dev.berth.engine.core.state.ControlPlane;
import dev.berth.engine.framework.finding.Words;
import java.util.ArrayList;
import java.util.List;

/** Finds what is wrong inside an object: its type, its fields and their values. */
final class ObjectCheck {
    private static final int MOST_LISTED_OF_AN_OBJECT = 20;

    private final ControlPlane controlPlane;
    private final Remarks remarks;

    ObjectCheck(Contents contents) {
        this.controlPlane = contents.controlPlane;
        this.remarks = contents.remarks;
    }

    /** As strict as {@code kubectl apply}. */
    void ofManifest(Entry entry) {
        if (hasServedType(entry)) {
            List<Mismatch> mismatches = SchemaCheck.of(entry.json());
            List<Mismatch> errors = new ArrayList<>();
            for (Mismatch mismatch : mismatches) {
                if (mismatch.mayBeNewIn(controlPlane.release())) {
                    noteAsNew(entry, describe(entry, mismatch));
                } else {
                    errors.add(mismatch);
                }
            }
            report(entry, errors);
            checkWritten(entry, mismatches);
        }
    }

    /**
     * A dump may come from another version of Kubernetes. So an unknown field is an error if a person wrote the object
     * and it looks like a slip, a note if only one of those holds, and nothing otherwise.
     */
    void ofDumped(Entry entry, List<Mismatch> mismatches) {
        boolean stored = entry.wasStored();
        if (stored ? mismatches.isEmpty() || !isModelled(entry.json()) : !hasServedType(entry)) {
            return;
        }
        List<Mismatch> errors = new ArrayList<>();
        for (Mismatch mismatch : mismatches) {
            boolean unknown = mismatch.problem() == Mismatch.Problem.UNKNOWN_FIELD;
            if (unknown && stored == mismatch.looksLikeSlip()) {
                remarks.noteOnce(
                        entry.file() + ": " + entry.json().string("kind") + " " + mismatch,
                        () -> describe(entry, mismatch) + " (ignored)");
            } else if (stored && mismatch.problem() == Mismatch.Problem.BAD_TEXT) {
                // A tool that rewrote the dump has done so to every time in it.
                remarks.noteOnce(
                        entry.file() + ": text", () -> describe(entry, mismatch) + " (ignored, as are others like it)");
            } else if (!stored || !unknown) {
                errors.add(mismatch);
            }
        }
        report(entry, errors);
        if (!stored) {
            checkWritten(entry, mismatches);
        }
    }

    private boolean isModelled(JsonObject object) {
        return controlPlane.models(Kinds.of(object.string("apiVersion"), object.string("kind"), true));
    }

    /** What fits the schema and still cannot be meant. A YAML file cut between two lines shows only in what it lacks. */
    private void checkWritten(Entry entry, List<Mismatch> mismatches) {
        findTemplates(entry, entry.json(), FieldPath.ROOT, false);
        KubeObject object = Kinds.view(entry.json());
        String own = object instanceof Pod ? "spec" : "";
        String path = object instanceof Workload workload ? workload.templateField() + ".spec" : own;
        String[] steps = path.split("\\.");
        if (!path.isEmpty()
                && mismatches.isEmpty()
                && entry.json().at(steps).array("containers").isEmpty()) {
            remarks.error(entry.about(List.of(steps), path + ".containers is missing: is the file truncated?"));
        }
    }

    private void report(Entry entry, List<Mismatch> errors) {
        errors.stream().limit(MOST_LISTED_OF_AN_OBJECT).forEach(error -> remarks.error(describe(entry, error)));
    }

    private static String describe(Entry entry, Mismatch mismatch) {
        return entry.about(mismatch.path().steps(), Words.shortened(mismatch.toString(), 600));
    }

    /** True for a custom kind too. */
    private boolean hasServedType(Entry entry) {
        String apiVersion = entry.json().string("apiVersion");
        String kind = entry.json().string("kind");
        if (Schema.resource(apiVersion, kind) != null) {
            return true;
        }
        String group = Kind.groupOf(apiVersion);
        if (Schema.isCustomGroup(group)) {
            return true;
        }
        String served = RemovedApis.servedVersionOf(kind);
        String meant = Spelling.nearest(
                kind,
                Schema.resources().stream()
                        .map(resource -> resource.kind().name())
                        .toList());
        if (controlPlane.release().isNewerThanKnown() && meant == null && !kind.equals("PodSecurityPolicy")) {
            noteAsNew(entry, entry.about(List.of("kind"), "unknown kind"));
            return true;
        }
        if (served != null) {
            String successor = RemovedApis.current(apiVersion, kind);
            String cause = successor.equals(apiVersion)
                    ? " has no " + kind + "; use " + served
                    : " was removed from Kubernetes; use " + successor;
            remarks.error(entry.about(List.of("apiVersion"), "apiVersion " + Words.shortened(apiVersion, 100) + cause));
        } else if (kind.equals("PodSecurityPolicy")) {
            remarks.error(entry.about(
                    List.of("kind"),
                    "this kind was removed in Kubernetes 1.25; use the Pod Security labels on the namespace"));
        } else {
            remarks.error(entry.about(
                    List.of("kind"),
                    "Kubernetes " + controlPlane.release() + " serves no such kind in "
                            + Words.shortened(apiVersion, 100)
                            + (meant == null ? "" : "; did you mean " + meant + "?")));
        }
        return false;
    }

    /** Braces are harmless in a command or a ConfigMap, but never part of a name, a label or an image. */
    private void findTemplates(Entry entry, Json value, FieldPath path, boolean literal) {
        if (value instanceof JsonString text && literal && text.value().contains("{{")) {
            remarks.error(entry.about(
                    path.steps(), path + ": an unrendered {{ }}; render it first, as with `helm template`"));
        } else if (value instanceof JsonArray items) {
            for (int i = 0; i < items.size(); i++) {
                findTemplates(entry, items.get(i), path.item(i), literal);
            }
        } else if (value instanceof JsonObject object) {
            boolean custom = path == FieldPath.ROOT && !isModelled(object);
            object.forEach((key, field) -> {
                if (!key.equals("annotations") && (!custom || key.equals("metadata"))) {
                    findTemplates(entry, field, path.field(key), literal || isLiteral(key));
                }
            });
        }
    }

    private static boolean isLiteral(String key) {
        return switch (key) {
            case "name", "namespace", "image", "labels", "selector", "nodeSelector", "affinity", "tolerations" -> true;
            default -> key.endsWith("Name");
        };
    }

    private void noteAsNew(Entry entry, String what) {
        remarks.noteOnce(
                entry.file() + what,
                () -> what + " (taken to be new in Kubernetes " + controlPlane.release() + ", and to change nothing)");
    }
}
