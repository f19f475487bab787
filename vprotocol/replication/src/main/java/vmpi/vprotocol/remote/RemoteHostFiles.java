package vmpi.vprotocol.remote;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import vmpi.net.Connection;
import vmpi.vprotocol.undo.HostFiles;
import vmpi.vprotocol.undo.KeptTransfer;
import vmpi.vprotocol.undo.LocalHostFiles;
import vmpi.vprotocol.undo.UndoTarget;

/** The files as another host sees them, through its {@link HostFilesServer}. */
final class RemoteHostFiles implements HostFiles {
    /** Opens a connection for {@link Service#FILES}. */
    interface Connector {
        Connection open() throws IOException;
    }

    private interface Arguments {
        void write(DataOutputStream out) throws IOException;
    }

    private interface Result<T> {
        T read(DataInputStream in) throws IOException;
    }

    private final String host;
    private final Connector connector;

    RemoteHostFiles(String host, Connector connector) {
        this.host = host;
        this.connector = connector;
    }

    /** The quickest of several round trips gives the best estimate. */
    @Override
    public long clockOffsetNs() throws IOException {
        try (Connection connection = begin(HostFilesCall.CLOCK)) {
            long quickestNs = Long.MAX_VALUE;
            long offsetNs = 0;
            for (int trip = 0; trip < HostFilesServer.CLOCK_TRIPS; trip++) {
                long sentNs = LocalHostFiles.epochNs();
                connection.out().writeByte(0);
                connection.out().flush();
                long theirsNs = connection.in().readLong();
                long tripNs = LocalHostFiles.epochNs() - sentNs;
                if (tripNs < quickestNs) {
                    quickestNs = tripNs;
                    offsetNs = theirsNs - (sentNs + tripNs / 2);
                }
            }
            return Math.abs(offsetNs) <= quickestNs / 2 ? 0 : offsetNs;
        } catch (IOException e) {
            throw onThisHost(e);
        }
    }

    @Override
    public List<String> identify(List<String> paths) throws IOException {
        return call(HostFilesCall.IDENTIFY, out -> HostFilesCall.writeTexts(paths, out), HostFilesCall::readTexts);
    }

    @Override
    public List<Long> sizes(List<String> paths) throws IOException {
        return call(HostFilesCall.SIZES, out -> HostFilesCall.writeTexts(paths, out), HostFilesCall::readTexts).stream()
                .map(Long::valueOf)
                .toList();
    }

    @Override
    public Optional<String> check(List<UndoTarget> targets, long thenRedone) throws IOException {
        return call(HostFilesCall.CHECK, numberAnd(thenRedone, targets), HostFilesCall::readTexts).stream()
                .map(obstacle -> "on host " + host + ", " + obstacle)
                .findFirst();
    }

    @Override
    public boolean keepForRedo(long undo, List<UndoTarget> targets) throws IOException {
        return call(HostFilesCall.KEEP_FOR_REDO, numberAnd(undo, targets), DataInputStream::readBoolean);
    }

    @Override
    public void putBack(List<UndoTarget> targets, Patches patches) throws IOException {
        order(HostFilesCall.PUT_BACK, out -> {
            UndoTarget.writeAll(targets, out);
            patches.writeTo(out);
        });
    }

    @Override
    public boolean canRedo(long undo) throws IOException {
        return call(HostFilesCall.CAN_REDO, out -> out.writeLong(undo), DataInputStream::readBoolean);
    }

    @Override
    public void redo(long undo) throws IOException {
        order(HostFilesCall.REDO, out -> out.writeLong(undo));
    }

    @Override
    public void dropRedo() throws IOException {
        order(HostFilesCall.DROP_REDO, out -> {});
    }

    @Override
    public boolean hasChanged(int rank) throws IOException {
        return call(HostFilesCall.HAS_CHANGED, out -> out.writeInt(rank), DataInputStream::readBoolean);
    }

    @Override
    public void forgetChanges() throws IOException {
        order(HostFilesCall.FORGET_CHANGES, out -> {});
    }

    @Override
    public void gatherKept(Path jobFolder) throws IOException {
        call(HostFilesCall.SEND_KEPT, out -> {}, in -> {
            KeptTransfer.receive(in, jobFolder);
            return true;
        });
    }

    private static Arguments numberAnd(long undo, List<UndoTarget> targets) {
        return out -> {
            out.writeLong(undo);
            UndoTarget.writeAll(targets, out);
        };
    }

    private void order(HostFilesCall call, Arguments arguments) throws IOException {
        call(call, arguments, in -> true);
    }

    private <T> T call(HostFilesCall call, Arguments arguments, Result<T> result) throws IOException {
        try (Connection connection = begin(call)) {
            arguments.write(connection.out());
            connection.out().flush();
            int answer;
            do {
                answer = connection.in().readByte();
            } while (answer == HostFilesCall.WORKING);
            if (answer != HostFilesCall.DONE) {
                throw new IOException(connection.in().readUTF());
            }
            return result.read(connection.in());
        } catch (IOException e) {
            throw onThisHost(e);
        }
    }

    private Connection begin(HostFilesCall call) throws IOException {
        Connection connection = connector.open();
        connection.out().writeByte(HostFilesCall.ALL.indexOf(call));
        return connection;
    }

    private IOException onThisHost(IOException failure) {
        return new IOException("on host " + host + ", " + Connection.reason(failure), failure);
    }
}
