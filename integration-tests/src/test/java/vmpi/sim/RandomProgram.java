package vmpi.sim;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import vmpi.checkpoint.Checkpoints;
import vmpi.checkpoint.ProtectedData;
import vmpi.handle.Constants;

/**
 * An MPI program made from a seed. The seed fixes the rounds, and who sends to whom in each, so that it cannot
 * deadlock. Which calls a rank makes for that, and what it sends, follows from all that the rank has seen.
 */
final class RandomProgram implements Consumer<Node> {
    private enum Saving {
        NEVER,
        TOGETHER,
        ALONE,
        WHEN_DUE
    }

    /** A message that is sent after one round and received after a later one, so that checkpoints find it in flight. */
    private record Letter(int from, int to, int tag, int sentAfter, int receivedAfter, boolean anySource) {}

    private static final int TICKS_PER_RANK_AND_ROUND = 350;
    private static final int FILES_SLOW_BY = 2;

    private final Plan plan;
    private final long seed;
    private final boolean halves;
    private final boolean windowed;
    private final boolean hasBigInput;
    private final Saving saving;
    private final int setUpRounds;
    private final List<Consumer<Player>> rounds = new ArrayList<>();
    private final List<Letter> letters = new ArrayList<>();

    RandomProgram(Plan plan, SplittableRandom dice) {
        this.plan = plan;
        this.seed = dice.nextLong();
        this.halves = plan.ranks() > 1 && dice.nextInt(3) == 0;
        this.windowed = plan.allowsChoices() && dice.nextInt(6) == 0;
        this.hasBigInput = plan.files() && dice.nextInt(4) == 0;
        boolean saves = plan.has(Trouble.DAMAGED_CHECKPOINT)
                || (plan.files() && !plan.troubles().isEmpty());
        this.saving = List.of(Saving.values()).get(dice.nextInt(saves ? 1 : 0, Saving.values().length));
        int count = dice.nextInt(2, saving == Saving.NEVER ? 9 : 16);
        this.setUpRounds = dice.nextInt(3);
        for (int round = 0; round < count; round++) {
            rounds.add(newRound(dice, round));
        }
        for (int tag = dice.nextInt(2 * count); tag > 0; tag--) {
            int sentAfter = dice.nextInt(count);
            letters.add(new Letter(
                    dice.nextInt(plan.ranks()),
                    dice.nextInt(plan.ranks()),
                    tag,
                    sentAfter,
                    Math.min(count - 1, sentAfter + dice.nextInt(5)),
                    plan.pessimist() && dice.nextBoolean()));
        }
    }

    /** Makes the files that are there before the job. */
    void provide(Volume volume) {
        Clerk.provide(volume, plan.ranks(), hasBigInput, new SplittableRandom(seed));
    }

    /** About how many steps the job takes if nothing crashes. */
    long ticks() {
        return (rounds.size() + 2L) * plan.ranks() * TICKS_PER_RANK_AND_ROUND * (plan.files() ? FILES_SLOW_BY : 1);
    }

    @Override
    public void accept(Node node) {
        Player player = node.startsFromImage()
                ? (Player) node.images().resume()
                : new Player(node, plan, seed, halves, windowed, hasBigInput);
        if (plan.images()) {
            playWithImages(player, node.startsFromImage());
        } else {
            playWithCheckpoints(player);
        }
        if (windowed) {
            player.window.free();
        }
        node.finish();
        player.compute();
        player.mind.print();
    }

    /** A save point lies before or after a round's last waits, so that some images have requests under way. */
    private void playWithImages(Player player, boolean resumes) {
        if (plan.files() && !resumes) {
            player.clerk.openDiary();
        }
        if (player.isInRound) {
            endRound(player);
        }
        while (player.mind.round() < rounds.size()) {
            beginRound(player);
            int where = saving == Saving.ALONE ? player.mind.choose(3) : player.mind.round() % 2;
            if (where == 0) {
                player.node.images().savePoint(player, () -> {});
            }
            endRound(player);
            if (where == 1) {
                player.node.images().savePoint(player, () -> {});
            }
        }
    }

    private void playWithCheckpoints(Player player) {
        Mind mind = player.mind;
        while (mind.round() < setUpRounds) {
            play(player);
        }
        ProtectedData data = new ProtectedData();
        data.protect("mind", mind.state);
        if (plan.files()) {
            data.protect("renames", player.clerk.renames);
        }
        Checkpoints checkpoints = new Checkpoints(player.world, data);
        if (saving != Saving.NEVER) {
            checkpoints.restore();
        }
        if (plan.files()) {
            player.clerk.openDiary();
        }
        while (mind.round() < rounds.size()) {
            play(player);
            int how = saving == Saving.ALONE ? mind.choose(4) : mind.round() % 2;
            if (saving != Saving.NEVER && how < 3) {
                checkpoints.save(how == 0 && saving != Saving.WHEN_DUE);
            }
        }
    }

    private void play(Player player) {
        beginRound(player);
        endRound(player);
    }

    private void beginRound(Player player) {
        player.isInRound = true;
        int round = player.mind.round();
        rounds.get(round).accept(player);
        for (Letter letter : letters) {
            if (letter.sentAfter() == round && letter.from() == player.rank) {
                player.messenger.post(player.mail.messages(), letter.to(), letter.tag());
            }
        }
        for (Letter letter : letters) {
            if (letter.receivedAfter() == round && letter.to() == player.rank) {
                int from = letter.anySource() ? Constants.ANY_SOURCE : letter.from();
                player.messenger.receive(player.mail.messages(), from, letter.tag());
            }
        }
    }

    private static void endRound(Player player) {
        player.isInRound = false;
        player.pending.completeAll();
        player.dabble();
        player.mind.endRound();
    }

    private Consumer<Player> newRound(SplittableRandom dice, int round) {
        if (plan.files() && dice.nextInt(3) == 0) {
            return new Relay(2 * round);
        }
        if (windowed && dice.nextBoolean()) {
            return new Epoch(dice.nextInt(Epoch.KINDS));
        }
        return switch (dice.nextInt(8)) {
            case 0 -> Player::passAround;
            case 1 -> new Collective(dice, null);
            case 2 -> new Collective(dice, plan.allowsChoices() ? new Exchange(dice, plan, 2 * round) : null);
            default -> new Exchange(dice, plan, 2 * round);
        };
    }
}
