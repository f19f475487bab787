package vmpi.vprotocol.image.rewrite;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import vmpi.vprotocol.capture.rewrite.Mentions;

/**
 * Which of the program's methods may lead to a call that communicates. A virtual call counts for every method of its name
 * and descriptor. A miss here only means that a frame's nulls are not trusted, which may postpone a save.
 */
final class CallGraph {
    private static final Set<String> COMMUNICATING = Set.of(
            "mpi/Comm",
            "mpi/Intracomm",
            "mpi/Intercomm",
            "mpi/CartComm",
            "mpi/Cartcomm",
            "mpi/GraphComm",
            "mpi/Graphcomm",
            "mpi/Request",
            "mpi/Prequest",
            "mpi/Message",
            "mpi/Win",
            "mpi/File");

    private static final List<String> LOCAL = List.of("get", "is", "Is_", "set", "<", "Rank", "Size", "abort", "Abort");
    private static final int IMPLEMENTATION = 1;

    /** By the key of a method, the keys of those that call it. */
    private final Map<String, List<String>> callers = new HashMap<>();

    private final Set<String> leading = new HashSet<>();

    CallGraph(List<ClassReader> classes) {
        for (ClassReader type : classes) {
            type.accept(new Edges(type.getClassName()), ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
        }
        ArrayDeque<String> open = new ArrayDeque<>(leading);
        while (!open.isEmpty()) {
            for (String caller : callers.getOrDefault(open.remove(), List.of())) {
                if (leading.add(caller)) {
                    open.add(caller);
                }
            }
        }
        callers.clear();
    }

    static boolean usesMpi(ClassReader type) {
        return !Collections.disjoint(COMMUNICATING, Mentions.classesIn(type));
    }

    static boolean communicates(String owner, String method) {
        if (!COMMUNICATING.contains(owner)) {
            return false;
        }
        for (String prefix : LOCAL) {
            if (method.startsWith(prefix)) {
                return false;
            }
        }
        return true;
    }

    /** Whether this very method may communicate. */
    boolean includes(String owner, String name, String descriptor) {
        return leading.contains(exact(owner, name, descriptor));
    }

    /** Whether the instruction calls a method that may communicate, or makes a lambda that may. */
    boolean leadsOn(AbstractInsnNode instruction) {
        if (instruction instanceof MethodInsnNode call) {
            return leading.contains(keyOf(call.getOpcode(), call.owner, call.name, call.desc));
        }
        return instruction instanceof InvokeDynamicInsnNode call
                && isLambda(call.bsm)
                && leading.contains(keyOf((Handle) call.bsmArgs[IMPLEMENTATION]));
    }

    private static boolean isLambda(Handle bootstrap) {
        return bootstrap.getOwner().equals(LambdaLabeller.JDKS_FACTORY);
    }

    private static String keyOf(Handle target) {
        int opcode = target.getTag() == Opcodes.H_INVOKEINTERFACE || target.getTag() == Opcodes.H_INVOKEVIRTUAL
                ? Opcodes.INVOKEVIRTUAL
                : Opcodes.INVOKESTATIC;
        return keyOf(opcode, target.getOwner(), target.getName(), target.getDesc());
    }

    private static String keyOf(int opcode, String owner, String name, String descriptor) {
        boolean virtual = opcode == Opcodes.INVOKEVIRTUAL || opcode == Opcodes.INVOKEINTERFACE;
        return virtual ? name + descriptor : exact(owner, name, descriptor);
    }

    private static String exact(String owner, String name, String descriptor) {
        return owner + "." + name + descriptor;
    }

    private void link(String callee, String caller) {
        callers.putIfAbsent(callee, new ArrayList<>());
        requireNonNull(callers.get(callee)).add(caller);
    }

    private final class Edges extends ClassVisitor {
        private final String className;

        Edges(String className) {
            super(Opcodes.ASM9);
            this.className = className;
        }

        @Override
        public MethodVisitor visitMethod(
                int access, String name, String descriptor, String signature, String[] thrown) {
            String self = exact(className, name, descriptor);
            if ((access & Opcodes.ACC_STATIC) == 0) {
                link(self, name + descriptor);
            }
            return new MethodVisitor(Opcodes.ASM9) {
                @Override
                public void visitMethodInsn(int opcode, String owner, String method, String type, boolean isInterface) {
                    if (communicates(owner, method)) {
                        leading.add(self);
                    } else {
                        link(keyOf(opcode, owner, method, type), self);
                    }
                }

                @Override
                public void visitInvokeDynamicInsn(String method, String type, Handle bootstrap, Object... arguments) {
                    if (isLambda(bootstrap)) {
                        String body = keyOf((Handle) arguments[IMPLEMENTATION]);
                        link(body, self);
                        link(body, method + ((Type) arguments[0]).getDescriptor());
                    }
                }
            };
        }
    }
}
