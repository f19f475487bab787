package vmpi.vprotocol.remote;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import vmpi.net.Network;
import vmpi.vprotocol.copy.LogQueries;

/** Takes a rank's questions to the daemons, over one connection to each that it needs. */
public final class DaemonQueries implements LogQueries {
    private final Network network;
    private final Map<String, DaemonLine> lines = new HashMap<>();

    public DaemonQueries(Network network) {
        this.network = network;
    }

    @Override
    public void ask(int peer, Part<DataOutput> question, Part<DataInput> answer) {
        while (true) {
            DaemonLine line = lines.computeIfAbsent(network.logServer(peer), server -> new DaemonLine(network));
            try {
                if (line.connect(() -> network.logServer(peer))) {
                    line.connection().out().writeByte(Service.READ);
                }
                question.run(line.connection().out());
                line.connection().out().flush();
                answer.run(line.connection().in());
                line.succeeded();
                return;
            } catch (IOException e) {
                line.failed();
            }
        }
    }
}
