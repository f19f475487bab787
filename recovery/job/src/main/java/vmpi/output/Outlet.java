package vmpi.output;

import java.io.IOException;

/** Where one of {@code mpirun}'s streams leads. Unless it is an {@link OutputFile}, nothing can be taken back. */
public interface Outlet {
    /** Writes the first of these bytes and perhaps more, and returns how many. */
    int write(byte[] bytes, int offset, int length) throws IOException;
}
