package vmpi.vprotocol.image.rewrite;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import vmpi.vprotocol.capture.hooks.SetUpObjects;
import vmpi.vprotocol.capture.rewrite.Mentions;
import vmpi.vprotocol.classes.ClassWatch;

/**
 * Sees each class of the class path after capture has rewritten it. It adds save points, labels lambdas, readies the class for a restore if
 * there is one, and keeps its bytecode, from which a save learns what the frames hold. Any thread may call it.
 */
public final class ProgramClasses implements ClassFileTransformer {
    private final Map<String, byte[]> classFiles = new ConcurrentHashMap<>();
    private final Map<String, List<ResumedCopy>> copies = new ConcurrentHashMap<>();
    private final Set<String> initialized;
    private final Set<String> failed;
    private final List<FrameId> stack;
    private final Consumer<RuntimeException> onFailedRestore;
    private volatile @Nullable Nearby nearby;
    private volatile @Nullable String directReader;

    /** The classes that the main class leads to. */
    private record Nearby(Set<String> names, CallGraph graph) {}

    /** {@code initialized}, {@code failed} and {@code stack}, outermost first, are empty unless this process restores an image. */
    public ProgramClasses(
            Set<String> initialized,
            Set<String> failed,
            List<FrameId> stack,
            Consumer<RuntimeException> onFailedRestore) {
        this.failed = failed;
        this.initialized = initialized;
        this.stack = stack;
        this.onFailedRestore = onFailedRestore;
    }

    /** The bytecode of a class as it runs, but without what a restore has added. */
    public byte @Nullable [] classFile(Class<?> type) {
        return classFiles.get(type.getName());
    }

    public List<ResumedCopy> copiesIn(Class<?> type) {
        return copies.getOrDefault(type.getName(), List.of());
    }

    /** A class that may read standard input past {@code System.in}, if one has been loaded. */
    public Optional<String> directReaderOfInput() {
        return Optional.ofNullable(directReader);
    }

    @Override
    public byte @Nullable [] transform(
            Module module,
            @Nullable ClassLoader loader,
            @Nullable String internalName,
            @Nullable Class<?> redefined,
            @Nullable ProtectionDomain domain,
            byte[] bytes) {
        if (internalName == null || loader != ClassLoader.getSystemClassLoader() || ClassWatch.isJdks(module)) {
            return null;
        }
        String name = internalName.replace('/', '.');
        if (redefined != null || SetUpObjects.areWanted()) {
            classFiles.remove(name);
            return null;
        }
        byte[] running = withLabels(requireNonNullElse(withSavePoints(bytes, requireNonNull(loader)), bytes));
        classFiles.put(name, running);
        if (initialized.contains(name) || failed.contains(name)) {
            return forRestore(name, running);
        }
        return running == bytes ? null : running;
    }

    private static byte[] withLabels(byte[] bytes) {
        try {
            return LambdaLabeller.label(bytes);
        } catch (RuntimeException tooLargeOrTooNew) {
            return bytes;
        }
    }

    private byte @Nullable [] withSavePoints(byte[] bytes, ClassLoader loader) {
        try {
            ClassReader type = new ClassReader(bytes);
            if (Mentions.ofField(type, "java/io/FileDescriptor", "in")) {
                directReader = type.getClassName().replace('/', '.');
            }
            Nearby known = nearbyFrom(type, loader);
            if (known.names().contains(type.getClassName())) {
                return SavePointAdder.addTo(type, known.graph());
            }
            return CallGraph.usesMpi(type) ? SavePointAdder.addTo(type, new CallGraph(List.of(type))) : null;
        } catch (RuntimeException tooLargeOrTooNew) {
            return null;
        }
    }

    /** The first class that is loaded is the main class. */
    private Nearby nearbyFrom(ClassReader type, ClassLoader loader) {
        Nearby known = nearby;
        if (known == null) {
            List<ClassReader> classes = Mentions.nearby(type, loader);
            Set<String> names = new HashSet<>();
            for (ClassReader each : classes) {
                names.add(each.getClassName());
            }
            known = new Nearby(names, new CallGraph(classes));
            nearby = known;
        }
        return known;
    }

    private byte @Nullable [] forRestore(String name, byte[] classFile) {
        try {
            List<FrameId> frames = stack.stream()
                    .skip(1)
                    .filter(frame -> frame.owner().equals(name))
                    .distinct()
                    .toList();
            RestoredClass restored = new RestoredClass(
                    classFile, frames, stack.get(0).owner().equals(name) ? stack.get(0) : null, failed.contains(name));
            byte[] rewritten = restored.rewrite();
            copies.put(name, restored.copies);
            return rewritten;
        } catch (RuntimeException e) {
            onFailedRestore.accept(e);
            return null;
        }
    }
}
