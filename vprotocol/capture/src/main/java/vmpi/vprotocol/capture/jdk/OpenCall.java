package vmpi.vprotocol.capture.jdk;

import java.io.FileOutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.capture.files.OpenFile;
import vmpi.vprotocol.capture.files.Opening;
import vmpi.vprotocol.capture.files.ProgramFiles;

/** A hooked call that opens a file, for a stream or for a channel. */
final class OpenCall implements Opening {
    private static final Path NOTHING = Path.of("/dev/null");
    private static final Path ANY_FOLDER = Path.of("/");

    /** The bits of a {@code RandomAccessFile}'s mode. */
    private static final int READ_ONLY = 1;

    private static final int SYNCHRONOUS = 4 | 8;

    private final PathCall call;
    private final Mode mode;
    private int number = -1;

    OpenCall(PathCall call, Mode mode) {
        this.call = call;
        this.mode = mode;
    }

    static Mode modeOf(HookSite site, @Nullable Object[] values) {
        if (site.operation == FileOperation.OPEN) {
            return ofFlags((int) DataCalls.number(values, site.arguments.length()));
        } else if (values[0] instanceof FileOutputStream) {
            boolean appends = Boolean.TRUE.equals(values[2]);
            return new Mode(false, true, appends, true, false, !appends, false);
        }
        long bits = values[0] instanceof RandomAccessFile ? DataCalls.number(values, 2) : READ_ONLY;
        boolean writes = (bits & READ_ONLY) == 0;
        return new Mode(true, writes, false, writes, false, false, (bits & SYNCHRONOUS) != 0);
    }

    /** Returns what the hooked method does. */
    @Nullable
    Object make(ProgramFiles files, Descriptors descriptors, boolean logged) throws Exception {
        OpenFile file;
        try {
            file = files.open(call.name(), this, logged);
        } catch (Failure failure) {
            return call.result(failure.answer());
        }
        if (file == null && number < 0) {
            return FileHooks.PASS;
        }
        if (file != null) {
            number = number < 0 ? openStandIn(file) : number;
            descriptors.put(number, file);
        }
        return call.site.result(number);
    }

    @Override
    public Mode mode() {
        return mode;
    }

    @Override
    public int caller() {
        return call.site.caller;
    }

    @Override
    public Real open() throws Failure {
        try {
            Object result = call.make();
            number = Internals.numberOf(result == null ? call.values[0] : result);
            return Internals.view(number);
        } catch (Exception e) {
            throw new Failure(Results.failure(e));
        }
    }

    static int openStandIn(Mode mode, boolean isFolder) throws Exception {
        int access = !mode.writes() ? 0 : mode.reads() ? Internals.O_RDWR : Internals.O_WRONLY;
        return Internals.open(isFolder ? ANY_FOLDER : NOTHING, access);
    }

    private int openStandIn(OpenFile file) throws Exception {
        if (call.site.operation == FileOperation.OPEN) {
            return openStandIn(mode, file.isFolder());
        }
        @Nullable Object[] values = call.values.clone();
        values[1] = NOTHING.toString();
        call.site.invoke(values);
        return Internals.numberOf(values[0]);
    }

    private static Mode ofFlags(int flags) {
        return new Mode(
                (flags & Internals.O_WRONLY) == 0,
                (flags & (Internals.O_WRONLY | Internals.O_RDWR)) != 0,
                (flags & Internals.O_APPEND) != 0,
                (flags & Internals.O_CREAT) != 0,
                (flags & Internals.O_EXCL) != 0,
                (flags & Internals.O_TRUNC) != 0,
                (flags & Internals.O_SYNC) != 0);
    }
}
