package vmpi.vprotocol.capture.rewrite;

import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Small changes to a method. Each wraps the visitor that writes it. */
final class Edits {
    private Edits() {}

    /** Calls the hook with these locals before all else. */
    static MethodVisitor atEntry(MethodVisitor code, Hook hook, int... locals) {
        return new Edit(code) {
            @Override
            public void visitCode() {
                super.visitCode();
                call(hook, locals);
            }
        };
    }

    /** Calls the hook at each return: with these locals, or if there are none with the result, which it replaces. */
    static MethodVisitor atReturn(MethodVisitor code, Hook hook, int... locals) {
        return new Edit(code) {
            @Override
            public void visitInsn(int opcode) {
                if (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
                    call(hook, locals);
                }
                super.visitInsn(opcode);
            }
        };
    }

    /** Has a method without arguments do nothing but return what the hook does. */
    static MethodVisitor body(MethodVisitor code, Hook hook) {
        code.visitCode();
        hook.call(code);
        code.visitInsn(hook.returnOpcode());
        code.visitMaxs(2, 1);
        code.visitEnd();
        return new MethodVisitor(Opcodes.ASM9) {};
    }

    /** Returns what the hook does if the condition holds. Both are given the method's object. */
    static MethodVisitor divert(MethodVisitor code, Hook condition, Hook hook) {
        return new Edit(code) {
            @Override
            public void visitCode() {
                super.visitCode();
                Label usual = new Label();
                call(condition, 0);
                mv.visitJumpInsn(Opcodes.IFEQ, usual);
                call(hook, 0);
                mv.visitInsn(hook.returnOpcode());
                mv.visitLabel(usual);
                mv.visitFrame(Opcodes.F_SAME, 0, null, 0, null);
                // The method's own code may begin with a frame too.
                mv.visitInsn(Opcodes.NOP);
            }
        };
    }

    /** Calls the hook in place of each method of this name. */
    static MethodVisitor insteadOf(MethodVisitor code, String method, Hook hook) {
        return new Edit(code) {
            @Override
            public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean ofInterface) {
                if (name.equals(method)) {
                    call(hook);
                } else {
                    super.visitMethodInsn(opcode, owner, name, descriptor, ofInterface);
                }
            }
        };
    }

    /** Calls the hook, which takes nothing, just before each method of this name. */
    static MethodVisitor before(MethodVisitor code, String method, Hook hook) {
        return new Edit(code) {
            @Override
            public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean ofInterface) {
                if (name.equals(method)) {
                    call(hook);
                }
                super.visitMethodInsn(opcode, owner, name, descriptor, ofInterface);
            }
        };
    }

    /** Passes the result of each method of this name through the hook. */
    static MethodVisitor after(MethodVisitor code, String method, Hook hook) {
        return new Edit(code) {
            @Override
            public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean ofInterface) {
                super.visitMethodInsn(opcode, owner, name, descriptor, ofInterface);
                if (name.equals(method)) {
                    call(hook);
                }
            }
        };
    }

    /** Shows each task to the hook just before its {@code run}, and leaves the strand after it. */
    static MethodVisitor aroundRun(MethodVisitor code, Hook enter) {
        return new Edit(code) {
            @Override
            public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean ofInterface) {
                if (name.equals("run")) {
                    mv.visitInsn(Opcodes.DUP);
                    call(enter);
                }
                super.visitMethodInsn(opcode, owner, name, descriptor, ofInterface);
                if (name.equals("run")) {
                    call(Hook.LEAVE_STRAND);
                }
            }
        };
    }

    /** Uses a constant in place of each value that is read from a field of this name. */
    static MethodVisitor constant(MethodVisitor code, String field, Object value) {
        return new Edit(code) {
            @Override
            public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
                boolean replaced = name.equals(field) && (opcode == Opcodes.GETSTATIC || opcode == Opcodes.GETFIELD);
                if (!replaced) {
                    super.visitFieldInsn(opcode, owner, name, descriptor);
                    return;
                } else if (opcode == Opcodes.GETFIELD) {
                    mv.visitInsn(Opcodes.POP);
                }
                mv.visitLdcInsn(value);
            }
        };
    }

    private static class Edit extends MethodVisitor {
        private static final int EXTRA_STACK = 2;

        Edit(MethodVisitor next) {
            super(Opcodes.ASM9, next);
        }

        final void call(Hook hook, int... locals) {
            for (int local : locals) {
                mv.visitVarInsn(Opcodes.ALOAD, local);
            }
            hook.call(mv);
        }

        @Override
        public final void visitMaxs(int maxStack, int maxLocals) {
            super.visitMaxs(maxStack + EXTRA_STACK, maxLocals);
        }
    }
}
