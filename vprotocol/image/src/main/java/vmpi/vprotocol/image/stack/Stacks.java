package vmpi.vprotocol.image.stack;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.image.hooks.Resumption;
import vmpi.vprotocol.image.hooks.SavePoints;
import vmpi.vprotocol.image.jvm.Jvm;
import vmpi.vprotocol.image.jvm.Obstacle;
import vmpi.vprotocol.image.rewrite.FrameId;
import vmpi.vprotocol.image.rewrite.FrameLayout;
import vmpi.vprotocol.image.rewrite.ProgramClasses;
import vmpi.vprotocol.image.rewrite.ResumedCopy;

/** Saves and resumes the stack of one thread. It remembers what it has learnt of each call. */
public final class Stacks {
    /** A resumed frame takes more room than the original, and the stack must not overflow. */
    private static final int MOST_FRAMES = 1000;

    /** The JDK's classes that only pass a call on, and vmpi's that keep all of a call's state on the heap. Capture leaves both as they are. */
    private static final Set<String> PACKAGES = Set.of(
            "java.util",
            "java.util.stream",
            "java.util.function",
            "mpi",
            "vmpi.coll",
            "vmpi.comm",
            "vmpi.request",
            "vmpi.window");

    private static final List<String> CLASSES = List.of(
            "java.lang.Iterable",
            "java.util.concurrent.ConcurrentHashMap",
            "java.util.concurrent.CopyOnWriteArrayList",
            "vmpi.pml.Gate",
            "vmpi.vprotocol.image.Trial");

    /** As in {@link FrameId}, the two methods are written out to keep the first save short. */
    private record Call(Class<?> owner, String method, String descriptor, int offset) {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Call call
                    && owner == call.owner
                    && offset == call.offset
                    && method.equals(call.method)
                    && descriptor.equals(call.descriptor);
        }

        @Override
        public int hashCode() {
            return 31 * method.hashCode() + offset;
        }
    }

    private final ProgramClasses classes;
    private final Map<Call, FrameLayout> layouts = new HashMap<>();
    private final Map<Class<?>, ResumedCopy> standalone = new HashMap<>();

    public Stacks(ProgramClasses classes) {
        this.classes = classes;
    }

    /**
     * The calling thread's frames, outermost first, from {@code main} to the caller of the save point. Throws {@link
     * Obstacle}.
     */
    public List<SavedFrame> fromMain() {
        List<LiveFrame> live = between(SavePoints.class, type -> !type.getName().equals("vmpi.mpj.Starter"));
        StackWalker.StackFrame first = live.get(0).frame;
        boolean isMain = Jvm.isOfProgram(first.getDeclaringClass())
                && first.getMethodName().equals("main")
                && first.getDescriptor().equals("([Ljava/lang/String;)V");
        Obstacle.require(isMain, "MPI is not called from within a static main(String[])");
        Obstacle.require(
                Modifier.isStatic(requireNonNull(
                                Jvm.reflect(() -> first.getDeclaringClass().getDeclaredMethod("main", String[].class)))
                        .getModifiers()),
                "its main method is not static");
        return read(live);
    }

    /** The frames from the outermost in {@code bottom} to the caller of the outermost in {@code top}. */
    public List<SavedFrame> from(Class<?> bottom, Class<?> top) {
        return read(between(top, bottom::equals));
    }

    /** Takes each frame's values from {@code roots}, where {@link SavedFrame#addTo} has put them. */
    public List<Resumption.Step> steps(List<FrameId> stack, Iterator<@Nullable Object> roots) {
        Map<FrameId, FrameLayout> known = new HashMap<>();
        List<SavedFrame> frames = new ArrayList<>();
        for (FrameId id : stack) {
            frames.add(SavedFrame.from(known.computeIfAbsent(id, this::layoutOf), roots));
        }
        List<Resumption.Step> steps = new ArrayList<>();
        for (int i = 0; i < frames.size(); i++) {
            SavedFrame frame = frames.get(i);
            MethodType type = MethodType.methodType(frame.layout().result());
            MethodHandle callee =
                    i + 1 < frames.size() ? entryOf(frames.get(i + 1)).asType(type) : MethodHandles.empty(type);
            steps.add(new Resumption.Step(
                    frame.references(), frame.bits(), frame.layout().reflects() ? asReflected(callee) : callee));
        }
        return steps;
    }

    /** The method that resumes a frame. It takes no arguments. */
    public MethodHandle entryOf(SavedFrame frame) {
        FrameId id = frame.layout().id();
        Class<?> owner = Jvm.type(id.owner());
        MethodHandles.Lookup lookup = Jvm.isOfProgram(owner) ? Jvm.lookupIn(owner) : defineStandalone(owner, id);
        ResumedCopy copy = Jvm.isOfProgram(owner)
                ? classes.copiesIn(owner).stream()
                        .filter(each ->
                                each.original().equals(id) && each.descriptor().contains("Resumption"))
                        .findFirst()
                        .orElseThrow()
                : requireNonNull(standalone.get(lookup.lookupClass()));
        MethodType type = MethodType.fromMethodDescriptorString(copy.descriptor(), null);
        MethodHandle entry = requireNonNull(Jvm.reflect(() -> frame.layout().needsReceiver()
                ? lookup.findVirtual(owner, copy.name(), type).bindTo(frame.references()[0])
                : lookup.findStatic(lookup.lookupClass(), copy.name(), type)));
        @Nullable Object[] arguments = new Object[type.parameterCount()];
        Arrays.fill(arguments, 1, arguments.length, 0);
        return MethodHandles.insertArguments(entry, 0, arguments);
    }

    private List<LiveFrame> between(Class<?> top, Predicate<Class<?>> mayBeBottom) {
        List<LiveFrame> all = new ArrayList<>(LiveFrame.all(8 * MOST_FRAMES));
        Obstacle.require(all.size() < 8 * MOST_FRAMES, "its stack is too deep");
        Collections.reverse(all);
        List<LiveFrame> frames = all.stream()
                .filter(each -> !passesOn(each.frame.getDeclaringClass()))
                .dropWhile(each -> !mayBeBottom.test(each.frame.getDeclaringClass()))
                .takeWhile(each -> each.frame.getDeclaringClass() != top)
                .toList();
        Obstacle.require(frames.size() <= MOST_FRAMES, "its stack has more than " + MOST_FRAMES + " frames");
        return frames;
    }

    /** {@link Method#invoke} wraps whatever its method throws. */
    private static MethodHandle asReflected(MethodHandle callee) {
        MethodHandle wrap = requireNonNull(Jvm.reflect(() -> MethodHandles.publicLookup()
                .findConstructor(InvocationTargetException.class, MethodType.methodType(void.class, Throwable.class))));
        MethodHandle rethrow = MethodHandles.throwException(Object.class, InvocationTargetException.class);
        return MethodHandles.catchException(callee, Throwable.class, MethodHandles.filterReturnValue(wrap, rethrow));
    }

    /** The frames of lambdas' classes, method handles and reflection only adapt arguments and results, as a step does. */
    private boolean passesOn(Class<?> type) {
        return type.getPackageName().equals("java.lang.invoke")
                || type.getPackageName().equals("jdk.internal.reflect")
                || type == Method.class
                || (type.isHidden() && type.getName().contains("$$Lambda"));
    }

    private List<SavedFrame> read(List<LiveFrame> live) {
        List<SavedFrame> frames = new ArrayList<>();
        String called = "";
        for (LiveFrame each : live) {
            FrameLayout layout = layoutOf(each.frame);
            boolean isConstructor = layout.id().method().equals("<init>");
            Obstacle.require(
                    isConstructor == called.equals("<init>"), "MPI is called through a reference to " + layout.id());
            frames.add(each.read(layout));
            called = layout.callee();
        }
        return frames;
    }

    private FrameLayout layoutOf(StackWalker.StackFrame frame) {
        Call call = new Call(
                frame.getDeclaringClass(), frame.getMethodName(), frame.getDescriptor(), frame.getByteCodeIndex());
        return layouts.computeIfAbsent(call, this::analyse);
    }

    private FrameLayout analyse(Call call) {
        Obstacle.require(
                !call.method().equals("<clinit>"),
                "the initialiser of " + call.owner().getName() + " is running");
        Optional<ResumedCopy> copy = Optional.ofNullable(standalone.get(call.owner()))
                .or(() -> classes.copiesIn(call.owner()).stream()
                        .filter(each -> each.name().equals(call.method())
                                && each.descriptor().equals(call.descriptor()))
                        .findFirst());
        if (copy.isPresent()) {
            return layoutOf(copy.get().frameAt(call.offset()));
        }
        byte[] classFile = classFileOf(call.owner());
        FrameLayout layout = FrameLayout.atOffset(classFile, call.method(), call.descriptor(), call.offset());
        if (!Jvm.isOfProgram(call.owner())) {
            ResumedCopy.standalone(classFile, layout.id());
        }
        return layout;
    }

    private FrameLayout layoutOf(FrameId id) {
        return FrameLayout.atSite(classFileOf(Jvm.type(id.owner())), id);
    }

    private MethodHandles.Lookup defineStandalone(Class<?> owner, FrameId id) {
        ResumedCopy.Standalone made = ResumedCopy.standalone(classFileOf(owner), id);
        MethodHandles.Lookup lookup = requireNonNull(Jvm.reflect(() -> Jvm.lookupIn(owner)
                .defineHiddenClass(made.classFile(), true, MethodHandles.Lookup.ClassOption.NESTMATE)));
        standalone.put(lookup.lookupClass(), made.copy());
        return lookup;
    }

    private byte[] classFileOf(Class<?> type) {
        Obstacle.require(!Proxy.isProxyClass(type), "MPI is called through a proxy");
        byte[] ofProgram = Jvm.isOfProgram(type) ? classes.classFile(type) : null;
        if (ofProgram != null) {
            return ofProgram;
        }
        boolean listed = type.getClassLoader() == null
                && (PACKAGES.contains(type.getPackageName()) || CLASSES.stream().anyMatch(type.getName()::startsWith));
        Obstacle.require(listed && !type.isHidden(), "MPI is called from within " + type.getName());
        try (InputStream file =
                ClassLoader.getSystemResourceAsStream(type.getName().replace('.', '/') + ".class")) {
            return requireNonNull(file).readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
