package vmpi.pml;

import java.util.List;

/**
 * A host between two calls.
 *
 * @param channels by peer
 * @param receives how many receives it has started
 * @param unmatched the messages that have arrived and wait for a receive, in their order of arrival within a context, and
 *     then those whose payload a receive is still taking in
 */
public record HostState(List<Channel> channels, long receives, List<Header> unmatched) {
    /** How many messages have gone to and come from one peer, and the locator of the last that came. */
    public record Channel(long sent, long arrived, long lastLocator) {}

    /** A message that has gone to a peer. */
    public record Send(int peer, long number) {}

    /** For each peer, the number below which all its messages have been received or {@linkplain Header#saved saved}. */
    public long[] consumed() {
        long[] consumed = channels.stream().mapToLong(Channel::arrived).toArray();
        for (Header message : unmatched) {
            if (!message.saved) {
                consumed[message.peer] = Math.min(consumed[message.peer], message.number);
            }
        }
        return consumed;
    }

    /** The unmatched messages whose payloads a checkpoint holds, in this order. */
    public List<Header> saved() {
        return unmatched.stream().filter(message -> message.saved).toList();
    }
}
