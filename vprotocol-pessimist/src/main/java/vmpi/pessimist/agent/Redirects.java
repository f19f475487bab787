package vmpi.pessimist.agent;

import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** Which of the JDK's methods are captured, and the code that takes the place of a call to each. */
final class Redirects {
    /** Emits code with the effect on the stack of the call that it replaces. */
    interface Replacement {
        void emit(MethodVisitor code);
    }

    /** The most that a replacement adds to the depth of the stack. */
    static final int EXTRA_STACK = 2;

    static final String CAPTURED = "vmpi/pessimist/agent/Captured";

    private static final String TASKS = "vmpi/pessimist/agent/Tasks";
    private static final String CONCURRENT = "java/util/concurrent/";
    private static final String CLOCK = "Ljava/time/Clock;";
    private static final String ZONE = "Ljava/time/ZoneId;";
    private static final String RUNNABLE = "Ljava/lang/Runnable;";
    private static final String CALLABLE = "L" + CONCURRENT + "Callable;";

    /** Static methods for which {@link Captured} has one of the same name and descriptor. */
    private static final Set<String> SAME_NAME = Set.of(
            "java/lang/System.nanoTime",
            "java/lang/System.currentTimeMillis",
            "java/lang/Math.random",
            "java/lang/StrictMath.random",
            "java/time/Clock.system",
            "java/time/Clock.systemUTC",
            "java/time/Clock.systemDefaultZone",
            "java/time/InstantSource.system",
            "java/util/UUID.randomUUID",
            "java/util/random/RandomGenerator.getDefault",
            "java/util/random/RandomGenerator.of",
            CONCURRENT + "ThreadLocalRandom.current");

    private static final Set<String> EXECUTORS = Set.of(
            CONCURRENT + "Executor",
            CONCURRENT + "ExecutorService",
            CONCURRENT + "ScheduledExecutorService",
            CONCURRENT + "ThreadPoolExecutor",
            CONCURRENT + "ScheduledThreadPoolExecutor",
            CONCURRENT + "ForkJoinPool");

    private Redirects() {}

    /** Null if the call stays as it is. */
    static @Nullable Replacement of(int opcode, String owner, String name, String descriptor) {
        if (!owner.startsWith("java/")) {
            return null;
        } else if (name.equals("<init>")) {
            return descriptor.equals("()V") ? ofConstructor(owner) : null;
        } else if (name.equals("exit") && (owner.equals("java/lang/System") || owner.equals("java/lang/Runtime"))) {
            return code -> {
                code.visitInsn(DUP);
                call(code, CAPTURED, "exiting", "(I)V");
                code.visitMethodInsn(opcode, owner, name, descriptor, false);
            };
        } else if (opcode == INVOKESTATIC) {
            return ofStatic(owner, name, descriptor);
        }
        return opcode == INVOKESPECIAL ? null : ofSubmission(owner, name, descriptor);
    }

    /** This serves {@code super()} in a subclass too. */
    private static @Nullable Replacement ofConstructor(String owner) {
        String argument = switch (owner) {
            case "java/util/Random", "java/util/SplittableRandom" -> "seed";
            case "java/util/Date" -> "currentTimeMillis";
            default -> null;
        };
        if (argument != null) {
            return code -> {
                call(code, CAPTURED, argument, "()J");
                code.visitMethodInsn(INVOKESPECIAL, owner, "<init>", "(J)V", false);
            };
        }
        return !owner.equals("java/util/GregorianCalendar")
                ? null
                : code -> {
                    code.visitInsn(DUP);
                    code.visitMethodInsn(INVOKESPECIAL, owner, "<init>", "()V", false);
                    call(code, CAPTURED, "setNow", "(Ljava/util/Calendar;)V");
                };
    }

    private static @Nullable Replacement ofStatic(String owner, String name, String descriptor) {
        String method = owner + "." + name;
        if (SAME_NAME.contains(method)
                || (method.equals("java/util/Collections.shuffle") && descriptor.equals("(Ljava/util/List;)V"))) {
            return code -> call(code, CAPTURED, name, descriptor);
        } else if (owner.equals(CONCURRENT + "CompletableFuture")
                && (name.equals("runAsync") || name.equals("supplyAsync"))) {
            return code -> call(code, TASKS, name, descriptor);
        } else if (owner.startsWith("java/time/") && name.equals("now") && !descriptor.contains(CLOCK)) {
            boolean zoned = descriptor.contains(ZONE);
            return code -> {
                call(code, CAPTURED, zoned ? "system" : "systemDefaultZone", "(" + (zoned ? ZONE : "") + ")" + CLOCK);
                call(code, owner, name, "(" + CLOCK + ")L" + owner + ";");
            };
        } else if (name.equals("getInstance") && descriptor.endsWith(")Ljava/util/Calendar;")) {
            return code -> {
                call(code, owner, name, descriptor);
                code.visitInsn(DUP);
                call(code, CAPTURED, "setNow", "(Ljava/util/Calendar;)V");
            };
        }
        return null;
    }

    private static @Nullable Replacement ofSubmission(String owner, String name, String descriptor) {
        String parameters = descriptor.substring(1, descriptor.indexOf(')'));
        String future = ")L" + CONCURRENT + "Future;";
        String service = "(L" + CONCURRENT + "ExecutorService;" + parameters;
        String replacement;
        if (owner.startsWith(CONCURRENT) && owner.endsWith("CompletionService") && parameters.equals(CALLABLE)) {
            replacement = "(L" + CONCURRENT + "CompletionService;" + parameters + future;
        } else if (!EXECUTORS.contains(owner)) {
            return null;
        } else if (name.equals("execute") && parameters.equals(RUNNABLE)) {
            replacement = "(L" + CONCURRENT + "Executor;" + parameters + ")V";
        } else if (name.equals("submit") && (parameters.startsWith(RUNNABLE) || parameters.equals(CALLABLE))) {
            replacement = service + future;
        } else if (name.equals("invokeAll") && parameters.equals("Ljava/util/Collection;")) {
            replacement = service + ")Ljava/util/List;";
        } else {
            return null;
        }
        return code -> {
            call(code, TASKS, name, replacement);
            if (name.equals("submit")) {
                code.visitTypeInsn(CHECKCAST, Type.getReturnType(descriptor).getInternalName());
            }
        };
    }

    private static void call(MethodVisitor code, String owner, String name, String descriptor) {
        code.visitMethodInsn(INVOKESTATIC, owner, name, descriptor, false);
    }
}
