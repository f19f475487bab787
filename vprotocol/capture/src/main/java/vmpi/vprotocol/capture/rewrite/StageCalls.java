package vmpi.vprotocol.capture.rewrite;

import static org.objectweb.asm.Opcodes.AALOAD;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.DUP2_X1;
import static org.objectweb.asm.Opcodes.DUP2_X2;
import static org.objectweb.asm.Opcodes.DUP_X2;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.ICONST_1;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.POP2;
import static org.objectweb.asm.Opcodes.SWAP;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** The calls that add an action to a {@code CompletableFuture}. It is the last argument, or comes just before an executor. */
final class StageCalls {
    private static final String FUTURE = "java/util/concurrent/CompletableFuture";
    private static final String STAGE = "java/util/concurrent/CompletionStage";
    private static final String EXECUTOR = "Ljava/util/concurrent/Executor;";
    private static final Set<String> ACTIONS = Set.of(
            "Ljava/lang/Runnable;",
            "Ljava/util/function/Function;",
            "Ljava/util/function/BiFunction;",
            "Ljava/util/function/Consumer;",
            "Ljava/util/function/BiConsumer;");

    private StageCalls() {}

    /** Whether it would be one if its owner were a future. */
    static boolean mayInclude(Invocation call) {
        String descriptor = call.descriptor();
        return call.isVirtual() && (descriptor.endsWith(FUTURE + ";") || descriptor.endsWith(STAGE + ";"));
    }

    /**
     * Null for any other call.
     *
     * @param type the call's owner, or one of the JDK's types that it inherits from
     * @param logsRaces whether to log which of two futures an action such as {@code applyToEither} takes
     */
    static @Nullable Replacement of(Invocation call, String type, boolean logsRaces) {
        if (!mayInclude(call) || !(type.equals(FUTURE) || type.equals(STAGE)) || !isJdksName(call.name())) {
            return null;
        }
        Type[] parameters = Type.getArgumentTypes(call.descriptor());
        boolean beforeExecutor = call.parameters().endsWith(EXECUTOR);
        int index = parameters.length - (beforeExecutor ? 2 : 1);
        String action = index < 0 ? "" : parameters[index].getDescriptor();
        if (!ACTIONS.contains(action)) {
            return null;
        }
        Hook wrap = new Hook("Stages", "wrap", "(" + action + ")" + action);
        return code -> {
            if (logsRaces && call.name().contains("Either") && call.owner().equals(type)) {
                takeWinner(code, type, beforeExecutor);
            }
            if (beforeExecutor) {
                code.visitInsn(SWAP);
                wrap.call(code);
                code.visitInsn(SWAP);
            } else {
                wrap.call(code);
            }
            call.emit(code);
        };
    }

    private static boolean isJdksName(String name) {
        return name.startsWith("then")
                || name.startsWith("handle")
                || name.startsWith("whenComplete")
                || name.startsWith("exceptionally")
                || name.startsWith("runAfter")
                || name.contains("Either");
    }

    /** Replaces the two futures, which lie on the stack below the action and perhaps an executor. */
    private static void takeWinner(MethodVisitor code, String type, boolean withExecutor) {
        code.visitInsn(withExecutor ? DUP2_X2 : DUP_X2);
        code.visitInsn(withExecutor ? POP2 : POP);
        new Hook("Races", "either", "(L" + STAGE + ";L" + STAGE + ";)[L" + STAGE + ";").call(code);
        code.visitInsn(DUP);
        code.visitInsn(ICONST_0);
        code.visitInsn(AALOAD);
        code.visitTypeInsn(CHECKCAST, type);
        code.visitInsn(SWAP);
        code.visitInsn(ICONST_1);
        code.visitInsn(AALOAD);
        code.visitInsn(withExecutor ? DUP2_X2 : DUP2_X1);
        code.visitInsn(POP2);
    }
}
