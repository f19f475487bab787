package vmpi.vprotocol.replay;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import vmpi.btl.Btl;
import vmpi.btl.Fragment;
import vmpi.btl.FragmentPool;
import vmpi.btl.FragmentSizes;
import vmpi.mca.Settings;
import vmpi.name.Roster;

/**
 * A job whose ranks a test drives call by call. Logs are real files, and the transport is a queue for each pair of
 * ranks. A kill drops a rank's objects, and all that is on its way from or to it.
 */
public final class SmallJob implements AutoCloseable {
    final Path folder;
    final LoggingPolicy policy;
    final FragmentPool pool = new FragmentPool(FragmentSizes.of(new Settings(Map.of())));
    final Settings settings;

    private final int[] incarnations;
    private final SmallRank[] ranks;
    private final List<Deque<Fragment>> wires = new ArrayList<>();
    private int epoch;

    public SmallJob(Path folder, int size, LoggingPolicy policy) {
        this(folder, size, policy, Map.of());
    }

    public SmallJob(Path folder, int size, LoggingPolicy policy, Map<String, String> settings) {
        this.folder = folder;
        this.policy = policy;
        this.settings = new Settings(settings);
        this.incarnations = new int[size];
        this.ranks = new SmallRank[size];
        for (int i = 0; i < size * size; i++) {
            wires.add(new ArrayDeque<>());
        }
    }

    /** The current process of a rank. The first one starts at the first call, whose thread is then its main thread. */
    public SmallRank rank(int rank) {
        return ranks[rank] == null ? start(rank, false) : ranks[rank];
    }

    /** Kills a rank, and returns its next process, which has called {@code Init}. */
    public SmallRank restart(int rank) {
        rank(rank).close();
        incarnations[rank]++;
        epoch++;
        for (int peer = 0; peer < ranks.length; peer++) {
            wire(rank, peer).clear();
            wire(peer, rank).clear();
            rank(peer).directory.restarted(rank, incarnations[rank], epoch);
        }
        return start(rank, false);
    }

    /** Kills a rank, and starts it as {@code mpirun --replay} would. */
    public SmallRank replayOffline(int rank) {
        rank(rank).close();
        return start(rank, true);
    }

    @Override
    public void close() {
        Arrays.stream(ranks).filter(Objects::nonNull).forEach(SmallRank::close);
    }

    private SmallRank start(int rank, boolean offline) {
        Roster directory = new Roster(rank, incarnations.length, incarnations.clone(), epoch, epoch > 0);
        ranks[rank] = new SmallRank(this, directory, new Wires(rank), new SupervisorStub(offline));
        return ranks[rank];
    }

    private Deque<Fragment> wire(int from, int to) {
        return wires.get(from * ranks.length + to);
    }

    private final class Wires implements Btl {
        private final int self;

        Wires(int self) {
            this.self = self;
        }

        @Override
        public boolean reaches(int peer) {
            return true;
        }

        @Override
        public boolean send(int peer, Fragment fragment) {
            return wire(self, peer).add(pool.copyOf(fragment));
        }

        @Override
        public int poll(Receiver receiver) {
            int taken = 0;
            for (int peer = 0; peer < ranks.length; peer++) {
                Fragment fragment = wire(peer, self).poll();
                if (fragment != null) {
                    receiver.onFragment(peer, fragment);
                    pool.release(fragment);
                    taken++;
                }
            }
            return taken;
        }

        @Override
        public void reset(int peer, int incarnation) {}

        @Override
        public void close() {}
    }
}
