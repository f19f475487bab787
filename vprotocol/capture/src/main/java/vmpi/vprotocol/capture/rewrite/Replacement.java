package vmpi.vprotocol.capture.rewrite;

import org.objectweb.asm.MethodVisitor;

/** Emits code that has no branch, and the effect on the stack of the call that it replaces. */
interface Replacement {
    /** The most that a replacement adds to the depth of the stack. */
    int EXTRA_STACK = 4;

    void emit(MethodVisitor code);
}
