package vmpi.vprotocol.job;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import vmpi.memory.Region;
import vmpi.pml.HostState;
import vmpi.vprotocol.checkpoint.Snapshot;
import vmpi.vprotocol.log.EventRecord;
import vmpi.vprotocol.store.JournalWriter;
import vmpi.vprotocol.store.PackedHead;

/**
 * A sender looks up in its receiver's event log whether a synchronous message has matched, and a restart of the whole job
 * empties that log. So for each send that waits across the cut, it is told again what the receiver's checkpoint says.
 */
final class Reminders {
    private Reminders() {}

    /** Returns, by sender, the position in the event log after the last reminder for it. */
    static Map<Integer, Long> append(JournalWriter events, List<Snapshot> cut, int receiver) {
        Snapshot own = cut.get(receiver);
        Map<Integer, Long> ends = new HashMap<>();
        for (int sender = 0; sender < cut.size(); sender++) {
            long seen = own.host().channels().get(sender).arrived();
            for (HostState.Send send : cut.get(sender).waitingSends()) {
                if (send.peer() == receiver && send.number() < seen) {
                    events.append(describe(own, sender, send.number()).encode(new PackedHead()), new Region());
                    ends.put(sender, events.end());
                }
            }
        }
        return ends;
    }

    private static EventRecord describe(Snapshot receiver, int sender, long number) {
        EventRecord event = new EventRecord();
        event.position = receiver.now().calls();
        event.digest = receiver.now().callDigest();
        event.reminder = true;
        event.synchronous = true;
        event.match = receiver.host().unmatched().stream()
                .noneMatch(message -> message.peer == sender && message.number == number && message.synchronous);
        event.peerOrIndex = sender;
        event.number = number;
        return event;
    }
}
