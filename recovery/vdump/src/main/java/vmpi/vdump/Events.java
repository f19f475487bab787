package vmpi.vdump;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import vmpi.memory.Region;
import vmpi.vprotocol.log.Call;
import vmpi.vprotocol.log.EventRecord;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.store.JournalReader;

@Command(
        name = "events",
        description = "Lists each rank's choices, and its matches and skips of synchronous messages, in order.")
final class Events extends Listing {
    private final EventRecord event = new EventRecord();

    Events() {
        super(Journal.EVENTS, "events");
    }

    @Override
    @Nullable
    String describe(int rank, JournalReader entry, boolean asJson) {
        event.decode(entry.head());
        if (event.namesMessage() ? !wants(event.peerOrIndex, event.number) : wantsMessagesOnly()) {
            return null;
        }
        String indices = indices(entry);
        if (!asJson) {
            return "rank " + rank + "  call " + event.position + "  " + (event.isChoice() ? "choice: " : "") + event
                    + (event.match && !event.reminder ? ", in " + event.call : "")
                    + (isSome() ? " requests " + indices : "");
        }
        return "{\"rank\":" + rank + ",\"position\":" + event.position + ",\"call\":\"" + event.call + "\",\"kind\":\""
                + kind() + "\",\"choice\":" + event.isChoice()
                + (event.namesMessage() ? ",\"peer\":" + event.peerOrIndex + ",\"number\":" + event.number : "")
                + (event.turn ? ",\"strand\":\"" + Long.toHexString(event.number) + "\"" : "")
                + (indices.isEmpty() ? "" : ",\"indices\":" + indices) + "}";
    }

    private String kind() {
        if (event.reminder) {
            return event.match ? "matched earlier" : "skip";
        }
        return event.match ? "match" : event.turn ? "turn" : "outcome";
    }

    private boolean isSome() {
        return event.isOutcome() && (event.call == Call.WAIT_SOME || event.call == Call.TEST_SOME);
    }

    /** The requests that an any or some call completed, as a JSON array; otherwise empty. */
    private String indices(JournalReader entry) {
        if (isSome()) {
            int[] indices = new int[Math.toIntExact(entry.bodyLength() / Integer.BYTES)];
            entry.readBody(Region.of(indices));
            return Arrays.toString(indices);
        }
        boolean any = event.isOutcome() && (event.call == Call.WAIT_ANY || event.call == Call.TEST_ANY);
        return any ? "[" + event.peerOrIndex + "]" : "";
    }
}
