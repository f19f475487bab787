package vmpi.sim;

import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Checks one rank's receives against all the sends to it, by MPI's rules, once the job has ended. */
final class Matching {
    /** A message, and the index of the receive that got it. */
    private static final class Message {
        final Entry.Sent sent;
        long completedTick = Long.MAX_VALUE;
        int posted = -1;
        boolean withdrawn;

        Message(Entry.Sent sent) {
            this.sent = sent;
        }
    }

    private final int rank;
    private final History history;
    private final boolean timed;
    private final List<List<Message>> channels = new ArrayList<>();

    /** With {@code timed}, the ticks of all the entries are of one course of events. */
    Matching(List<History> histories, int rank, boolean timed) {
        this.rank = rank;
        this.history = histories.get(rank);
        this.timed = timed;
        histories.forEach(sender -> channels.add(channelFrom(sender)));
    }

    void check() {
        for (Entry entry : history.entries()) {
            if (entry instanceof Entry.Found probed) {
                find(probed);
            } else if (entry instanceof Entry.Received received) {
                Message message = find(received.message());
                require(message.posted < 0, received, "has been received before");
                require(message.sent.payload().startsWith(received.payload()), received, "has other bytes than sent");
                message.posted = received.posted();
            }
        }
        for (int source = 0; source < channels.size(); source++) {
            checkOrder(source);
        }
    }

    private void checkOrder(int source) {
        List<Message> channel = channels.get(source);
        for (int number = 0; number < channel.size(); number++) {
            Message message = channel.get(number);
            if (message.withdrawn || message.sent.context() < 0) {
                require(message.posted < 0, message.sent, "is received, though it was cancelled");
                continue;
            }
            require(message.posted >= 0, message.sent, "is never received");
            Entry.Posted receive = (Entry.Posted) history.entries().get(message.posted);
            require(receive.matches(source, message.sent), message.sent, "does not match its receive");
            for (Message earlier : channel.subList(0, number)) {
                boolean overtaken = earlier.posted > message.posted && receive.matches(source, earlier.sent);
                require(!overtaken, earlier.sent, "is overtaken");
            }
            boolean early = message.sent.synchronous() && message.completedTick < history.tick(message.posted);
            require(!(timed && early), message.sent, "completes before its receive is posted");
        }
    }

    private Message find(Entry.Found found) {
        List<Message> channel = channels.get(found.peer());
        require(found.number() < channel.size(), found, "is never sent");
        Message message = channel.get((int) found.number());
        boolean same =
                message.sent.tag() == found.tag() && message.sent.payload().bytes().length == found.length();
        require(same, found, "is not what was sent");
        return message;
    }

    private List<Message> channelFrom(History sender) {
        SortedMap<Integer, Message> messages = new TreeMap<>();
        for (int index = 0; index < sender.entries().size(); index++) {
            Entry entry = sender.entries().get(index);
            if (entry instanceof Entry.Sent sent && sent.peer() == rank) {
                messages.put(index, new Message(sent));
            } else if (entry instanceof Entry.Completed completed && messages.containsKey(completed.sent())) {
                messages.get(completed.sent()).completedTick = sender.tick(index);
            } else if (entry instanceof Entry.Withdrawn withdrawn && messages.containsKey(withdrawn.sent())) {
                messages.get(withdrawn.sent()).withdrawn = true;
            }
        }
        return List.copyOf(messages.values());
    }

    private void require(boolean holds, Entry message, String otherwise) {
        if (!holds) {
            throw new AssertionError("at rank " + rank + ", " + message + " " + otherwise);
        }
    }
}
