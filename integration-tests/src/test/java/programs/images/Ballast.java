package programs.images;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import mpi.MPI;
import mpi.MPIException;

/** Each of two ranks takes on 120 MiB in the place that the argument names, if any, and then sends 100 MiB. */
public final class Ballast {
    private static final int MIB = 1 << 20;
    private static final int BALLAST_MIB = 120;
    private static final int SENT_MIB = 100;

    private Ballast() {}

    public static void main(String[] args) throws MPIException, IOException {
        MPI.Init(args);
        int peer = 1 - MPI.COMM_WORLD.getRank();
        byte[] message = new byte[MIB];
        ByteBuffer heap = ByteBuffer.allocate(args[0].equals("heap") ? BALLAST_MIB * MIB : 0);
        ByteBuffer direct = ByteBuffer.allocateDirect(args[0].equals("direct") ? BALLAST_MIB * MIB : 0);
        try (OutputStream file = Files.newOutputStream(Path.of("for" + peer))) {
            for (int i = 0; args[0].equals("file") && i < BALLAST_MIB; i++) {
                file.write(message);
            }
        }
        for (int i = 0; i < SENT_MIB; i++) {
            MPI.COMM_WORLD.sendRecvReplace(message, MIB, MPI.BYTE, peer, 0, peer, 0);
        }
        System.out.println(heap.capacity() + direct.capacity());
        MPI.Finalize();
    }
}
