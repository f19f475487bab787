package vmpi.place;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;
import vmpi.mca.ConfigurationException;
import vmpi.mca.Settings;
import vmpi.name.Directory;

/** Maps ranks to hosts, one program after another. Unless told otherwise, it oversubscribes them up to {@code max_slots}. */
public final class RankMapper {
    /** What the hosts have been found to have. */
    public interface Sizes {
        int count(String host, Unit unit);
    }

    private final Mapping mapping;
    private final boolean overloads;
    /** If ranks are numbered across the hosts in turn, each gets one for each of these parts. */
    private final Optional<Unit> numberedAcross;

    private final Sizes sizes;
    private final Map<String, Integer> taken = new HashMap<>();

    public RankMapper(Settings settings, Sizes sizes) {
        this.mapping = Mapping.of(settings);
        this.overloads = Binding.of(settings).overloads();
        String rankBy = settings.get(Mapping.RANK_BY);
        this.numberedAcross = switch (rankBy) {
            case "node" -> Optional.of(Unit.BOARD);
            case "map" -> Optional.of(Unit.BOARD).filter(unit -> mapping.isByNode());
            case "span" -> Optional.of(mapping.unit());
            default -> Unit.named(rankBy.replace(":span", "")).filter(unit -> rankBy.endsWith(":span"));
        };
        this.sizes = sizes;
    }

    /** Returns each rank's entry among the hosts. With 0 {@code ranks}, it fills the slots. Lines in sequence are
     * followed as long as each rank has one, which a job that is resumed on other hosts may not. */
    public List<Slots> map(List<Slots> lines, int ranks) {
        if (mapping.isSequential() && lines.size() == ranks) {
            return lines;
        }
        List<Slots> hosts = HostLists.merge(lines);
        int[] counts = new int[hosts.size()];
        long free = hosts.stream()
                .mapToLong(host -> Math.max(0, share(host) - taken(host)))
                .sum();
        long left = ranks > 0 ? ranks : Math.max(1, free);
        if (left > Directory.MAX_PEERS) {
            throw new ConfigurationException("the hosts have " + left + " slots, and a job has at most "
                    + Directory.MAX_PEERS + " ranks. Give -np.");
        }
        // Open MPI ignores the slots when it spans hosts, or deals more ranks by node than there are slots.
        if (!mapping.oversubscribes() || !(mapping.spans() || (mapping.isByNode() && left > free))) {
            left = spread(hosts, counts, left, this::share, mapping.spans() || mapping.isByNode());
        }
        if (mapping.oversubscribes()) {
            left = spread(hosts, counts, left, Slots::max, true);
        }
        if (left > 0) {
            throw new ConfigurationException("there is no room for " + left + " of the " + Math.max(1, ranks)
                    + " ranks, within " + describeLimit() + ". Lower -np, or add hosts.");
        }
        return number(hosts, counts);
    }

    /** How many ranks a host takes before it is oversubscribed. */
    public int share(Slots host) {
        if (mapping.perUnit() > 0) {
            return (int) Math.min(
                    host.max(),
                    (long) mapping.perUnit()
                            * (mapping.unit() == Unit.BOARD ? 1 : sizes.count(host.host(), mapping.unit())));
        }
        int slots = host.count() > 0 ? host.count() : sizes.count(host.host(), mapping.cpu());
        return mapping.width() < 2 || overloads
                ? slots
                : Math.max(1, Math.min(slots, sizes.count(host.host(), mapping.cpu()) / mapping.width()));
    }

    private String describeLimit() {
        if (mapping.perUnit() > 0) {
            return mapping.perUnit() + " for each " + mapping.object();
        }
        return mapping.oversubscribes() ? "max_slots" : "the slots, as --nooversubscribe asks";
    }

    /** Returns how many ranks have found no room. */
    private long spread(List<Slots> hosts, int[] counts, long ranks, ToIntFunction<Slots> limit, boolean inTurn) {
        long left = ranks;
        for (long before = -1; left != before; ) {
            before = left;
            for (int i = 0; i < counts.length; i++) {
                Slots host = hosts.get(i);
                int count = (int)
                        Math.min(Math.max(0, limit.applyAsInt(host) - taken(host)), inTurn ? Math.min(1, left) : left);
                counts[i] += count;
                taken.merge(host.host(), count, Integer::sum);
                left -= count;
            }
        }
        return left;
    }

    private List<Slots> number(List<Slots> hosts, int[] counts) {
        List<Slots> placed = new ArrayList<>();
        while (Arrays.stream(counts).anyMatch(count -> count > 0)) {
            for (int i = 0; i < counts.length; i++) {
                String host = hosts.get(i).host();
                int count = Math.min(
                        counts[i],
                        numberedAcross
                                .map(unit -> unit == Unit.BOARD ? 1 : sizes.count(host, unit))
                                .orElse(counts[i]));
                placed.addAll(Collections.nCopies(count, hosts.get(i)));
                counts[i] -= count;
            }
        }
        return placed;
    }

    private int taken(Slots host) {
        return taken.getOrDefault(host.host(), 0);
    }
}
