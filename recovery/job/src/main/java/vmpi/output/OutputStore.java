package vmpi.output;

import java.io.IOException;

/** The files in which {@code mpirun} keeps what it knows about a job's output, by their paths in the job's folder. */
public interface OutputStore {
    /** Fills the start of {@code into}, and returns how much that is: 0 if there is no such file. */
    int read(String name, long position, byte[] into, int length) throws IOException;

    /** Makes the file if need be. */
    void write(String name, long position, byte[] bytes, int length) throws IOException;

    void delete(String name) throws IOException;

    /** Returns once the file, if there is one, would survive a power cut. */
    void force(String name) throws IOException;

    /** Opens the file that an earlier run's standard output went to. */
    OutputFile reopen(String path) throws IOException;
}
