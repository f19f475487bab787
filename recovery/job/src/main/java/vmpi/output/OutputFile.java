package vmpi.output;

import java.io.Closeable;
import java.io.IOException;

/** A regular file that standard output goes to, or went to in an earlier run. Others may write to it too. */
public interface OutputFile extends Outlet, Closeable {
    String path();

    /** Where the next write goes. */
    long position() throws IOException;

    long size() throws IOException;

    /** Fills the start of {@code into}, and returns how much that is: less than {@code length} only at the end. */
    int read(long position, byte[] into, int length) throws IOException;

    /** The next write goes to the new end. */
    void truncate(long size) throws IOException;

    void force() throws IOException;
}
