package programs.files;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.zip.CRC32;
import mpi.MPI;
import programs.Hold;

/** Uses of files at which a lone replay ends. The argument names one. */
public final class Oddities {
    private static final int STEPS = 40;

    private Oddities() {}

    public static void main(String[] args) throws Exception {
        MPI.Init(args);
        switch (args[0]) {
            case "mapping" -> shareAMapping();
            case "watch" -> watchAFolder();
            case "chance" -> writeChance();
            case "input" -> readAnInput();
            case "crowd" -> shareWithNoOrder(Integer.parseInt(args[1]));
            case "library" -> loadALibrary();
            default -> drawAroundAnMpiFile();
        }
        MPI.Finalize();
    }

    private static void watchAFolder() throws Exception {
        try (WatchService watcher = FileSystems.getDefault().newWatchService()) {
            Path inbox = Files.createDirectories(Path.of("inbox-" + MPI.COMM_WORLD.getRank()));
            inbox.register(watcher, StandardWatchEventKinds.ENTRY_CREATE);
            Files.createFile(inbox.resolve("letter"));
            System.out.println("found " + watcher.take().pollEvents().get(0).context());
            for (int step = 0; step < STEPS; step++) {
                MPI.COMM_WORLD.barrier();
            }
        }
    }

    private static void shareAMapping() throws Exception {
        try (FileChannel file = FileChannel.open(Path.of("shared"), CREATE, READ, WRITE)) {
            MappedByteBuffer counter = file.map(FileChannel.MapMode.READ_WRITE, 0, Integer.BYTES);
            for (int step = 0; step < STEPS; step++) {
                MPI.COMM_WORLD.barrier();
                if (step % MPI.COMM_WORLD.getSize() == MPI.COMM_WORLD.getRank()) {
                    counter.putInt(0, counter.getInt(0) + 1);
                }
            }
            MPI.COMM_WORLD.barrier();
            System.out.println("counted " + counter.getInt(0));
        }
    }

    /** Only the file shows that each process has another secret. */
    private static void writeChance() throws Exception {
        String secret;
        try (DataInputStream chance = new DataInputStream(new FileInputStream("/dev/urandom"))) {
            secret = String.format("%016x%n", chance.readLong());
        }
        for (int step = 0; step < STEPS; step++) {
            Files.writeString(Path.of("secrets-" + MPI.COMM_WORLD.getRank()), secret, CREATE, APPEND);
            MPI.COMM_WORLD.barrier();
        }
    }

    private static void readAnInput() throws Exception {
        MPI.COMM_WORLD.barrier();
        CRC32 sum = new CRC32();
        try (InputStream in = new FileInputStream("input")) {
            sum.update(in.readAllBytes());
        }
        MPI.COMM_WORLD.barrier();
        System.out.println("read");
        Hold.pass(Hold.MIDDLE);
        System.out.println("sum " + sum.getValue());
    }

    /** All ranks append the same line to one file, claim work by making files, and count under a lock. */
    private static void shareWithNoOrder(int rounds) throws Exception {
        long[] claimed = {0};
        for (int round = 0; round < rounds; round++) {
            Files.writeString(Path.of("lines"), "x\n", CREATE, APPEND);
            claimed[0] += new java.io.File("claim-" + round).createNewFile() ? 1 : 0;
            try (RandomAccessFile counter = new RandomAccessFile("counter", "rw");
                    FileLock unused = counter.getChannel().lock()) {
                long count = counter.length() == 0 ? 0 : counter.readLong();
                counter.seek(0);
                counter.writeLong(count + 1);
            }
        }
        MPI.COMM_WORLD.allReduce(claimed, 1, MPI.LONG, MPI.SUM);
        if (MPI.COMM_WORLD.getRank() == 0) {
            long count = ByteBuffer.wrap(Files.readAllBytes(Path.of("counter"))).getLong();
            System.out.println(Files.size(Path.of("lines")) / 2 + " lines, " + claimed[0] + " claims, count " + count);
        }
    }

    /** As JNA does, with one of the JDK's. */
    private static void loadALibrary() throws Exception {
        Path folder = Files.createTempDirectory(Path.of("").toAbsolutePath(), "unpacked");
        Path library = folder.resolve("library.tmp");
        try (InputStream packed =
                Files.newInputStream(Path.of(System.getProperty("java.home"), "lib", "libprefs.so"))) {
            Files.copy(packed, library);
        }
        System.load(library.toString());
        Files.delete(library);
        Files.delete(folder);
        for (int step = 0; step < STEPS; step++) {
            MPI.COMM_WORLD.barrier();
        }
    }

    private static void drawAroundAnMpiFile() throws Exception {
        long[] drawn = {ThreadLocalRandom.current().nextLong()};
        new mpi.File(MPI.COMM_WORLD, "data", MPI.MODE_CREATE | MPI.MODE_WRONLY).close();
        for (int step = 0; step < STEPS; step++) {
            drawn[0] = ThreadLocalRandom.current().nextInt(1000);
            MPI.COMM_WORLD.allReduce(drawn, 1, MPI.LONG, MPI.SUM);
        }
    }
}
