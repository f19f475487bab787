package vmpi.vprotocol.capture.jdk;

import static java.util.Objects.requireNonNull;

import java.io.FileDescriptor;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.nio.file.WatchKey;
import java.util.Arrays;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import vmpi.error.Surroundings;
import vmpi.memory.OwnWork;
import vmpi.vprotocol.capture.files.Buffers;
import vmpi.vprotocol.capture.files.Mappings;
import vmpi.vprotocol.capture.files.OpenFile;
import vmpi.vprotocol.capture.files.ProgramFiles;

/** What the JDK's rewritten file classes call. It is public only so that they can link to it. */
public final class FileHooks {
    /** The hooked call is to be made as if there were no hook. */
    public static final Object PASS = new Object();

    private static final Descriptors DESCRIPTORS = new Descriptors();
    private static final Wrappers WRAPPERS = new Wrappers(DESCRIPTORS);
    private static volatile @Nullable Dispatcher dispatcher;
    private static @Nullable ProgramFiles programFiles;
    private static @Nullable Substitutes substitutes;
    private static HookSite[] sites = {};

    private FileHooks() {}

    /** Throws a {@link LinkageError} if the JDK lacks what the hooks need. */
    public static void check() {
        Internals.check();
    }

    /** Hooked calls go to {@code files} from now on. Returns the streams around them. */
    public static Buffers connect(
            HookSites known, ProgramFiles files, Scope scope, LongSupplier strand, Instrumentation instrumentation) {
        programFiles = files;
        sites = known.all().toArray(new HookSite[0]);
        substitutes = new Substitutes(known.all());
        dispatcher = new Dispatcher(files, DESCRIPTORS, scope, strand);
        WRAPPERS.start(instrumentation);
        return WRAPPERS;
    }

    public static boolean tracks(int descriptor) {
        return DESCRIPTORS.get(descriptor) != null;
    }

    public static boolean tracks(Object holder) {
        return DESCRIPTORS.of(holder) != null;
    }

    /** Null unless it is one of the program's files. */
    public static @Nullable OpenFile fileOf(FileDescriptor descriptor) {
        return DESCRIPTORS.of(descriptor);
    }

    public static @Nullable OpenFile fileOf(int descriptor) {
        return DESCRIPTORS.get(descriptor);
    }

    /** Makes the copy of a descriptor in an image name its file again. */
    public static void reopen(FileDescriptor descriptor, byte[] description) {
        Internals.setNumber(descriptor, reopen(description));
    }

    /** Returns the number of a new descriptor for a file or folder that an image holds. */
    public static int reopen(byte[] description) {
        OpenFile file = requireNonNull(programFiles).reopen(description);
        try {
            int number = OpenCall.openStandIn(file.mode(), file.isFolder());
            DESCRIPTORS.put(number, file);
            return number;
        } catch (Exception e) {
            throw Surroundings.fault("cannot get a descriptor for " + file.name(), e);
        }
    }

    public static Mappings mappings() {
        return requireNonNull(programFiles).mappings();
    }

    /** The program's listings. It comes after {@link #connect}. */
    public static Listings listings() {
        return requireNonNull(dispatcher).listings;
    }

    /** Stands in for a call of the {@link HookSite} with this index, and returns its result, boxed, or {@link #PASS}. */
    public static @Nullable Object call(int index, @Nullable Object[] values) throws Exception {
        return dispatch(index, values);
    }

    /** The body of a {@link HookSite} that is replaced. */
    public static @Nullable Object callInstead(int index, @Nullable Object[] values) throws Exception {
        Object result = DESCRIPTORS.of(values[0]) == null ? PASS : dispatch(index, values);
        try {
            return PASS.equals(result) ? requireNonNull(substitutes).call(sites[index], values) : result;
        } catch (IOException e) {
            throw asThrownBy(sites[index], e);
        }
    }

    private static @Nullable Object dispatch(int index, @Nullable Object[] values) throws Exception {
        Dispatcher connected = dispatcher;
        OwnWork work = OwnWork.ofThisThread();
        if (connected == null || work.mode() == OwnWork.Mode.VMPI) {
            return PASS;
        }
        OwnWork.Mode before = work.become(OwnWork.Mode.VMPI);
        try {
            return connected.call(sites[index], values, before == OwnWork.Mode.PROGRAM);
        } catch (IOException e) {
            throw asThrownBy(sites[index], e);
        } finally {
            work.become(before);
        }
    }

    /** Called at the end of the constructors that every stream, reader, writer and {@link WatchKey} runs. */
    public static void constructed(Object made) {
        Dispatcher connected = dispatcher;
        if (!(made instanceof WatchKey key)) {
            WRAPPERS.add(made);
        } else if (connected != null && key.watchable() instanceof Path folder) {
            connected.onWatch(folder);
        }
    }

    /** A program may print the trace, which must be the same in a replay, and without protection. */
    private static IOException asThrownBy(HookSite site, IOException thrown) {
        StackTraceElement[] trace = new Throwable().getStackTrace();
        int own = 0;
        while (trace[own].getClassName().equals(FileHooks.class.getName())) {
            own++;
        }
        trace = Arrays.copyOfRange(trace, site.isReplaced() ? own : own - 1, trace.length);
        trace[0] = site.frame();
        thrown.setStackTrace(trace);
        return thrown;
    }
}
