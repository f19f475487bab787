package vmpi.coll;

import static vmpi.datatype.Access.READ;
import static vmpi.datatype.Access.RECEIVE;

import org.jspecify.annotations.Nullable;
import vmpi.datatype.TypeMap;
import vmpi.group.PeerGroup;
import vmpi.handle.Constants;

/** The collectives between the neighbours of a topology. Each is one round. */
public final class Neighbourhood {
    private final Channel channel;
    private final PeerGroup group;
    private final int[] sources;
    private final int[] destinations;
    private final int swap;

    /**
     * Takes over the arrays of ranks.
     *
     * @param opposite whether neighbours come in pairs of opposite directions, as in a grid. Both of a pair may be one
     *     rank, and what it sends backwards must arrive as coming from ahead, so such a pair is received in reverse.
     */
    public Neighbourhood(Channel channel, PeerGroup group, int[] sources, int[] destinations, boolean opposite) {
        this.channel = channel;
        this.group = group;
        this.sources = sources;
        this.destinations = destinations;
        this.swap = opposite ? 1 : 0;
    }

    public Schedule neighborAllGather(
            @Nullable Object send,
            int sendCount,
            TypeMap sendType,
            @Nullable Object receive,
            int receiveCount,
            TypeMap receiveType) {
        Schedule s = sendingToAll(send, sendCount, sendType);
        s.incoming.uniform(RECEIVE, receive, receiveCount, receiveType, sources.length);
        return exchange(s, send == receive);
    }

    public Schedule neighborAllGatherv(
            @Nullable Object send,
            int sendCount,
            TypeMap sendType,
            @Nullable Object receive,
            int[] counts,
            int[] displacements,
            TypeMap receiveType) {
        Schedule s = sendingToAll(send, sendCount, sendType);
        s.incoming.varying(RECEIVE, receive, counts, displacements, receiveType, sources.length);
        return exchange(s, send == receive);
    }

    public Schedule neighborAllToAll(
            @Nullable Object send,
            int sendCount,
            TypeMap sendType,
            @Nullable Object receive,
            int receiveCount,
            TypeMap receiveType) {
        Schedule s = channel.schedule();
        s.outgoing.uniform(READ, send, sendCount, sendType, destinations.length);
        s.incoming.uniform(RECEIVE, receive, receiveCount, receiveType, sources.length);
        return exchange(s, send == receive);
    }

    public Schedule neighborAllToAllv(
            @Nullable Object send,
            int[] sendCounts,
            int[] sendDisplacements,
            TypeMap sendType,
            @Nullable Object receive,
            int[] receiveCounts,
            int[] receiveDisplacements,
            TypeMap receiveType) {
        Schedule s = channel.schedule();
        s.outgoing.varying(READ, send, sendCounts, sendDisplacements, sendType, destinations.length);
        s.incoming.varying(RECEIVE, receive, receiveCounts, receiveDisplacements, receiveType, sources.length);
        return exchange(s, send == receive);
    }

    private Schedule sendingToAll(@Nullable Object send, int count, TypeMap type) {
        Schedule s = channel.schedule();
        s.outgoing.repeated(s.view(READ, send, count, type), destinations.length);
        return s;
    }

    private Schedule exchange(Schedule s, boolean oneBuffer) {
        if (oneBuffer) {
            s.outgoing.detach();
        }
        for (int i = 0; i < sources.length; i++) {
            if (sources[i ^ swap] != Constants.PROC_NULL) {
                s.receive(s.incoming.get(i ^ swap), group.peer(sources[i ^ swap]));
            }
        }
        for (int i = 0; i < destinations.length; i++) {
            if (destinations[i] != Constants.PROC_NULL) {
                s.send(s.outgoing.get(i), group.peer(destinations[i]));
            }
        }
        return s;
    }
}
