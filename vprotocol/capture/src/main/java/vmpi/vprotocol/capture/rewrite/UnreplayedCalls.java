package vmpi.vprotocol.capture.rewrite;

import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.capture.hooks.Unreplayed;

/** Recognises the calls that use something which a replay cannot repeat. */
final class UnreplayedCalls {
    private UnreplayedCalls() {}

    static @Nullable Unreplayed of(Invocation call) {
        return switch (call.owner()) {
            case "java/net/Socket", "java/net/ServerSocket", "java/net/DatagramSocket", "java/net/MulticastSocket" ->
                named(call, Unreplayed.SOCKET, "<init>");
            case "java/nio/channels/SocketChannel",
                    "java/nio/channels/ServerSocketChannel",
                    "java/nio/channels/DatagramChannel",
                    "java/nio/channels/AsynchronousSocketChannel" -> named(call, Unreplayed.SOCKET, "open");
            case "java/net/http/HttpClient" -> named(call, Unreplayed.SOCKET, "send");
            case "java/net/HttpURLConnection" -> named(call, Unreplayed.SOCKET, "get");
            case "java/sql/DriverManager" -> named(call, Unreplayed.SOCKET, "getConnection");
            case "java/lang/ProcessBuilder" -> named(call, Unreplayed.CHILD_PROCESS, "start");
            case "java/lang/Runtime" ->
                call.name().equals("exec") ? Unreplayed.CHILD_PROCESS : named(call, Unreplayed.NATIVE_CODE, "load");
            case "java/lang/System" ->
                call.name().equals("getenv") ? Unreplayed.ENVIRONMENT : named(call, Unreplayed.NATIVE_CODE, "load");
            case "java/lang/foreign/Linker" -> named(call, Unreplayed.NATIVE_CODE, "downcallHandle");
            case "java/nio/channels/FileChannel" -> named(call, Unreplayed.MAPPING, "map");
            default -> startsThreads(call) ? Unreplayed.THREADS : null;
        };
    }

    /** What the call uses, in a class whose readings are not logged. */
    static @Nullable Unreplayed ofUnlogged(Invocation call) {
        if (ChanceCalls.ofGenerator(call) != null || call.owner().equals("java/security/SecureRandom")) {
            return Unreplayed.RANDOM;
        }
        boolean reads = ChanceCalls.ofClock(call) != null
                || FactCalls.of(call) != null
                || call.is("mpi/MPI", "wtime")
                || call.is("mpi/MPI", "Wtime");
        return reads ? Unreplayed.CLOCK : null;
    }

    static @Nullable Unreplayed ofConstant(Object value) {
        return value.equals("/dev/urandom") || value.equals("/dev/random") ? Unreplayed.DEVICE : null;
    }

    private static boolean startsThreads(Invocation call) {
        return switch (call.name()) {
            case "start", "startVirtualThread" -> call.owner().startsWith("java/lang/Thread");
            case "parallel", "parallelStream" -> call.owner().startsWith("java/util/");
            case "execute",
                    "submit",
                    "schedule",
                    "scheduleAtFixedRate",
                    "scheduleWithFixedDelay",
                    "invoke",
                    "invokeAll",
                    "runAsync",
                    "supplyAsync" -> call.owner().startsWith("java/util/");
            default -> false;
        };
    }

    private static @Nullable Unreplayed named(Invocation call, Unreplayed thing, String prefix) {
        return call.name().startsWith(prefix) ? thing : null;
    }
}
