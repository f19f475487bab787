package vmpi.vprotocol.capture.rewrite;

import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** The calls that read a clock or make unseeded random numbers. Each method gives null for any other. */
final class ChanceCalls {
    private static final String CLOCK = "Ljava/time/Clock;";
    private static final String ZONE = "Ljava/time/ZoneId;";
    private static final Hook SET_NOW = captured("setNow", "(Ljava/util/Calendar;)V");

    /** Static methods for which {@code Captured} has one of the same name and descriptor. */
    private static final Set<String> CLOCKS = Set.of(
            "java/lang/System.nanoTime",
            "java/lang/System.currentTimeMillis",
            "java/time/Clock.system",
            "java/time/Clock.systemUTC",
            "java/time/Clock.systemDefaultZone",
            "java/time/Clock.tickMillis",
            "java/time/Clock.tickSeconds",
            "java/time/Clock.tickMinutes",
            "java/time/InstantSource.system");

    private static final Set<String> GENERATORS = Set.of(
            "java/lang/Math.random",
            "java/lang/StrictMath.random",
            "java/util/UUID.randomUUID",
            "java/util/random/RandomGenerator.getDefault",
            "java/util/random/RandomGenerator.of",
            "java/util/concurrent/ThreadLocalRandom.current");

    private ChanceCalls() {}

    static @Nullable Replacement ofClock(Invocation call) {
        if (call.is("java/util/Date", "<init>")) {
            return withArgument(call, "currentTimeMillis");
        } else if (call.is("java/util/GregorianCalendar", "<init>")) {
            return ofCalendar(call);
        } else if (call.name().equals("dateNow") && call.owner().startsWith("java/time/chrono/")) {
            return call.parameters().equals(CLOCK) || call.opcode() == INVOKESPECIAL ? null : withClock(call);
        } else if (call.opcode() != INVOKESTATIC) {
            return null;
        } else if (CLOCKS.contains(call.owner() + "." + call.name())) {
            return captured(call.name(), call.descriptor())::call;
        } else if (call.name().equals("getInstance") && call.result().equals("Ljava/util/Calendar;")) {
            return code -> {
                call.emit(code);
                code.visitInsn(DUP);
                SET_NOW.call(code);
            };
        }
        boolean now = call.owner().startsWith("java/time/") && call.name().equals("now");
        return now && !call.parameters().equals(CLOCK) ? withClock(call) : null;
    }

    static @Nullable Replacement ofGenerator(Invocation call) {
        if (call.is("java/util/Random", "<init>") || call.is("java/util/SplittableRandom", "<init>")) {
            return withArgument(call, "seed");
        }
        if (call.is("java/util/random/RandomGeneratorFactory", "create")
                && call.parameters().isEmpty()) {
            return captured("create", "(L" + call.owner() + ";)" + call.result())::call;
        }
        if (call.owner().startsWith("java/util/random/RandomGenerator$")
                && call.name().equals("of")) {
            // The original refuses an algorithm of the wrong kind.
            return code -> {
                code.visitInsn(DUP);
                call.emit(code);
                code.visitInsn(Opcodes.POP);
                captured("of", "(Ljava/lang/String;)Ljava/util/random/RandomGenerator;")
                        .call(code);
                code.visitTypeInsn(Opcodes.CHECKCAST, call.owner());
            };
        }
        boolean shuffles =
                call.is("java/util/Collections", "shuffle") && call.parameters().equals("Ljava/util/List;");
        return shuffles || (call.opcode() == INVOKESTATIC && GENERATORS.contains(call.owner() + "." + call.name()))
                ? captured(call.name(), call.descriptor())::call
                : null;
    }

    /** The constructors that take no date begin at the present. A copy of the new calendar is put below their arguments. */
    private static @Nullable Replacement ofCalendar(Invocation constructor) {
        int[] copying = switch (constructor.parameters()) {
            case "" -> new int[] {DUP};
            case "Ljava/util/TimeZone;", "Ljava/util/Locale;" -> new int[] {Opcodes.SWAP, Opcodes.DUP_X1, Opcodes.SWAP};
            case "Ljava/util/TimeZone;Ljava/util/Locale;" ->
                new int[] {Opcodes.DUP2_X1, Opcodes.POP2, Opcodes.DUP_X2, Opcodes.DUP_X2, Opcodes.POP};
            default -> null;
        };
        return copying == null
                ? null
                : code -> {
                    for (int opcode : copying) {
                        code.visitInsn(opcode);
                    }
                    constructor.then(SET_NOW).emit(code);
                };
    }

    /** Turns a constructor with no parameter into the one that takes a {@code long}; also as a subclass's {@code super()}. */
    private static @Nullable Replacement withArgument(Invocation constructor, String source) {
        if (!constructor.parameters().isEmpty()) {
            return null;
        }
        return code -> {
            captured(source, "()J").call(code);
            code.visitMethodInsn(INVOKESPECIAL, constructor.owner(), "<init>", "(J)V", false);
        };
    }

    /** An instant needs no zone, and asking for the default one would fix it. */
    private static Replacement withClock(Invocation now) {
        String unzoned = now.owner().equals("java/time/Instant") ? "systemUTC" : "systemDefaultZone";
        Hook clock = captured(now.parameters().equals(ZONE) ? "system" : unzoned, "(" + now.parameters() + ")" + CLOCK);
        return code -> {
            clock.call(code);
            code.visitMethodInsn(
                    now.opcode(), now.owner(), now.name(), "(" + CLOCK + ")" + now.result(), now.ofInterface());
        };
    }

    private static Hook captured(String name, String descriptor) {
        return new Hook("Captured", name, descriptor);
    }
}
