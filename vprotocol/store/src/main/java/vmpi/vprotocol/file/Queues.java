package vmpi.vprotocol.file;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import net.openhft.chronicle.core.shutdown.PriorityHook;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.RollCycles;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueue;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueueBuilder;

/** Makes Chronicle queues that keep to themselves: no announcement, no thread, and no properties from a stray file. */
final class Queues {
    /** Chronicle reads these once, as it loads. They are then withdrawn, since the program may bring its own copy. */
    private static final Map<String, String> QUIET = Map.of(
            "system.properties", "vmpi-loads-no-such-file",
            "chronicle.announcer.disable", "true",
            "chronicle.analytics.disable", "true",
            "chronicle.disk.monitor.disable", "true",
            "background.releaser", "false",
            "disable.resource.warning", "true",
            "jvm.resource.tracing", "false");

    private static boolean loaded;

    private Queues() {}

    static synchronized ChronicleQueue create(Path folder, long chunkBytes) {
        Properties properties = System.getProperties();
        Map<String, Object> displaced = new HashMap<>();
        if (!loaded) {
            QUIET.forEach((name, value) -> displaced.put(name, properties.put(name, value)));
        }
        try {
            if (!loaded) {
                keepFromAddingShutdownHook();
            }
            SingleChronicleQueue queue = SingleChronicleQueueBuilder.binary(folder)
                    .rollCycle(RollCycles.FAST_DAILY)
                    .timeProvider(() -> 0)
                    .blockSize(chunkBytes)
                    .build();
            queue.storeForCycle(0, 0, true, null).close();
            loaded = true;
            return queue;
        } finally {
            displaced.forEach((name, value) -> properties.compute(name, (key, ours) -> value));
        }
    }

    /**
     * Chronicle adds one as it loads, which fails if the JVM is shutting down already: {@code mpirun} moves logs after an
     * interrupt, and a program's own hooks write files. It adds none if it believes that it has.
     */
    private static void keepFromAddingShutdownHook() {
        try {
            Constructor<PriorityHook> constructor = PriorityHook.class.getDeclaredConstructor();
            Field registered = PriorityHook.class.getDeclaredField("registeredHook");
            constructor.setAccessible(true);
            registered.setAccessible(true);
            registered.set(null, constructor.newInstance());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
