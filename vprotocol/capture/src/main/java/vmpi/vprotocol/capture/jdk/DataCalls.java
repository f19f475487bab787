package vmpi.vprotocol.capture.jdk;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;
import vmpi.memory.NioBuffers;
import vmpi.vprotocol.capture.files.Answer;
import vmpi.vprotocol.capture.files.FileName;
import vmpi.vprotocol.capture.files.Mappings;
import vmpi.vprotocol.capture.files.OpenFile;
import vmpi.vprotocol.capture.files.Opening;

/** The hooked calls on an open file. */
final class DataCalls {
    /** A longer write is made in pieces, so that no buffer grows with it. */
    private static final int WRITTEN_PIECE_BYTES = 256 << 10;

    /**
     * A read has shorter pieces. From 128 KiB on, malloc puts the JDK's buffer 16 bytes into a page, and AMD's processors
     * copy to such an address several times more slowly.
     */
    private static final int READ_PIECE_BYTES = 64 << 10;

    /** Other processes' appends may come between two pieces, so an append has longer ones. */
    private static final int APPENDED_PIECE_BYTES = 16 << 20;

    private static final int MAP_READ_WRITE = 1;
    private static final int MAP_PRIVATE = 2;
    private static final int VECTOR_ENTRY_BYTES = 16;
    private static final ByteBuffer WINDOW = NioBuffers.window();

    private DataCalls() {}

    /** A call that must fail or do nothing is passed to the JDK: the stand-in descriptor gives the same answer. */
    static @Nullable Object call(HookSite site, OpenFile file, @Nullable Object[] values) throws Exception {
        Opening.Mode mode = file.mode();
        return switch (site.operation) {
            case READ_BYTE, READ_ARRAY, READ_MEMORY, READ_VECTOR ->
                mode.reads() && !file.isFolder() ? read(site, file, values) : FileHooks.PASS;
            case WRITE_BYTE, WRITE_ARRAY, WRITE_MEMORY, WRITE_VECTOR ->
                mode.writes() ? write(site, file, values) : FileHooks.PASS;
            case POSITION -> site.result(file.position());
            case SEEK -> site.result(seek(file, number(values, 1)));
            case SKIP -> site.result(skip(file, number(values, 1)));
            case SIZE -> site.result(file.size());
            case AVAILABLE -> site.result(Math.max(0, Math.min(Integer.MAX_VALUE, file.size() - file.position())));
            case RESIZE -> mode.writes() && number(values, 1) >= 0 ? resize(site, file, values) : FileHooks.PASS;
            case FORCE -> {
                file.force(values.length < 2 || Boolean.TRUE.equals(values[1]));
                yield site.result(0);
            }
            case IS_REGULAR -> !file.isFolder();
            case IS_OTHER -> false;
            case LOCK -> lock(site, file, values);
            case UNLOCK -> Results.replay(site, values, file.unlock(range(values, 1), real(site, file, values)));
            case MAP -> map(site, file, values);
            default -> site.invoke(onRealFile(file, values));
        };
    }

    private static @Nullable Object read(HookSite site, OpenFile file, @Nullable Object[] values) throws IOException {
        if (site.operation == FileOperation.READ_BYTE) {
            ByteBuffer one = ByteBuffer.allocate(1);
            return file.read(one, OpenFile.AT_POSITION) < 0 ? -1 : one.get(0) & 0xFF;
        }
        long total = 0;
        ByteBuffer[] buffers = buffers(site, values);
        for (ByteBuffer buffer : buffers) {
            total += readPieces(file, buffer, offset(site, values));
            if (buffer.hasRemaining()) {
                return site.result(total == 0 ? -1 : total);
            }
        }
        return buffers.length == 0 ? FileHooks.PASS : site.result(total);
    }

    private static int readPieces(OpenFile file, ByteBuffer into, long offset) throws IOException {
        int start = into.position();
        int end = into.limit();
        do {
            into.limit((int) Math.min(end, (long) into.position() + READ_PIECE_BYTES));
            file.read(into, offset == OpenFile.AT_POSITION ? offset : offset + into.position() - start);
        } while (!into.hasRemaining() && into.position() < end);
        return into.limit(end).position() - start;
    }

    private static @Nullable Object write(HookSite site, OpenFile file, @Nullable Object[] values) throws IOException {
        long total = 0;
        ByteBuffer[] buffers = buffers(site, values);
        for (ByteBuffer buffer : buffers) {
            total += buffer.remaining();
            writePieces(file, buffer, offset(site, values));
        }
        return buffers.length == 0 ? FileHooks.PASS : site.result(total);
    }

    private static void writePieces(OpenFile file, ByteBuffer data, long offset) throws IOException {
        int start = data.position();
        int end = data.limit();
        long piece = file.mode().appends() ? APPENDED_PIECE_BYTES : WRITTEN_PIECE_BYTES;
        while (data.position() < end) {
            data.limit((int) Math.min(end, data.position() + piece));
            file.write(data, offset == OpenFile.AT_POSITION ? offset : offset + data.position() - start);
        }
    }

    /** None if the arguments are wrong, or ask for no byte. */
    private static ByteBuffer[] buffers(HookSite site, @Nullable Object[] values) {
        return switch (site.operation) {
            case WRITE_BYTE -> new ByteBuffer[] {ByteBuffer.allocate(1).put(0, (byte) number(values, 1))};
            case READ_ARRAY, WRITE_ARRAY -> array((byte[]) values[1], (int) number(values, 2), (int) number(values, 3));
            case READ_MEMORY, WRITE_MEMORY -> new ByteBuffer[] {memory(number(values, 1), number(values, 2))};
            default -> vector(number(values, 1), (int) number(values, 2), site.operation == FileOperation.WRITE_VECTOR);
        };
    }

    private static ByteBuffer[] array(byte @Nullable [] array, int offset, int length) {
        boolean valid = array != null && offset >= 0 && length > 0 && length <= array.length - offset;
        return valid ? new ByteBuffer[] {ByteBuffer.wrap(array, offset, length)} : new ByteBuffer[0];
    }

    /** The pieces of a short write are joined, since the system would append them in one step. */
    private static ByteBuffer[] vector(long address, int count, boolean joins) {
        ByteBuffer[] buffers = new ByteBuffer[count];
        long total = 0;
        for (int i = 0; i < count; i++) {
            long entry = address + (long) i * VECTOR_ENTRY_BYTES;
            buffers[i] = memory(UnsafeApi.getLong(entry), UnsafeApi.getLong(entry + Long.BYTES));
            total += buffers[i].remaining();
        }
        if (!joins || total > WRITTEN_PIECE_BYTES) {
            return buffers;
        }
        ByteBuffer joined = ByteBuffer.allocate((int) total);
        Arrays.stream(buffers).forEach(joined::put);
        return new ByteBuffer[] {joined.flip()};
    }

    private static ByteBuffer memory(long address, long length) {
        ByteBuffer view = WINDOW.duplicate();
        NioBuffers.point(view, address, (int) length);
        return view;
    }

    private static long offset(HookSite site, @Nullable Object[] values) {
        boolean memory = site.operation == FileOperation.READ_MEMORY || site.operation == FileOperation.WRITE_MEMORY;
        return memory && values.length > 3 ? number(values, 3) : OpenFile.AT_POSITION;
    }

    /** A negative offset asks for the position. */
    private static long seek(OpenFile file, long offset) {
        if (offset >= 0) {
            file.seek(offset);
        }
        return offset >= 0 ? offset : file.position();
    }

    private static long skip(OpenFile file, long count) throws IOException {
        if (file.position() + count < 0) {
            throw new IOException("Invalid argument");
        }
        file.skip(count);
        return count;
    }

    /** A {@code RandomAccessFile} also pulls its position back, which a channel does by itself. */
    private static @Nullable Object resize(HookSite site, OpenFile file, @Nullable Object[] values) throws IOException {
        long size = number(values, 1);
        file.resize(size);
        if (values[0] instanceof RandomAccessFile && file.position() > size) {
            file.seek(size);
        }
        return site.result(0);
    }

    /** The arguments are the file, whether to wait, the range, and whether the lock is shared. */
    private static @Nullable Object lock(HookSite site, OpenFile file, @Nullable Object[] values) throws Exception {
        @Nullable Object[] atOnce = values.clone();
        atOnce[1] = false;
        boolean shared = Boolean.TRUE.equals(values[4]);
        return Results.replay(
                site, values, file.lock(range(values, 2), shared, real(site, file, values), real(site, file, atOnce)));
    }

    /** The arguments are the file, the kind of mapping, and the range. */
    private static @Nullable Object map(HookSite site, OpenFile file, @Nullable Object[] values) throws Exception {
        long kind = number(values, 1);
        long offset = number(values, 2);
        long length = number(values, 3);
        Mappings.Part part = kind == MAP_READ_WRITE ? null : file.beforeMap(offset, length);
        boolean isMadePrivate = kind == MAP_READ_WRITE && !file.beforeWritableMap(offset, length);
        @Nullable Object[] real = onRealFile(file, values);
        real[1] = isMadePrivate ? MAP_PRIVATE : values[1];
        Long address = (Long) requireNonNull(site.invoke(real));
        FileHooks.mappings().add(address, length, file, kind == MAP_PRIVATE ? null : part);
        return address;
    }

    private static Answer.Action real(HookSite site, OpenFile file, @Nullable Object[] values) {
        return () -> Results.of(site, values, () -> site.invoke(onRealFile(file, values)));
    }

    private static @Nullable Object[] onRealFile(OpenFile file, @Nullable Object[] values) {
        @Nullable Object[] real = values.clone();
        real[0] = Internals.inPlaceOf(values[0], file.channel());
        return real;
    }

    private static long range(@Nullable Object[] values, int index) {
        return FileName.mix(number(values, index), number(values, index + 1));
    }

    static long number(@Nullable Object[] values, int index) {
        return ((Number) requireNonNull(values[index])).longValue();
    }
}
