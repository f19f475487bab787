package vmpi.checkpoint;

import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.util.Enumeration;
import java.util.function.Consumer;
import java.util.function.Supplier;
import vmpi.memory.OwnWork;
import vmpi.memory.Region;
import vmpi.memory.SavedHashes;
import vmpi.pml.Checkpointer;

/**
 * A value in Java's serialised form, which is streamed in pieces, each after its length, up to an empty one. The first
 * piece is one byte, the format. Each later one is followed by {@link SavedHashes}. Format 1 has neither of these.
 */
record Serialized<T>(String name, Supplier<? extends T> supplier, Consumer<? super T> consumer)
        implements ProtectedData.Item {
    private static final int PIECE_BYTES = 8192;
    private static final byte FORMAT = 2;

    @Override
    public String shape() {
        return "a serialised value";
    }

    @Override
    public void write(Checkpointer.Sink out) {
        T value = supplier.get();
        SavedHashes.Writer hashes = new SavedHashes.Writer();
        out.writeBytes(new byte[] {FORMAT});
        // A replay skips the save, so serialisation must not draw hashes from the program's sequences.
        OwnWork.Mode before = OwnWork.begin();
        try (ObjectOutputStream objects =
                new HashingStream(new BufferedOutputStream(new Pieces(out, hashes), PIECE_BYTES), hashes)) {
            objects.writeObject(value);
        } catch (IOException e) {
            throw new IllegalStateException("the protected value \"" + name + "\" cannot be serialised: " + e, e);
        } finally {
            OwnWork.end(before);
        }
        out.writeLong(0);
    }

    @Override
    @SuppressWarnings("unchecked")
    public void read(Checkpointer.Source in) {
        try (ObjectInputStream objects =
                new ObjectInputStream(new SequenceInputStream(new StoredPieces(in, SavedHashes.begin())))) {
            T value = (T) objects.readObject();
            SavedHashes.end();
            consumer.accept(value);
        } catch (IOException | ClassNotFoundException | ClassCastException e) {
            throw new IllegalArgumentException("\"" + name + "\" was saved with another type: " + e, e);
        } finally {
            SavedHashes.end();
        }
    }

    @SuppressWarnings("JdkObsolete")
    private static final class StoredPieces implements Enumeration<InputStream> {
        private final Checkpointer.Source in;
        private final SavedHashes hashes;
        private final boolean withHashes;
        private byte[] next;

        StoredPieces(Checkpointer.Source in, SavedHashes hashes) {
            this.in = in;
            this.hashes = hashes;
            byte[] first = in.readBytes();
            this.withHashes = first.length == 1 && first[0] == FORMAT;
            this.next = withHashes ? in.readBytes() : first;
        }

        @Override
        public boolean hasMoreElements() {
            return next.length > 0;
        }

        @Override
        public InputStream nextElement() {
            InputStream piece = new ByteArrayInputStream(next);
            if (withHashes) {
                hashes.add(in.readBytes());
            }
            next = in.readBytes();
            return piece;
        }
    }

    /** Notes each object's hash before the object is written. */
    private static final class HashingStream extends ObjectOutputStream {
        private final SavedHashes.Writer hashes;

        HashingStream(OutputStream out, SavedHashes.Writer hashes) throws IOException {
            super(out);
            this.hashes = hashes;
            enableReplaceObject(true);
        }

        @Override
        protected Object replaceObject(Object object) {
            if (object != null) {
                hashes.add(object);
            }
            return object;
        }
    }

    private static final class Pieces extends OutputStream {
        private final Checkpointer.Sink out;
        private final SavedHashes.Writer hashes;

        Pieces(Checkpointer.Sink out, SavedHashes.Writer hashes) {
            this.hashes = hashes;
            this.out = out;
        }

        @Override
        public void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            if (length > 0) {
                out.writeLong(length);
                out.write(Region.of(bytes).narrow(offset, length));
                out.writeBytes(hashes.take());
            }
        }
    }
}
