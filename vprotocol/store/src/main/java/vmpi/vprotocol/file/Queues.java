package vmpi.vprotocol.file;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.function.Supplier;
import net.openhft.chronicle.core.shutdown.PriorityHook;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.RollCycles;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueue;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueueBuilder;
import vmpi.vprotocol.store.Archive;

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

    /** The file grows by this much. It always extends a quarter of this beyond the start of its last document. */
    private static final long CHUNK_BYTES = 16L * Archive.MAX_DOCUMENT_BYTES;

    /**
     * Every eighth document is indexed. The index that a new queue starts with then lasts for 32,768 documents. A further
     * one would be written through the mapping, which on a full disk is a SIGBUS.
     */
    private static final int INDEX_SPACING = 8;

    private static boolean loaded;

    private Queues() {}

    static ChronicleQueue create(Path folder) {
        return quietly(() -> {
            SingleChronicleQueue queue = configure(SingleChronicleQueueBuilder.binary(folder))
                    .blockSize(CHUNK_BYTES)
                    .indexSpacing(INDEX_SPACING)
                    .build();
            queue.storeForCycle(0, 0, true, null).close();
            return queue;
        });
    }

    /** The queue's clock stands at zero, so that it never rolls by time, and a document's index counts from 0. */
    static SingleChronicleQueueBuilder configure(SingleChronicleQueueBuilder builder) {
        return builder.rollCycle(RollCycles.FAST_DAILY).timeProvider(() -> 0);
    }

    /** Every queue is opened inside this, since any may be the one that loads Chronicle. */
    static synchronized <T> T quietly(Supplier<T> opening) {
        Properties properties = System.getProperties();
        Map<String, Object> displaced = new HashMap<>();
        if (!loaded) {
            QUIET.forEach((name, value) -> displaced.put(name, properties.put(name, value)));
        }
        try {
            if (!loaded) {
                keepFromAddingShutdownHook();
            }
            T opened = opening.get();
            loaded = true;
            return opened;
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
