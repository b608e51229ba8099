package dev.berth.prelink;

import static org.objectweb.asm.Opcodes.F_NEW;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.IFNE;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** A record's {@code equals} and {@code hashCode}, with the results of {@link java.lang.runtime.ObjectMethods}. */
final class RecordMethods {
    private static final Type OBJECTS = Type.getType(Objects.class);

    private final GeneratorAdapter code;
    private final Type record;
    private final List<Handle> components;

    private RecordMethods(InvokeDynamicInsnNode site, MethodNode method) {
        code = new GeneratorAdapter(method, method.access, method.name, method.desc);
        record = (Type) site.bsmArgs[0];
        components = Arrays.stream(site.bsmArgs).skip(2).map(Handle.class::cast).toList();
    }

    static boolean canReplace(InvokeDynamicInsnNode site) {
        return site.bsm.getOwner().equals("java/lang/runtime/ObjectMethods") && !site.name.equals("toString");
    }

    /** The call site is all that the method holds. */
    static void writeOut(InvokeDynamicInsnNode site, MethodNode method) {
        method.instructions.clear();
        method.localVariables = null;
        RecordMethods methods = new RecordMethods(site, method);
        if (site.name.equals("equals")) {
            methods.writeEquals();
        } else {
            methods.writeHashCode();
        }
    }

    private void writeEquals() {
        Label same = new Label();
        Label different = new Label();
        code.loadThis();
        code.loadArg(0);
        code.ifCmp(record, GeneratorAdapter.EQ, same);
        code.loadArg(0);
        code.instanceOf(record);
        code.ifZCmp(IFEQ, different);
        // From the last, as Java 17 does.
        for (int i = components.size() - 1; i >= 0; i--) {
            Handle component = components.get(i);
            Type type = Type.getType(component.getDesc());
            code.loadThis();
            code.getField(record, component.getName(), type);
            code.loadArg(0);
            code.checkCast(record);
            code.getField(record, component.getName(), type);
            if (Primitives.is(type)) {
                code.invokeStatic(
                        Primitives.wrapper(type), new Method("compare", Type.INT_TYPE, new Type[] {type, type}));
                code.ifZCmp(IFNE, different);
            } else {
                code.invokeStatic(OBJECTS, Method.getMethod("boolean equals(Object, Object)"));
                code.ifZCmp(IFEQ, different);
            }
        }
        answer(same, true);
        answer(different, false);
    }

    private void answer(Label label, boolean result) {
        code.mark(label);
        code.visitFrame(F_NEW, 0, new Object[0], 0, new Object[0]);
        code.push(result);
        code.returnValue();
    }

    private void writeHashCode() {
        code.push(0);
        for (Handle component : components) {
            Type type = Type.getType(component.getDesc());
            code.push(31);
            code.math(GeneratorAdapter.MUL, Type.INT_TYPE);
            code.loadThis();
            code.getField(record, component.getName(), type);
            if (Primitives.is(type)) {
                code.invokeStatic(Primitives.wrapper(type), new Method("hashCode", Type.INT_TYPE, new Type[] {type}));
            } else {
                code.invokeStatic(OBJECTS, Method.getMethod("int hashCode(Object)"));
            }
            code.math(GeneratorAdapter.ADD, Type.INT_TYPE);
        }
        code.returnValue();
    }
}
