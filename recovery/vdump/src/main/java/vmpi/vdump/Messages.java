package vmpi.vdump;

import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import vmpi.pml.Header;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.MessageRecord;
import vmpi.vprotocol.store.JournalReader;

@Command(name = "messages", description = "Lists the messages that each rank has sent, in order.")
final class Messages extends Listing {
    @Option(
            names = "--tag",
            paramLabel = "T",
            split = ",",
            description = "Only the program's own messages with these tags.")
    private Set<Integer> tags = new HashSet<>();

    @Option(
            names = "--comm",
            paramLabel = "C",
            description = "Only this communicator: world, self, or a number from a listing.")
    private @Nullable String communicator;

    @Option(names = "--values", paramLabel = "N", description = "Show this many elements of each payload. Default: 8.")
    private int values = 8;

    private final Header message = new Header();

    Messages() {
        super(Journal.PAYLOADS, "messages");
    }

    @Override
    @Nullable
    String describe(int rank, JournalReader entry, boolean asJson) {
        MessageRecord.decode(entry, message);
        boolean internal = message.context % 2 != 0;
        String comm = communicator(message.context / 2);
        if (!wants(message.peer, message.number)
                || (!tags.isEmpty() && (internal || !tags.contains(message.tag)))
                || (communicator != null && !communicator.equalsIgnoreCase(comm))) {
            return null;
        }
        Payload payload = Payload.read(entry, values);
        if (asJson) {
            return String.format(
                    Locale.ROOT,
                    "{\"rank\":%d,\"peer\":%d,\"number\":%d,\"comm\":\"%s\",\"collective\":%b,\"tag\":%d,"
                            + "\"synchronous\":%b,\"bytes\":%d,\"type\":\"%s\",\"count\":%d,\"values\":%s}",
                    rank,
                    message.peer,
                    message.number,
                    comm,
                    internal,
                    message.tag,
                    message.synchronous,
                    message.length,
                    payload.type(),
                    payload.count(),
                    payload.json());
        }
        return rank + " -> " + message.peer + "  #" + message.number + "  comm " + comm + "  "
                + (internal ? "collective" : "tag " + message.tag) + (message.synchronous ? "  synchronous  " : "  ")
                + payload;
    }

    private static String communicator(long id) {
        return id == 0 ? "world" : id == 1 ? "self" : Long.toString(id);
    }
}
