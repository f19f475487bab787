package vmpi.vprotocol.image;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import vmpi.jit.DontInline;
import vmpi.vprotocol.image.heap.Constants;
import vmpi.vprotocol.image.jdk.ClassPolicy;
import vmpi.vprotocol.image.jdk.ListedClasses;
import vmpi.vprotocol.image.jvm.Jvm;

/** Goes through the JVM's classes at each save. There are thousands, so it looks again only at those that may have changed. */
final class LoadedClasses {
    private final Instrumentation instrumentation;
    private final Constants constants;

    private Class<?>[] known = {};
    private boolean[] settled = {};

    LoadedClasses(Instrumentation instrumentation, Constants constants) {
        this.instrumentation = instrumentation;
        this.constants = constants;
    }

    /** As of the last {@link #sort}. */
    Stream<Class<?>> all() {
        return Stream.of(known);
    }

    /** Learns the constants of the classes that have been initialised, and returns those whose statics are saved. */
    List<Class<?>> sort() {
        Class<?>[] loaded = instrumentation.getAllLoadedClasses();
        boolean[] nowSettled = new boolean[loaded.length];
        List<Class<?>> withStatics = new ArrayList<>();
        // The JVM lists them in the same order each time, with new ones in between. If not, more are looked at.
        for (int i = 0, next = 0; i < loaded.length; i++) {
            boolean wasSettled = next < known.length && known[next] == loaded[i] && settled[next++];
            nowSettled[i] = wasSettled
                    || loaded[i].isArray()
                    || (Jvm.isInitialized(loaded[i]) && settle(loaded[i], withStatics));
        }
        known = loaded;
        settled = nowSettled;
        return withStatics;
    }

    /** Takes a class that has been initialised, and returns whether no later save need look at it. */
    @DontInline
    private boolean settle(Class<?> type, List<Class<?>> withStatics) {
        if (type.isHidden() || Proxy.isProxyClass(type)) {
            return true;
        } else if (ClassPolicy.hasSavedStatics(type)) {
            withStatics.add(type);
            return false;
        } else if (ListedClasses.hasConstants(type)) {
            constants.learn(type);
        }
        return true;
    }
}
