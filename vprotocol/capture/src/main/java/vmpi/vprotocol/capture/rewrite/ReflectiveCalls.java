package vmpi.vprotocol.capture.rewrite;

import static org.objectweb.asm.Opcodes.DUP2;
import static org.objectweb.asm.Opcodes.DUP2_X1;
import static org.objectweb.asm.Opcodes.DUP_X2;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.POP2;

import org.jspecify.annotations.Nullable;

/** The calls of reflection and method handles, through which a clock or a generator may be reached. */
final class ReflectiveCalls {
    private static final String OBJECT = "Ljava/lang/Object;";
    private static final String METHOD = "Ljava/lang/reflect/Method;";
    private static final String ARGUMENTS = "[" + OBJECT;

    private ReflectiveCalls() {}

    /** Null for any other call. */
    static @Nullable Replacement of(Invocation call) {
        if (call.is("java/lang/reflect/Method", "invoke")) {
            return ofInvoke(call);
        } else if (call.is("java/lang/reflect/Constructor", "newInstance")) {
            Hook made = reflected("made", "Ljava/lang/reflect/Constructor;" + ARGUMENTS + OBJECT, OBJECT);
            return code -> {
                code.visitInsn(DUP2);
                call.then(made).emit(code);
            };
        } else if (call.is("java/lang/Class", "newInstance")) {
            return call.then(reflected("made", OBJECT, OBJECT));
        } else if (!call.owner().equals("java/lang/invoke/MethodHandles$Lookup")) {
            return null;
        }
        return switch (call.name()) {
            case "findStatic", "findVirtual", "findConstructor", "unreflect", "unreflectConstructor" ->
                call.then(reflected("found", call.result(), call.result()));
            default -> null;
        };
    }

    /** Null unless the call lists a class's methods. */
    static @Nullable Replacement ofListing(Invocation call) {
        boolean lists = call.is("java/lang/Class", "getMethods") || call.is("java/lang/Class", "getDeclaredMethods");
        return lists ? call.then(reflected("listed", call.result(), call.result())) : null;
    }

    /** The comments show the stack: the method, the receiver and the arguments. */
    private static Replacement ofInvoke(Invocation call) {
        return code -> {
            code.visitInsn(DUP_X2);
            code.visitInsn(POP);
            code.visitInsn(DUP2_X1); // m r a m r
            reflected("arguments", ARGUMENTS + METHOD + OBJECT, ARGUMENTS).call(code);
            code.visitInsn(DUP2_X1);
            code.visitInsn(POP2); // r a m
            reflected("method", METHOD, METHOD).call(code);
            code.visitInsn(DUP_X2);
            code.visitInsn(POP); // m r a
            call.emit(code);
        };
    }

    private static Hook reflected(String name, String parameters, String result) {
        return new Hook("Reflected", name, "(" + parameters + ")" + result);
    }
}
