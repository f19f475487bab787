package vmpi.name;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.TreeMap;

/**
 * Hands out names, and knows each one's peer index and current incarnation. Those two are a process's address: the
 * transports derive the rest. It lives in {@code mpirun}, and each rank has a {@link Roster} as its proxy.
 */
public final class NameService {
    private final List<ProcessName> names = new ArrayList<>();
    private final Map<ProcessName, Integer> peers = new TreeMap<>();
    private final List<ProcessName> nextInJob = new ArrayList<>();
    private int[] incarnations = {};
    private int cells;
    private int epoch;

    public int createCell() {
        return cells++;
    }

    public int createJob(int cell) {
        nextInJob.add(new ProcessName(Objects.checkIndex(cell, cells), nextInJob.size(), 0));
        return nextInJob.size() - 1;
    }

    /** Reserves a job's next {@code count} vpids, and returns the peer of the first. The others follow it. */
    public int reserve(int job, int count) {
        int first = names.size();
        if (count > Directory.MAX_PEERS - first) {
            throw new IllegalArgumentException("one mpirun starts at most " + Directory.MAX_PEERS + " processes");
        }
        for (int i = 0; i < count; i++) {
            ProcessName name = nextInJob.get(job);
            peers.put(name, names.size());
            names.add(name);
            nextInJob.set(job, new ProcessName(name.cell(), job, name.vpid() + 1));
        }
        incarnations = Arrays.copyOf(incarnations, names.size());
        return first;
    }

    public int size() {
        return names.size();
    }

    public ProcessName name(int peer) {
        return names.get(peer);
    }

    /** The peer that has this name, if this is its current incarnation. */
    public OptionalInt resolve(ProcessName name, int incarnation) {
        Integer peer = peers.get(name);
        return peer != null && incarnations[peer] == incarnation ? OptionalInt.of(peer) : OptionalInt.empty();
    }

    public int incarnation(int peer) {
        return incarnations[peer];
    }

    public int[] incarnations() {
        return incarnations.clone();
    }

    /** Moves a peer on to a later incarnation. */
    public void raise(int peer, int incarnation) {
        incarnations[peer] = incarnation;
        epoch++;
    }

    /** Some connection is to be made anew. Returns the new epoch. */
    public int sever() {
        return ++epoch;
    }

    /** Grows whenever an incarnation does, or a connection is severed. */
    public int epoch() {
        return epoch;
    }
}
