package vmpi.vprotocol.capture.rewrite;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import vmpi.vprotocol.capture.hooks.Unreplayed;

/** Recognises the calls that use something which a replay cannot repeat. */
final class UnreplayedCalls {
    /** Their static setters change only their arguments, or what an image holds. */
    private static final Set<String> HARMLESS = Set.of(
            "java/lang/ClassLoader",
            "java/lang/System",
            "java/lang/Thread",
            "java/lang/reflect/AccessibleObject",
            "java/lang/reflect/Array",
            "java/lang/reflect/Field",
            "java/nio/file/Files",
            "java/util/Arrays",
            "java/util/Locale",
            "java/util/TimeZone",
            "javax/imageio/ImageIO");

    private UnreplayedCalls() {}

    static @Nullable Unreplayed of(Invocation call) {
        if (changesTheJdk(call)) {
            return Unreplayed.JDK_SETTING;
        }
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

    /** Such as {@code Security.addProvider} and {@code DriverManager.registerDriver}. */
    private static boolean changesTheJdk(Invocation call) {
        String name = call.name();
        boolean changes = name.startsWith("set")
                || name.startsWith("register")
                || name.endsWith("Provider")
                || name.equals("insertProviderAt");
        return changes
                && call.opcode() == Opcodes.INVOKESTATIC
                && (call.owner().startsWith("java/") || call.owner().startsWith("javax/"))
                && !name.startsWith("get")
                && (!HARMLESS.contains(call.owner()) || name.equals("setSecurityManager"));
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
