package vmpi.place;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import vmpi.mca.ConfigurationException;
import vmpi.mca.Settings;
import vmpi.name.Directory;

/** Maps ranks to hosts, one program after another. A job may always be oversubscribed, up to {@code max_slots}. */
public final class RankMapper {
    /** What a host has been found to have. */
    public record Size(int cores, int sockets) {}

    private final Mapping mapping;
    private final boolean numberByNode;
    private final Function<String, Size> sizes;
    private final Map<String, Integer> taken = new HashMap<>();

    public RankMapper(Settings settings, Function<String, Size> sizes) {
        this.mapping = settings.get(Mapping.MAP_BY);
        String rankBy = settings.get(Mapping.RANK_BY);
        this.numberByNode = rankBy.equals("node") || (rankBy.equals("map") && mapping.isByNode());
        this.sizes = sizes;
    }

    /** Returns each rank's host. With 0 {@code ranks}, it fills the slots. */
    public List<String> map(List<Slots> hosts, int ranks) {
        int[] counts = new int[hosts.size()];
        long free = hosts.stream()
                .mapToLong(host -> Math.max(0, share(host) - taken(host)))
                .sum();
        long left = ranks > 0 ? ranks : Math.max(1, free);
        if (left > Directory.MAX_PEERS) {
            throw new ConfigurationException("the hosts have " + left + " slots, and a job has at most "
                    + Directory.MAX_PEERS + " ranks. Give -np.");
        }
        left = spread(hosts, counts, left, this::share, mapping.isByNode());
        if (mapping.perUnit() == 0) {
            left = spread(hosts, counts, left, Slots::max, true);
        }
        if (left > 0) {
            throw new ConfigurationException("there is no room for " + left + " of the " + ranks + " ranks, within "
                    + (mapping.perUnit() == 0 ? "max_slots." : mapping.perUnit() + " for each " + mapping.unit() + ".")
                    + " Lower -np, or add hosts.");
        }
        return number(hosts, counts);
    }

    /** How many ranks a host takes before it is oversubscribed. */
    public int share(Slots host) {
        if (mapping.perUnit() > 0) {
            Size size = sizes.apply(host.host());
            int units =
                    mapping.unit().equals("node") ? 1 : mapping.unit().equals("socket") ? size.sockets() : size.cores();
            return (int) Math.min(host.max(), (long) mapping.perUnit() * units);
        }
        int slots = host.count() > 0 ? host.count() : sizes.apply(host.host()).cores();
        return Math.max(1, slots / Math.max(1, mapping.width()));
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

    private List<String> number(List<Slots> hosts, int[] counts) {
        List<String> placed = new ArrayList<>();
        while (Arrays.stream(counts).anyMatch(count -> count > 0)) {
            for (int i = 0; i < counts.length; i++) {
                int count = numberByNode ? Math.min(1, counts[i]) : counts[i];
                placed.addAll(Collections.nCopies(count, hosts.get(i).host()));
                counts[i] -= count;
            }
        }
        return placed;
    }

    private int taken(Slots host) {
        return taken.getOrDefault(host.host(), 0);
    }
}
