package vmpi.vprotocol.remote;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import vmpi.net.Connection;
import vmpi.net.Secret;
import vmpi.vprotocol.copy.Copier;
import vmpi.vprotocol.copy.Replica;
import vmpi.vprotocol.file.FileDisk;
import vmpi.vprotocol.job.LoggedProgress;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.DiskFullException;
import vmpi.vprotocol.undo.HostFiles;

/** {@code mpirun}'s calls to one host's {@link LogServer}, about ranks that are not running. Each waits for its end. */
public final class LogClient {
    private final String address;
    private final Secret secret;
    private final Duration patience;
    private final LogLimits limits;

    public LogClient(String address, Secret secret, Duration patience, LogLimits limits) {
        this.address = address;
        this.secret = secret;
        this.patience = patience;
        this.limits = limits;
    }

    /** Seals the host's copy against earlier incarnations, and makes it the original. */
    public LoggedProgress adopt(int rank, int incarnation, long agreed) throws IOException {
        try (Connection connection = open(Service.ADOPT, rank)) {
            connection.out().writeInt(incarnation);
            connection.out().writeLong(agreed);
            connection.out().flush();
            return LoggedProgress.read(connection.in());
        }
    }

    /** Brings one of the {@link LogParts} of the host's logs of a rank, or its copy of them, into a folder that has none.
     *
     * @throws DiskFullException if that has no room
     */
    public void get(int rank, boolean copy, long part, Path into) throws IOException {
        try (Connection connection = open(Service.GET, rank);
                Disk disk = new FileDisk(into);
                Replica replica = new Replica(disk, rank, limits)) {
            connection.out().writeBoolean(copy);
            connection.out().writeLong(part);
            replica.describe(connection.out());
            connection.out().flush();
            replica.apply(connection.in());
        }
    }

    /** Replaces what the host has of a rank with the logs in a folder. */
    public void put(int rank, Path from) throws IOException {
        try (Connection connection = open(Service.PUT, rank);
                Disk disk = new FileDisk(from)) {
            connection.out().flush();
            Copier copier = new Copier(disk, rank, limits, connection.in());
            copier.cut(limits.peers(), true);
            copier.write(connection.out(), true);
            connection.out().flush();
            String error = connection.in().readUTF();
            if (!error.isEmpty()) {
                throw new IOException(error);
            }
        } catch (DamagedLogException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    /** Erases the host's logs of a rank, and its copy of them. */
    public void erase(int rank) throws IOException {
        order(Service.ERASE, rank);
    }

    public void eraseCopy(int rank) throws IOException {
        order(Service.ERASE_COPY, rank);
    }

    /** The rank may be running. */
    public LoggedProgress progressOf(int rank) throws IOException {
        try (Connection connection = open(Service.PROGRESS, rank)) {
            connection.out().flush();
            return LoggedProgress.read(connection.in());
        }
    }

    /** The files as the host, which has this name, sees them. */
    public HostFiles hostFiles(String host) {
        return new RemoteHostFiles(host, () -> open(Service.FILES));
    }

    private void order(int service, int rank) throws IOException {
        try (Connection connection = open(service, rank)) {
            connection.out().flush();
            connection.in().readBoolean();
        }
    }

    private Connection open(int service, int rank) throws IOException {
        Connection connection = open(service);
        connection.out().writeInt(rank);
        return connection;
    }

    private Connection open(int service) throws IOException {
        Connection connection = Connection.open(address, secret, patience, () -> false);
        connection.out().writeByte(service);
        return connection;
    }
}
