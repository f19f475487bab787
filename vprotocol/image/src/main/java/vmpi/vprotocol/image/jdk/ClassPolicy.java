package vmpi.vprotocol.image.jdk;

import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import vmpi.memory.SpareMemory;
import vmpi.pml.PmlMessage;
import vmpi.vprotocol.image.heap.Adapter;
import vmpi.vprotocol.image.heap.Catalog;
import vmpi.vprotocol.image.jvm.Jvm;
import vmpi.vprotocol.image.jvm.Obstacle;

/** Decides how a class is saved. The program's classes are copied; the JDK's and vmpi's only if they are {@linkplain ListedClasses listed}. */
public final class ClassPolicy implements Catalog.Policy {
    private final Map<String, Adapter> adapters = new HashMap<>();

    public ClassPolicy(OtherThreads threads, Logging logging, Supplier<Stream<Class<?>>> loadedClasses) {
        new ClassValues(loadedClasses).addTo(adapters);
        ValueAdapters.addTo(adapters);
        CleanerAdapters.addTo(adapters);
        ReflectionAdapters.addTo(adapters);
        MemoryAdapters.addTo(adapters);
        FileAdapters.addTo(adapters);
        JarAdapters.addTo(adapters);
        ZlibAdapters.addTo(adapters);
        ModuleAdapters.addTo(adapters);
        ThreadAdapters.addTo(adapters, threads);
        PoolAdapters.addTo(adapters, threads);
        logging.addTo(adapters);
    }

    /** The two APIs keep the predefined handles in statics, which are saved like the program's. */
    public static boolean hasSavedStatics(Class<?> type) {
        return Jvm.isOfProgram(type)
                || type.getPackageName().equals("mpi")
                || type.getPackageName().equals("mpjbuf");
    }

    @Override
    public @Nullable Adapter adapterFor(Class<?> type) {
        if (SpareMemory.class.isAssignableFrom(type)) {
            return new Remake<>(SpareMemory.class, spare -> List.of(), recipe -> Jvm.construct(type));
        }
        Class<?> inherited = type.isHidden() || Proxy.isProxyClass(type) ? type.getSuperclass() : type;
        for (Class<?> owner = inherited; owner != null; owner = owner.getSuperclass()) {
            Adapter adapter = adapters.get(owner.getName());
            if (adapter != null) {
                return adapter;
            }
        }
        for (Class<?> owner = inherited; owner != null; owner = owner.getSuperclass()) {
            if (!Jvm.isOfProgram(owner) && !ListedClasses.areCopied(owner)) {
                throw new Obstacle(describe(type, owner));
            }
        }
        return null;
    }

    /** {@code refused} is the class, or one of its superclasses. */
    private static String describe(Class<?> type, Class<?> refused) {
        String name = refused.getName();
        if (name.contains("Socket")) {
            return "it holds a socket";
        } else if (Process.class.isAssignableFrom(type)) {
            return "it holds a child process";
        } else if (PmlMessage.class.isAssignableFrom(type)) {
            return "it holds a message that a matched probe has taken";
        }
        return "no image can hold a " + name;
    }
}
