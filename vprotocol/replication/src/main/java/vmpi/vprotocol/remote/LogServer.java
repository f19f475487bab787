package vmpi.vprotocol.remote;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import vmpi.net.Connection;
import vmpi.vprotocol.copy.Adoption;
import vmpi.vprotocol.copy.LogQueryHandler;
import vmpi.vprotocol.copy.OpenLogs;
import vmpi.vprotocol.copy.Replica;
import vmpi.vprotocol.file.FileDisk;
import vmpi.vprotocol.job.JobLogs;
import vmpi.vprotocol.job.LoggedProgress;
import vmpi.vprotocol.job.RankFolders;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.DiskFullException;

/** Serves one host's folder: the logs of its own ranks, and in {@code copies} those that it keeps for other hosts. */
public final class LogServer {

    /** A host that is lost closes no connection. A rank that is merely quiet connects again. */
    private static final Duration LONGEST_SILENCE = Duration.ofMinutes(10);

    /** A reader keeps a segment's space even once that is trimmed away, so it is closed soon after a replay. */
    private static final long LONGEST_UNREAD_NS = TimeUnit.SECONDS.toNanos(10);

    private final Path folder;
    private final LogLimits limits;
    private final OpenLogs shared;
    private final Map<Integer, Keeper> keepers = new HashMap<>();

    /** The one connection that may write a rank's copy, and the lowest incarnation that may open another. */
    private static final class Keeper {
        final Lock writing = new ReentrantLock();
        int lowestIncarnation;

        @Nullable
        Connection connection;

        /** Shuts out the earlier incarnations, and ends the current connection. */
        synchronized void supersede(int incarnation, @Nullable Connection next) throws IOException {
            if (incarnation < lowestIncarnation) {
                throw new IOException("a process that has been replaced");
            }
            if (connection != null) {
                connection.close();
            }
            lowestIncarnation = incarnation;
            connection = next;
        }
    }

    public LogServer(Path folder, LogLimits limits) {
        this.folder = folder;
        this.limits = limits;
        this.shared = new OpenLogs(() -> new FileDisk(folder));
    }

    /** Serves a connection to its end. Any number may be served at once. */
    public void serve(int service, Connection connection) throws IOException {
        try (connection) {
            DataInputStream in = connection.in();
            switch (service) {
                case Service.READ -> answer(connection);
                case Service.KEEP_COPY -> keepCopy(in.readInt(), in.readInt(), connection);
                case Service.PUT -> put(in.readInt(), connection);
                case Service.GET ->
                    get(in.readInt(), in.readBoolean() ? copiesIn(folder) : folder, in.readLong(), connection);
                case Service.ADOPT ->
                    adopt(in.readInt(), in.readInt(), in.readLong()).write(connection.out());
                case Service.ERASE -> connection.out().writeBoolean(erase(in.readInt(), true));
                case Service.ERASE_COPY -> connection.out().writeBoolean(erase(in.readInt(), false));
                case Service.PROGRESS -> progressOf(in.readInt()).write(connection.out());
                case Service.FILES -> new HostFilesServer(folder).serve(connection);
                default -> throw new IOException("the unknown service " + service);
            }
            connection.out().flush();
        } catch (DamagedLogException e) {
            throw new IOException(e);
        }
    }

    public static Path copiesIn(Path folder) {
        return folder.resolve("copies");
    }

    public LoggedProgress progressOf(int rank) {
        return logsIn(folder).progressOf(rank);
    }

    private void answer(Connection connection) throws IOException {
        // A restart of the whole job may have replaced files before this asker's process began.
        shared.close();
        connection.setPatience(LONGEST_SILENCE);
        OpenLogs own = new OpenLogs(() -> new FileDisk(folder));
        LogQueryHandler answers = new LogQueryHandler(shared, own);
        try {
            long readNs = System.nanoTime();
            while (true) {
                if (answers.answer(connection.in(), connection.out())) {
                    readNs = System.nanoTime();
                } else if (System.nanoTime() - readNs > LONGEST_UNREAD_NS) {
                    own.close();
                }
            }
        } finally {
            own.close();
            shared.close();
        }
    }

    private void keepCopy(int rank, int incarnation, Connection connection) throws IOException {
        Keeper keeper = keeper(rank);
        keeper.supersede(incarnation, connection);
        keeper.writing.lock();
        try {
            receive(copiesIn(folder), rank, Long.MAX_VALUE, connection);
        } finally {
            keeper.writing.unlock();
        }
    }

    private void put(int rank, Connection connection) throws IOException {
        erase(rank, true);
        receive(folder, rank, 1, connection);
    }

    private void receive(Path into, int rank, long batches, Connection connection) throws IOException {
        DataOutputStream out = connection.out();
        try (Disk disk = new FileDisk(into);
                Replica replica = new Replica(disk, rank, limits)) {
            replica.describe(out);
            out.flush();
            for (long batch = 0; batch < batches; batch++) {
                replica.apply(connection.in());
                out.writeUTF("");
                out.flush();
            }
        } catch (DiskFullException | DamagedLogException e) {
            out.writeUTF(String.valueOf(e.getMessage()));
            out.flush();
            // The sender reads the answer only after it has written the rest of its batch.
            connection.in().transferTo(OutputStream.nullOutputStream());
        }
    }

    private void get(int rank, Path from, long part, Connection connection) throws IOException {
        LogParts.write(from, rank, part, limits, connection.in(), connection.out());
    }

    /** Makes the copy the original. Ranks on a host that does not answer cannot be killed, and may yet write, so the copy is
     * first closed to them. It stays until {@code mpirun} has recorded the new place. */
    private LoggedProgress adopt(int rank, int incarnation, long agreed) throws IOException {
        Keeper keeper = keeper(rank);
        keeper.supersede(incarnation, null);
        keeper.writing.lock();
        try {
            logsIn(folder).erase(rank);
            RankFolders.duplicate(copiesIn(folder), folder, rank, true);
            try (Disk disk = new FileDisk(folder)) {
                Adoption.complete(disk, rank, limits, agreed);
            }
            return progressOf(rank);
        } finally {
            shared.close();
            keeper.writing.unlock();
        }
    }

    private boolean erase(int rank, boolean originalToo) throws IOException {
        Keeper keeper = keeper(rank);
        synchronized (keeper) {
            keeper.supersede(keeper.lowestIncarnation, null);
        }
        keeper.writing.lock();
        try {
            if (originalToo) {
                logsIn(folder).erase(rank);
            }
            logsIn(copiesIn(folder)).erase(rank);
            return true;
        } finally {
            shared.close();
            keeper.writing.unlock();
        }
    }

    private JobLogs logsIn(Path place) {
        return new JobLogs(() -> new FileDisk(place), 0, limits);
    }

    private synchronized Keeper keeper(int rank) {
        return keepers.computeIfAbsent(rank, key -> new Keeper());
    }
}
