package vmpi.vprotocol.store;

import java.nio.ByteBuffer;

/** An item that is written once, in order, and appears whole or not at all. */
public interface Blob {
    /** Its methods throw {@link DiskFullException}. */
    interface Writer extends AutoCloseable {
        /** Appends all that remains of {@code bytes}. */
        void write(ByteBuffer bytes);

        /** Forces the item to disk, and then gives it its name, in place of any other with that name. */
        void commit();

        /**
         * Comes before any write, and has {@link #commit} give the item its name at once. Until {@link Disk#forceBlob} has returned,
         * a power cut may then damage it. It may leave in it parts of another such item that this process has deleted.
         */
        void forceLater();

        /** Drops the item unless it has been committed. */
        @Override
        void close();
    }

    /** Its methods throw {@link DamagedLogException}. */
    interface Reader extends AutoCloseable {
        long size();

        /** Fills all that remains of {@code bytes}. */
        void read(long position, ByteBuffer bytes);

        @Override
        void close();
    }
}
