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
         * Gives the item its name at once. Until {@link Disk#forceBlob} has returned, a power cut may damage it. It may then hold
         * parts of another that this process has committed in this way, and deleted.
         */
        void commitUnforced();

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
