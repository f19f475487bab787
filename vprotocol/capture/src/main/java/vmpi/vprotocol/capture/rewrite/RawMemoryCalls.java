package vmpi.vprotocol.capture.rewrite;

import static org.objectweb.asm.Opcodes.DUP2_X2;
import static org.objectweb.asm.Opcodes.POP2;

import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.capture.hooks.RawMemory;

/** The calls that take or free native memory, or depend on its address, which {@code RawMemory} is told of. */
final class RawMemoryCalls {
    private static final String SEGMENT = "java/lang/foreign/MemorySegment";
    private static final Hook ALLOCATED = new Hook("RawMemory", "allocated", "(JLjava/lang/String;)J");
    private static final Hook FREEING = new Hook("RawMemory", "freeing", "(J)J");

    private RawMemoryCalls() {}

    static boolean mayInclude(Invocation call) {
        return switch (call.owner()) {
            case "sun/misc/Unsafe", "jdk/internal/misc/Unsafe", "sun/nio/ch/DirectBuffer" -> true;
            case "java/nio/ByteBuffer", "java/nio/MappedByteBuffer" ->
                call.name().startsWith("align");
            default -> call.is(SEGMENT, "address");
        };
    }

    /** Null if the call stays as it is. {@code place} names the method that makes the call. */
    static @Nullable Replacement of(Invocation call, String place) {
        if (call.name().startsWith("align")) {
            RawMemory.expectAlignment();
            return null;
        }
        RawMemory.expectAddresses();
        Replacement allocation = code -> {
            call.emit(code);
            code.visitLdcInsn(place);
            ALLOCATED.call(code);
        };
        return switch (call.name()) {
            case "allocateMemory" -> allocation;
            // When a segment is freed cannot be seen.
            case "address" -> call.owner().equals(SEGMENT) ? allocation : null;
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
