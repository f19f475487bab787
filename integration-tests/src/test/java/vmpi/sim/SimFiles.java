package vmpi.sim;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Stream;
import vmpi.name.Directory;
import vmpi.vprotocol.capture.files.Answer;
import vmpi.vprotocol.capture.files.Buffers;
import vmpi.vprotocol.capture.files.FileEnvironment;
import vmpi.vprotocol.capture.files.FileName;
import vmpi.vprotocol.capture.files.OpenFile;
import vmpi.vprotocol.capture.files.Opening;
import vmpi.vprotocol.capture.files.ProgramFiles;
import vmpi.vprotocol.image.jvm.Obstacle;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.undo.UnloggedPeriod;

/** Stands in for the JDK's file classes and their hooks: it makes one process's calls through the production code. */
final class SimFiles implements Buffers {
    private interface Change {
        void make() throws IOException;
    }

    private interface Look {
        byte[] take() throws IOException;
    }

    private interface Use {
        long of(OpenFile file) throws IOException;
    }

    /** A file that stays open, and its buffer. */
    private record Kept(OpenFile file, ByteArrayOutputStream buffer) {}

    @SuppressWarnings("ArrayRecordComponent")
    private record Described(String name, byte[] description, ByteArrayOutputStream buffer) {}

    private static final int STAT = 1;
    private static final int LIST = 2;
    private static final int READ_BYTES = 3_000;

    private final SimProcess process;
    private final SplittableRandom dice;
    private final Path work;
    private final ProgramFiles files;
    private final Map<String, Kept> kept = new TreeMap<>();

    SimFiles(SimProcess process, RankLog log, Directory directory) {
        Job job = process.job;
        SimFileSystem system = new SimFileSystem(job.volume, process::stepOnFiles);
        this.process = process;
        this.dice = job.dice.split();
        this.work = system.getPath(Volume.WORK);
        this.files = new ProgramFiles(
                log,
                new FileEnvironment(
                        work,
                        system.getPath("/"),
                        system.getPath(Volume.JOB),
                        process.link,
                        directory,
                        () -> new SimDisk(job.cluster.besides(process), job.scheduler, process.fiber::step),
                        () -> job.volume.nowNs() / 1000,
                        job.volume.powerCuts() + job.cluster.moves(process.rank),
                        UnloggedPeriod.NONE));
    }

    ProgramFiles engine() {
        return files;
    }

    /** Makes a call, and has the oracle check it. Calls of different ranks that bear on each other come in the order of their turns. */
    long make(long turn, FileCall call) {
        FileCall made = Saboteur.alter(call, process);
        long answer = makeUnseen(made);
        if (!made.equals(call)) {
            throw new AssertionError(process + " has written other bytes than its predecessors, unnoticed: " + call);
        }
        process.history.record(new Entry.Filed(turn, call, answer));
        return answer;
    }

    /** For a call that a restored process makes in another place than its predecessors. */
    long makeUnseen(FileCall call) {
        long entered = files.enter();
        process.inFileCall = true;
        try {
            return dispatch(
                    call, files.name(work.resolve(call.name())), call.data().bytes());
        } catch (Opening.Failure e) {
            return FileCall.FAILED;
        } catch (DamagedLogException e) {
            throw files.damaged(e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            process.inFileCall = false;
            files.exit(entered);
        }
    }

    @Override
    public Optional<String> flush() {
        kept.values().forEach(SimFiles::flush);
        return Optional.empty();
    }

    Object describeForImage() {
        List<Described> all = new ArrayList<>();
        kept.forEach((name, each) -> {
            each.file.obstacleToImage().ifPresent(obstacle -> {
                throw new Obstacle(obstacle);
            });
            all.add(new Described(name, each.file.describeForImage(), each.buffer));
        });
        return all;
    }

    void reopen(Object described) {
        for (Object each : (List<?>) described) {
            Described file = (Described) each;
            kept.put(file.name, new Kept(files.reopen(file.description), file.buffer));
        }
    }

    /** The program has ended. */
    void finish() {
        flush();
        kept.values().forEach(each -> each.file.close());
        files.onFinished();
    }

    private long dispatch(FileCall call, FileName name, byte[] data) throws IOException, Opening.Failure {
        Path path = name.path();
        Kept open = kept.get(call.name());
        return switch (call.verb()) {
            case MAKE_FOLDER -> outcome(files.create(name, 0, true, changing(() -> Files.createDirectory(path))));
            case CREATE -> use(name, file -> writeInPieces(file, data), WRITE, CREATE_NEW);
            case APPEND -> use(name, file -> writeInPieces(file, data), WRITE, CREATE, APPEND);
            case REPLACE -> use(name, file -> writeInPieces(file, data), WRITE, CREATE, TRUNCATE_EXISTING);
            case OVERWRITE -> use(name, file -> write(file, data, call.offset()), WRITE);
            case RESIZE -> use(name, file -> resize(file, call.offset()), READ, WRITE);
            case RENAME -> rename(name, files.name(work.resolve(call.target())));
            case DELETE -> outcome(files.delete(name, 0, true, changing(() -> Files.delete(path))));
            case LIST ->
                FileCall.hash(files.list(name, LIST, looking(() -> list(path))).bytes());
            case STAT -> stat(name);
            case READ -> use(name, SimFiles::readAll, READ);
            case READ_PART -> use(name, file -> readPart(file, call.offset()), READ);
            case OPEN_EMPTIED -> keep(call.name(), open(name, WRITE, CREATE, TRUNCATE_EXISTING));
            case OPEN_TO_APPEND -> keep(call.name(), open(name, WRITE, CREATE, APPEND));
            case OPEN_TO_UPDATE -> keep(call.name(), open(name, READ, WRITE, CREATE));
            case PRINT -> print(open, data, dice.nextInt(3) == 0);
            case WRITE -> print(open, data, true);
            case WRITE_AT -> write(open.file, data, call.offset());
            case READ_AT -> readPart(open.file, call.offset());
        };
    }

    private OpenFile open(FileName name, StandardOpenOption... options) throws Opening.Failure {
        return files.open(name, new FileOpening(name.path(), Set.of(options)), true);
    }

    private long use(FileName name, Use use, StandardOpenOption... options) throws IOException, Opening.Failure {
        OpenFile file = open(name, options);
        long answer = use.of(file);
        file.close();
        return answer;
    }

    private long keep(String name, OpenFile file) {
        kept.put(name, new Kept(file, new ByteArrayOutputStream()));
        return 0;
    }

    private long rename(FileName from, FileName to) {
        return outcome(files.rename(
                from,
                to,
                true,
                changing(() -> Files.move(
                        from.path(), to.path(), StandardCopyOption.ATOMIC_MOVE, StandardCopyOption.REPLACE_EXISTING))));
    }

    private long stat(FileName name) {
        Answer answer = files.look(
                name,
                STAT,
                looking(() -> ByteBuffer.allocate(Long.BYTES)
                        .putLong(Files.size(name.path()))
                        .array()));
        return answer.failed()
                ? FileCall.FAILED
                : ByteBuffer.wrap(answer.bytes()).getLong();
    }

    /** Each process divides the bytes in its own way. */
    private long writeInPieces(OpenFile file, byte[] data) throws IOException {
        int first = dice.nextBoolean() ? 0 : dice.nextInt(data.length);
        write(file, Arrays.copyOf(data, first), OpenFile.AT_POSITION);
        return write(file, Arrays.copyOfRange(data, first, data.length), OpenFile.AT_POSITION);
    }

    private static long print(Kept open, byte[] data, boolean flushes) {
        open.buffer.writeBytes(data);
        if (flushes) {
            flush(open);
        }
        return 0;
    }

    private static void flush(Kept open) {
        try {
            write(open.file, open.buffer.toByteArray(), OpenFile.AT_POSITION);
            open.buffer.reset();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static long write(OpenFile file, byte[] data, long offset) throws IOException {
        if (data.length > 0) {
            file.write(ByteBuffer.wrap(data), offset);
        }
        return 0;
    }

    private static long resize(OpenFile file, long size) throws IOException {
        file.resize(size);
        return 0;
    }

    private static long readAll(OpenFile file) throws IOException {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        ByteBuffer piece = ByteBuffer.allocate(READ_BYTES);
        while (file.read(piece.clear(), OpenFile.AT_POSITION) >= 0) {
            all.write(piece.array(), 0, piece.position());
        }
        return FileCall.hash(all.toByteArray());
    }

    private static long readPart(OpenFile file, long offset) throws IOException {
        ByteBuffer part = ByteBuffer.allocate(FileCall.PART_BYTES);
        file.read(part, offset);
        return FileCall.hash(Arrays.copyOf(part.array(), part.position()));
    }

    private static byte[] list(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return FileCall.listing(entries.map(entry -> entry.getFileName().toString()));
        }
    }

    private static Answer.Action changing(Change change) {
        return looking(() -> {
            change.make();
            return new byte[0];
        });
    }

    private static Answer.Action looking(Look look) {
        return () -> {
            try {
                return new Answer(false, look.take());
            } catch (IOException e) {
                return FileOpening.FAILURE;
            }
        };
    }

    private static long outcome(Answer answer) {
        return answer.failed() ? FileCall.FAILED : 0;
    }
}
