package programs.everyday;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.time.DayOfWeek;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import vmpi.Checkpoint;

/** Orders and numbers that depend on the JVM's salt or on identity hashes. */
@SuppressWarnings("ArrayToString")
final class Orders {
    private enum Metal {
        IRON,
        NICKEL,
        COBALT {},
        TIN,
        ZINC,
        LEAD
    }

    private record Alloy(Metal metal, Class<?> type) {}

    private record Colliding(int number) {
        @Override
        public int hashCode() {
            return 0;
        }
    }

    private static class Node implements Serializable {
        private static final long serialVersionUID = 1;

        final int number;

        Node(int number) {
            this.number = number;
        }

        @Override
        public String toString() {
            return String.valueOf(number);
        }
    }

    private static final class Member {
        synchronized int join() {
            return hashCode();
        }
    }

    /** First used after the set-up. */
    private static final class Late {
        static final Object KEY = new Object();
    }

    private Orders() {}

    static void addTo(Map<String, Callable<Object>> cases) {
        List<Node> ofTheSetUp = made(Node::new);
        cases.put("Set.of", () -> List.of(Set.of("a", "b"), Set.of("a", "b", "c", "d", "e", "f", "g")));
        cases.put("Map.of", () -> Map.of("Fe", 1, "Ni", 2, "Cr", 3, "Mn", 4, "Co", 5));
        cases.put("enums", () -> new HashSet<>(List.of(Metal.values())));
        cases.put("the JDK's enums", () -> List.of(DayOfWeek.MONDAY.hashCode(), TimeUnit.SECONDS.hashCode()));
        cases.put("classes", Orders::hashesOfClasses);
        cases.put("records", () -> new Alloy(Metal.TIN, Node.class).hashCode());
        cases.put("new objects", () -> new HashSet<>(made(Node::new)));
        cases.put("objects of the set-up", () -> new HashSet<>(ofTheSetUp));
        List<Set<Node>> saved = new ArrayList<>(List.of(new HashSet<>(made(Node::new))));
        Checkpoint.protect("nodes", () -> saved.get(0), nodes -> saved.set(0, nodes));
        cases.put("saved objects", () -> {
            saved.get(0).add(new Node(saved.get(0).size()));
            return saved.get(0).stream()
                    .mapToLong(node -> node.hashCode() * (node.number + 1L))
                    .sum();
        });
        cases.put("a static object", () -> Late.KEY);
        cases.put("IdentityHashMap", () -> keys(new IdentityHashMap<>(), made(Node::new)));
        cases.put("WeakHashMap", () -> keys(new WeakHashMap<>(), ofTheSetUp));
        cases.put("ConcurrentHashMap", () -> keys(new ConcurrentHashMap<>(), made(Node::new)));
        cases.put("collisions", () -> keys(new HashMap<>(256), made(Colliding::new)));
        cases.put("toString", () -> List.of(new Object(), new int[0].toString(), new StringBuilder().hashCode()));
        cases.put(
                "identityHashCode",
                () -> Stream.of(new Object()).map(System::identityHashCode).toList());
        cases.put("locked", () -> new Member().join());
        cases.put("in a synchronized block", () -> hashWhileLocked(new Node(1), false));
        cases.put("after a wait", () -> hashWhileLocked(new Node(2), true));
        cases.put("serialised first", () -> new HashSet<>(serialized(made(Node::new))));
        cases.put(
                "compiled",
                () -> IntStream.range(0, 50_000)
                        .map(i -> new Node(i).hashCode())
                        .sum());
    }

    /** A wait gives the object a monitor. */
    @SuppressWarnings("WaitNotInLoop")
    private static List<Integer> hashWhileLocked(Object object, boolean waits) throws InterruptedException {
        int inside;
        synchronized (object) {
            if (waits) object.wait(1);
            inside = object.hashCode();
        }
        return List.of(inside, object.hashCode());
    }

    private static List<Integer> hashesOfClasses() {
        return Stream.of(
                        Node.class,
                        Metal.class,
                        Object.class,
                        String.class,
                        Integer.class,
                        Long.class,
                        Double.class,
                        Float.class,
                        Boolean.class,
                        int.class,
                        double.class,
                        long[].class,
                        double[].class,
                        List.class,
                        Map.class,
                        ArrayList.class,
                        Runnable.class,
                        java.nio.file.Path.class,
                        java.math.BigDecimal.class,
                        java.util.UUID.class,
                        java.sql.Date.class)
                .map(Object::hashCode)
                .toList();
    }

    private static <T> List<T> made(IntFunction<T> maker) {
        return IntStream.range(0, 20).mapToObj(maker).toList();
    }

    private static <T> String keys(Map<T, Boolean> map, Collection<T> keys) {
        keys.forEach(key -> map.put(key, true));
        return map.keySet().toString();
    }

    private static <T> T serialized(T value) throws IOException {
        try (ObjectOutputStream out = new ObjectOutputStream(new ByteArrayOutputStream())) {
            out.writeObject(value);
        }
        return value;
    }
}
