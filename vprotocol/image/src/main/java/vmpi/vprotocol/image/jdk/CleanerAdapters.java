package vmpi.vprotocol.image.jdk;

import java.lang.ref.Cleaner;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.image.heap.Adapter;
import vmpi.vprotocol.image.heap.Recipe;
import vmpi.vprotocol.image.jvm.Jvm;

/** For the program's cleaners, and the actions that it has registered with them. */
final class CleanerAdapters {
    private static final String CLEANABLE = "jdk.internal.ref.CleanerImpl$PhantomCleanableRef";

    private CleanerAdapters() {}

    static void addTo(Map<String, Adapter> adapters) {
        Cleanables actions = new Cleanables();
        adapters.put(Cleaner.class.getName(), new Cleaners(actions));
        adapters.put(CLEANABLE, actions);
    }

    /** Its state is its actions, to which a program need keep no reference, and those that have been restored. */
    private record Cleaners(Cleanables restored) implements Adapter.Remade {
        @Override
        public Object make(Class<?> type, Recipe recipe) {
            return Cleaner.create();
        }

        @Override
        public Object stateOf(Object cleaner) {
            return Stream.of(cleaner, restored.cleaner)
                    .filter(Objects::nonNull)
                    .flatMap(each -> actionsOf(each).stream())
                    .filter(each -> each.getClass().getName().equals(CLEANABLE))
                    .toArray();
        }

        private static List<Object> actionsOf(Object cleaner) {
            Object inner = Jvm.get(cleaner, "impl");
            return Jvm.has(inner.getClass(), "activeList")
                    ? inArrays(Jvm.get(inner, "activeList"))
                    : inRing(Jvm.get(inner, "phantomCleanableList"));
        }

        @SuppressWarnings("ReferenceEquality")
        private static List<Object> inRing(Object list) {
            List<Object> all = new ArrayList<>();
            synchronized (list) {
                for (Object each = Jvm.get(list, "next"); each != list; each = Jvm.get(each, "next")) {
                    all.add(each);
                }
            }
            return all;
        }

        private static List<Object> inArrays(Object list) {
            List<Object> all = new ArrayList<>();
            synchronized (list) {
                for (Object node = Jvm.get(list, "head"); node != null; node = Jvm.find(node, "next")) {
                    Arrays.stream((Object[]) Jvm.get(node, "arr"))
                            .filter(Objects::nonNull)
                            .forEach(all::add);
                }
            }
            return all;
        }
    }

    /** An action is registered anew, with a cleaner of vmpi's. */
    private static final class Cleanables implements Adapter.Remade {
        private @Nullable Cleaner cleaner;

        @Override
        public Object stateOf(Object cleanable) {
            return new Object[] {Jvm.find(cleanable, "referent"), Jvm.get(cleanable, "action")};
        }

        @Override
        public Object make(Class<?> type, Recipe recipe) {
            cleaner = cleaner == null ? Cleaner.create() : cleaner;
            return cleaner.register(this, () -> {});
        }

        @Override
        public void finish(Object cleanable, Object state) {
            Object[] parts = (Object[]) state;
            if (parts[0] == null) {
                ((Cleaner.Cleanable) cleanable).clean();
            } else {
                Jvm.set(cleanable, "action", parts[1]);
                Jvm.set(cleanable, "referent", parts[0]);
            }
        }
    }
}
