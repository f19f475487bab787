package vmpi.vprotocol.capture.rewrite;

import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.DUP2;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;
import vmpi.vprotocol.capture.strand.Strand;

/** The calls whose outcome depends on how far another thread has got. */
final class ThreadCalls {
    private static final String CONCURRENT = "java/util/concurrent/";
    private static final String TIMEOUT = "JL" + CONCURRENT + "TimeUnit;";
    private static final String OBJECT = "Ljava/lang/Object;";
    private static final String TASKS = "Ljava/util/Collection;";
    private static final String COMPLETABLE = "L" + CONCURRENT + "CompletableFuture;";

    /** How a hook is joined to a call. Its first parameter is the receiver, if there is one. */
    private enum Form {
        /** It takes the place of the call. */
        INSTEAD,
        /** The same, and its last parameter is a key for the calling method. */
        INSTEAD_WITH_KEY,
        /** It follows the call, takes its arguments and its result, and returns the result to use. */
        AFTER,
        /** It comes before the call, which has no argument. */
        BEFORE
    }

    /** @param hook a class of hooks, and after a dot the method's name unless that is the call's */
    private record Rule(String receiver, Form form, String hook) {}

    /** By the method's name and descriptor. */
    private static final Map<String, List<Rule>> RULES = new HashMap<>();

    static {
        add(
                CONCURRENT + "Future",
                Form.AFTER,
                "Polls.finished",
                "isDone()Z",
                "isCancelled()Z",
                "isCompletedExceptionally()Z",
                "isCompletedNormally()Z",
                "isCompletedAbnormally()Z");
        add(CONCURRENT + "Future", Form.AFTER, "Polls", "state()L" + CONCURRENT + "Future$State;");
        add(CONCURRENT + "Future", Form.INSTEAD, "Waits", "get(" + TIMEOUT + ")" + OBJECT, "cancel(Z)Z");
        add(CONCURRENT + "CompletableFuture", Form.INSTEAD, "Waits", "getNow(" + OBJECT + ")" + OBJECT);
        add(
                CONCURRENT + "CompletableFuture",
                Form.INSTEAD,
                "Races",
                "anyOf([" + COMPLETABLE + ")" + COMPLETABLE,
                "orTimeout(" + TIMEOUT + ")" + COMPLETABLE,
                "completeOnTimeout(" + OBJECT + TIMEOUT + ")" + COMPLETABLE);
        add(CONCURRENT + "ExecutorService", Form.AFTER, "Polls.terminated", "isTerminated()Z");
        add(CONCURRENT + "ExecutorService", Form.INSTEAD, "Waits", "awaitTermination(" + TIMEOUT + ")Z");
        add(
                CONCURRENT + "ExecutorService",
                Form.INSTEAD,
                "CompletionOrder",
                "invokeAny(" + TASKS + ")" + OBJECT,
                "invokeAny(" + TASKS + TIMEOUT + ")" + OBJECT);
        add(
                CONCURRENT + "ExecutorService",
                Form.INSTEAD,
                "TimedBatches",
                "invokeAll(" + TASKS + TIMEOUT + ")Ljava/util/List;");
        add(CONCURRENT + "ForkJoinPool", Form.INSTEAD, "Waits", "awaitQuiescence(" + TIMEOUT + ")Z");
        add(CONCURRENT + "CountDownLatch", Form.AFTER, "Polls.count", "getCount()J");
        add(CONCURRENT + "CountDownLatch", Form.INSTEAD, "Waits", "await(" + TIMEOUT + ")Z");
        add(
                CONCURRENT + "BlockingQueue",
                Form.INSTEAD,
                "Waits",
                "poll()" + OBJECT,
                "poll(" + TIMEOUT + ")" + OBJECT,
                "offer(" + OBJECT + TIMEOUT + ")Z");
        add(
                CONCURRENT + "BlockingDeque",
                Form.INSTEAD,
                "Waits",
                "pollFirst(" + TIMEOUT + ")" + OBJECT,
                "pollLast(" + TIMEOUT + ")" + OBJECT);
        add(
                CONCURRENT + "Semaphore",
                Form.INSTEAD,
                "Waits",
                "tryAcquire()Z",
                "tryAcquire(I)Z",
                "tryAcquire(" + TIMEOUT + ")Z",
                "tryAcquire(I" + TIMEOUT + ")Z");
        add(CONCURRENT + "locks/Lock", Form.INSTEAD, "Waits", "tryLock()Z", "tryLock(" + TIMEOUT + ")Z");
        add(
                CONCURRENT + "locks/Condition",
                Form.INSTEAD_WITH_KEY,
                "Signals",
                "await(" + TIMEOUT + ")Z",
                "awaitNanos(J)J",
                "awaitUntil(Ljava/util/Date;)Z");
        add(CONCURRENT + "locks/Condition", Form.BEFORE, "Signals.signalling", "signal()V", "signalAll()V");
        add("java/lang/Object", Form.INSTEAD_WITH_KEY, "Signals", "wait(J)V", "wait(JI)V");
        add("java/lang/Object", Form.BEFORE, "Signals.signalling", "notify()V", "notifyAll()V");
        add("java/lang/Thread", Form.AFTER, "Polls.alive", "isAlive()Z");
        add("java/lang/Thread", Form.AFTER, "Polls.joined", "join(Ljava/time/Duration;)Z");
    }

    private ThreadCalls() {}

    /** Whether it would be one if its owner were of the right type. */
    static boolean mayInclude(Invocation call) {
        return (call.isVirtual() || call.is(CONCURRENT + "CompletableFuture", "anyOf"))
                && RULES.containsKey(call.name() + call.descriptor());
    }

    /** Whether it is one of {@code Object}'s final methods, whatever its owner. */
    static boolean isOfObject(Invocation call) {
        return call.name().equals("wait") || call.name().startsWith("notify");
    }

    /**
     * Null for any other call.
     *
     * @param type the call's owner, or one of the JDK's types that it inherits from
     */
    static @Nullable Replacement of(Invocation call, String type, String caller) {
        for (Rule rule : RULES.getOrDefault(call.name() + call.descriptor(), List.of())) {
            if (isA(type, rule.receiver())) {
                return code -> emit(code, call, rule, caller);
            }
        }
        return null;
    }

    private static void emit(MethodVisitor code, Invocation call, Rule rule, String caller) {
        String parameters = (call.isVirtual() ? "L" + rule.receiver() + ";" : "") + call.parameters();
        switch (rule.form()) {
            case INSTEAD -> hook(call, rule, parameters, call.result()).call(code);
            case INSTEAD_WITH_KEY -> {
                code.visitLdcInsn(Strand.keyOf(caller));
                hook(call, rule, parameters + "J", call.result()).call(code);
            }
            case AFTER -> {
                // Java 17 has no Future.State, so its hook takes any enum.
                boolean ofEnum = call.result().startsWith("L");
                String result = ofEnum ? "Ljava/lang/Enum;" : call.result();
                code.visitInsn(call.parameters().isEmpty() ? DUP : DUP2);
                call.then(hook(call, rule, parameters + result, result)).emit(code);
                if (ofEnum) {
                    code.visitTypeInsn(CHECKCAST, Type.getType(call.result()).getInternalName());
                }
            }
            case BEFORE -> {
                code.visitInsn(DUP);
                hook(call, rule, OBJECT, "V").call(code);
                call.emit(code);
            }
        }
    }

    private static Hook hook(Invocation call, Rule rule, String parameters, String result) {
        String[] names = rule.hook().split("\\.", -1);
        return new Hook(names[0], names.length > 1 ? names[1] : call.name(), "(" + parameters + ")" + result);
    }

    private static void add(String receiver, Form form, String hook, String... methods) {
        for (String method : methods) {
            RULES.putIfAbsent(method, new ArrayList<>());
            RULES.get(method).add(new Rule(receiver, form, hook));
        }
    }

    /** No class may be loaded to find out: one that is loaded during a rewrite is not rewritten itself. */
    private static boolean isA(String type, String wanted) {
        if (type.equals(wanted) || !type.startsWith(CONCURRENT)) {
            return type.equals(wanted);
        }
        String parent = switch (type.substring(CONCURRENT.length())) {
            case "FutureTask",
                    "RunnableFuture",
                    "ScheduledFuture",
                    "RunnableScheduledFuture",
                    "CompletableFuture",
                    "ForkJoinTask",
                    "RecursiveTask",
                    "RecursiveAction",
                    "CountedCompleter" -> "Future";
            case "AbstractExecutorService",
                    "ScheduledExecutorService",
                    "ThreadPoolExecutor",
                    "ScheduledThreadPoolExecutor",
                    "ForkJoinPool" -> "ExecutorService";
            case "LinkedBlockingDeque" -> "BlockingDeque";
            case "ArrayBlockingQueue",
                    "LinkedBlockingQueue",
                    "PriorityBlockingQueue",
                    "BlockingDeque",
                    "LinkedTransferQueue",
                    "TransferQueue",
                    "SynchronousQueue" -> "BlockingQueue";
            case "locks/ReentrantLock",
                    "locks/ReentrantReadWriteLock$ReadLock",
                    "locks/ReentrantReadWriteLock$WriteLock" -> "locks/Lock";
            case "locks/AbstractQueuedSynchronizer$ConditionObject" -> "locks/Condition";
            default -> null;
        };
        return parent != null && isA(CONCURRENT + parent, wanted);
    }
}
