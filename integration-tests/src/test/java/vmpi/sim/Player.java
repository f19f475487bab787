package vmpi.sim;

import java.util.Arrays;
import java.util.SplittableRandom;
import vmpi.comm.Communicator;
import vmpi.comm.Communicators;
import vmpi.comm.Mode;
import vmpi.comm.World;
import vmpi.datatype.Basic;
import vmpi.datatype.TypeMap;
import vmpi.handle.Hints;
import vmpi.pml.Pml;
import vmpi.request.Transfer;
import vmpi.vprotocol.capture.strand.ClockKind;
import vmpi.window.RmaWindow;

/** One rank in a {@link RandomProgram}: what its set-up has made, and what it does between its sends and receives. */
final class Player {
    static final TypeMap BYTE = Basic.BYTE.newType();
    static final TypeMap LONG = Basic.LONG.newType();

    private static final ClockKind[] CLOCKS = ClockKind.values();

    final Node node;
    final Mind mind;
    final int rank;
    final World world;
    final Communicator everyone;
    final Pending pending;
    final Messenger messenger;

    /** Carries the messages that outlast a round. */
    final Communicator mail;

    /** The even ranks or the odd ones, and the intercommunicator between them. Null in a job of one rank. */
    final Communicator half;

    final Communicator between;
    final long[] exposed = new long[12];

    /** Null unless the program has one. */
    final RmaWindow window;

    /** Null unless the program uses files. */
    final Clerk clerk;

    /** Where it goes on after an image. */
    boolean isInRound;

    private final Plan plan;
    private final byte[] toNext = new byte[40];
    private final byte[] fromPrevious = new byte[40];
    private final Transfer ringSend;
    private final Transfer ringReceive;

    Player(Node node, Plan plan, long seed, boolean halves, boolean windowed, boolean hasBigInput) {
        this.node = node;
        this.plan = plan;
        this.rank = node.rank();
        this.mind = new Mind(node, seed);
        this.clerk = plan.files() ? new Clerk(node, mind, plan.ranks(), hasBigInput) : null;
        compute();
        this.world = node.init();
        this.everyone = world.everyone();
        this.pending = new Pending(world.transfers(), mind, plan.allowsChoices());
        this.messenger = new Messenger(this, plan.allowsChoices());
        this.mail = Communicators.duplicate(everyone);
        this.half = halves ? Communicators.split(everyone, rank % 2, rank) : null;
        this.between = halves ? Communicators.connect(half, 0, everyone, 1 - rank % 2, Integer.MAX_VALUE) : null;
        this.window = windowed ? RmaWindow.over(everyone, new Hints(), exposed, 8L * exposed.length, 8) : null;
        int size = everyone.size();
        Mode mode = messenger.mode();
        this.ringSend = mail.messages().sendInit(toNext, toNext.length, BYTE, (rank + 1) % size, 0, mode);
        this.ringReceive = mail.messages().recvInit(fromPrevious, toNext.length, BYTE, (rank + size - 1) % size, 0);
    }

    /** Uses the persistent requests of the set-up. */
    void passAround() {
        mind.fill(toNext);
        ringReceive.start();
        ringSend.start();
        pending.add(ringReceive, () -> mind.absorb(ringReceive.outcome(), fromPrevious));
        pending.add(ringSend, () -> {});
        pending.completeAll();
    }

    /** Perhaps does something that never waits. */
    void dabble() {
        Pml pml = world.engine().pml();
        switch (mind.choose(14)) {
            case 0 -> pml.progress();
            case 1 -> mind.absorb(Arrays.hashCode(pml.once(this::input)));
            case 2, 3 -> pending.test();
            case 4 -> messenger.glance();
            case 5, 6 -> compute();
            case 7 -> messenger.echo();
            case 8, 9, 10 -> useFiles();
            default -> {}
        }
    }

    /** Needs no MPI. */
    void compute() {
        useFiles();
        switch (plan.pessimist() ? mind.choose(5) : 0) {
            case 0 -> mind.print();
            case 1 -> mind.absorb(node.random());
            case 2 -> node.asTask(this::readClock);
            default -> readClock();
        }
    }

    private void useFiles() {
        if (clerk != null) {
            clerk.work();
        }
    }

    private void readClock() {
        ClockKind kind = CLOCKS[mind.choose(CLOCKS.length)];
        for (int readings = 1 + mind.choose(4); readings > 0; readings--) {
            mind.absorb(node.readClock(kind));
        }
    }

    private byte[] input() {
        SplittableRandom outside = new SplittableRandom(node.entropy());
        byte[] bytes = new byte[outside.nextInt(70)];
        outside.nextBytes(bytes);
        return bytes;
    }
}
