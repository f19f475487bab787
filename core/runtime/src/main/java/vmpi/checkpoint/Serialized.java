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
import vmpi.memory.Region;
import vmpi.pml.Checkpointer;

/** A value in Java's serialised form, which is streamed in pieces, each after its length, up to an empty one. */
record Serialized<T>(String name, Supplier<? extends T> supplier, Consumer<? super T> consumer)
        implements ProtectedData.Item {
    private static final int PIECE_BYTES = 8192;

    @Override
    public String shape() {
        return "a serialised value";
    }

    @Override
    public void write(Checkpointer.Sink out) {
        try (ObjectOutputStream objects =
                new ObjectOutputStream(new BufferedOutputStream(new Pieces(out), PIECE_BYTES))) {
            objects.writeObject(supplier.get());
        } catch (IOException e) {
            throw new IllegalStateException("the protected value \"" + name + "\" cannot be serialised: " + e, e);
        }
        out.writeLong(0);
    }

    @Override
    @SuppressWarnings({"unchecked", "JdkObsolete"})
    public void read(Checkpointer.Source in) {
        InputStream pieces = new SequenceInputStream(new Enumeration<InputStream>() {
            private byte[] next = in.readBytes();

            @Override
            public boolean hasMoreElements() {
                return next.length > 0;
            }

            @Override
            public InputStream nextElement() {
                InputStream piece = new ByteArrayInputStream(next);
                next = in.readBytes();
                return piece;
            }
        });
        try (ObjectInputStream objects = new ObjectInputStream(pieces)) {
            consumer.accept((T) objects.readObject());
        } catch (IOException | ClassNotFoundException | ClassCastException e) {
            throw new IllegalArgumentException("\"" + name + "\" was saved with another type: " + e, e);
        }
    }

    private static final class Pieces extends OutputStream {
        private final Checkpointer.Sink out;

        Pieces(Checkpointer.Sink out) {
            this.out = out;
        }

        @Override
        public void write(int value) {
            out.writeBytes(new byte[] {(byte) value});
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            if (length > 0) {
                out.writeLong(length);
                out.write(Region.of(bytes).narrow(offset, length));
            }
        }
    }
}
