package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No image is saved while the program has an address, which would be wrong after a restore. */
class RawMemoryIT {
    /** It is compiled here, since javac warns at the name of {@code Unsafe}. The first save is followed by a kill. */
    private static final String PROGRAM = """
            public class Raw {
                static final java.nio.ByteBuffer BUFFER = java.nio.ByteBuffer.allocateDirect(64);
                static long inStatic;
                long inField;

                public static void main(String[] args) throws Exception {
                    mpi.MPI.Init(args);
                    var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
                    field.setAccessible(true);
                    var unsafe = (sun.misc.Unsafe) field.get(null);
                    long ofBuffer = unsafe.objectFieldOffset(java.nio.Buffer.class.getDeclaredField("address"));
                    Raw raw = new Raw();
                    long inVariable = 0;
                    %1$s = %2$s;
                    unsafe.putLong(%1$s, 0);
                    for (int step = 0; step < 40; step++) {
                        mpi.MPI.COMM_WORLD.barrier();
                        Thread.sleep(40);
                        if (step < 20) unsafe.putLong(%1$s, unsafe.getLong(%1$s) + step);
                        if (step == 20) {
                            System.out.println(unsafe.getLong(%1$s) + BUFFER.getLong(8));
                            if (%1$s != unsafe.getLong(BUFFER, ofBuffer)) unsafe.freeMemory(%1$s);
                            %1$s = 0;
                        }
                    }
                    mpi.MPI.Finalize();
                }
            }
            """;

    @RegisterExtension
    final Jobs jobs = new Jobs();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    inVariable  | unsafe.reallocateMemory(unsafe.allocateMemory(8), 1 << 20)
                    inVariable  | (long) unsafe.getClass().getMethod("allocateMemory", long.class).invoke(unsafe, 8)
                    inVariable  | unsafe.getLong(BUFFER, ofBuffer)
                    inStatic    | unsafe.getLong(BUFFER, ofBuffer)
                    raw.inField | unsafe.getLong(BUFFER, ofBuffer)
                    """)
    void theFirstImageComesWhenTheAddressIsGone(String place, String address) throws IOException {
        jobs.write("Raw.java", PROGRAM.formatted(place, address));
        jobs.bin("mpijavac", "Raw.java").succeeds();
        String line = "-np 1 " + Jobs.PESSIMIST + " -Dmpi.checkpoint.interval=100ms --chaos rank=0,saves=1 java Raw";

        assertThat(jobs.bin("mpirun", line.split(" ")).recovers().lines()).containsExactly("190");
    }
}
