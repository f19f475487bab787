package vmpi.cluster;

import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.IntUnaryOperator;
import vmpi.vprotocol.job.LoggedProgress;
import vmpi.vprotocol.store.DiskFullException;

/** Moves ranks, with their logs, off a host that is lost or is about to be. */
final class Evacuation {
    private final Hosts hosts;
    private final HostAssignment assignment;
    private final LogTransfers transfers;
    private final Path folder;
    private final BiConsumer<Integer, LoggedProgress> onProgress;
    private final Runnable onMoved;

    /** Logs pass through {@code folder}. {@code onMoved} is run before anything is deleted from an old place. */
    Evacuation(
            Hosts hosts,
            HostAssignment assignment,
            LogTransfers transfers,
            Path folder,
            BiConsumer<Integer, LoggedProgress> onProgress,
            Runnable onMoved) {
        this.hosts = hosts;
        this.assignment = assignment;
        this.transfers = transfers;
        this.folder = folder;
        this.onProgress = onProgress;
        this.onMoved = onMoved;
    }

    /** Gives ranks to other hosts, with the copies of their logs that this keeper has. */
    void moveWithCopies(List<Integer> peers, ClusterHost from, IntUnaryOperator nextIncarnation) {
        ClusterHost keeper = from.keeper;
        for (int peer : peers) {
            onProgress.accept(peer, LoggedProgress.NONE);
            assignment.move(
                    peer,
                    keeper != null && adopt(peer, nextIncarnation.applyAsInt(peer), keeper)
                            ? passOn(peer, keeper)
                            : assignment.withMostRoom(from));
        }
        onMoved.run();
        for (int peer : peers) {
            if (keeper == assignment.of(peer).host()) {
                transfers.call(keeper, client -> client.eraseCopy(peer));
            } else if (keeper != null) {
                transfers.call(keeper, client -> client.erase(peer));
            }
        }
    }

    /** Gives a rank to another host, with its own logs. If that fails it stays where it is. */
    void moveWithLogs(int peer, ClusterHost from) {
        assignment.move(peer, passOn(peer, from));
        onMoved.run();
    }

    private boolean adopt(int peer, int incarnation, ClusterHost keeper) {
        boolean adopted = transfers.call(
                keeper, client -> onProgress.accept(peer, client.adopt(peer, incarnation, transfers.agreed(peer))));
        if (!adopted) {
            // The job may stop here, and some ranks have been moved already.
            onMoved.run();
            hosts.requireDead(assignment.of(peer).host());
            hosts.requireDead(keeper);
        }
        return adopted;
    }

    /** Moves a rank's logs on to the host with the most room, and returns where they are. */
    private ClusterHost passOn(int peer, ClusterHost holder) {
        ClusterHost target = assignment.withMostRoom(holder);
        try {
            boolean moved = target != holder
                    && (holder.isHere() || transfers.get(peer, holder, false, false, folder))
                    && (target.isHere() || transfers.call(target, client -> client.put(peer, folder)));
            return moved ? target : holder;
        } catch (DiskFullException noRoomOnTheWay) {
            return holder;
        }
    }
}
