package mpi;

import java.nio.Buffer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import vmpi.error.ErrorClass;
import vmpi.handle.Arguments;
import vmpi.handle.Keys;
import vmpi.window.Accesses;
import vmpi.window.Memory;
import vmpi.window.RmaWindow;

/**
 * Memory that other processes read and write. A target serves them while it is inside any MPI call. The origin's data is
 * copied at once; a result has arrived when the epoch ends, or after a flush. Making and freeing a window is collective.
 */
public final class Win implements Freeable {
    /** The handle of no window. */
    public static final int WIN_NULL = 0;

    /** For the allocating constructor: memory of this process. */
    public static final int FLAVOR_PRIVATE = 0;

    /** For the allocating constructor. Where it can, the window lies in memory that all its processes share. */
    public static final int FLAVOR_SHARED = 1;

    private @Nullable RmaWindow window;

    /** Exposes the first {@code size} elements of a buffer, in which a displacement counts {@code dispUnit} elements. */
    public Win(@Nullable Buffer base, int size, int dispUnit, Info info, Comm comm) throws MPIException {
        this.window = Comm.given(comm)
                .call(c -> RmaWindow.over(c, Info.hints(info), base, bytes(base, size), bytes(base, dispUnit)));
    }

    /** As the first form, but if the buffer is too small the window gets new memory, which {@link MPI#WIN_BASE} gives. */
    public Win(int size, int dispUnit, Info info, Comm comm, @Nullable Buffer base, int flavor) throws MPIException {
        this.window = Comm.given(comm).call(c -> {
            Arguments.below(flavor, FLAVOR_SHARED + 1, ErrorClass.ARG, "the flavor");
            return flavor == FLAVOR_SHARED
                    ? RmaWindow.share(c, Info.hints(info), base, bytes(base, size), bytes(base, dispUnit))
                    : RmaWindow.allocate(c, Info.hints(info), base, bytes(base, size), bytes(base, dispUnit));
        });
    }

    /** A dynamic window, which exposes what is {@linkplain #attach attached} to it. Its displacements count bytes. */
    public Win(Info info, Comm comm) throws MPIException {
        this.window = Comm.given(comm).call(c -> RmaWindow.dynamic(c, Info.hints(info)));
    }

    /** Exposes {@code size} elements in a dynamic window, right after the last buffer that is attached. */
    public void attach(@Nullable Buffer base, int size) throws MPIException {
        run(w -> w.attach(base, bytes(base, size)));
    }

    /** Withdraws a buffer from a dynamic window. */
    public void detach(@Nullable Buffer base) throws MPIException {
        run(w -> w.detach(base));
    }

    @Override
    public void free() throws MPIException {
        run(RmaWindow::free);
        window = null;
    }

    /** Writes to a target's window. */
    public void put(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        run(w -> w.accesses()
                .put(items(origin, orgCount, orgType), place(targetRank, targetDisp, targetCount, targetType))
                .issue());
    }

    /** As {@link #put}, with a request that is complete once this process's buffers may be used. */
    public Request rPut(
            @Nullable Buffer origin_addr,
            int origin_count,
            Datatype origin_datatype,
            int target_rank,
            int target_disp,
            int target_count,
            Datatype target_datatype)
            throws MPIException {
        return call(w -> new Request(w.accesses()
                .put(
                        items(origin_addr, origin_count, origin_datatype),
                        place(target_rank, target_disp, target_count, target_datatype))
                .start()));
    }

    /** Reads from a target's window. */
    public void get(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        run(w -> w.accesses()
                .get(items(origin, orgCount, orgType), place(targetRank, targetDisp, targetCount, targetType))
                .issue());
    }

    /** As {@link #get}, with a request that is complete once this process's buffers may be used. */
    public Request rGet(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        return call(w -> new Request(w.accesses()
                .get(items(origin, orgCount, orgType), place(targetRank, targetDisp, targetCount, targetType))
                .start()));
    }

    /** Combines items into a target's window, atomically, with a predefined operator. */
    public void accumulate(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        run(w -> w.accesses()
                .accumulate(
                        items(origin, orgCount, orgType),
                        place(targetRank, targetDisp, targetCount, targetType),
                        Op.bind(op, targetType))
                .issue());
    }

    /** As {@link #accumulate}, with a request that is complete once this process's buffers may be used. */
    public Request rAccumulate(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        return call(w -> new Request(w.accesses()
                .accumulate(
                        items(origin, orgCount, orgType),
                        place(targetRank, targetDisp, targetCount, targetType),
                        Op.bind(op, targetType))
                .start()));
    }

    /** As {@link #accumulate}, and fetches the old items. */
    public void getAccumulate(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            @Nullable Buffer resultAddr,
            int resultCount,
            Datatype resultType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        run(w -> w.accesses()
                .getAccumulate(
                        items(origin, orgCount, orgType),
                        items(resultAddr, resultCount, resultType),
                        place(targetRank, targetDisp, targetCount, targetType),
                        Op.bind(op, targetType))
                .issue());
    }

    /** As {@link #getAccumulate}, with a request that is complete once this process's buffers may be used. */
    public Request rGetAccumulate(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            @Nullable Buffer resultAddr,
            int resultCount,
            Datatype resultType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        return call(w -> new Request(w.accesses()
                .getAccumulate(
                        items(origin, orgCount, orgType),
                        items(resultAddr, resultCount, resultType),
                        place(targetRank, targetDisp, targetCount, targetType),
                        Op.bind(op, targetType))
                .start()));
    }

    /** As {@link #getAccumulate}, for one item. */
    public void fetchAndOp(
            @Nullable Buffer origin,
            @Nullable Buffer resultAddr,
            Datatype dataType,
            int targetRank,
            int targetDisp,
            Op op)
            throws MPIException {
        run(w -> w.accesses()
                .fetchAndOp(origin, resultAddr, Datatype.map(dataType), targetRank, targetDisp, Op.bind(op, dataType))
                .issue());
    }

    /** Atomically replaces a value if it equals {@code compareAddr}'s, and fetches the old one. */
    public void compareAndSwap(
            @Nullable Buffer origin,
            @Nullable Buffer compareAddr,
            @Nullable Buffer resultAddr,
            Datatype targetType,
            int targetRank,
            int targetDisp)
            throws MPIException {
        run(w -> w.accesses()
                .compareAndSwap(origin, compareAddr, resultAddr, Datatype.map(targetType), targetRank, targetDisp)
                .issue());
    }

    /** Completes the accesses of all processes, and starts the next epoch. Collective. */
    public void fence(int assertion) throws MPIException {
        run(w -> w.epochs().fence(assertion));
    }

    /** Exposes this window to a group, until {@link #waitFor}. */
    public void post(Group group, int assertion) throws MPIException {
        run(w -> w.epochs().post(Group.peerGroup(group), assertion));
    }

    /** Begins to access a group, once its members have posted. */
    public void start(Group group, int assertion) throws MPIException {
        run(w -> w.epochs().start(Group.peerGroup(group), assertion));
    }

    /** Completes the accesses since {@link #start}. */
    public void complete() throws MPIException {
        run(w -> w.epochs().complete());
    }

    /** Waits until all the origins of {@link #post} have completed. */
    public void waitFor() throws MPIException {
        run(w -> w.epochs().waitFor());
    }

    /** As {@link #waitFor}, but returns false rather than wait. */
    public boolean test() throws MPIException {
        return call(w -> w.epochs().test());
    }

    /** Waits for a {@link MPI#LOCK_SHARED} or {@link MPI#LOCK_EXCLUSIVE} lock on a rank's window. */
    public void lock(int lockType, int rank, int assertion) throws MPIException {
        run(w -> w.epochs().lock(lockType, rank, assertion));
    }

    /** Completes the accesses to a rank, and gives up its lock. */
    public void unlock(int rank) throws MPIException {
        run(w -> w.epochs().unlock(rank));
    }

    /** Waits for a shared lock on every rank's window. */
    public void lockAll(int assertion) throws MPIException {
        run(w -> w.epochs().lockAll(assertion));
    }

    /** Completes all accesses, and ends {@link #lockAll}. */
    public void unlockAll() throws MPIException {
        run(w -> w.epochs().unlockAll());
    }

    /** Completes the accesses to a locked rank. */
    public void flush(int targetRank) throws MPIException {
        run(w -> w.epochs().flush(targetRank));
    }

    /** Completes the accesses to all locked ranks. */
    public void flushAll() throws MPIException {
        run(w -> w.epochs().flushAll());
    }

    /** Waits until the buffers of the accesses to a locked rank may be used. */
    public void flushLocal(int targetRank) throws MPIException {
        run(w -> w.epochs().flushLocal(targetRank));
    }

    /** Waits until the buffers of all accesses may be used. */
    public void flushLocalAll() throws MPIException {
        run(w -> w.epochs().flushLocalAll());
    }

    /** Lets the accesses that have arrived take effect in this process's window. */
    public void sync() throws MPIException {
        run(w -> w.epochs().sync());
    }

    /** The processes that share the window. */
    public Group getGroup() throws MPIException {
        return call(w -> new Group(w.communicator().peerGroup()));
    }

    /** A copy of the hints. */
    public Info getInfo() throws MPIException {
        return call(w -> new Info(w.communicator().hints().copy()));
    }

    /** Adds to the hints. */
    public void setInfo(Info info) throws MPIException {
        run(w -> w.communicator().hints().include(Info.hints(info)));
    }

    /** What an error on this window leads to. */
    public Errhandler getErrhandler() throws MPIException {
        return call(w -> Errhandler.of(w.communicator().handler()));
    }

    /** Sets what an error leads to. */
    public void setErrhandler(Errhandler errhandler) throws MPIException {
        run(w -> Errhandler.install(errhandler, w.communicator().handler()));
    }

    /** Ends the job with this code, unless errors return. */
    public void callErrhandler(int errorCode) throws MPIException {
        run(w -> w.communicator().handler().call(errorCode));
    }

    /** The name; empty if none has been set. */
    public String getName() throws MPIException {
        return call(w -> w.labels().name());
    }

    /** Sets the name, of which 63 characters are kept. */
    public void setName(String name) throws MPIException {
        run(w -> w.labels().setName(name));
    }

    /** Makes a key for attributes of windows. */
    public static int createKeyval() throws MPIException {
        return Calls.call(world -> world.keys().create(Keys.Kind.WINDOW));
    }

    /** Frees a key. */
    public static void freeKeyval(int keyval) throws MPIException {
        Calls.run(world -> world.keys().free(Keys.Kind.WINDOW, keyval));
    }

    /** Stores a serialised copy of the value. */
    public void setAttr(int keyval, @Nullable Object value) throws MPIException {
        run(w -> w.labels().set(w.communicator().world().keys(), keyval, value));
    }

    /** A copy of the attribute, or null. The key may be a predefined one, such as {@link MPI#WIN_SIZE}. */
    public @Nullable Object getAttr(int keyval) throws MPIException {
        return call(w -> w.attribute(keyval));
    }

    /** Removes the attribute. */
    public void deleteAttr(int keyval) throws MPIException {
        run(w -> w.labels().delete(w.communicator().world().keys(), keyval));
    }

    private <T extends @Nullable Object> T call(Function<RmaWindow, T> work) throws MPIException {
        RmaWindow live = live();
        return Calls.call(live.communicator().handler(), world -> work.apply(live));
    }

    private void run(Consumer<RmaWindow> work) throws MPIException {
        RmaWindow live = live();
        Calls.run(live.communicator().handler(), world -> work.accept(live));
    }

    private RmaWindow live() throws MPIException {
        return Calls.live(window, ErrorClass.WIN, "the window");
    }

    private static long bytes(@Nullable Buffer base, long elements) {
        return elements * Memory.elementBytes(base);
    }

    private static Accesses.Items items(@Nullable Buffer buffer, int count, Datatype type) {
        return new Accesses.Items(buffer, count, Datatype.map(type));
    }

    private static Accesses.Place place(int rank, int displacement, int count, Datatype type) {
        return new Accesses.Place(rank, displacement, count, Datatype.map(type));
    }
}
