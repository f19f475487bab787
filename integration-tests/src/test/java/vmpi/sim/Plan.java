package vmpi.sim;

import java.util.EnumSet;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import vmpi.btl.FragmentSizes;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.store.Geometry;

/**
 * The sizes and settings of one simulated job.
 *
 * @param queueFragments how much the transport holds for one pair of processes
 * @param longestTurn the most steps that a process takes before the dice pick again
 * @param saveInterval the value of {@code mpi.checkpoint.interval}; most jobs end within a millisecond
 * @param files whether the program uses files
 * @param images whether it is saved in {@link SimImages}
 */
record Plan(
        int ranks,
        boolean pessimist,
        FragmentSizes fragments,
        long creditBytes,
        int queueFragments,
        LogLimits limits,
        long diskBytes,
        int longestTurn,
        Set<Trouble> troubles,
        int hosts,
        boolean files,
        String saveInterval,
        boolean images) {
    private static final long ROOMY = 1L << 40;

    /** Everything is tiny, so that rendezvous, full queues, drains and new segments happen all the time. */
    static Plan random(SplittableRandom dice) {
        int ranks = any(dice, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5);
        boolean pessimist = dice.nextInt(4) > 0;
        Set<Trouble> troubles = EnumSet.noneOf(Trouble.class);
        if (dice.nextBoolean()) {
            EnumSet.complementOf(EnumSet.of(Trouble.LOST_HOST)).stream()
                    .filter(trouble -> dice.nextInt(trouble == Trouble.CHOICE ? 2 : 5) == 0)
                    .filter(trouble -> trouble != Trouble.CHOICE || !pessimist)
                    .forEach(troubles::add);
        }
        int blockBytes = any(dice, 256, 256, 512, 2048);
        return new Plan(
                ranks,
                pessimist,
                new FragmentSizes(any(dice, 0, 16, 64, 200), any(dice, 16, 48, 128)),
                any(dice, 0, 600, 2_000, 100_000),
                any(dice, 1, 2, 8, 1_000),
                new LogLimits(
                        troubles.contains(Trouble.TINY_QUOTA) ? dice.nextInt(1_000, 12_000) : ROOMY,
                        new Geometry(blockBytes, (long) blockBytes * any(dice, 1, 2, 8)),
                        ranks),
                troubles.contains(Trouble.FULL_DISK) ? dice.nextInt(500, 8_000) : Long.MAX_VALUE,
                any(dice, 30, 200, 1_000, 1_000, 5_000, 5_000),
                troubles,
                1,
                dice.nextInt(3) == 0,
                dice.nextBoolean() ? "0" : "1ms",
                dice.nextInt(3) == 0);
    }

    /** For a story: short messages go eagerly, and nothing runs out unless the quota is small. */
    static Plan plain(int ranks, boolean pessimist, long quotaBytes, Set<Trouble> troubles) {
        LogLimits limits = new LogLimits(quotaBytes, new Geometry(256, 512), ranks);
        return new Plan(
                ranks,
                pessimist,
                new FragmentSizes(64, 16),
                100_000,
                4,
                limits,
                Long.MAX_VALUE,
                200,
                troubles,
                1,
                false,
                "1s",
                false);
    }

    /** A job on two or more hosts. Damage to files is left to the jobs on one. */
    static Plan onHosts(SplittableRandom dice) {
        Plan plan = Stream.generate(() -> random(dice))
                .filter(drawn -> drawn.ranks > 1
                        && EnumSet.of(Trouble.CHOICE, Trouble.TINY_QUOTA, Trouble.RESUME)
                                .containsAll(drawn.troubles))
                .findFirst()
                .orElseThrow();
        return plan.withHosts(dice.nextInt(2, plan.ranks + 1));
    }

    Plan withHosts(int count) {
        return new Plan(
                ranks,
                pessimist,
                fragments,
                creditBytes,
                queueFragments,
                limits,
                diskBytes,
                longestTurn,
                troubles,
                count,
                files,
                saveInterval,
                images);
    }

    Plan withFiles() {
        return new Plan(
                ranks,
                pessimist,
                fragments,
                creditBytes,
                queueFragments,
                limits,
                diskBytes,
                longestTurn,
                troubles,
                hosts,
                true,
                saveInterval,
                images);
    }

    /** Every call of {@code saveIfDue} saves. */
    Plan withRounds() {
        return new Plan(
                ranks,
                pessimist,
                fragments,
                creditBytes,
                queueFragments,
                limits,
                diskBytes,
                longestTurn,
                troubles,
                hosts,
                files,
                "0",
                images);
    }

    /** Every save point saves an image. */
    Plan withImages() {
        return new Plan(
                ranks,
                pessimist,
                fragments,
                creditBytes,
                queueFragments,
                limits,
                diskBytes,
                longestTurn,
                troubles,
                hosts,
                files,
                "0",
                true);
    }

    boolean has(Trouble trouble) {
        return troubles.contains(trouble);
    }

    /** Whether the program may make calls whose outcome depends on timing. */
    boolean allowsChoices() {
        return pessimist || has(Trouble.CHOICE);
    }

    private static int any(SplittableRandom dice, int... among) {
        return among[dice.nextInt(among.length)];
    }
}
