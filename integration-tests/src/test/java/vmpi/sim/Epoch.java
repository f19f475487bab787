package vmpi.sim;

import static vmpi.sim.Player.LONG;

import java.util.Arrays;
import java.util.function.Consumer;
import vmpi.group.PeerGroup;
import vmpi.op.Builtin;
import vmpi.window.Accesses;
import vmpi.window.Epochs;

/** A round of one-sided accesses, between fences, under a lock, or between neighbours that post and start. */
record Epoch(int kind) implements Consumer<Player> {
    static final int KINDS = 3;

    private static final int EXCLUSIVE = 1;
    private static final int SHARED = 2;

    @Override
    public void accept(Player player) {
        Epochs epochs = player.window.epochs();
        PeerGroup peerGroup = player.everyone.peerGroup();
        int target = kind == 2 ? (player.rank + 1) % peerGroup.size() : player.mind.choose(peerGroup.size());
        long[] result = new long[player.exposed.length];
        if (kind == 0) {
            epochs.fence(0);
            access(player, target, result);
            epochs.fence(0);
        } else if (kind == 1) {
            epochs.lock(player.mind.choose(2) == 0 ? EXCLUSIVE : SHARED, target, 0);
            access(player, target, result);
            epochs.unlock(target);
        } else {
            epochs.post(peerGroup.include(new int[] {(player.rank + peerGroup.size() - 1) % peerGroup.size()}), 0);
            epochs.start(peerGroup.include(new int[] {target}), 0);
            access(player, target, result);
            epochs.complete();
            epochs.waitFor();
        }
        player.mind.absorb(Arrays.hashCode(result));
        player.mind.absorb(Arrays.hashCode(player.exposed));
    }

    private static void access(Player player, int target, long[] result) {
        Accesses accesses = player.window.accesses();
        Mind mind = player.mind;
        int count = 1 + mind.choose(result.length);
        Accesses.Items own = new Accesses.Items(mind.longs(count), count, LONG);
        Accesses.Items back = new Accesses.Items(result, count, LONG);
        Accesses.Place place = new Accesses.Place(target, 0, count, LONG);
        Accesses.Operation operation = switch (mind.choose(4)) {
            case 0 -> accesses.put(own, place);
            case 1 -> accesses.get(back, place);
            case 2 -> accesses.accumulate(own, place, Builtin.SUM);
            default -> accesses.getAccumulate(own, back, place, Builtin.BXOR);
        };
        operation.issue();
        player.dabble();
    }
}
