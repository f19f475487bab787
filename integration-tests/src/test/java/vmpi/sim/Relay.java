package vmpi.sim;

import java.util.function.Consumer;
import vmpi.comm.PointToPoint;

/** A round in which the ranks use the shared files in turn. A message goes round, from rank 0 back to rank 0. */
record Relay(int tag) implements Consumer<Player> {
    @Override
    public void accept(Player player) {
        PointToPoint calls = player.everyone.messages();
        int size = player.everyone.size();
        if (player.rank > 0) {
            player.messenger.receive(calls, player.rank - 1, tag);
            player.pending.completeAll();
        }
        player.clerk.takeTurn();
        if (size > 1) {
            player.messenger.send(calls, (player.rank + 1) % size, tag, true);
        }
        if (size > 1 && player.rank == 0) {
            player.messenger.receive(calls, size - 1, tag);
        }
        player.pending.completeAll();
    }
}
