package vmpi.vprotocol.image.jdk;

import static java.util.Objects.requireNonNull;

import java.io.InputStream;
import java.io.PrintStream;
import java.lang.reflect.Field;
import java.nio.file.FileSystems;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.capture.hooks.Captured;
import vmpi.vprotocol.capture.hooks.EarlierTimes;
import vmpi.vprotocol.image.heap.Constants;
import vmpi.vprotocol.image.heap.Survey;
import vmpi.vprotocol.image.jvm.Jvm;
import vmpi.vprotocol.image.jvm.Obstacle;

/** The JDK's settings and counters, and its objects that each process has for itself. It is made before {@code main}. */
public final class Globals {
    private final Thread main = Thread.currentThread();
    private final Map<String, Object> own = new HashMap<>();
    private final Properties propertiesAtStart =
            (Properties) System.getProperties().clone();
    private final StandardInput input = new StandardInput();
    private @Nullable Map<String, Global> all;

    public Globals() {
        own.put("System.in", System.in);
        own.put("System.out", System.out);
        own.put("System.err", System.err);
        own.put("system properties", System.getProperties());
        own.put("main thread", main);
        own.put("main thread's handler", main.getUncaughtExceptionHandler());
        own.put("default handler", Thread.getDefaultUncaughtExceptionHandler());
    }

    public void bindTo(Constants constants) {
        own.forEach(constants::bind);
        ThreadGroup group = requireNonNull(main.getThreadGroup());
        constants.bind("main group", group);
        constants.bind("system group", group.getParent());
        constants.bind("system loader", ClassLoader.getSystemClassLoader());
        constants.bind("platform loader", ClassLoader.getPlatformClassLoader());
        constants.bind("unnamed module", ClassLoader.getSystemClassLoader().getUnnamedModule());
        constants.bind("file system", FileSystems.getDefault());
        constants.bind("file system provider", FileSystems.getDefault().provider());
    }

    /** The properties that differ from those at the start; an empty list for one that has been removed. */
    public Map<String, List<String>> changedProperties() {
        Map<String, List<String>> changed = new TreeMap<>();
        Properties now = System.getProperties();
        propertiesAtStart.stringPropertyNames().forEach(name -> changed.put(name, List.of()));
        now.stringPropertyNames().forEach(name -> changed.put(name, List.of(now.getProperty(name))));
        changed.keySet().removeIf(name -> Objects.equals(now.getProperty(name), propertiesAtStart.getProperty(name)));
        return changed;
    }

    /** Comes before the heap is restored, since the classes that it needs read them as they are initialised. */
    public static void restoreProperties(Map<String, List<String>> changed) {
        changed.forEach((name, value) -> {
            System.clearProperty(name);
            value.forEach(text -> System.setProperty(name, text));
        });
    }

    public void addTo(Survey survey, Logging logging) {
        all(logging).forEach((name, global) -> survey.addRoot(name, global.save()));
    }

    public void restore(Iterator<@Nullable Object> roots, Logging logging) {
        for (Global global : all(logging).values()) {
            Object saved = roots.next();
            if (saved != null) {
                global.restore(saved);
            }
        }
    }

    /** Runs {@code work} with the process's own standard streams, so that it flushes no buffer of the program's. */
    public void withOwnStreams(Runnable work) {
        PrintStream out = System.out;
        PrintStream err = System.err;
        System.setOut((PrintStream) own.get("System.out"));
        System.setErr((PrintStream) own.get("System.err"));
        try {
            work.run();
        } finally {
            System.setOut(out);
            System.setErr(err);
        }
    }

    private Map<String, Global> all(Logging logging) {
        if (all == null) {
            all = list(logging);
        }
        return all;
    }

    private Map<String, Global> list(Logging logging) {
        Map<String, Global> list = new LinkedHashMap<>();
        list.put("standard input", input);
        list.put("System.in", new Plain(() -> System.in, saved -> System.setIn((InputStream) saved)));
        list.put("System.out", new Plain(() -> System.out, saved -> System.setOut((PrintStream) saved)));
        list.put("System.err", new Plain(() -> System.err, saved -> System.setErr((PrintStream) saved)));
        list.put("the main thread", new Plain(this::saveMain, this::restoreMain));
        list.put("a shutdown hook", new Plain(Globals::shutdownHooks, Globals::addShutdownHooks));
        list.put("ThreadLocalRandom", new Plain(Captured::usesThreadLocalRandom, Globals::seedThreadLocalRandom));
        list.put("a signal handler", new Plain(Globals::refuseSignalHandlers, saved -> {}));
        list.put("java.util.logging", logging);
        list.put(
                "a system property",
                new Plain(
                        Globals::objectsInProperties,
                        saved -> System.getProperties().putAll((Map<?, ?>) saved)));
        list.put(
                "the system properties",
                new Plain(System::getProperties, saved -> System.setProperties((Properties) saved)));
        list.put("the times spent", new Plain(EarlierTimes::save, saved -> EarlierTimes.restore((long[]) saved)));
        list.put("the settings for assertions", new Assertions());
        list.put("the settings of ImageIO", new ImageIoCache());
        list.put("the numbers of XML documents", new DocumentNumbers());
        for (String name : List.of(
                "java.util.Locale#defaultLocale",
                "java.util.Locale#defaultDisplayLocale",
                "java.util.Locale#defaultFormatLocale",
                "java.util.TimeZone#defaultTimeZone",
                "java.io.DeleteOnExitHook#files",
                "java.lang.Thread#defaultUncaughtExceptionHandler",
                Jvm.VERSION >= 19 ? "java.lang.Thread$ThreadNumbering#next" : "java.lang.Thread#threadInitNumber",
                "java.util.Timer#nextSerialNumber",
                "java.util.concurrent.Executors$DefaultThreadFactory#poolNumber",
                "java.util.concurrent.ForkJoinPool#poolIds",
                "java.util.logging.LogRecord#globalSequenceNumber")) {
            list.put(name.replace('#', '.'), new StaticField(name.split("#", -1)[0], name.split("#", -1)[1]));
        }
        return list;
    }

    private Object saveMain() {
        return new Object[] {
            main.getName(),
            main.getPriority(),
            main.isInterrupted(),
            main.getUncaughtExceptionHandler(),
            main.getContextClassLoader(),
            requireNonNull(main.getThreadGroup()).getMaxPriority()
        };
    }

    @SuppressWarnings("ThreadPriorityCheck")
    private void restoreMain(Object saved) {
        Object[] parts = (Object[]) saved;
        main.setName((String) parts[0]);
        main.setPriority((Integer) parts[1]);
        if ((Boolean) parts[2]) {
            main.interrupt();
        }
        main.setUncaughtExceptionHandler((Thread.UncaughtExceptionHandler) parts[3]);
        main.setContextClassLoader((ClassLoader) parts[4]);
        requireNonNull(main.getThreadGroup()).setMaxPriority((Integer) parts[5]);
    }

    private static Object objectsInProperties() {
        Map<Object, Object> objects = new HashMap<>(System.getProperties());
        objects.entrySet().removeIf(entry -> entry.getKey() instanceof String && entry.getValue() instanceof String);
        return objects;
    }

    /** The JDK and vmpi add their own again. */
    private static Object shutdownHooks() {
        Map<?, ?> hooks =
                (Map<?, ?>) Jvm.read(Jvm.field(Jvm.type("java.lang.ApplicationShutdownHooks"), "hooks"), null);
        Obstacle.require(hooks != null, "the JVM is shutting down");
        return requireNonNull(hooks).keySet().stream()
                .filter(hook -> {
                    Object task = OtherThreads.taskOf((Thread) hook);
                    return Jvm.isOfProgram(hook.getClass())
                            || (hook.getClass() == Thread.class
                                    && task != null
                                    && (Jvm.isOfProgram(task.getClass())
                                            || !task.getClass().getName().matches("(vmpi|jdk|sun|com\\.sun)\\..*")));
                })
                .toArray();
    }

    private static void addShutdownHooks(Object hooks) {
        for (Object hook : (Object[]) hooks) {
            Runtime.getRuntime().addShutdownHook((Thread) hook);
        }
    }

    /** The program may have kept the generator, which works only on a thread that has asked for it. */
    private static void seedThreadLocalRandom(Object captured) {
        ThreadLocalRandom unused = (Boolean) captured ? Captured.current() : ThreadLocalRandom.current();
    }

    private static @Nullable Object refuseSignalHandlers() {
        Map<?, ?> handlers = (Map<?, ?>) Jvm.read(Jvm.field(Jvm.type("jdk.internal.misc.Signal"), "handlers"), null);
        Obstacle.require(
                requireNonNull(handlers).values().stream()
                        .noneMatch(handler -> handler.getClass().getName().startsWith("sun.misc.")),
                "it has set a signal handler");
        return null;
    }

    private record Plain(Supplier<@Nullable Object> getter, Consumer<Object> setter) implements Global {
        @Override
        public @Nullable Object save() {
            return getter.get();
        }

        @Override
        public void restore(Object saved) {
            setter.accept(saved);
        }
    }

    /** A static field, or the value of an atomic counter in one. */
    private record StaticField(String owner, String name) implements Global {
        @Override
        public @Nullable Object save() {
            Class<?> type = Jvm.type(owner);
            Object value = Jvm.isInitialized(type) ? Jvm.read(Jvm.field(type, name), null) : null;
            return value instanceof AtomicInteger || value instanceof AtomicLong
                    ? (Object) ((Number) value).longValue()
                    : value;
        }

        @Override
        public void restore(Object saved) {
            Field field = Jvm.field(Jvm.type(owner), name);
            Object value = Jvm.read(field, null);
            if (value instanceof AtomicInteger counter) {
                counter.set(((Number) saved).intValue());
            } else if (value instanceof AtomicLong counter) {
                counter.set((Long) saved);
            } else {
                Jvm.write(field, null, saved);
            }
        }
    }
}
