package vmpi.sim;

import static vmpi.sim.Player.LONG;

import java.util.Arrays;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import vmpi.coll.Collectives;
import vmpi.coll.Schedule;
import vmpi.comm.Communicator;
import vmpi.comm.Communicators;
import vmpi.datatype.Basic;
import vmpi.datatype.TypeMap;
import vmpi.handle.Constants;
import vmpi.op.Builtin;
import vmpi.request.Transfer;

/** A round with one collective. If it does not block, another round runs beside it. */
final class Collective implements Consumer<Player> {
    private static final TypeMap DOUBLE = Basic.DOUBLE.newType();

    private final int communicator;
    private final int kind;
    private final int count;
    private final int root;
    private final Consumer<Player> meanwhile;

    /** With no {@code meanwhile}, the collective blocks. */
    Collective(SplittableRandom dice, Consumer<Player> meanwhile) {
        this.communicator = dice.nextInt(5);
        this.kind = dice.nextInt(10);
        // A broadcast of some length is logged once for all its receivers.
        this.count = (kind >= 8 ? 32 : 1) + dice.nextInt(12);
        this.root = dice.nextInt(60);
        this.meanwhile = meanwhile;
    }

    @Override
    public void accept(Player player) {
        if (communicator == 0) {
            Communicator temporary = Communicators.duplicate(player.everyone);
            play(player, temporary);
            temporary.free();
        } else if (communicator < 3 && player.half != null) {
            play(player, communicator == 1 ? player.half : player.between);
        } else {
            play(player, player.everyone);
        }
    }

    private void play(Player player, Communicator comm) {
        int room = count * player.everyone.size();
        long[] in = player.mind.longs(room);
        long[] out = new long[room];
        double[] sums = Arrays.stream(in).asDoubleStream().toArray();
        double[] total = new double[room];
        Collectives calls = meanwhile == null ? comm.collectives().blocking() : comm.collectives();
        int from = root(player, comm);
        Schedule schedule = switch (kind) {
            case 0 -> calls.barrier();
            case 1, 8, 9 -> calls.bcast(in, count, LONG, from);
            case 2 -> calls.gather(in, count, LONG, out, count, LONG, from);
            case 3 -> calls.scatter(in, count, LONG, out, count, LONG, from);
            case 4 -> calls.allGather(in, count, LONG, out, count, LONG);
            case 5 -> calls.allToAll(in, count, LONG, out, count, LONG);
            case 6 -> calls.reduce(in, out, count, LONG, Builtin.BXOR, from);
            default -> calls.allReduce(sums, total, count, DOUBLE, Builtin.SUM);
        };
        if (meanwhile == null) {
            schedule.run();
        } else {
            Transfer background = schedule.start();
            meanwhile.accept(player);
            player.pending.add(background, () -> {});
            player.pending.completeAll();
        }
        player.mind.absorb(Objects.hash(Arrays.hashCode(in), Arrays.hashCode(out), Arrays.hashCode(total)));
    }

    /** Across an intercommunicator, the root is the first of the even ranks or of the odd ones. */
    private int root(Player player, Communicator comm) {
        if (!comm.isInter()) {
            return root % comm.size();
        } else if (player.rank % 2 != root % 2) {
            return 0;
        }
        return comm.rank() == 0 ? Constants.ROOT : Constants.PROC_NULL;
    }
}
