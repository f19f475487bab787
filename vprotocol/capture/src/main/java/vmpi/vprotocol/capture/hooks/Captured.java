package vmpi.vprotocol.capture.hooks;

import static java.util.Objects.requireNonNull;

import java.io.Serializable;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;
import java.util.random.RandomGeneratorFactory;
import org.jspecify.annotations.Nullable;
import vmpi.process.ProcessRuntime;
import vmpi.vprotocol.capture.strand.Capture;
import vmpi.vprotocol.capture.strand.ClockKind;
import vmpi.vprotocol.capture.strand.Draws;
import vmpi.vprotocol.capture.strand.Strand;

/** Stands in for the JDK's clocks and unseeded generators. A method that has the name of one has its parameters. */
public final class Captured {
    private static final Capture CAPTURE = ProcessCapture.get().capture();
    private static final Clock UTC = new CapturedClock(ZoneOffset.UTC);
    private static final double DOUBLE_UNIT = 0x1.0p-53;

    /** {@link ThreadLocalRandom} mixes each seed itself. Only a job that began in format 1 has drawn seeds that were mixed already. */
    private static final boolean MIXES_SEEDS = ProcessCapture.beganInFormat1();

    /** A volatile flag would keep the compiler from moving anything out of a loop that draws. */
    private static boolean usesThreadLocalRandom;

    private Captured() {}

    public static long nanoTime() {
        return CAPTURE.read(ClockKind.NANO);
    }

    public static long currentTimeMillis() {
        return TimeUnit.NANOSECONDS.toMillis(CAPTURE.read(ClockKind.MILLIS));
    }

    public static Clock system(ZoneId zone) {
        return requireNonNull(zone, "zone").equals(ZoneOffset.UTC) ? UTC : new CapturedClock(zone);
    }

    public static Clock systemUTC() {
        return UTC;
    }

    public static Clock tickMillis(ZoneId zone) {
        return Clock.tick(system(zone), Duration.ofMillis(1));
    }

    public static Clock tickSeconds(ZoneId zone) {
        return Clock.tick(system(zone), Duration.ofSeconds(1));
    }

    public static Clock tickMinutes(ZoneId zone) {
        return Clock.tick(system(zone), Duration.ofMinutes(1));
    }

    public static Clock systemDefaultZone() {
        return system(ZoneId.systemDefault());
    }

    public static InstantSource system() {
        return systemUTC();
    }

    /** Sets a calendar that has just been made to the logged time. */
    public static void setNow(Calendar calendar) {
        calendar.setTimeInMillis(currentTimeMillis());
    }

    public static long seed() {
        return CAPTURE.nextLong();
    }

    /** The JDK, vmpi and its libraries use {@link ThreadLocalRandom} too, where a replay may not. */
    public static long threadLocalSeed(long own) {
        Draws draws = Draws.claimed();
        draws = draws == null ? CAPTURE.claimDraws() : draws;
        if (draws == null) {
            return own;
        }
        long seed = draws.nextSeed();
        return MIXES_SEEDS ? Strand.mix(seed) : seed;
    }

    public static double random() {
        return (CAPTURE.nextLong() >>> 11) * DOUBLE_UNIT;
    }

    public static void shuffle(List<?> list) {
        Collections.shuffle(list, new Random(seed()));
    }

    public static UUID randomUUID() {
        return CAPTURE.nextUuid();
    }

    public static ThreadLocalRandom current() {
        if (!usesThreadLocalRandom) {
            ProcessCapture.get().threadLocalRandom().run();
            usesThreadLocalRandom = true;
        }
        return ThreadLocalRandom.current();
    }

    public static boolean usesThreadLocalRandom() {
        return usesThreadLocalRandom;
    }

    public static RandomGenerator getDefault() {
        return RandomGeneratorFactory.getDefault().create(seed());
    }

    public static RandomGenerator of(String name) {
        return create(RandomGeneratorFactory.of(name));
    }

    public static RandomGenerator create(RandomGeneratorFactory<?> factory) {
        return factory.isStochastic() ? factory.create() : factory.create(seed());
    }

    /** Comes just before {@code System.exit}. */
    public static void exiting(int status) {
        ProcessRuntime.current().session().exitRequested(status);
    }

    private static final class CapturedClock extends Clock implements Serializable {
        private static final long serialVersionUID = 1;

        private final ZoneId zone;

        CapturedClock(ZoneId zone) {
            this.zone = zone;
        }

        @Override
        public ZoneId getZone() {
            return zone;
        }

        @Override
        public Clock withZone(ZoneId other) {
            return Captured.system(other);
        }

        @Override
        public Instant instant() {
            return Instant.ofEpochSecond(0, CAPTURE.read(ClockKind.INSTANT));
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof CapturedClock clock && zone.equals(clock.zone);
        }

        @Override
        public int hashCode() {
            return Clock.system(zone).hashCode();
        }

        @Override
        public String toString() {
            return Clock.system(zone).toString();
        }

        /** What the program serialises must be readable without vmpi. */
        private Object writeReplace() {
            return Clock.system(zone);
        }
    }
}
