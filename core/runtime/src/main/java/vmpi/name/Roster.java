package vmpi.name;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A {@link Directory} that one thread keeps up to date from the name service's notices. */
public final class Roster implements Directory {
    private final int self;
    private final int worldSize;
    private volatile int[] incarnations;
    private final Map<Integer, Integer> breaks = new ConcurrentHashMap<>();
    private volatile int[] hosts = {};
    private volatile int epoch;
    private volatile boolean anyRecovering;

    public Roster(int self, int worldSize, int[] incarnations, int epoch, boolean anyRecovering) {
        this.self = self;
        this.worldSize = worldSize;
        this.incarnations = incarnations.clone();
        this.epoch = epoch;
        this.anyRecovering = anyRecovering;
    }

    /** The epoch is stored last, so whoever sees it sees the incarnation too. */
    public void restarted(int peer, int incarnation, int epoch) {
        int[] updated = Arrays.copyOf(incarnations, Math.max(incarnations.length, peer + 1));
        updated[peer] = incarnation;
        breaks.remove(peer);
        this.incarnations = updated;
        this.anyRecovering = true;
        this.epoch = epoch;
    }

    /** A spawned process starts at incarnation 0. */
    public void grow(int peers) {
        incarnations = Arrays.copyOf(incarnations, Math.max(incarnations.length, peers));
    }

    /** The connection between two peers has broken for the given time. */
    public void severed(int one, int other, int times, int epoch) {
        if (one == self || other == self) {
            breaks.put(one == self ? other : one, times);
        }
        this.epoch = epoch;
    }

    /** Takes each peer's host, as a number; none if the job has only one. */
    public void placed(int[] hosts) {
        this.hosts = hosts.clone();
    }

    @Override
    public boolean isLocal(int peer) {
        int[] known = hosts;
        return known.length == 0 || known[peer] == known[self];
    }

    @Override
    public boolean spansHosts() {
        return hosts.length > 0;
    }

    @Override
    public int breaks(int peer) {
        return breaks.isEmpty() ? 0 : breaks.getOrDefault(peer, 0);
    }

    public void allCaughtUp() {
        anyRecovering = false;
    }

    @Override
    public int self() {
        return self;
    }

    @Override
    public int worldSize() {
        return worldSize;
    }

    @Override
    public int size() {
        return incarnations.length;
    }

    @Override
    public int incarnation(int peer) {
        return incarnations[peer];
    }

    @Override
    public int epoch() {
        return epoch;
    }

    @Override
    public boolean anyRecovering() {
        return anyRecovering;
    }
}
