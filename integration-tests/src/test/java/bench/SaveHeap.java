package bench;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.SplittableRandom;
import mpi.MPI;
import mpi.MPIException;

/**
 * Runs on one rank that saves an image at every call. It prints the best time of a save, and of its rival, which it takes
 * in turn. Arguments: {@code bytes}, {@code objects} or {@code links}, and how many.
 */
public final class SaveHeap {
    private static final int PIECE = 1 << 20;

    /** Nothing under {@code /proc} is logged, so this is as fast as without protection. */
    private static final Path PLAIN = Path.of("/proc/self/cwd/plain");

    private record Point(int x, double y, Point next) implements Serializable {}

    private SaveHeap() {}

    public static void main(String[] args) throws MPIException, IOException {
        MPI.Init(args);
        int count = Integer.parseInt(args[1]);
        Object heap = heapOf(args[0], count);
        long save = Long.MAX_VALUE;
        long rival = Long.MAX_VALUE;
        for (int round = 0; round < (count < PIECE / 2 ? 50 : 5); round++) {
            long start = System.nanoTime();
            MPI.COMM_WORLD.sendRecvReplace(new int[1], 1, MPI.INT, 0, 0, 0, 0);
            // The first call saves nothing, and the next two have no older image to delete.
            save = round < 3 ? save : Math.min(save, System.nanoTime() - start);
            start = System.nanoTime();
            if (heap instanceof byte[] bytes) {
                write(bytes);
            } else if (args.length > 2 && round >= 3) {
                serialize(heap);
            }
            rival = round < 3 ? rival : Math.min(rival, System.nanoTime() - start);
            Files.deleteIfExists(PLAIN);
        }
        System.out.println("save_s " + save / 1e9 + "\nrival_s " + rival / 1e9);
        MPI.Finalize();
    }

    private static Object heapOf(String kind, int count) {
        if (kind.equals("bytes")) {
            byte[] bytes = new byte[count];
            new SplittableRandom(1).nextBytes(bytes);
            return bytes;
        }
        Point[] points = new Point[count];
        Arrays.setAll(points, i -> new Point(i, i, i > 0 && kind.equals("links") ? points[i - 1] : null));
        return kind.equals("links") ? points[count - 1] : points;
    }

    private static void write(byte[] array) throws IOException {
        try (FileChannel channel = FileChannel.open(PLAIN, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            for (int done = 0; done < array.length; ) {
                done += channel.write(ByteBuffer.wrap(array, done, Math.min(PIECE, array.length - done)));
            }
            channel.force(true);
        }
    }

    private static void serialize(Object heap) throws IOException {
        try (ObjectOutputStream out =
                new ObjectOutputStream(new BufferedOutputStream(Files.newOutputStream(PLAIN), PIECE))) {
            out.writeObject(heap);
        }
    }
}
