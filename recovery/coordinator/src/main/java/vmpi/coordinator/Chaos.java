package vmpi.coordinator;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import vmpi.error.Shell;
import vmpi.mca.ConfigurationException;
import vmpi.mca.Units;

/** Kills ranks by a schedule that the user has asked for, and that the same arguments repeat. */
public final class Chaos {
    private static final List<String> KEYS = List.of("every", "kills", "seed", "rank", "call", "saves");
    private static final String USAGE = "every=TIME[,kills=N][,seed=N][,rank=R], rank=R,call=N, or rank=R,saves=N";
    private static final String CAUSE = "was killed by --chaos";

    private final int ranks;
    private final List<String> arguments = new ArrayList<>();
    private final Map<Integer, TreeSet<Long>> calls = new TreeMap<>();
    /** By rank, after how many more of its saves it is killed. */
    private final Map<Integer, Long> saves = new TreeMap<>();

    private final List<Timed> timed = new ArrayList<>();

    /** Reads the values of each {@code --chaos}, and throws {@link ConfigurationException} at a bad one. */
    public Chaos(List<String> specifications, int ranks, LongSupplier seeds) {
        this.ranks = ranks;
        for (String specification : specifications) {
            try {
                add(parse(specification), seeds);
            } catch (IllegalArgumentException | ArithmeticException e) {
                throw new ConfigurationException("--chaos is \"" + specification + "\"; expected " + USAGE
                        + ", with a rank below " + ranks + " and other numbers above 0.");
            }
        }
    }

    public static Chaos none() {
        return new Chaos(List.of(), 0, () -> 0);
    }

    /** Whether a word that follows {@code --chaos} is its value, and not the program or another option. */
    public static boolean isSpecification(String word) {
        return !word.startsWith("-") && word.contains("=");
    }

    /** The options that give this schedule again; empty if there is none. */
    public String arguments() {
        return String.join(" ", arguments);
    }

    /** The call at which the peer's next process asks to be killed; 0 for none. */
    long nextCall(int peer) {
        TreeSet<Long> due = calls.get(peer);
        return due == null || due.isEmpty() ? 0 : due.first();
    }

    void onChaosPoint(int peer, long call, JobState state) {
        requireNonNull(calls.get(peer)).remove(call);
        state.kill(peer, CAUSE + " at its call " + call);
    }

    void onSaved(int peer, JobState state) {
        if (saves.getOrDefault(peer, 0L) > 0) {
            saves.merge(peer, -1L, Long::sum);
            state.kill(peer, CAUSE + " after a save");
        }
    }

    /** Once the job has ended: a sentence for each schedule that has not had its kills. */
    List<String> missed() {
        List<String> missed = new ArrayList<>();
        calls.forEach((rank, due) -> due.forEach(call -> missed.add("--chaos rank=" + rank + ",call=" + call
                + " has killed nothing, since the job ended before rank " + rank + " made that call.")));
        saves.forEach((rank, left) -> {
            if (left > 0) {
                missed.add("--chaos has " + left + " of rank " + rank
                        + "'s kills left, since that rank saved too seldom.");
            }
        });
        timed.stream().filter(Timed::hasMissed).map(Timed::describeMiss).forEach(missed::add);
        return missed;
    }

    /** Time passes only while no rank is dying or recovering, so that the job makes progress however slow it is. */
    void advance(long elapsedNs, JobState state) {
        for (Timed schedule : timed) {
            if (state.isUndisturbed()) {
                schedule.advance(elapsedNs, state);
            }
        }
    }

    private void add(Map<String, String> values, LongSupplier seeds) {
        int rank = values.containsKey("rank") ? rank(values.get("rank")) : -1;
        if (values.containsKey("call")) {
            require(rank >= 0 && values.size() == 2);
            calls.computeIfAbsent(rank, key -> new TreeSet<>()).add(positive(values.get("call")));
        } else if (values.containsKey("saves")) {
            require(rank >= 0 && values.size() == 2);
            saves.put(rank, positive(values.get("saves")));
        } else {
            long meanNs = Units.parseDuration(values.computeIfAbsent("every", key -> "2s"))
                    .toNanos();
            long seed = Long.parseLong(values.computeIfAbsent("seed", key -> String.valueOf(seeds.getAsLong())));
            long kills = values.containsKey("kills") ? positive(values.get("kills")) : Long.MAX_VALUE;
            require(meanNs > 0);
            timed.add(new Timed(new SplittableRandom(seed), meanNs, kills, rank));
        }
        arguments.add("--chaos "
                + Shell.quote(KEYS.stream()
                        .filter(values::containsKey)
                        .map(key -> key + "=" + values.get(key))
                        .collect(Collectors.joining(","))));
    }

    private static Map<String, String> parse(String specification) {
        Map<String, String> values = new HashMap<>();
        for (String pair : specification.isBlank() ? new String[0] : specification.split(",", -1)) {
            String[] parts = pair.split("=", -1);
            String key = parts[0].strip().toLowerCase(Locale.ROOT);
            require(parts.length == 2 && KEYS.contains(key) && values.put(key, parts[1].strip()) == null);
        }
        return values;
    }

    private int rank(String text) {
        int rank = Integer.parseInt(text);
        require(rank >= 0 && rank < ranks);
        return rank;
    }

    private static long positive(String text) {
        long value = Long.parseLong(text);
        require(value > 0);
        return value;
    }

    private static void require(boolean valid) {
        if (!valid) {
            throw new IllegalArgumentException();
        }
    }

    /** Kills at intervals of half to one and a half times the mean. */
    private final class Timed {
        private final SplittableRandom random;
        private final long meanNs;
        private final int rank;
        private final long wanted;
        private long kills;
        private long waitNs;

        Timed(SplittableRandom random, long meanNs, long kills, int rank) {
            this.random = random;
            this.meanNs = meanNs;
            this.wanted = kills;
            this.rank = rank;
            this.waitNs = interval();
        }

        void advance(long elapsedNs, JobState state) {
            waitNs -= elapsedNs;
            if (waitNs <= 0 && kills < wanted) {
                int victim = rank < 0 ? random.nextInt(ranks) : rank;
                kills += state.isAlive(victim) ? 1 : 0;
                state.kill(victim, CAUSE);
                waitNs = interval();
            }
        }

        boolean hasMissed() {
            return kills == 0 || (kills < wanted && wanted != Long.MAX_VALUE);
        }

        String describeMiss() {
            return "--chaos has "
                    + (kills == 0 ? "killed nothing" : "made only " + kills + " of its " + wanted + " kills")
                    + ", since the job ended first. Give a shorter time in every=.";
        }

        private long interval() {
            return meanNs / 2 + random.nextLong(meanNs);
        }
    }
}
