package programs.everyday;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.chrono.Chronology;
import java.util.Arrays;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TimeZone;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.DoubleSupplier;
import java.util.random.RandomGeneratorFactory;

/** Clocks and generators that are reached by reflection, by method handles, or in some other roundabout way. */
@SuppressWarnings({"deprecation", "JavaUtilDate", "ClassNewInstance"})
final class Indirect {
    private Indirect() {}

    static void addTo(Map<String, Callable<Object>> cases) {
        cases.put(
                "Method.invoke",
                () -> List.of(
                        System.class.getMethod("nanoTime").invoke(null),
                        Math.class.getMethod("random").invoke(null),
                        Instant.class.getMethod("now").invoke(null),
                        Runtime.class.getMethod("freeMemory").invoke(Runtime.getRuntime()),
                        ProcessHandle.class.getMethod("pid").invoke(ProcessHandle.current()),
                        String.class.getMethod("repeat", int.class).invoke("a", 2),
                        Indirect.class.getDeclaredMethod("secret").invoke(null)));
        cases.put(
                "newInstance",
                () -> List.of(
                        Random.class.getConstructor().newInstance().nextLong(),
                        SplittableRandom.class.newInstance().nextLong(),
                        Date.class.getConstructor().newInstance().getTime(),
                        Random.class.getConstructor(long.class).newInstance(1).nextLong()));
        cases.put("handles", Indirect::byHandles);
        cases.put("a serialised reference", () -> {
            DoubleSupplier draw = (DoubleSupplier & Serializable) Math::random;
            Object copy = new ObjectInputStream(new ByteArrayInputStream(bytesOf(draw))).readObject();
            return List.of(draw.getAsDouble(), ((DoubleSupplier) copy).getAsDouble());
        });
        cases.put(
                "calendars",
                () -> List.of(
                        new GregorianCalendar(TimeZone.getTimeZone("UTC")).getTimeInMillis(),
                        new GregorianCalendar(TimeZone.getTimeZone("UTC"), Locale.ROOT).getTimeInMillis(),
                        Chronology.of("ISO").dateNow(ZoneOffset.UTC)));
        cases.put(
                "a factory",
                () -> RandomGeneratorFactory.of("L64X128MixRandom").create().nextLong());
        cases.put(
                "methods",
                () -> Arrays.stream(Workers.class.getDeclaredMethods())
                        .map(Method::getName)
                        .toList());
    }

    static byte[] bytesOf(Object value) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        return bytes.toByteArray();
    }

    /** Only this class may call it, also by reflection. */
    @SuppressWarnings("UnusedMethod")
    private static long secret() {
        return System.nanoTime();
    }

    private static List<Object> byHandles() {
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodType ofLong = MethodType.methodType(long.class);
        try {
            return List.of(
                    (long) lookup.findStatic(System.class, "nanoTime", ofLong).invokeExact(),
                    (long) lookup.findVirtual(Runtime.class, "freeMemory", ofLong)
                            .invokeExact(Runtime.getRuntime()),
                    (UUID) lookup.unreflect(UUID.class.getMethod("randomUUID")).invokeExact(),
                    ((Random) lookup.findConstructor(Random.class, MethodType.methodType(void.class))
                                    .invokeExact())
                            .nextLong());
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }
}
