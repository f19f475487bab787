package vmpi.sim;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import vmpi.comm.PointToPoint;
import vmpi.handle.Constants;

/**
 * A round of point-to-point messages. Every rank takes its part in one common order, which rules out a deadlock. A
 * rank's named receives come before its wildcards, and a send that a wildcard may leave for later does not wait.
 */
final class Exchange implements Consumer<Player> {
    private record Message(int from, int to, int tag, boolean anySource) {}

    private final List<Message> messages = new ArrayList<>();

    /** One rank only receives, with one tag, so it is safe to wait for it. */
    private final boolean fanIn;

    /** Wildcards take any tag too, so a barrier must hold back the next round. */
    private final boolean open;

    /** Uses {@code firstTag} and the one after it. */
    Exchange(SplittableRandom dice, Plan plan, int firstTag) {
        int ranks = plan.ranks();
        int root = dice.nextInt(ranks);
        this.fanIn = ranks > 1 && dice.nextInt(4) == 0;
        this.open = plan.allowsChoices() && dice.nextInt(5) == 0;
        int wildcardOdds = plan.pessimist() ? 1 + dice.nextInt(4) : 12;
        boolean[] wild = new boolean[ranks];
        for (int left = 1 + dice.nextInt(3 * ranks); left > 0; left--) {
            int to = fanIn ? root : dice.nextInt(ranks);
            boolean toSelf = ranks == 1 || (!fanIn && dice.nextInt(8) == 0);
            int from = toSelf ? to : (to + 1 + dice.nextInt(ranks - 1)) % ranks;
            wild[to] |= plan.allowsChoices() && dice.nextInt(wildcardOdds) == 0;
            messages.add(new Message(from, to, firstTag + dice.nextInt(fanIn ? 1 : 2), wild[to]));
        }
    }

    @Override
    public void accept(Player player) {
        PointToPoint calls = player.everyone.messages();
        for (Message message : messages) {
            if (message.from() == player.rank) {
                boolean mayWait = message.to() != player.rank && (fanIn || !message.anySource());
                player.messenger.send(calls, message.to(), message.tag(), mayWait);
                player.dabble();
            }
            if (message.to() == player.rank) {
                boolean anyTag = message.anySource() ? open : player.mind.choose(4) == 0;
                player.messenger.receive(
                        calls,
                        message.anySource() ? Constants.ANY_SOURCE : message.from(),
                        anyTag ? Constants.ANY_TAG : message.tag());
                player.dabble();
            }
        }
        player.pending.completeAll();
        if (open) {
            player.everyone.collectives().barrier().run();
        }
    }
}
