package vmpi.vprotocol.capture.rewrite;

import static org.objectweb.asm.Opcodes.DUP2_X2;
import static org.objectweb.asm.Opcodes.POP2;

import org.jspecify.annotations.Nullable;

/** The calls of {@code Unsafe} that take or free memory, which {@code RawMemory} is told of. */
final class RawMemoryCalls {
    private static final Hook ALLOCATED = new Hook("RawMemory", "allocated", "(JLjava/lang/String;)J");
    private static final Hook FREEING = new Hook("RawMemory", "freeing", "(J)J");

    private RawMemoryCalls() {}

    static boolean isOfUnsafe(Invocation call) {
        return call.owner().equals("sun/misc/Unsafe") || call.owner().equals("jdk/internal/misc/Unsafe");
    }

    /** Null for its other methods. {@code place} names the method that makes the call. */
    static @Nullable Replacement of(Invocation call, String place) {
        Replacement allocation = code -> {
            call.emit(code);
            code.visitLdcInsn(place);
            ALLOCATED.call(code);
        };
        return switch (call.name()) {
            case "allocateMemory" -> allocation;
            case "freeMemory" ->
                code -> {
                    FREEING.call(code);
                    call.emit(code);
                };
            case "reallocateMemory" ->
                code -> {
                    // The old address lies under the size, so the two change places and back.
                    code.visitInsn(DUP2_X2);
                    code.visitInsn(POP2);
                    FREEING.call(code);
                    code.visitInsn(DUP2_X2);
                    code.visitInsn(POP2);
                    allocation.emit(code);
                };
            default -> null;
        };
    }
}
