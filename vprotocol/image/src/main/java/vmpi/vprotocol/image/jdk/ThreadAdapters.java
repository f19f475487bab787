package vmpi.vprotocol.image.jdk;

import static java.util.Objects.requireNonNull;

import java.lang.ref.Reference;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Timer;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;
import vmpi.control.VirtualThreads;
import vmpi.vprotocol.capture.strand.Runner;
import vmpi.vprotocol.image.heap.Adapter;
import vmpi.vprotocol.image.heap.Recipe;
import vmpi.vprotocol.image.jvm.Jvm;
import vmpi.vprotocol.image.jvm.Obstacle;

/** For threads that are new, idle or over, and for what they hold in thread-locals. */
final class ThreadAdapters {
    /** The field of a timer's thread that says whether it goes on once it has no tasks. */
    private static final String HAS_TIMER = "newTasksMayBeScheduled";

    private ThreadAdapters() {}

    static void addTo(Map<String, Adapter> adapters, OtherThreads threads) {
        adapters.put("java.lang.Thread", new Threads(threads));
        adapters.put("java.lang.ThreadLocal", new Locals(threads));
        new Groups().addTo(adapters);
        new Timers().addTo(adapters);
    }

    /** The keys and values in one of a thread's two maps, by turns. */
    static List<@Nullable Object> entriesOf(Thread thread, String map) {
        List<@Nullable Object> entries = new ArrayList<>();
        Object locals = Jvm.find(thread, map);
        for (Object entry : locals == null ? new Object[0] : (Object[]) Jvm.get(locals, "table")) {
            Object key = entry == null ? null : ((Reference<?>) entry).get();
            if (key != null) {
                entries.add(key);
                entries.add(Jvm.find(requireNonNull(entry), "value"));
            }
        }
        return entries;
    }

    private static String mapOf(Object key) {
        return key instanceof InheritableThreadLocal ? "inheritableThreadLocals" : "threadLocals";
    }

    private static void put(Thread thread, Object key, @Nullable Object value) {
        Object map = Jvm.find(thread, mapOf(key));
        if (map == null) {
            Jvm.call(ThreadLocal.class, key, "createMap", thread, value);
        } else {
            Jvm.call(map.getClass(), map, "set", key, value);
        }
    }

    /** A value is saved only if its key is reachable, as the JDK keeps it only for so long. */
    private record Locals(OtherThreads threads) implements Adapter {
        @Override
        @SuppressWarnings("ReferenceEquality")
        public Object stateOf(Object key) {
            List<@Nullable Object> values = new ArrayList<>();
            for (Thread thread : Stream.concat(Stream.of(Thread.currentThread()), threads.idle().stream())
                    .toList()) {
                Object map = Jvm.find(thread, mapOf(key));
                Object entry = map == null ? null : Jvm.call(map.getClass(), map, "getEntry", key);
                if (entry != null) {
                    values.add(thread);
                    values.add(Jvm.find(entry, "value"));
                }
            }
            return values.toArray();
        }

        @Override
        public void finish(Object key, Object state) {
            Object[] values = (Object[]) state;
            for (int i = 0; i < values.length; i += 2) {
                put((Thread) values[i], key, values[i + 1]);
            }
        }
    }

    /** A group's members join it again as they are restored. */
    private static final class Groups extends Without {
        Groups() {
            super(
                    "java.lang.ThreadGroup",
                    "nUnstartedThreads",
                    "nthreads",
                    "threads",
                    "ngroups",
                    "groups",
                    "nweaks",
                    "weaks");
        }

        @Override
        @SuppressWarnings("removal")
        public @Nullable Object stateOf(Object group) {
            return ((ThreadGroup) group).isDestroyed() ? null : ((ThreadGroup) group).getParent();
        }

        @Override
        public void finish(Object group, Object parent) {
            Jvm.call(ThreadGroup.class, parent, Jvm.VERSION >= 19 ? "synchronizedAddWeak" : "add", group);
        }
    }

    /** The thread of a timer that the image lacks ends after its last task, as it would once the collector had found that timer. */
    private static final class Timers extends Without {
        Timers() {
            super("java.util.Timer");
        }

        @Override
        public Object stateOf(Object timer) {
            return Jvm.get(threadOf(timer), HAS_TIMER);
        }

        @Override
        public void finish(Object timer, Object goesOn) {
            Jvm.set(threadOf(timer), HAS_TIMER, goesOn);
        }

        private static Object threadOf(Object timer) {
            return requireNonNull(Jvm.read(Jvm.field(Timer.class, "thread"), timer));
        }
    }

    /** Each becomes a thread that has not been started, or one that has ended. A pool starts its own. */
    private record Threads(OtherThreads others) implements Adapter {
        @Override
        public List<?> recipeOf(Object object) {
            Thread thread = (Thread) object;
            boolean idle = others.idle().contains(thread);
            Obstacle.require(
                    idle || !thread.isAlive() || thread instanceof ForkJoinWorkerThread,
                    "it refers to the thread \"" + thread.getName() + "\", which is running");
            Obstacle.require(!VirtualThreads.isVirtual(thread), "it refers to a virtual thread");
            return List.of(
                    thread.getName(),
                    Jvm.get(Jvm.VERSION >= 19 ? Jvm.get(thread, "holder") : thread, "stackSize"),
                    thread.isDaemon(),
                    thread.getPriority(),
                    idle || isNew(thread),
                    !idle && thread.isInterrupted());
        }

        @Override
        @SuppressWarnings("ThreadPriorityCheck")
        public Object make(Class<?> type, Recipe recipe) {
            Thread plain = new Thread(null, null, recipe.text(), recipe.number(), false);
            plain.setDaemon(recipe.flag());
            plain.setPriority(recipe.integer());
            if (!recipe.flag()) {
                plain.start();
                while (plain.isAlive()) {
                    Thread.yield();
                }
            }
            if (recipe.flag()) {
                plain.interrupt();
            }
            if (type == Thread.class) {
                return plain;
            }
            Object made = UnsafeApi.allocateInstance(type);
            for (Field field : Thread.class.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())) {
                    Jvm.write(field, made, Jvm.read(field, plain));
                }
            }
            return made;
        }

        @Override
        public boolean copies(Field field) {
            return field.getDeclaringClass() != Thread.class
                    && field.getDeclaringClass() != ForkJoinWorkerThread.class
                    && !field.getName().equals(HAS_TIMER);
        }

        /** Its handler, its class loader, its task, whether to start it, the thread-locals that it has inherited (of an idle one, only its strand), and its group. */
        @Override
        public Object stateOf(Object object) {
            Thread thread = (Thread) object;
            boolean isNew = isNew(thread);
            boolean isService = thread.isAlive() && ServiceThreads.includes(thread);
            List<@Nullable Object> inherited = entriesOf(thread, "inheritableThreadLocals");
            int strand = IntStream.range(0, inherited.size())
                    .filter(at -> inherited.get(at) instanceof Runner)
                    .findFirst()
                    .orElse(-1);
            return new Object[] {
                Jvm.find(thread, "uncaughtExceptionHandler"),
                Jvm.find(thread, "contextClassLoader"),
                isNew || isService ? OtherThreads.taskOf(thread) : null,
                isService,
                (isNew ? inherited : inherited.subList(Math.max(0, strand - 1), strand + 1)).toArray(),
                isNew || others.idle().contains(thread) ? thread.getThreadGroup() : null
            };
        }

        @Override
        public void finish(Object object, Object state) {
            Thread thread = (Thread) object;
            Object[] parts = (Object[]) state;
            Jvm.set(thread, "uncaughtExceptionHandler", parts[0]);
            Jvm.set(thread, "contextClassLoader", parts[1]);
            OtherThreads.setTask(thread, parts[2]);
            Object[] inherited = (Object[]) parts[4];
            for (int i = 0; i < inherited.length; i += 2) {
                put(thread, inherited[i], inherited[i + 1]);
            }
            if (parts[5] instanceof ThreadGroup group) {
                moveTo(group, thread);
            }
        }

        private static void moveTo(ThreadGroup group, Thread unstarted) {
            if (Jvm.VERSION >= 19) {
                Jvm.set(Jvm.get(unstarted, "holder"), "group", group);
            } else {
                Jvm.write(Jvm.field(Thread.class, "group"), unstarted, group);
                Jvm.call(ThreadGroup.class, group, "addUnstarted");
            }
        }

        @Override
        public void start(Object thread, Object state) {
            if ((Boolean) ((Object[]) state)[3]) {
                ((Thread) thread).start();
            }
        }

        private static boolean isNew(Thread thread) {
            return thread.getState() == Thread.State.NEW;
        }
    }
}
