package programs.everyday;

import java.security.SecureRandom;
import javax.crypto.KeyGenerator;
import mpi.MPI;

/** Sends a key that the JDK has made with the program's generator. A replay must get another. */
public final class Keys {
    private Keys() {}

    public static void main(String[] args) throws Exception {
        MPI.Init(args);
        KeyGenerator generator = KeyGenerator.getInstance("AES");
        generator.init(128, new SecureRandom());
        new ProcessBuilder("true").start().waitFor();
        byte[] key = generator.generateKey().getEncoded();
        for (int round = 0; round < 10; round++) {
            MPI.COMM_SELF.sendRecv(key, key.length, MPI.BYTE, 0, 0, key.clone(), key.length, MPI.BYTE, 0, 0);
        }
        MPI.Finalize();
    }
}
