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
import java.util.concurrent.atomic.AtomicLong;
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
    private static final long NS_PER_MS = 1_000_000;
    private static final double DOUBLE_UNIT = 0x1.0p-53;

    /** Such a job must draw from {@link ThreadLocalRandom} what it drew then. */
    private static final boolean BEGAN_IN_FORMAT_1 = ProcessCapture.beganInFormat1();

    private static final AtomicLong OWN_SEEDS = new AtomicLong(Strand.mix(System.nanoTime()));

    /** A volatile flag would keep the compiler from moving anything out of a loop that draws. */
    private static boolean usesThreadLocalRandom;

    private Captured() {}

    public static long nanoTime() {
        return CAPTURE.read(ClockKind.NANO);
    }

    public static long currentTimeMillis() {
        return CAPTURE.read(ClockKind.MILLIS) / NS_PER_MS;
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
    public static long threadLocalSeed() {
        if (!Draws.isClaimed() && !CAPTURE.claimDraws()) {
            return OWN_SEEDS.addAndGet(Draws.GOLDEN_GAMMA);
        }
        long seed = Draws.nextClaimed();
        return BEGAN_IN_FORMAT_1 ? Strand.mix(seed) : seed;
    }

    /** Takes the place of the store with which {@link ThreadLocalRandom} seeds a thread, whose field now belongs to {@link Draws}. */
    public static void keepSeed(Object unsafe, Object thread, long offset, long seed) {}

    /** {@link Random#nextGaussian} keeps a second number for its next call, which all threads share in this generator. */
    public static boolean mustKeepNoGaussian(Random random) {
        return random instanceof ThreadLocalRandom && !BEGAN_IN_FORMAT_1;
    }

    public static double gaussian(Random random) {
        return random.nextGaussian(0, 1);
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
        if (!usesThreadLocalRandom || Draws.isNewToThread()) {
            ProcessCapture.get().threadLocalRandom().run();
            usesThreadLocalRandom = true;
            Draws.claimAheadWith(CAPTURE);
            CAPTURE.claimDraws();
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
