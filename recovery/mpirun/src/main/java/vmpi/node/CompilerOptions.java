package vmpi.node;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** What a rank's JVM is told about compiling. The user's own options come later, and so win. */
final class CompilerOptions {
    /**
     * HotSpot's thresholds assume a free core for its optimising compiler. Without one, all ranks wait while any compiles, and most of what it
     * compiles never runs often enough to pay that back. At sixteen times the usual counts, a method has by then lost about as much
     * time in the first compiler's code as optimising it takes.
     */
    private static final List<String> OPTIMISE_LATER = List.of(
            "-XX:Tier4InvocationThreshold=80000",
            "-XX:Tier4CompileThreshold=240000",
            "-XX:Tier4BackEdgeThreshold=640000");

    /** Options about compiling, and files that may hold some. Without tiers, those counts would be spent in the interpreter. */
    private static final Pattern OWN_CHOICE =
            Pattern.compile("-XX:\\S*(Tier|Compil|Graal|Flags=|VMOptionsFile)|(^|\\s)@");

    private CompilerOptions() {}

    /**
     * Whether a rank's optimising compiler would take a core that a rank needs.
     *
     * @param cores of the host, which has {@code localRanks}
     */
    static boolean lacksCore(int localRanks, int cores, boolean isBound) {
        return isBound || 2 * localRanks > cores;
    }

    /** Whether these options of the user's, on a command line or in a variable, leave compiling to vmpi. */
    static boolean areLeftOpen(List<String> options) {
        return !OWN_CHOICE.matcher(String.join(" ", options)).find();
    }

    /** A call costs a hot loop several times its own work. A blackhole costs next to nothing, and also has its arguments escape. */
    static final List<String> KEEP_WITHOUT_CALLS = List.of(
            "-XX:+UnlockExperimentalVMOptions",
            "-XX:CompileCommand=blackhole,vmpi.vprotocol.image.hooks.SavePoints::keep");

    /** Earlier JVMs may optimise a blackhole's arguments away all the same (JDK-8284848), and GraalVM has another compiler. */
    static boolean keepsBlackholesArguments(Runtime.Version jvm) {
        return (jvm.feature() >= 19 || (jvm.feature() == 17 && jvm.update() >= 5))
                && !jvm.optional().orElse("").contains("jvmci");
    }

    static List<String> of(boolean isProtected, boolean optimisesLater) {
        List<String> options = new ArrayList<>(optimisesLater ? OPTIMISE_LATER : List.of());
        options.add("-XX:CompileCommand=quiet");
        if (optimisesLater) {
            // The start calls some 200 of the JDK's methods a few hundred times, and compiling those takes a tenth of
            // it.
            for (String jdk : List.of("java", "jdk", "sun")) {
                options.add(scale(jdk + ".*::*", "4.0"));
            }
        }
        // A running loop whose code has been superseded may call its kernel through the interpreter until it next
        // asks for newer code. With the usual 2^13 rounds between two such questions, that costs a main a second.
        options.add("-XX:Tier3BackedgeNotifyFreqLog=9");
        // Inlined whole, an append takes the compiler 0.3 s and 20 MiB. A program's own Chronicle has another name.
        options.add("-XX:CompileCommand=dontinline,vmpi.shaded.net.openhft.*::*");
        // Until their callers are optimised, the JDK's ciphers do without the processor's AES, at a thirtieth of the
        // speed.
        options.add(scale("com.sun.crypto.provider.*::*", optimisesLater ? "0.005" : "0.05"));
        // The code that links lambdas is busy during the start, and then hardly again.
        options.add(scale("java.lang.invoke.Me*::*", "8.0"));
        if (isProtected) {
            // Save points may take a method past the size that the JVM compiles.
            options.add("-XX:-DontCompileHugeMethods");
            // Compiling ASM would cost each start more than it saves. It is still compiled for a program of many
            // classes.
            options.add(scale("vmpi.shaded.org.objectweb.*::*", "8.0"));
            // The same goes for saving a small heap.
            options.add(scale("vmpi.vprotocol.image.heap.*::*", "8.0"));
        }
        return options;
    }

    private static String scale(String methods, String factor) {
        return "-XX:CompileCommand=CompileThresholdScaling," + methods + "," + factor;
    }
}
