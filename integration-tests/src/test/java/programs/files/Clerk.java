package programs.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import mpi.MPI;

/**
 * Does with files all that programs do, in every step, and writes down whatever it finds. Its folder ends the same in
 * every run. Arguments: a new FOLDER, the steps, and a big INPUT.
 */
public final class Clerk {
    private static final int WORKERS = 3;

    private final Path all;
    private final Path own;
    private final int rank;
    private final int ranks;
    private final PrintWriter findings;
    private final RandomAccessFile records;
    private final FileChannel blocks;
    private final FileChannel scratch;
    private final OutputStream zipped;
    private final InputStream input;
    private final ExecutorService workers = Executors.newFixedThreadPool(WORKERS);
    private long state;

    private Clerk(Path all, Path own, Path input, int rank, int ranks) throws IOException {
        this.all = all;
        this.own = own;
        this.rank = rank;
        this.ranks = ranks;
        this.findings = new PrintWriter(own.resolve("findings-0").toFile(), UTF_8);
        this.records = new RandomAccessFile(own.resolve("records").toFile(), "rw");
        this.blocks = FileChannel.open(own.resolve("blocks"), CREATE_NEW, READ, WRITE);
        this.scratch = FileChannel.open(own.resolve("scratch"), CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE);
        this.zipped = new GZIPOutputStream(Files.newOutputStream(own.resolve("steps.gz")));
        this.input = new BufferedInputStream(new FileInputStream(input.toFile()));
    }

    public static void main(String[] args) throws Exception {
        int rank = Integer.parseInt(System.getenv("OMPI_COMM_WORLD_RANK"));
        Path all = Path.of(args[0]);
        Path own = Files.createDirectory(Path.of(args[0] + "-" + rank));
        append(own.resolve("life"), "before Init");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> append(own.resolve("life"), "in a shutdown hook")));
        Files.createFile(own.resolve("until the end")).toFile().deleteOnExit();

        MPI.Init(args);
        if (rank == 0) {
            Files.createDirectory(all);
        }
        MPI.COMM_WORLD.barrier();
        Clerk clerk = new Clerk(all, own, Path.of(args[2]), rank, MPI.COMM_WORLD.getSize());
        for (int step = 1; step <= Integer.parseInt(args[1]); step++) {
            clerk.step(step);
        }
        clerk.close();
        MPI.Finalize();
        append(own.resolve("life"), "after Finalize");
    }

    private void step(int step) throws Exception {
        handOver(step);
        streams(step);
        randomAccess(step);
        channels(step);
        folders(step);
        copies(step);
        temporaries(step);
        attributes(step);
        failures();
        threads(step);
        long[] sum = {state};
        MPI.COMM_WORLD.allReduce(sum, 1, MPI.LONG, MPI.SUM);
        if (step % ranks == rank) {
            append(all.resolve("turns"), step + " " + sum[0]);
        }
        if (rank == 0) {
            System.out.println("step " + step + " " + sum[0]);
        }
    }

    private void handOver(int step) throws Exception {
        Files.writeString(all.resolve("for-" + (rank + 1) % ranks), step + " " + state, CREATE_NEW);
        MPI.COMM_WORLD.barrier();
        note(Files.readString(all.resolve("for-" + rank)));
        Files.delete(all.resolve("for-" + rank));
    }

    private void streams(int step) throws IOException {
        try (FileWriter rows = new FileWriter(own.resolve("rows").toFile(), UTF_8, true)) {
            rows.write(step + "," + state + "\n");
        }
        Files.move(Files.writeString(own.resolve("state.new"), "state " + state), own.resolve("state"), ATOMIC_MOVE);
        try (FileInputStream in = new FileInputStream(own.resolve("state").toFile())) {
            note(in.read() + " " + in.skip(2) + " " + in.available() + " " + new String(in.readAllBytes(), UTF_8));
        }
        zipped.write(input.readNBytes(3000));
        if (step % 10 == 0) {
            // It stays open under each new name.
            Files.move(own.resolve("findings-" + (step / 10 - 1)), own.resolve("findings-" + step / 10));
        }
    }

    private void randomAccess(int step) throws IOException {
        records.seek(records.length());
        records.writeLong(state);
        records.seek(0);
        records.writeInt(step);
        records.seek(Long.BYTES * (step / 2L));
        note(records.readLong() + " " + records.getFilePointer());
        if (step % 7 == 0) {
            records.setLength(records.length() + 16);
            records.setLength(records.length() - 8);
        }
    }

    private void channels(int step) throws Exception {
        try (FileLock lock = blocks.lock(0, 8, false)) {
            blocks.position(blocks.size());
            blocks.write(new ByteBuffer[] {bytes(state), ByteBuffer.allocateDirect(24)});
            blocks.write(bytes(step), 0);
            ByteBuffer[] parts = {ByteBuffer.allocate(8), ByteBuffer.allocateDirect(8)};
            note(blocks.position(0).read(parts) + " " + parts[0].getLong(0) + " " + lock.isValid());
            blocks.truncate(blocks.size() - 8);
        }
        scratch.write(bytes(state));
        ByteBuffer earlier = ByteBuffer.allocate(8);
        scratch.read(earlier, Long.BYTES * (step / 2L));
        note(earlier.getLong(0));
        try (AsynchronousFileChannel later = AsynchronousFileChannel.open(own.resolve("later"), CREATE, WRITE)) {
            note(later.write(bytes(state), Long.BYTES * (long) step).get());
        }
    }

    private void folders(int step) throws IOException {
        Path tree = Files.createDirectories(own.resolve("tree-" + step + "/a/b"));
        Files.writeString(tree.resolve("leaf " + step), "leaf");
        note(new File(tree.toFile(), "c/d").mkdirs() + " " + new File(tree.toFile(), "e").createNewFile());
        Files.createSymbolicLink(tree.resolve("link"), Path.of("/dev/null"));
        Files.createLink(tree.resolve("twin"), tree.resolve("e"));
        note(Files.readSymbolicLink(tree.resolve("link")) + " " + Files.size(tree.resolve("link")));
        note(new TreeSet<>(Arrays.asList(own.toFile().list())));
        note(own.resolve("tree-" + step)
                .toFile()
                .renameTo(own.resolve("old-" + step).toFile()));
        if (step > 1) {
            try (Stream<Path> paths = Files.walk(own.resolve("old-" + (step - 1)))) {
                for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                    note(own.relativize(path) + " " + path.toFile().delete());
                }
            }
        }
    }

    private void copies(int step) throws IOException {
        Files.copy(own.resolve("rows"), own.resolve("rows-" + step % 3), REPLACE_EXISTING, COPY_ATTRIBUTES);
        try (FileChannel from = FileChannel.open(own.resolve("records"));
                FileChannel to = FileChannel.open(own.resolve("transfers"), CREATE, WRITE)) {
            note(from.transferTo(0, 16, to.position(to.size())) + " " + to.transferFrom(from, to.size(), 8));
        }
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(own.resolve("archive.zip")))) {
            ZipEntry entry = new ZipEntry("state");
            entry.setTime(1_000_000_000_000L);
            zip.putNextEntry(entry);
            Files.copy(own.resolve("state"), zip);
        }
        try (ZipFile zip = new ZipFile(own.resolve("archive.zip").toFile())) {
            note(zip.getEntry("state").getCrc());
        }
    }

    private void temporaries(int step) throws IOException {
        Path folder = Files.createTempDirectory(own, "work");
        File file = File.createTempFile("part", null, folder.toFile());
        Files.writeString(file.toPath(), "part " + state);
        Files.move(file.toPath(), own.resolve("part-" + step % 2), REPLACE_EXISTING);
        Files.delete(folder);
    }

    private void attributes(int step) throws IOException {
        Path file = own.resolve("part-" + step % 2);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString(step % 3 == 0 ? "rwxr-----" : "rw-------"));
        Files.setLastModifiedTime(file, FileTime.fromMillis(step * 1000L));
        note(file.toFile().lastModified() + " " + file.toFile().canExecute() + " "
                + file.toFile().length());
        note(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));
        note(Files.exists(own.resolve("rows-2")) + " " + Files.isDirectory(own.resolve("old-2")));
    }

    private void failures() {
        try {
            new FileInputStream(own.resolve("absent").toFile()).close();
        } catch (IOException e) {
            note(e + " " + Arrays.asList(e.getStackTrace()).toString().replaceAll("java.base[^/]*/", ""));
        }
        try {
            Files.createDirectory(own);
        } catch (IOException e) {
            note(e);
        }
    }

    private void threads(int step) throws Exception {
        long value = state;
        List<Callable<Long>> tasks = new ArrayList<>();
        try (FileChannel common = FileChannel.open(own.resolve("common"), CREATE, WRITE)) {
            for (int i = 0; i < WORKERS; i++) {
                int worker = i;
                tasks.add(() -> {
                    append(own.resolve("worker-" + worker), step + " " + value);
                    common.write(bytes(value + worker), Long.BYTES * ((long) step * WORKERS + worker));
                    return Files.size(own.resolve("worker-" + worker)) + Files.readAllBytes(own.resolve("state"))[6];
                });
            }
            for (Future<Long> result : workers.invokeAll(tasks)) {
                note(result.get());
            }
        }
    }

    private void close() throws IOException {
        workers.shutdown();
        for (Closeable file : List.of(findings, records, blocks, scratch, zipped, input)) {
            file.close();
        }
    }

    private void note(Object finding) {
        findings.println(finding);
        state = state * 31 + finding.toString().hashCode();
    }

    private static ByteBuffer bytes(long value) {
        return ByteBuffer.allocate(Long.BYTES).putLong(0, value);
    }

    private static void append(Path file, String line) {
        try {
            Files.writeString(file, line + "\n", CREATE, APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
