package vmpi.vprotocol.capture.rewrite;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import vmpi.vprotocol.capture.strand.Strand;

/** The calls that ask for a fact of the process. They are still made, and their results go through {@code FactHooks}. */
final class FactCalls {
    static final String TEXT_FILTER = "(Ljava/lang/String;)Ljava/lang/String;";

    private static final String MEMORY_USAGE = "Ljava/lang/management/MemoryUsage;";
    private static final Hook PID = new Hook("FactHooks", "pid", "(J)J");

    private FactCalls() {}

    /** Null for any other call. */
    static @Nullable Replacement of(Invocation call) {
        return switch (call.owner()) {
            case "java/lang/Runtime" -> call.name().endsWith("Memory") ? logged(call, "gauge") : null;
            case "java/util/concurrent/ScheduledFuture" ->
                call.name().equals("getDelay") ? logged(call, "gauge") : null;
            case "java/lang/ProcessHandle" -> ofProcessHandle(call);
            case "java/lang/ProcessHandle$Info" ->
                call.name().equals("startInstant")
                        ? filtered(call, "startInstant", "processStart")
                        : filtered(call, "totalCpuDuration", "cpuDuration");
            case "java/net/InetAddress" -> filtered(call, "getLocalHost", "localHost");
            case "mpi/MPI" ->
                call.name().equals("Get_processor_name")
                        ? filtered(call, "Get_processor_name", "processorName")
                        : filtered(call, "getProcessorName", "processorName");
            default -> isOfManagement(call) ? ofManagement(call) : null;
        };
    }

    /** What a logger puts into a line to name a thread. */
    static @Nullable Replacement ofLogger(Invocation call) {
        if (call.is("java/lang/Thread", "getName")) {
            return call.then(new Hook("LogLines", "threadName", TEXT_FILTER));
        }
        boolean id = call.is("java/lang/Thread", "getId") || call.is("java/lang/Thread", "threadId");
        return id ? call.then(Hook.THREAD_ID) : null;
    }

    private static @Nullable Replacement ofProcessHandle(Invocation call) {
        if (!call.name().equals("of")) {
            return call.name().equals("pid") ? call.then(PID) : null;
        }
        return code -> {
            new Hook("FactHooks", "truePid", "(J)J").call(code);
            call.emit(code);
        };
    }

    private static boolean isOfManagement(Invocation call) {
        String owner = call.owner();
        return (owner.startsWith("java/lang/management/") || owner.startsWith("com/sun/management/"))
                && (owner.endsWith("MXBean") || owner.endsWith("/MemoryUsage"))
                && call.name().startsWith("get")
                && ("IJD".contains(call.result()) || call.result().equals(MEMORY_USAGE));
    }

    /** The start time is fixed in the JDK's own class. */
    private static @Nullable Replacement ofManagement(Invocation call) {
        return switch (call.name()) {
            case "getPid" -> call.then(PID);
            case "getAvailableProcessors" -> call.then(Hook.PROCESSORS);
            case "getStartTime" -> null;
            case "getUptime", "getProcessCpuTime", "getCurrentThreadCpuTime", "getCurrentThreadUserTime" ->
                logged(call, "spent");
            case "getThreadCpuTime", "getThreadUserTime" ->
                code -> {
                    // The thread's id is kept for the hook.
                    code.visitInsn(Opcodes.DUP2_X1);
                    call.emit(code);
                    code.visitLdcInsn(Strand.keyOf(call.name()));
                    new Hook("FactHooks", "spentBy", "(JJJ)J").call(code);
                };
            default ->
                call.result().equals(MEMORY_USAGE) ? filtered(call, call.name(), "memoryUsage") : logged(call, "gauge");
        };
    }

    private static @Nullable Replacement filtered(Invocation call, String method, String hook) {
        return call.name().equals(method)
                ? call.then(new Hook("FactHooks", hook, "(" + call.result() + ")" + call.result()))
                : null;
    }

    private static Replacement logged(Invocation call, String hook) {
        return code -> {
            call.emit(code);
            code.visitLdcInsn(Strand.keyOf(call.name()));
            new Hook("FactHooks", hook, "(" + call.result() + "J)" + call.result()).call(code);
        };
    }
}
