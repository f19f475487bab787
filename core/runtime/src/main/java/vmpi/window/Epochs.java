package vmpi.window;

import static java.util.Objects.requireNonNull;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import vmpi.comm.Communicator;
import vmpi.error.ErrorClass;
import vmpi.group.PeerGroup;
import vmpi.handle.Constants;
import vmpi.memory.Region;
import vmpi.pml.Envelope;

/** The synchronising calls of one window, and the epochs that they open. A rank may be {@code PROC_NULL}. */
public final class Epochs {
    private static final int LOCK_EXCLUSIVE = 1;
    private static final int LOCK_SHARED = 2;

    private static final int NOCHECK = 1;
    private static final int NOSUCCEED = 16;
    private static final int ALL_ASSERTIONS = 31;

    /** This rank's hold on another's window. With {@code NOCHECK}, the target is not told. */
    private enum Hold {
        NONE,
        ASSUMED,
        GRANTED
    }

    private final Communicator comm;
    private final WindowMessages messages;
    private final Target target;
    private final CommandQueue[] links;
    private final Hold[] holds;
    private final int[] everyRank;
    private boolean fenced;
    private boolean lockedAll;
    private int @Nullable [] accessed;
    private @Nullable PeerGroup exposedTo;

    Epochs(Communicator comm, WindowMessages messages, Target target) {
        this.comm = comm;
        this.messages = messages;
        this.target = target;
        this.links = new CommandQueue[comm.size()];
        this.holds = new Hold[comm.size()];
        this.everyRank = IntStream.range(0, comm.size()).toArray();
        Arrays.setAll(links, rank -> new CommandQueue(messages, rank));
        Arrays.fill(holds, Hold.NONE);
    }

    public void fence(int assertion) {
        checkAssertion(assertion);
        require(isOutsideEpochs(), "fence is called inside an epoch of lock, start or post");
        awaitFlush(everyRank);
        comm.collectives().barrier().run();
        fenced = (assertion & NOSUCCEED) == 0;
        checkMissed(everyRank);
    }

    public void post(PeerGroup origins, int assertion) {
        checkAssertion(assertion);
        require(exposedTo == null, "post is called again before waitFor");
        for (int rank : ranksOf(origins)) {
            messages.post(new Region(), rank, Command.POSTED_TAG);
        }
        exposedTo = origins;
    }

    /** Waits until the targets have posted. */
    public void start(PeerGroup targets, int assertion) {
        checkAssertion(assertion);
        require(accessed == null && !holdsAny(), "start is called inside another access epoch");
        int[] ranks = ranksOf(targets);
        for (int rank : ranks) {
            messages.engine().finish(messages.expect(new Region(), rank, Command.POSTED_TAG), new Envelope());
        }
        Arrays.sort(ranks);
        accessed = ranks;
    }

    public void complete() {
        require(accessed != null, "complete is called without start");
        int[] ranks = requireNonNull(accessed);
        accessed = null;
        awaitFlush(ranks);
        for (int rank : ranks) {
            links[rank].send(Command.of(Command.Kind.COMPLETE));
        }
        checkMissed(ranks);
    }

    public void waitFor() {
        while (!endExposure()) {
            messages.engine().awaitStep();
        }
    }

    public boolean test() {
        messages.engine().poll();
        return endExposure();
    }

    /** Waits until the lock is granted. */
    public void lock(int type, int rank, int assertion) {
        requireLocks();
        checkAssertion(assertion);
        if (type != LOCK_EXCLUSIVE && type != LOCK_SHARED) {
            throw ErrorClass.LOCKTYPE.error("the lock type is " + type + "; it must be LOCK_EXCLUSIVE or LOCK_SHARED");
        }
        for (int locked : one(rank)) {
            require(
                    accessed == null && holds[locked] == Hold.NONE,
                    "rank " + rank + " is locked inside another access epoch");
            acquire(locked, type == LOCK_EXCLUSIVE ? Command.Kind.LOCK_EXCLUSIVE : Command.Kind.LOCK_SHARED, assertion);
        }
    }

    /** Takes the locks in rank order, so that two such calls cannot block each other. */
    public void lockAll(int assertion) {
        requireLocks();
        checkAssertion(assertion);
        require(accessed == null && !holdsAny(), "lockAll is called inside another access epoch");
        for (int rank : everyRank) {
            acquire(rank, Command.Kind.LOCK_SHARED, assertion);
        }
        lockedAll = true;
    }

    public void unlock(int rank) {
        require(!lockedAll, "unlock is called after lockAll, which unlockAll ends");
        release(held(rank));
    }

    public void unlockAll() {
        require(lockedAll, "unlockAll is called without lockAll");
        lockedAll = false;
        release(everyRank);
    }

    public void flush(int rank) {
        flush(held(rank));
    }

    public void flushAll() {
        flush(allHeld());
    }

    public void flushLocal(int rank) {
        awaitReplies(held(rank));
    }

    public void flushLocalAll() {
        awaitReplies(allHeld());
    }

    /** Serves the commands that have arrived, for a program that watches its own window. */
    public void sync() {
        messages.engine().poll();
        VarHandle.fullFence();
    }

    /** The link to a rank that this one may access now. */
    CommandQueue linkTo(int rank) {
        boolean started = accessed != null && Arrays.binarySearch(accessed, rank) >= 0;
        if (holds[rank] == Hold.NONE && !started && !(fenced && accessed == null)) {
            throw ErrorClass.RMA_SYNC.error(
                    "rank " + rank + " is accessed outside an epoch; call fence, start or lock first");
        }
        return links[rank];
    }

    /** Whether no epoch is open, apart from that of a fence in which nothing has been done yet. */
    boolean isQuiet() {
        return isOutsideEpochs() && Arrays.stream(links).allMatch(CommandQueue::isQuiet);
    }

    void save(DataOutput out) throws IOException {
        out.writeBoolean(fenced);
    }

    void restore(DataInput in) throws IOException {
        fenced = in.readBoolean();
    }

    private void acquire(int rank, Command.Kind kind, int assertion) {
        boolean assumed = (assertion & NOCHECK) != 0;
        holds[rank] = assumed ? Hold.ASSUMED : Hold.GRANTED;
        if (!assumed) {
            links[rank].ask(kind);
            links[rank].awaitReplies();
        }
    }

    private void release(int[] ranks) {
        for (int rank : ranks) {
            if (holds[rank] == Hold.GRANTED) {
                links[rank].ask(Command.Kind.UNLOCK);
            }
            holds[rank] = Hold.NONE;
        }
        flush(ranks);
    }

    private void flush(int[] ranks) {
        awaitFlush(ranks);
        checkMissed(ranks);
    }

    private void awaitFlush(int[] ranks) {
        for (int rank : ranks) {
            links[rank].beginFlush();
        }
        awaitReplies(ranks);
    }

    private void awaitReplies(int[] ranks) {
        for (int rank : ranks) {
            links[rank].awaitReplies();
        }
    }

    private void checkMissed(int[] ranks) {
        for (int rank : ranks) {
            links[rank].checkMissed();
        }
    }

    private boolean endExposure() {
        require(exposedTo != null, "waitFor or test is called without post");
        boolean ended = target.takeCompletions(requireNonNull(exposedTo).size());
        exposedTo = ended ? null : exposedTo;
        return ended;
    }

    private int[] one(int rank) {
        return rank == Constants.PROC_NULL
                ? new int[0]
                : new int[] {comm.peerGroup().checked(rank, "the target")};
    }

    private int[] held(int rank) {
        int[] ranks = one(rank);
        if (ranks.length > 0 && holds[rank] == Hold.NONE) {
            throw ErrorClass.RMA_SYNC.error("rank " + rank + " is not locked");
        }
        return ranks;
    }

    private int[] allHeld() {
        require(holdsAny(), "no rank is locked");
        return everyRank;
    }

    private int[] ranksOf(PeerGroup group) {
        if (group.difference(comm.peerGroup()).size() > 0) {
            throw ErrorClass.GROUP.error("the group has a process that is not in the window");
        }
        return Arrays.stream(group.peers()).map(comm.peerGroup()::rankOf).toArray();
    }

    private boolean holdsAny() {
        return Arrays.stream(holds).anyMatch(hold -> hold != Hold.NONE);
    }

    private boolean isOutsideEpochs() {
        return accessed == null && exposedTo == null && !holdsAny();
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw ErrorClass.RMA_SYNC.error(otherwise);
        }
    }

    private static void checkAssertion(int assertion) {
        if ((assertion & ~ALL_ASSERTIONS) != 0) {
            throw ErrorClass.ASSERT.error(
                    "the assertion is " + assertion + ", which is no sum of the window's MODE_ constants");
        }
    }

    private void requireLocks() {
        String hint = String.valueOf(comm.hints().get("no_locks")).strip();
        require(
                !hint.equalsIgnoreCase("true") && !hint.equals("1"),
                "the window is locked, though its hint no_locks is true");
    }
}
