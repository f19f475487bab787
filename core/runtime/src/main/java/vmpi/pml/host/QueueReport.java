package vmpi.pml.host;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** Describes the host's queues to a person. */
final class QueueReport {
    private static final int SHOWN = 8;

    private final Peers peers;
    private final Contexts contexts;
    private final List<Request> probes;

    QueueReport(Peers peers, Contexts contexts, List<Request> probes) {
        this.peers = peers;
        this.contexts = contexts;
        this.probes = probes;
    }

    /** The operations that are incomplete, and the messages that nobody has asked for. */
    String pending() {
        List<String> unexpected = new ArrayList<>();
        contexts.all().forEach(queues -> unexpected.addAll(unexpected(queues)));
        String pending = abridge(incomplete());
        return unexpected.isEmpty() ? pending : pending + "; arrived but not received: " + abridge(unexpected);
    }

    void dump(long context, StringBuilder out) {
        List<Request> mine = incomplete().stream()
                .filter(request -> request.asked.context == context)
                .toList();
        out.append("context ").append(context).append('\n');
        out.append("  incomplete: ").append(abridge(mine)).append('\n');
        out.append("  unexpected: ")
                .append(abridge(unexpected(contexts.of(context))))
                .append('\n');
        for (Peer peer : peers.inUse()) {
            out.append("  rank ").append(peer.id).append(": sent ").append(peer.sent);
            out.append(", arrived ")
                    .append(peer.arrived)
                    .append(", credit ")
                    .append(peer.creditBytes)
                    .append(" B\n");
        }
    }

    List<Request> incomplete() {
        List<Request> all = new ArrayList<>(probes);
        contexts.all().forEach(queues -> queues.posted.forEach(all::add));
        for (Peer peer : peers.inUse()) {
            all.addAll(peer.granted.values());
            all.addAll(peer.unanswered.values());
            all.addAll(peer.streaming);
        }
        all.sort(Comparator.comparing(Request::isSend).thenComparingLong(Request::number));
        return all;
    }

    private static List<String> unexpected(Contexts.Queues queues) {
        List<String> messages = new ArrayList<>();
        queues.unexpected.forEach(message -> messages.add(message.length + " bytes from " + Request.describe(message)));
        return messages;
    }

    private static String abridge(List<?> items) {
        if (items.isEmpty()) {
            return "nothing";
        }
        String shown = items.stream().limit(SHOWN).map(Object::toString).collect(Collectors.joining("; "));
        return items.size() > SHOWN ? shown + "; and " + (items.size() - SHOWN) + " more" : shown;
    }
}
