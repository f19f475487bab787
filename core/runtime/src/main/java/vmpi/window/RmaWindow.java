package vmpi.window;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import vmpi.comm.Communicator;
import vmpi.comm.Communicators;
import vmpi.comm.Resource;
import vmpi.comm.World;
import vmpi.datatype.Packing;
import vmpi.error.ErrorClass;
import vmpi.handle.ErrorHandler;
import vmpi.handle.Hints;
import vmpi.handle.Keys;
import vmpi.handle.Labels;
import vmpi.memory.Element;
import vmpi.memory.Region;

/** One rank's part of a window. Its messages travel on a communicator of its own. Making and freeing it is collective. */
public final class RmaWindow implements Resource {
    private static final int WIN_BASE = 7;
    private static final int WIN_SIZE = 8;
    private static final int WIN_DISP_UNIT = 9;

    private final Communicator comm;
    private final @Nullable Object base;
    private final Memory memory;
    private final boolean dynamic;

    /** The size that the program has given, which an empty buffer does not back. */
    private final long declaredBytes;

    private final long unit;
    private final Labels labels = new Labels(Keys.Kind.WINDOW, "");
    private final Target target;
    private final CommandReceiver listener;
    private final Epochs epochs;
    private final Accesses accesses;
    private final long number;
    private OptionalInt changesInSetUp = OptionalInt.empty();

    private RmaWindow(
            Communicator parent,
            Hints hints,
            @Nullable Object base,
            Memory memory,
            long bytes,
            long unit,
            @Nullable SharedSegments shared) {
        this.comm = Communicators.duplicate(parent.intra(), hints);
        this.base = base;
        this.memory = memory;
        this.dynamic = bytes == Accesses.DYNAMIC;
        this.declaredBytes = bytes;
        this.unit = unit;
        World world = comm.world();
        WindowMessages messages = new WindowMessages(world.engine(), comm.peerGroup(), comm.context());
        this.target = new Target(messages, memory, world.reducer());
        this.listener = new CommandReceiver(messages, target);
        this.epochs = new Epochs(comm, messages, target);
        this.accesses = new Accesses(comm, epochs, dynamic ? Accesses.DYNAMIC : memory.end(), unit, shared);
        this.number = world.resources().add(this);
        comm.handler().setPolicy(ErrorHandler.Policy.FATAL);
        world.engine().add(listener);
    }

    /** Exposes the first {@code bytes} of a buffer, in which a displacement counts {@code unit} bytes. */
    public static RmaWindow over(Communicator parent, Hints hints, @Nullable Object base, long bytes, long unit) {
        return over(parent, hints, base, bytes, unit, null);
    }

    /** As {@link #allocate}. If all ranks need new memory, are on one host and have no protocol, they share it. */
    public static RmaWindow share(Communicator parent, Hints hints, @Nullable Object base, long bytes, long unit) {
        boolean needsMemory = bytes == 0 || !holds(base, bytes);
        SharedSegments shared = parent.world()
                .rank()
                .unlogged()
                .sharedMemory()
                .map(folder -> SharedSegments.open(parent, folder, bytes, needsMemory))
                .orElse(null);
        return shared == null
                ? allocate(parent, hints, base, bytes, unit)
                : over(
                        parent,
                        hints,
                        bytes == 0 ? base : shared.memoryOf(parent.peerGroup().rank()),
                        bytes,
                        unit,
                        shared);
    }

    private static boolean holds(@Nullable Object base, long bytes) {
        return bytes <= (base == null ? 0 : Region.of(base).length());
    }

    private static RmaWindow over(
            Communicator parent,
            Hints hints,
            @Nullable Object base,
            long bytes,
            long unit,
            @Nullable SharedSegments shared) {
        if (unit <= 0 || unit > Integer.MAX_VALUE) {
            throw ErrorClass.DISP.error("the displacement unit is " + unit + " bytes; it must be a positive int");
        }
        Memory memory = new Memory();
        memory.attach(base, bytes);
        return new RmaWindow(parent, hints, base, memory, bytes, unit, shared);
    }

    /** As {@link #over}, but with new memory if {@code base} is too small. */
    public static RmaWindow allocate(Communicator parent, Hints hints, @Nullable Object base, long bytes, long unit) {
        if (holds(base, bytes)) {
            return over(parent, hints, base, bytes, unit);
        }
        ByteBuffer memory = ByteBuffer.wrap((byte[]) Packing.newArray(Element.BYTE, bytes));
        return over(parent, hints, memory.order(ByteOrder.nativeOrder()), bytes, unit);
    }

    /** A window to which buffers are attached later, and whose displacements count bytes. */
    public static RmaWindow dynamic(Communicator parent, Hints hints) {
        return new RmaWindow(parent, hints, null, new Memory(), Accesses.DYNAMIC, 1, null);
    }

    /** Holds the window's group, hints and error handler. */
    public Communicator communicator() {
        return comm;
    }

    public Labels labels() {
        return labels;
    }

    public Epochs epochs() {
        return epochs;
    }

    public Accesses accesses() {
        return accesses;
    }

    public @Nullable Object attribute(int key) {
        return switch (key) {
            case WIN_BASE -> base;
            case WIN_SIZE -> dynamic ? 0 : (int) Math.min(declaredBytes, Integer.MAX_VALUE);
            case WIN_DISP_UNIT -> (int) unit;
            default -> labels.get(comm.world().keys(), key);
        };
    }

    public void attach(@Nullable Object buffer, long bytes) {
        changeableMemory().attach(buffer, bytes);
    }

    public void detach(@Nullable Object buffer) {
        changeableMemory().detach(buffer);
    }

    public void free() {
        if (!epochs.isQuiet()) {
            throw ErrorClass.RMA_SYNC.error("the window is freed inside an epoch; end that first");
        }
        comm.collectives().barrier().run();
        discard();
    }

    @Override
    public String describe() {
        return "a window";
    }

    @Override
    public void endSetUp() {
        changesInSetUp = OptionalInt.of(memory.changes());
    }

    @Override
    public Optional<String> obstacle() {
        if (memory.changes() != changesInSetUp.orElse(memory.changes())) {
            return Optional.of("a window's buffers were attached or detached after the set-up");
        }
        return epochs.isQuiet() ? Optional.empty() : Optional.of("an epoch of a window is open");
    }

    @Override
    public void pause() {
        listener.pause();
    }

    /** Others may have changed the memory without the program's knowledge, so it is saved too. */
    @Override
    public void save(DataOutput out) throws IOException {
        memory.save(out);
        target.save(out);
        listener.save(out);
        epochs.save(out);
        labels.save(out);
    }

    @Override
    public void restore(DataInput in) throws IOException {
        memory.restore(in);
        target.restore(in);
        listener.restore(in);
        epochs.restore(in);
        labels.restore(in);
    }

    @Override
    public void discard() {
        comm.world().engine().remove(listener);
        listener.pause();
        comm.world().resources().remove(number);
        comm.discard();
    }

    private Memory changeableMemory() {
        if (!dynamic) {
            throw ErrorClass.WIN.error("buffers can be attached only to a window that was made without one");
        }
        return memory;
    }
}
