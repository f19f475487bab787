package vmpi.vprotocol.capture.rewrite;

import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.SWAP;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/** The calls whose outcome depends on how far another thread has got. Each method gives null for any other. */
final class ThreadCalls {
    private static final String CONCURRENT = "java/util/concurrent/";
    private static final String TIMEOUT = "JL" + CONCURRENT + "TimeUnit;";
    private static final String EXECUTOR = "L" + CONCURRENT + "Executor;";

    private static final Set<String> ACTIONS = Set.of(
            "Ljava/lang/Runnable;",
            "Ljava/util/function/Function;",
            "Ljava/util/function/BiFunction;",
            "Ljava/util/function/Consumer;",
            "Ljava/util/function/BiConsumer;");

    /** The methods for which {@code Waits} has one of the same name, with the receiver as its first parameter. */
    private static final Set<String> WAITS = Set.of(
            "Future.isDone()",
            "Future.get(" + TIMEOUT + ")",
            "CountDownLatch.await(" + TIMEOUT + ")",
            "ExecutorService.awaitTermination(" + TIMEOUT + ")",
            "ExecutorService.isTerminated()",
            "BlockingQueue.poll()",
            "BlockingQueue.poll(" + TIMEOUT + ")",
            "Semaphore.tryAcquire(" + TIMEOUT + ")",
            "Semaphore.tryAcquire(I" + TIMEOUT + ")",
            "locks/Lock.tryLock(" + TIMEOUT + ")");

    private ThreadCalls() {}

    /** A timed wait, a poll or {@code invokeAny}. */
    static @Nullable Replacement ofChoice(Invocation call) {
        if (call.opcode() == INVOKESPECIAL || call.opcode() == INVOKESTATIC) {
            return null;
        } else if (call.is("java/lang/Thread", "isAlive") || call.is(CONCURRENT + "CompletableFuture", "getNow")) {
            return withReceiver("Waits", call.owner(), call);
        } else if (!call.owner().startsWith(CONCURRENT)) {
            return null;
        }
        String kind = kindOf(call.owner().substring(CONCURRENT.length()));
        if (kind.equals("ExecutorService") && call.name().equals("invokeAny")) {
            return withReceiver("CompletionOrder", CONCURRENT + kind, call);
        }
        return WAITS.contains(kind + "." + call.name() + "(" + call.parameters() + ")")
                ? withReceiver("Waits", CONCURRENT + kind, call)
                : null;
    }

    /** A call that adds an action to a future. The action is its last argument, or comes just before an executor. */
    static @Nullable Replacement ofStage(Invocation call) {
        boolean ofFuture = call.owner().equals(CONCURRENT + "CompletableFuture")
                || call.owner().equals(CONCURRENT + "CompletionStage");
        if (!ofFuture || call.opcode() == INVOKESPECIAL || call.opcode() == INVOKESTATIC) {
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

    /** The type that the hooks take for one of {@code java.util.concurrent}'s. */
    private static String kindOf(String type) {
        return switch (type) {
            case "FutureTask",
                    "RunnableFuture",
                    "ScheduledFuture",
                    "CompletableFuture",
                    "ForkJoinTask",
                    "RecursiveTask",
                    "RecursiveAction" -> "Future";
            case "ScheduledExecutorService", "ThreadPoolExecutor", "ScheduledThreadPoolExecutor", "ForkJoinPool" ->
                "ExecutorService";
            case "ArrayBlockingQueue",
                    "LinkedBlockingQueue",
                    "LinkedBlockingDeque",
                    "BlockingDeque",
                    "LinkedTransferQueue",
                    "TransferQueue",
                    "SynchronousQueue" -> "BlockingQueue";
            case "locks/ReentrantLock" -> "locks/Lock";
            default -> type;
        };
    }

    private static Replacement withReceiver(String hooks, String receiver, Invocation call) {
        return new Hook(
                hooks, call.name(), "(L" + receiver + ";" + call.descriptor().substring(1))::call;
    }
}
