package vmpi.vprotocol.image.jdk;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import vmpi.vprotocol.image.heap.Adapter;
import vmpi.vprotocol.image.jvm.Jvm;
import vmpi.vprotocol.image.jvm.Mismatch;
import vmpi.vprotocol.image.jvm.Obstacle;

/** For objects of the JDK's other modules. They go by name, since a JDK may lack those. */
final class ModuleAdapters {
    private static final String FACTORY = "java.lang.management.ManagementFactory";
    private static final String COLOR_SPACE = "java.awt.color.ColorSpace";

    /** The numbers of the colour spaces of which the JDK has one each. */
    private static final List<Integer> COLOR_SPACES = List.of(1000, 1003, 1004, 1001, 1002);

    private ModuleAdapters() {}

    static void addTo(Map<String, Adapter> adapters) {
        Map.of(
                        "ThreadImpl", "getThreadMXBean",
                        "MemoryImpl", "getMemoryMXBean",
                        "RuntimeImpl", "getRuntimeMXBean",
                        "BaseOperatingSystemImpl", "getOperatingSystemMXBean",
                        "ClassLoadingImpl", "getClassLoadingMXBean",
                        "CompilationImpl", "getCompilationMXBean")
                .forEach((type, getter) -> adapters.put(
                        "sun.management." + type,
                        new Remake<>(Object.class, bean -> List.of(), recipe -> beans(getter))));
        Map.of("MemoryManagerImpl", "getMemoryManagerMXBeans", "MemoryPoolImpl", "getMemoryPoolMXBeans")
                .forEach((type, getter) -> adapters.put(
                        "sun.management." + type,
                        new Remake<>(
                                Object.class,
                                bean -> List.of(Jvm.get(bean, "name")),
                                recipe -> named(getter, recipe.text()))));
        adapters.put(
                COLOR_SPACE,
                new Remake<>(Object.class, ModuleAdapters::describe, recipe -> colorSpace(recipe.integer())));
        new Without("java.awt.image.ColorModel", "pData").addTo(adapters);
    }

    private static Object beans(String getter) {
        return requireNonNull(Jvm.call(Jvm.type(FACTORY), null, getter));
    }

    private static Object named(String getter, String name) {
        return ((List<?>) beans(getter))
                .stream()
                        .filter(bean -> name.equals(Jvm.get(bean, "name")))
                        .findFirst()
                        .orElseThrow(() -> new Mismatch("this JVM's collector has no \"" + name + "\""));
    }

    private static List<?> describe(Object space) {
        return List.of(COLOR_SPACES.stream()
                .filter(number -> colorSpace(number).equals(space))
                .findFirst()
                .orElseThrow(() -> new Obstacle("it holds a colour space of its own")));
    }

    private static Object colorSpace(int number) {
        return requireNonNull(Jvm.call(Jvm.type(COLOR_SPACE), null, "getInstance", number));
    }
}
