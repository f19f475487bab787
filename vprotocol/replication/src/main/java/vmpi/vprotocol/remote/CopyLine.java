package vmpi.vprotocol.remote;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.function.Supplier;
import vmpi.name.Directory;
import vmpi.net.Network;
import vmpi.vprotocol.copy.Mirror;
import vmpi.vprotocol.store.DiskFullException;

/** A {@link Mirror}'s way to the daemon that keeps its copy. */
public final class CopyLine implements Mirror.Line {
    private final Network network;
    private final Directory directory;
    private final DaemonLine line;
    private final Supplier<String> keeper;
    private String reported = "";

    public CopyLine(Network network, Directory directory) {
        this.network = network;
        this.directory = directory;
        this.line = new DaemonLine(network);
        this.keeper = network::copyServer;
    }

    @Override
    public boolean connect() throws IOException {
        boolean fresh = line.connect(keeper);
        if (fresh) {
            out().writeByte(Service.KEEP_COPY);
            out().writeInt(directory.self());
            out().writeInt(directory.incarnation(directory.self()));
            line.connection().out().flush();
        }
        return fresh;
    }

    @Override
    public DataInput in() {
        return line.connection().in();
    }

    @Override
    public DataOutput out() {
        return line.connection().out();
    }

    @Override
    public void confirm() throws IOException {
        line.connection().out().flush();
        String error = in().readUTF();
        if (!error.isEmpty()) {
            throw new DiskFullException("its copy on another host has failed: " + error, null);
        }
        line.succeeded();
        if (!reported.equals(line.server())) {
            reported = line.server();
            network.copied(reported);
        }
    }

    @Override
    public void drop() {
        line.failed();
    }
}
