package vmpi.vprotocol.capture.jdk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;
import vmpi.memory.Region;
import vmpi.vprotocol.capture.files.Answer;

/**
 * A hooked call's outcome as the bytes of an {@link Answer}: a tag, the value as {@link DataOutput} writes it, and then
 * whatever the call has filled. The program gets what is decoded from them, in a live run as in a replay.
 */
final class Results {
    private static final int NOTHING = 0;
    private static final int FLAG = 1;
    private static final int NUMBER = 2;
    private static final int TEXT = 3;
    private static final int BYTES = 4;
    private static final int TEXTS = 5;
    private static final int ERRNO = 6;
    private static final int NOT_FOUND = 7;
    private static final int OTHER_FAILURE = 8;

    /** Makes the real call. */
    interface Call {
        @Nullable
        Object make() throws Exception;
    }

    private Results() {}

    /** Makes a call and encodes its outcome. It has failed if it throws, or returns false or an error's number. */
    static Answer of(HookSite site, @Nullable Object[] arguments, Call call) {
        Object value;
        try {
            value = call.make();
        } catch (Exception e) {
            return failure(e);
        }
        boolean asks = site.operation == FileOperation.LOOK;
        boolean failed = Boolean.FALSE.equals(value) || (!asks && value instanceof Integer status && status != 0);
        if (value == null && site.method().getReturnType() == void.class && !asks) {
            return Answer.DONE;
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            write(value, out);
            writeFilled(site, arguments, value, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Answer(failed, bytes.toByteArray());
    }

    /** Encodes a failure of the file system. Any other exception is rethrown. */
    static Answer failure(Exception thrown) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            if (Internals.isSystemFailure(thrown)) {
                out.writeByte(ERRNO);
                out.writeInt(Internals.errnoOf(thrown));
            } else if (thrown instanceof IOException) {
                out.writeByte(thrown instanceof FileNotFoundException ? NOT_FOUND : OTHER_FAILURE);
                writeBytes(String.valueOf(thrown.getMessage()).getBytes(UTF_8), out);
            } else {
                throw thrown instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(thrown);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Answer(true, bytes.toByteArray());
    }

    /** Returns or throws what the call did, and fills what it filled. */
    static @Nullable Object replay(HookSite site, @Nullable Object[] arguments, Answer answer) throws Exception {
        if (answer.bytes().length == 0) {
            return site.method().getReturnType() == boolean.class ? (Object) true : site.result(0);
        }
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(answer.bytes()));
        Object value = read(site, in);
        readFilled(site, arguments, in);
        return value;
    }

    private static void write(@Nullable Object value, DataOutput out) throws IOException {
        if (value instanceof Boolean flag) {
            out.writeByte(FLAG);
            out.writeBoolean(flag);
        } else if (value instanceof Number number) {
            out.writeByte(NUMBER);
            out.writeLong(number.longValue());
        } else if (value instanceof String text) {
            out.writeByte(TEXT);
            out.writeUTF(text);
        } else if (value instanceof byte[] bytes) {
            out.writeByte(BYTES);
            writeBytes(bytes, out);
        } else if (value instanceof String[] texts) {
            out.writeByte(TEXTS);
            out.writeInt(texts.length);
            for (String text : texts) {
                out.writeUTF(text);
            }
        } else {
            out.writeByte(NOTHING);
        }
    }

    private static @Nullable Object read(HookSite site, DataInput in) throws Exception {
        return switch (in.readByte()) {
            case FLAG -> in.readBoolean();
            case NUMBER -> site.result(in.readLong());
            case TEXT -> in.readUTF();
            case BYTES -> readBytes(in);
            case TEXTS -> readTexts(in);
            case ERRNO -> throw Internals.systemFailure(in.readInt());
            case NOT_FOUND -> throw new FileNotFoundException(new String(readBytes(in), UTF_8));
            case OTHER_FAILURE -> throw new IOException(new String(readBytes(in), UTF_8));
            default -> null;
        };
    }

    private static void writeFilled(HookSite site, @Nullable Object[] arguments, @Nullable Object value, DataOutput out)
            throws IOException {
        int object = site.arguments.indexOf('o');
        int memory = site.arguments.indexOf('m');
        if (object >= 0) {
            Object filled = requireNonNull(arguments[object]);
            for (Fields.Scalar field : Fields.of(filled).scalars()) {
                out.writeLong(field.get(filled));
            }
        } else if (memory >= 0) {
            byte[] bytes = new byte
                    [Math.min((Integer) requireNonNull(value), (Integer) requireNonNull(arguments[memory + 1]))];
            Region.of(bytes).write(0, null, (Long) requireNonNull(arguments[memory]), bytes.length);
            writeBytes(bytes, out);
        }
    }

    private static void readFilled(HookSite site, @Nullable Object[] arguments, DataInput in) throws IOException {
        int object = site.arguments.indexOf('o');
        int memory = site.arguments.indexOf('m');
        if (object >= 0) {
            Object filled = requireNonNull(arguments[object]);
            for (Fields.Scalar field : Fields.of(filled).scalars()) {
                field.set(filled, in.readLong());
            }
        } else if (memory >= 0) {
            byte[] bytes = readBytes(in);
            Region.of(bytes).read(0, null, (Long) requireNonNull(arguments[memory]), bytes.length);
        }
    }

    private static void writeBytes(byte[] bytes, DataOutput out) throws IOException {
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private static byte[] readBytes(DataInput in) throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return bytes;
    }

    private static String[] readTexts(DataInput in) throws IOException {
        String[] texts = new String[in.readInt()];
        for (int i = 0; i < texts.length; i++) {
            texts[i] = in.readUTF();
        }
        return texts;
    }
}
