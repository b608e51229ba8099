package dev.berth.prelink;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SUPER;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.F_NEW;
import static org.objectweb.asm.Opcodes.H_INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.H_INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.H_INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.H_NEWINVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** The class of one lambda or method reference, which behaves as {@link java.lang.invoke.LambdaMetafactory} specifies. */
final class LambdaClass {
    private static final Type OBJECT = Type.getType(Object.class);
    private static final String FACTORY = "of";
    private static final String INSTANCE = "instance";

    private final ClassNode type = new ClassNode();
    private final InvokeDynamicInsnNode site;
    private final Type self;
    private final Type face;
    private final Type[] captured;
    private final Method constructor;

    /** It joins the nest, since the body of a lambda is a private method. */
    LambdaClass(String name, InvokeDynamicInsnNode site, ClassNode nest) {
        this.site = site;
        self = Type.getObjectType(name);
        face = Type.getReturnType(site.desc);
        captured = Type.getArgumentTypes(site.desc);
        constructor = new Method("<init>", Type.VOID_TYPE, captured);
        type.visit(
                nest.version,
                ACC_FINAL | ACC_SUPER | ACC_SYNTHETIC,
                name,
                null,
                OBJECT.getInternalName(),
                new String[] {face.getInternalName()});
        type.visitNestHost(nest.name);
        nest.visitNestMember(name);
        writeConstructor();
        writeFactory();
        writeCall();
    }

    /** The JVM keeps what is serializable, and what only the class itself may call. */
    static boolean canReplace(InvokeDynamicInsnNode site) {
        return site.bsm.getOwner().equals("java/lang/invoke/LambdaMetafactory")
                && site.bsm.getName().equals("metafactory")
                && site.bsmArgs[1] instanceof Handle target
                && (target.getTag() != H_INVOKESPECIAL || target.getName().startsWith("lambda$"));
    }

    ClassNode type() {
        return type;
    }

    /** Takes the captured values from the stack, and leaves the lambda. */
    AbstractInsnNode creation() {
        return new MethodInsnNode(INVOKESTATIC, type.name, FACTORY, site.desc);
    }

    private void writeConstructor() {
        GeneratorAdapter code = method(0, constructor);
        code.loadThis();
        code.invokeConstructor(OBJECT, Method.getMethod("void <init>()"));
        for (int i = 0; i < captured.length; i++) {
            type.visitField(ACC_PRIVATE | ACC_FINAL, field(i), captured[i].getDescriptor(), null, null);
            code.loadThis();
            code.loadArg(i);
            code.putField(self, field(i), captured[i]);
        }
        code.returnValue();
    }

    /** A lambda that captures nothing is kept. An initialiser cannot make it, since that of its interface may ask for it. */
    private void writeFactory() {
        GeneratorAdapter code = method(ACC_STATIC, new Method(FACTORY, site.desc));
        if (captured.length > 0) {
            construct(code);
        } else {
            type.visitField(ACC_PRIVATE | ACC_STATIC, INSTANCE, face.getDescriptor(), null, null);
            Label made = new Label();
            code.getStatic(self, INSTANCE, face);
            code.dup();
            code.ifNonNull(made);
            code.pop();
            construct(code);
            code.dup();
            code.putStatic(self, INSTANCE, face);
            code.mark(made);
            code.visitFrame(F_NEW, 0, new Object[0], 1, new Object[] {face.getInternalName()});
        }
        code.returnValue();
    }

    private void construct(GeneratorAdapter code) {
        code.newInstance(self);
        code.dup();
        code.loadArgs();
        code.invokeConstructor(self, constructor);
    }

    private void writeCall() {
        Type erased = (Type) site.bsmArgs[0];
        Handle target = (Handle) site.bsmArgs[1];
        Type[] declared = ((Type) site.bsmArgs[2]).getArgumentTypes();
        Type owner = Type.getObjectType(target.getOwner());
        Type result = Type.getReturnType(target.getDesc());
        List<Type> parameters = new ArrayList<>(List.of(Type.getArgumentTypes(target.getDesc())));
        GeneratorAdapter code = method(ACC_PUBLIC, new Method(site.name, erased.getDescriptor()));
        if (target.getTag() == H_NEWINVOKESPECIAL) {
            code.newInstance(owner);
            code.dup();
            result = owner;
        } else if (target.getTag() != H_INVOKESTATIC) {
            parameters.add(0, owner);
        }
        for (int i = 0; i < captured.length; i++) {
            code.loadThis();
            code.getField(self, field(i), captured[i]);
        }
        for (int i = 0; i < declared.length; i++) {
            code.loadArg(i);
            convert(code, erased.getArgumentTypes()[i], declared[i]);
            convert(code, declared[i], parameters.get(captured.length + i));
        }
        code.visitMethodInsn(
                opcode(target), target.getOwner(), target.getName(), target.getDesc(), target.isInterface());
        if (!erased.getReturnType().equals(Type.VOID_TYPE)) {
            convert(code, result, erased.getReturnType());
        }
        code.returnValue();
    }

    private static int opcode(Handle target) {
        return switch (target.getTag()) {
            case H_INVOKESTATIC -> INVOKESTATIC;
            case H_INVOKEVIRTUAL -> INVOKEVIRTUAL;
            case H_INVOKEINTERFACE -> INVOKEINTERFACE;
            case H_NEWINVOKESPECIAL -> INVOKESPECIAL;
            // Before Java 15, javac called the private body of a lambda that way.
            case H_INVOKESPECIAL -> target.isInterface() ? INVOKEINTERFACE : INVOKEVIRTUAL;
            default -> throw new IllegalArgumentException("no lambda calls " + target);
        };
    }

    private static void convert(GeneratorAdapter code, Type from, Type to) {
        if (from.equals(to)) {
            return;
        }
        if (Primitives.is(from) && Primitives.is(to)) {
            code.cast(from, to);
        } else if (Primitives.is(from)) {
            code.valueOf(from);
        } else if (Primitives.is(to)) {
            Type held = Primitives.heldBy(from, to);
            code.unbox(held);
            code.cast(held, to);
        } else {
            code.checkCast(to);
        }
    }

    private GeneratorAdapter method(int access, Method method) {
        return new GeneratorAdapter(access, method, null, null, type);
    }

    private static String field(int index) {
        return "captured" + index;
    }
}
