package vmpi.vprotocol.capture.hooks;

import java.lang.instrument.Instrumentation;
import org.jspecify.annotations.Nullable;

/**
 * The classes that had a hash before the hook was in place. They must keep it, since the JDK's own tables may hold them.
 * The JVM gives out the same hashes in each process for as long as each does the same, which it does up to there.
 */
final class EarlyClasses {
    private final Instrumentation instrumentation;

    /** By hash, with linear probing. The JDK's identity map would call the hook in turn. */
    private volatile @Nullable Class<?> @Nullable [] table;

    EarlyClasses(Instrumentation instrumentation) {
        this.instrumentation = instrumentation;
    }

    /** The first call, which must come from the hook, decides which they are. */
    boolean includes(Class<?> type) {
        @Nullable Class<?>[] known = table;
        known = known == null ? survey() : known;
        return known[placeOf(type, known)] != null || type.isPrimitive();
    }

    private synchronized @Nullable Class<?>[] survey() {
        @Nullable Class<?>[] found = table;
        if (found == null) {
            Class<?>[] loaded = instrumentation.getAllLoadedClasses();
            found = new Class<?>[4 * Integer.highestOneBit(loaded.length)];
            for (Class<?> type : loaded) {
                if (Headers.hashIn(Headers.of(type)) != Headers.NO_HASH) {
                    found[placeOf(type, found)] = type;
                }
            }
            table = found;
        }
        return found;
    }

    private static int placeOf(Class<?> type, @Nullable Class<?>[] classes) {
        int mask = classes.length - 1;
        int place = System.identityHashCode(type) & mask;
        while (classes[place] != null && classes[place] != type) {
            place = (place + 1) & mask;
        }
        return place;
    }
}
