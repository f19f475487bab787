package programs.images;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.text.DecimalFormat;
import java.text.SimpleDateFormat;
import java.time.DayOfWeek;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.WeekFields;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Currency;
import java.util.Date;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TimeZone;
import java.util.Timer;
import java.util.TimerTask;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.LongBinaryOperator;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import mpi.MPI;

/** The JDK's objects and settings. Argument: rounds. */
@SuppressWarnings({
    "ReferenceEquality",
    "JavaUtilDate",
    "ThreadLocalUsage",
    "BoxedPrimitiveEquality",
    "IdentityHashMapUsage",
    "BooleanLiteral"
})
public final class Menagerie {
    private enum Mood {
        CALM,
        WILD {
            @Override
            public String toString() {
                return "wild!";
            }
        }
    }

    private record Pair(Object left, double right) {}

    private interface Greeter {
        String greet(int times);
    }

    private static final class Later {
        static final long MADE = ++initialized;
    }

    private static final class Broken {
        static final long MADE = Long.parseLong("try " + ++failures);
    }

    private static final Map<String, Exhibit> ALL = new LinkedHashMap<>();
    private static final AtomicLongFieldUpdater<Menagerie> UPDATER =
            AtomicLongFieldUpdater.newUpdater(Menagerie.class, "count");
    private static long initialized;
    private static int failures;

    private volatile long count;

    private Menagerie() {}

    public static void main(String[] args) throws Exception {
        System.out.print(args.length > 1 ? "before Init\n" : "");
        MPI.Init(args);
        tables();
        lambdas();
        identities();
        exactLambdas();
        failedClass();
        values();
        memory();
        reflection();
        settings();
        List<ExecutorService> pools = threads();
        Exhibit.show(ALL, Integer.parseInt(args[0]));
        pools.forEach(ExecutorService::shutdown);
        MPI.Finalize();
    }

    private static void tables() {
        List<Object> keys =
                new ArrayList<>(List.of(Mood.WILD, DayOfWeek.MONDAY, String.class, Mood.class, Thread.currentThread()));
        List<Map<Object, Integer>> tables =
                List.of(new HashMap<>(), new IdentityHashMap<>(), new WeakHashMap<>(), new ConcurrentHashMap<>());
        ALL.put("tables by identity", round -> {
            keys.add(new Object());
            tables.forEach(table -> keys.forEach(key -> table.merge(key, 1, Integer::sum)));
            return tables.stream()
                    .map(table -> keys.stream().map(table::get).toList().hashCode())
                    .toList();
        });
        Map<Mood, Set<Mood>> moods = new EnumMap<>(Mood.class);
        Queue<Pair> queue =
                new PriorityQueue<>(Comparator.comparingDouble(Pair::right).reversed());
        Map<String, Integer> sorted = new ConcurrentSkipListMap<>(String.CASE_INSENSITIVE_ORDER);
        Iterator<Integer> counting =
                Stream.iterate(1, n -> n + 2).filter(n -> n > 1).iterator();
        ALL.put("collections", round -> {
            moods.computeIfAbsent(Mood.values()[round % 2], mood -> EnumSet.noneOf(Mood.class))
                    .add(Mood.valueOf("WILD"));
            queue.add(new Pair(Optional.of(List.of(round)), round % 3));
            sorted.put("K\u00e9y\u4e16" + round, counting.next());
            return List.of(
                    moods,
                    queue.peek(),
                    sorted.values().stream().limit(3).toList(),
                    sorted.containsKey("k\u00e9Y\u4e161"));
        });
        ALL.put("a class that is initialised late", round -> round < 2 ? 0 : Later.MADE + initialized);
    }

    private static void lambdas() {
        long[] total = {0};
        double scale = 1.5;
        LongBinaryOperator sum = Long::sum;
        Function<Integer, String> text = String::valueOf;
        Supplier<List<Long>> lists = ArrayList::new;
        ToLongFunction<Long> unbox = Long::longValue;
        Function<Object, Object> composed = Function.identity().andThen(value -> value + "!");
        Runnable serial = (Runnable & Serializable) () -> total[0] += (long) (4 * scale);
        ALL.put("lambdas", round -> {
            serial.run();
            new ObjectOutputStream(OutputStream.nullOutputStream()).writeObject(serial);
            return composed.apply(text.apply(round) + lists.get() + sum.applyAsLong(total[0], unbox.applyAsLong(7L)));
        });
    }

    /** An expression that captures nothing gives the same object each time, and any other the same class. */
    private static void identities() {
        List<Object> first = expressions(0);
        int[] hashes = hashesOfWhatIsNotKept();
        ALL.put("identities", round -> {
            List<Object> again = expressions(round);
            return List.of(
                    again.stream().map(first::indexOf).toList(),
                    again.get(0).getClass() == first.get(0).getClass(),
                    Arrays.equals(hashes, hashesOfWhatIsNotKept()));
        });
    }

    /** Their casts and their serialised forms cannot be read off their classes. */
    private static void exactLambdas() {
        AtomicLongArray numbers = new AtomicLongArray(1);
        BiConsumer<Integer, Integer> widening = numbers::set;
        Function<Double, Integer> conversion = Double::intValue;
        Supplier<Object> maker = Object::new;
        Object serial = (Function<String, Integer> & Serializable) text -> text.length();
        ALL.put("exact lambdas", round -> {
            widening.accept(0, conversion.apply(round + 0.5));
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            new ObjectOutputStream(bytes).writeObject(serial);
            // Reading makes one of the JDK's own loggers.
            Logger.getLogger("menagerie").fine("reading");
            Object read = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
            return List.of(
                    numbers, maker.get().getClass(), Arrays.hashCode(bytes.toByteArray()), read instanceof Function);
        });
    }

    private static void failedClass() throws Exception {
        Exhibit use = round -> {
            try {
                return Broken.MADE;
            } catch (LinkageError e) {
                return e.getClass().getName() + " after " + failures + " try";
            }
        };
        use.step(0);
        ALL.put("a class whose initialiser has failed", use);
    }

    private static List<Object> expressions(int captured) {
        return List.of(
                (Supplier<Integer>) () -> captured,
                (Runnable) () -> {},
                (Runnable & Serializable) () -> {},
                (Function<String, String>) String::trim,
                (Function<String, String>) String::trim,
                (Supplier<Long>) System::nanoTime,
                Function.identity(),
                Map.Entry.<String, String>comparingByKey());
    }

    private static int[] hashesOfWhatIsNotKept() {
        Runnable lambda = () -> {};
        return new int[] {
            lambda.hashCode(),
            Runtime.getRuntime().hashCode(),
            Collections.reverseOrder().hashCode(),
            Collections.emptyIterator().hashCode()
        };
    }

    private static void values() throws Exception {
        Object[] canonical = {"literal", 100, Boolean.TRUE, Currency.getInstance("EUR"), Locale.GERMANY, BigDecimal.ONE
        };
        ALL.put(
                "canonical objects",
                round -> List.of(
                        canonical[0] == "literal",
                        canonical[1] == Integer.valueOf(100),
                        canonical[2] == Boolean.TRUE,
                        canonical[3] == Currency.getInstance("EUR"),
                        canonical[4] == Locale.GERMANY,
                        canonical[5] == BigDecimal.ONE));
        Supplier<List<Object>> cached = () -> List.of(
                BigInteger.valueOf(5),
                BigDecimal.valueOf(5),
                LocalTime.of(3, 0),
                ZoneOffset.ofHours(2),
                WeekFields.ISO.weekOfWeekBasedYear(),
                WeekFields.of(DayOfWeek.FRIDAY, 2).dayOfWeek());
        List<Object> kept = cached.get();
        ALL.put(
                "cached objects",
                round -> IntStream.range(0, kept.size())
                        .mapToObj(i -> kept.get(i) == cached.get().get(i))
                        .toList());
        DecimalFormat numbers = new DecimalFormat("#,##0.00");
        SimpleDateFormat dates = new SimpleDateFormat("EEE d MMM yyyy z", Locale.UK);
        DateTimeFormatter times = DateTimeFormatter.ofPattern("EEEE HH:mm VV", Locale.UK);
        ZonedDateTime start = ZonedDateTime.of(2020, 3, 28, 1, 0, 0, 0, ZoneId.of("Europe/Berlin"));
        Matcher words = Pattern.compile("(?i)[a-c]\\w*|\\d+").matcher("Apple 12 banana cherry 7 ".repeat(100));
        ALL.put(
                "formats",
                round -> List.of(
                        numbers.format(1000.5 * round),
                        dates.format(new Date(86_400_000L * round)),
                        times.format(start.plusDays(round)),
                        words.find() ? words.group() : ""));
        Random random = new Random(1);
        SplittableRandom split = new SplittableRandom(2);
        SecureRandom seeded = SecureRandom.getInstance("SHA1PRNG");
        seeded.setSeed(3);
        MessageDigest digest = MessageDigest.getInstance("SHA-256");
        CRC32C checksum = new CRC32C();
        ALL.put("generators and digests", round -> {
            digest.update((byte) round);
            checksum.update(round);
            String sum = HexFormat.of().formatHex(((MessageDigest) digest.clone()).digest());
            return List.of(random.nextGaussian(), split.nextLong(), seeded.nextInt(), sum, checksum.getValue());
        });
        BufferedImage picture = new BufferedImage(4, 4, BufferedImage.TYPE_INT_RGB);
        ALL.put("a picture", round -> {
            picture.setRGB(round % 4, 1, round);
            return picture.getRGB(1, 1) + " "
                    + picture.getColorModel().getColorSpace().isCS_sRGB();
        });
        List<Object> beans = List.of(
                ManagementFactory.getThreadMXBean(),
                ManagementFactory.getGarbageCollectorMXBeans().get(0),
                System.getenv());
        ALL.put(
                "the process",
                round -> List.of(
                        beans.get(0) == ManagementFactory.getThreadMXBean(),
                        ManagementFactory.getGarbageCollectorMXBeans().contains(beans.get(1)),
                        beans.get(2) == System.getenv()));
        Exception caught = new IllegalStateException("kept", new IOException("cause"));
        ALL.put("an exception", round -> caught.getCause() + " " + caught.getStackTrace()[0]);
    }

    private static void memory() {
        ByteBuffer direct = ByteBuffer.allocateDirect(200_000).order(ByteOrder.LITTLE_ENDIAN);
        LongBuffer view = direct.duplicate().position(16).slice().asLongBuffer();
        IntBuffer odd = direct.duplicate().position(1).asIntBuffer().asReadOnlyBuffer();
        DoubleBuffer onHeap = ByteBuffer.allocate(8000).asDoubleBuffer();
        ALL.put("buffers", round -> {
            view.put(round * 0x0101010101L);
            onHeap.put(round / 3.0);
            return List.of(direct.getLong(16), view.position(), odd.get(5), onHeap.get(0));
        });
        ThreadLocal<StringBuilder> local = ThreadLocal.withInitial(StringBuilder::new);
        ReentrantReadWriteLock shared = new ReentrantReadWriteLock();
        ReentrantLock lock = new ReentrantLock();
        Reference<Object> weak = new WeakReference<>(lock);
        ALL.put("thread-locals and locks", round -> {
            hold(lock, shared);
            return List.of(
                    local.get().append(round).length(),
                    lock.getHoldCount(),
                    shared.getReadHoldCount(),
                    weak.get() == lock);
        });
    }

    @SuppressWarnings("LockNotBeforeTry")
    private static void hold(ReentrantLock lock, ReentrantReadWriteLock shared) {
        lock.lock();
        shared.readLock().lock();
    }

    private static void reflection() throws Exception {
        Menagerie owner = new Menagerie();
        VarHandle variable = MethodHandles.lookup().findVarHandle(Menagerie.class, "count", long.class);
        MethodHandle handle = MethodHandles.lookup()
                .findVirtual(String.class, "repeat", MethodType.methodType(String.class, int.class));
        Field field = Menagerie.class.getDeclaredField("count");
        Method method = Integer.class.getMethod("toHexString", int.class);
        Greeter proxy = (Greeter) Proxy.newProxyInstance(
                Menagerie.class.getClassLoader(),
                new Class<?>[] {Greeter.class},
                (self, called, values) -> handle.invoke("hi", values[0]));
        ALL.put("reflection", round -> {
            UPDATER.incrementAndGet(owner);
            variable.getAndAdd(owner, 10L);
            return List.of(field.get(owner), owner.count, method.invoke(null, 255 * round), proxy.greet(round));
        });
    }

    private static void settings() {
        System.getProperties().put("no text", 42);
        ClassLoader.getSystemClassLoader().setClassAssertionStatus(Mood.class.getName(), true);
        ALL.put(
                "rare settings",
                round -> List.of(System.getProperties().get("no text"), Mood.class.desiredAssertionStatus()));
        Locale.setDefault(Locale.FRANCE);
        TimeZone.setDefault(TimeZone.getTimeZone("Asia/Tokyo"));
        System.clearProperty("user.name");
        boolean prints = System.getenv("OMPI_COMM_WORLD_RANK").equals("0");
        int[] last = {0};
        Runtime.getRuntime()
                .addShutdownHook(
                        new Thread(() -> System.out.print(prints ? "the hook has seen " + last[0] + "\n" : "")));
        PrintStream own = System.out;
        Runtime.getRuntime().addShutdownHook(new Thread(own::flush));
        System.setOut(new PrintStream(own, true, UTF_8) {
            @Override
            public void println(String line) {
                super.println("> " + line);
            }
        });
        ALL.put("settings", round -> {
            last[0] = round;
            Thread.currentThread().setName("main " + round);
            return Arrays.asList(
                    String.format("%,.1f", 0.5),
                    ZoneId.systemDefault(),
                    System.setProperty("menagerie", "round " + round),
                    System.getProperty("user.name"),
                    Thread.currentThread().getName());
        });
    }

    private static List<ExecutorService> threads() throws InterruptedException {
        ThreadLocal<int[]> tasksRun = ThreadLocal.withInitial(() -> new int[1]);
        ExecutorService single = Executors.newSingleThreadExecutor(task -> new Thread(task, "single"));
        List<ExecutorService> pools = List.of(
                single,
                Executors.newFixedThreadPool(3),
                Executors.newCachedThreadPool(),
                Executors.newScheduledThreadPool(1),
                new ForkJoinPool(2));
        List<Future<Integer>> results = new ArrayList<>();
        Thread ended = new Thread(() -> {}, "ended");
        ended.start();
        ended.join();
        Timer timer = new Timer(true);
        ALL.put("pools", round -> {
            pools.forEach(pool -> results.add(pool.submit(() -> round * round)));
            int sum = 0;
            for (Future<Integer> result : results) {
                sum += result.get();
            }
            CompletableFuture<Integer> timed = new CompletableFuture<>();
            timer.schedule(
                    new TimerTask() {
                        @Override
                        public void run() {
                            timed.complete(round);
                        }
                    },
                    0);
            return List.of(
                    sum,
                    timed.get(),
                    IntStream.range(0, 10_000 * round).parallel().asLongStream().sum(),
                    single.submit(() -> Thread.currentThread().getName() + " " + ++tasksRun.get()[0])
                            .get(),
                    ended.getName() + " " + ended.getState());
        });
        return pools;
    }
}
