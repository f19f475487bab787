package vmpi.file;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import vmpi.comm.Communicator;
import vmpi.comm.Communicators;
import vmpi.comm.Resource;
import vmpi.comm.World;
import vmpi.datatype.Access;
import vmpi.datatype.TypeMap;
import vmpi.error.ErrorClass;
import vmpi.handle.Arguments;
import vmpi.handle.Constants;
import vmpi.handle.ErrorHandler;
import vmpi.handle.Hints;
import vmpi.memory.OwnWork;
import vmpi.memory.Region;
import vmpi.request.Outcome;
import vmpi.request.Transfer;

/**
 * One rank's handle of a file that a communicator has opened. Each rank reads and writes for itself, at once, so the
 * collective, split and non-blocking forms of an access differ only in how they report it.
 */
public final class ParallelFile implements Resource {
    private static final long DISPLACEMENT_CURRENT = -54278278;
    private static final int SEEK_SET = 600;
    private static final int SEEK_CUR = 602;
    private static final int SEEK_END = 604;

    private final Communicator comm;
    private final AccessMode mode;
    private final FileActions effects;
    private final Storage storage;
    private final DataAccess access;
    private final SharedPointer shared;
    private final long number;
    private View view = View.WHOLE;
    private long pointer;
    private boolean atomic;
    private @Nullable Outcome splitResult;

    /** A checked read or write that lacks only its place. Each method carries it out. */
    public final class Operation {
        private final Region data;
        private final TypeMap type;
        private final boolean writing;
        private final long units;

        private Operation(Region data, TypeMap type, boolean writing) {
            this.data = data;
            this.type = type;
            this.writing = writing;
            this.units = view.units(data.length());
        }

        public Outcome at(long offset) {
            mode.requireRandomAccess();
            return carryOut(offset);
        }

        public Outcome atPointer() {
            Outcome outcome = at(pointer);
            pointer += outcome.bytes() / view.elementary().size();
            return outcome;
        }

        public Outcome atSharedPointer() {
            return carryOut(shared.advance(units));
        }

        /** Collective: at the shared pointer, one rank's data after another's. */
        public Outcome inRankOrder() {
            long[] lengths = new long[comm.size()];
            comm.collectives()
                    .allGather(new long[] {units}, 1, TypeMap.LONG, lengths, 1, TypeMap.LONG)
                    .run();
            long start = shared.settle();
            shared.set(start + Arrays.stream(lengths).sum());
            return carryOut(start + Arrays.stream(lengths, 0, comm.rank()).sum());
        }

        private Outcome carryOut(long offset) {
            long bytes = writing
                    ? access.write(view, offset, data, type, atomic)
                    : access.read(view, offset, data, type, atomic);
            return new Outcome().set(Constants.ANY_SOURCE, Constants.ANY_TAG, bytes);
        }
    }

    private ParallelFile(Communicator comm, AccessMode mode, Storage storage, long size) {
        this.comm = comm;
        this.mode = mode;
        this.storage = storage;
        this.effects = new FileActions(comm);
        this.access = new DataAccess(effects, storage, mode);
        this.shared = new SharedPointer(effects, storage.path(), comm.peerGroup());
        this.number = comm.world().resources().add(this);
        this.pointer = mode.appends() ? size : 0;
        shared.set(pointer);
        comm.handler().setPolicy(ErrorHandler.Policy.RETURN);
    }

    /**
     * Collective. The check and the creation are logged separately. Otherwise a creation that is repeated after a kill
     * would report that the file exists.
     */
    public static ParallelFile open(Communicator parent, String name, AccessMode mode, Hints hints) {
        Storage storage = new Storage(pathOf(name), mode);
        FileActions effects = new FileActions(parent.intra());
        if (mode.mustBeNew()) {
            effects.together(FileActions.silent(storage::requireMissing));
        }
        long size = FileActions.number(effects.together(() -> FileActions.answer(storage.create())));
        return new ParallelFile(Communicators.duplicate(parent, hints), mode, storage, size);
    }

    /**
     * The check and the deletion are logged separately. Otherwise a deletion that is repeated after a kill would report
     * a missing file.
     */
    public static void delete(World world, String name) {
        Path path = pathOf(name);
        FileActions effects = new FileActions(world.self());
        effects.once(() ->
                FileActions.answer(Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
                        .size()));
        effects.once(FileActions.silent(() -> Files.deleteIfExists(path)));
    }

    /** Holds the file's group, hints and error handler. */
    public Communicator communicator() {
        return comm;
    }

    public AccessMode mode() {
        return mode;
    }

    public View view() {
        return view;
    }

    /** Collective. Both pointers go to the start of the new view. */
    public void setView(long displacement, TypeMap elementary, TypeMap fileType, String representation, Hints hints) {
        long current = shared.settle();
        view = new View(
                displacement == DISPLACEMENT_CURRENT ? view.byteOffset(current) : displacement,
                elementary,
                fileType,
                representation);
        pointer = 0;
        shared.set(0);
        comm.hints().include(hints);
    }

    public Operation reading(@Nullable Object buffer, int count, TypeMap type) {
        mode.requireReading();
        return new Operation(Access.WRITE.view(new Region(), buffer, count, type), type, false);
    }

    public Operation writing(@Nullable Object buffer, int count, TypeMap type) {
        mode.requireWriting();
        return new Operation(Access.READ.view(new Region(), buffer, count, type), type, true);
    }

    /** The request of an access that is done. */
    public Transfer requestOf(Outcome done) {
        Transfer transfer = new Transfer(comm.world().transfers(), comm.handler())
                .begin(null)
                .finish(null);
        transfer.outcome().set(done.source(), done.tag(), done.bytes());
        return transfer;
    }

    public void beginSplit(Supplier<Outcome> operation) {
        if (splitResult != null) {
            throw ErrorClass.REQUEST.error("a split collective has begun on this file, and has not ended");
        }
        splitResult = operation.get();
    }

    public Outcome endSplit() {
        Outcome result = splitResult;
        if (result == null) {
            throw ErrorClass.REQUEST.error("no split collective has begun on this file");
        }
        splitResult = null;
        return result;
    }

    public long position() {
        mode.requireRandomAccess();
        return pointer;
    }

    public long sharedPosition() {
        return shared.get();
    }

    public void seek(long offset, int whence) {
        pointer = sought(offset, whence, position(), this::size);
    }

    /** Collective. */
    public void seekShared(long offset, int whence) {
        mode.requireRandomAccess();
        shared.set(sought(offset, whence, shared.settle(), () -> FileActions.number(effects.together(this::measure))));
    }

    public long size() {
        return FileActions.number(effects.once(this::measure));
    }

    /** Collective. */
    public void setSize(long size) {
        checkNewSize(size);
        effects.together(FileActions.silent(() -> storage.resize(size)));
    }

    /** Collective. Makes the file at least this long. */
    public void preallocate(long size) {
        checkNewSize(size);
        effects.together(FileActions.silent(() -> storage.grow(size)));
    }

    public boolean isAtomic() {
        return atomic;
    }

    /** Collective. An atomic access locks the file. */
    public void setAtomic(boolean flag) {
        comm.collectives().barrier().run();
        atomic = flag;
    }

    /** Collective. */
    public void sync() {
        try {
            if (mode.writes()) {
                effects.once(FileActions.silent(storage::force));
            }
        } finally {
            comm.collectives().barrier().run();
        }
    }

    /** Collective. The handle is gone afterwards, even if this fails. */
    public void close() {
        try {
            try {
                effects.once(FileActions.silent(storage::close));
            } finally {
                effects.together(FileActions.silent(this::removeTraces));
            }
        } finally {
            discard();
        }
    }

    @Override
    public String describe() {
        return "an open file";
    }

    @Override
    public Optional<String> obstacle() {
        return splitResult == null ? Optional.empty() : Optional.of("a split collective on a file has not ended");
    }

    @Override
    public void save(DataOutput out) throws IOException {
        view.save(out);
        shared.save(out);
        out.writeLong(pointer);
        out.writeBoolean(atomic);
    }

    @Override
    public void restore(DataInput in) throws IOException {
        view = View.restore(in);
        shared.restore(in);
        pointer = in.readLong();
        atomic = in.readBoolean();
    }

    /** Only called once all ranks are done with the file. */
    @Override
    public void discard() {
        comm.world().resources().remove(number);
        comm.discard();
        OwnWork.Mode before = OwnWork.ofThisThread().become(OwnWork.Mode.MPI_CALL);
        try {
            access.close();
            storage.close();
            shared.delete();
        } catch (IOException e) {
            comm.world().rank().supervisor().warn("cannot tidy up after " + storage.path() + ": " + e);
        } finally {
            OwnWork.end(before);
        }
    }

    private void removeTraces() throws IOException {
        shared.delete();
        if (mode.deletesOnClose()) {
            Files.deleteIfExists(storage.path());
        }
    }

    private byte[] measure() throws IOException {
        return FileActions.answer(storage.size());
    }

    private long sought(long offset, int whence, long current, LongSupplier fileBytes) {
        long origin = switch (whence) {
            case SEEK_SET -> 0;
            case SEEK_CUR -> current;
            case SEEK_END -> view.endOffset(fileBytes.getAsLong());
            default ->
                throw ErrorClass.ARG.error("whence is " + whence + "; it must be SEEK_SET, SEEK_CUR or SEEK_END");
        };
        return Arguments.notNegative(origin + offset, ErrorClass.ARG, "the offset that is sought");
    }

    private void checkNewSize(long size) {
        mode.requireWriting();
        mode.requireRandomAccess();
        Arguments.notNegative(size, ErrorClass.ARG, "the size");
    }

    private static Path pathOf(@Nullable String name) {
        if (name == null || name.isEmpty() || name.indexOf('\0') >= 0) {
            throw ErrorClass.BAD_FILE.error("the file name is null or empty, or holds a null character");
        }
        return Path.of(name);
    }
}
