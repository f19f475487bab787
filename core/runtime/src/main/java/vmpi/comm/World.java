package vmpi.comm;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import vmpi.coll.Schedules;
import vmpi.control.Registry;
import vmpi.group.PeerGroup;
import vmpi.handle.ErrorHandler;
import vmpi.handle.Keys;
import vmpi.mca.ThreadLevel;
import vmpi.name.Directory;
import vmpi.name.Origin;
import vmpi.op.Reducer;
import vmpi.rank.Rank;
import vmpi.request.Engine;
import vmpi.request.Transfers;

/** All that one rank has above the PML. The caller holds the rank's gate, except where a method says otherwise. */
public final class World {
    /** Version 1 lacks the count of calls, at the end. */
    private static final int SNAPSHOT_VERSION = 2;

    private static final long WORLD_CONTEXT = 0;

    /** Every process uses this one, but only to talk to itself. */
    static final long SELF_CONTEXT = 2;

    private static final double SECONDS_PER_NS = 1e-9;

    private final Rank rank;
    private final Engine engine;
    private final Transfers transfers;
    private final Reducer reducer = new Reducer();
    private final Schedules schedules;
    private final SendCopies copies = new SendCopies();
    private final BufferedSends bufferedSends;
    private final Resources resources = new Resources();
    private final Keys keys = new Keys();
    private final Communicator everyone;
    private final Communicator self;
    private final @Nullable Communicator parent;
    private final Origin origin;
    private final long originNs;
    private ThreadLevel threadLevel = ThreadLevel.SINGLE;
    private boolean lastsUntilExit;
    private boolean suspended;
    private long contextsMade;
    private int unreceivedMessages;

    public World(Rank rank) {
        this.rank = rank;
        this.engine =
                new Engine(rank.pml(), rank.gate(), rank.unlogged().background().orElse(null));
        this.transfers = new Transfers(engine);
        this.schedules = new Schedules(engine, transfers, reducer);
        this.bufferedSends = new BufferedSends(engine, copies);
        this.originNs = rank.timer().nowNs();
        this.origin = rank.supervisor()
                .registry()
                .map(Registry::origin)
                .orElseGet(() -> Origin.ofFirstJob(rank.directory().size()));
        int[] peers = IntStream.range(origin.firstPeer(), origin.firstPeer() + origin.size())
                .toArray();
        int me = rank.directory().self();
        this.everyone = predefined(new PeerGroup(peers, me), WORLD_CONTEXT, "MPI_COMM_WORLD");
        this.self = predefined(new PeerGroup(new int[] {me}, me), SELF_CONTEXT, "MPI_COMM_SELF");
        this.parent = origin.parents().length == 0 ? null : meetParents();
    }

    public Rank rank() {
        return rank;
    }

    /** {@code COMM_WORLD}. */
    public Communicator everyone() {
        return everyone;
    }

    /** {@code COMM_SELF}. */
    public Communicator self() {
        return self;
    }

    /** The intercommunicator with the processes that have spawned this one, if any have. */
    public @Nullable Communicator parent() {
        return parent;
    }

    /** The handler of errors that belong to no communicator, window or file. */
    public ErrorHandler handler() {
        return everyone.handler();
    }

    public Engine engine() {
        return engine;
    }

    public Transfers transfers() {
        return transfers;
    }

    public Reducer reducer() {
        return reducer;
    }

    public SendCopies copies() {
        return copies;
    }

    public BufferedSends bufferedSends() {
        return bufferedSends;
    }

    public Resources resources() {
        return resources;
    }

    public Keys keys() {
        return keys;
    }

    public ThreadLevel threadLevel() {
        return threadLevel;
    }

    /** Grants as much of the level as the components support. */
    public void requestThreadLevel(ThreadLevel wanted) {
        threadLevel = wanted.compareTo(rank.threadLevel()) < 0 ? wanted : rank.threadLevel();
    }

    /** Seconds since this world was made. It needs no gate. */
    public double time() {
        return (rank.timer().nowNs() - originNs) * SECONDS_PER_NS;
    }

    public double tick() {
        return rank.timer().tickNs() * SECONDS_PER_NS;
    }

    /**
     * Ends this rank's part in the job. A send whose request was freed leaves during the barrier at the latest, since
     * its receiver enters that only afterwards.
     */
    public void finish() {
        bufferedSends.drain();
        everyone.collectives().barrier().run();
        resources.discardAll();
        rank.closer().run();
    }

    /** Lets the program {@link #suspend} in place of {@link #finish}, and end at any time. */
    public void lastUntilExit() {
        lastsUntilExit = true;
    }

    public boolean lastsUntilExit() {
        return lastsUntilExit;
    }

    /** As {@link #finish}, but the rank stays in the job, and may {@link #resume}. */
    public void suspend() {
        bufferedSends.detach();
        everyone.collectives().barrier().run();
        rank.pml().delProcs(IntStream.range(0, rank.directory().size()).toArray());
        suspended = true;
    }

    public void resume() {
        suspended = false;
    }

    public boolean isSuspended() {
        return suspended;
    }

    /**
     * What is alive now is rebuilt by every restart, and may be alive at a checkpoint. Like {@link #snapshot}, this calls
     * the PML to withdraw the runtime's own requests, so it comes before its counterpart in the layers below.
     */
    public void endSetUp() {
        pause();
        resources.endSetUp();
    }

    /** What keeps a checkpoint from being taken now, as a clause such as "2 requests are active". */
    public Optional<String> obstacleToSave() {
        int active = transfers.active();
        if (active > 0) {
            return Optional.of(active == 1 ? "a request is active" : active + " requests are active");
        }
        if (unreceivedMessages > 0) {
            return Optional.of("a message that a matched probe took has not been received");
        }
        return resources.obstacle();
    }

    /**
     * The state that has changed since the set-up. There must be no {@linkplain #obstacleToSave obstacle}.
     * Afterwards no receive is pending in the PML, until the next MPI call.
     */
    public byte[] snapshot() {
        pause();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeInt(SNAPSHOT_VERSION);
            out.writeLong(contextsMade);
            keys.save(out);
            bufferedSends.save(out);
            resources.save(out);
            out.writeLong(rank.gate().calls());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /**
     * Jumps to a snapshot, right after {@link #endSetUp}. It neither sends nor waits. Throws {@link
     * IllegalArgumentException} if the snapshot does not fit the set-up.
     */
    public void restore(byte[] snapshot) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(snapshot))) {
            int version = in.readInt();
            if (version < 1 || version > SNAPSHOT_VERSION) {
                throw new IOException(
                        "it has version " + version + ", and this runtime reads up to " + SNAPSHOT_VERSION);
            }
            contextsMade = in.readLong();
            keys.restore(in);
            bufferedSends.restore(in);
            resources.restore(in);
            if (version > 1) {
                rank.gate().countOnFrom(in.readLong());
            }
        } catch (IOException e) {
            throw new IllegalArgumentException("the checkpoint does not fit: " + e, e);
        }
    }

    Origin origin() {
        return origin;
    }

    Schedules schedules() {
        return schedules;
    }

    /** An even context that no process has used or will ever propose: it is made of this peer and a counter. */
    long newContext() {
        engine.awaitTurn();
        return 2 * (++contextsMade * Directory.MAX_PEERS + rank.directory().self());
    }

    void countUnreceived(int change) {
        unreceivedMessages += change;
    }

    private void pause() {
        bufferedSends.forget();
        resources.pause();
    }

    private Communicator meetParents() {
        Communicator parents = GroupJoins.open(everyone, new GroupJoins.Partners(origin.context(), origin.parents()));
        parents.labels().setName("MPI_COMM_PARENT");
        return parents;
    }

    private Communicator predefined(PeerGroup peerGroup, long context, String name) {
        ErrorHandler handler =
                new ErrorHandler(rank.supervisor(), rank.directory().self(), ErrorHandler.Policy.FATAL);
        Communicator communicator = new Communicator(this, peerGroup, null, handler, null).open(context);
        communicator.labels().setName(name);
        return communicator;
    }
}
