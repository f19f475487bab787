package vmpi.coll;

import static vmpi.datatype.Access.READ;
import static vmpi.datatype.Access.RECEIVE;
import static vmpi.datatype.Access.WRITE;

import org.jspecify.annotations.Nullable;
import vmpi.datatype.Access;
import vmpi.datatype.TypeMap;
import vmpi.error.ErrorClass;
import vmpi.group.PeerGroup;
import vmpi.handle.Arguments;
import vmpi.jit.DontInline;
import vmpi.memory.Region;
import vmpi.op.Operator;

/**
 * The collectives of one communicator, with MPI's arguments. Each method checks those that matter on this rank, and
 * returns the schedule to run or start. A form with one buffer works in place.
 */
public final class Collectives {
    private final Channel channel;
    private final PeerGroup group;
    private final Patterns patterns;
    private final boolean direct;
    private final Collectives blocking;

    public Collectives(Channel channel, PeerGroup group) {
        this(channel, group, new WithinGroup(group), false);
    }

    public Collectives(Channel channel, PeerGroup local, PeerGroup remote) {
        this(channel, local, new BetweenGroups(local, remote), false);
    }

    private Collectives(Channel channel, PeerGroup group, Patterns patterns, boolean direct) {
        this.channel = channel;
        this.group = group;
        this.patterns = patterns;
        this.direct = direct;
        this.blocking = direct ? this : new Collectives(channel, group, patterns, true);
    }

    /** The same, for a caller that will {@link Schedule#run} what it gets. Most of the work is then done on the way. */
    public Collectives blocking() {
        return blocking;
    }

    @DontInline
    public Schedule barrier() {
        Schedule s = schedule();
        patterns.barrier(s);
        return s;
    }

    @DontInline
    public Schedule bcast(@Nullable Object buffer, int count, TypeMap type, int root) {
        Schedule s = schedule();
        Patterns.Role role = patterns.role(root);
        if (role != Patterns.Role.BYSTANDER) {
            patterns.broadcast(s, s.view(role.isRoot() ? READ : WRITE, buffer, count, type), root);
        }
        return s;
    }

    @DontInline
    public Schedule gather(
            @Nullable Object send,
            int sendCount,
            TypeMap sendType,
            @Nullable Object receive,
            int receiveCount,
            TypeMap receiveType,
            int root) {
        Schedule s = schedule();
        Region own = ownBlock(s, READ, send, sendCount, sendType, root);
        long bytes = own.length();
        if (patterns.role(root).isRoot()) {
            s.incoming.uniform(RECEIVE, receive, receiveCount, receiveType, patterns.partners());
            bytes = receiveType.bytes(receiveCount);
        }
        patterns.gather(s, own, s.incoming, bytes, root);
        return s;
    }

    @DontInline
    public Schedule gather(@Nullable Object buffer, int count, TypeMap type, int root) {
        if (patterns.role(root) != Patterns.Role.ROOT_AND_MEMBER) {
            return gather(buffer, count, type, buffer, count, type, root);
        }
        Schedule s = schedule();
        Blocks all = s.incoming.uniform(WRITE, buffer, count, type, group.size());
        patterns.gather(s, all.get(root), all, type.bytes(count), root);
        return s;
    }

    @DontInline
    public Schedule gatherv(
            @Nullable Object send,
            int sendCount,
            TypeMap sendType,
            @Nullable Object receive,
            int[] counts,
            int[] displacements,
            TypeMap receiveType,
            int root) {
        Schedule s = schedule();
        if (patterns.role(root).isRoot()) {
            s.incoming.varying(RECEIVE, receive, counts, displacements, receiveType, patterns.partners());
        }
        patterns.gather(s, ownBlock(s, READ, send, sendCount, sendType, root), s.incoming, Patterns.UNEVEN, root);
        return s;
    }

    /** For the root, in place. Any other rank sends its count of items from the start of the buffer. */
    @DontInline
    public Schedule gatherv(@Nullable Object buffer, int[] counts, int[] displacements, TypeMap type, int root) {
        if (patterns.role(root) != Patterns.Role.ROOT_AND_MEMBER) {
            return gatherv(buffer, ownCount(counts, root), type, buffer, counts, displacements, type, root);
        }
        Schedule s = schedule();
        Blocks all = s.incoming.varying(RECEIVE, buffer, counts, displacements, type, group.size());
        patterns.gather(s, all.get(root), all, Patterns.UNEVEN, root);
        return s;
    }

    /** For the ranks other than the root. */
    @DontInline
    public Schedule gatherv(@Nullable Object send, int count, TypeMap type, int root) {
        return gatherv(send, count, type, null, new int[0], new int[0], type, notThisRank(root));
    }

    @DontInline
    public Schedule scatter(
            @Nullable Object send,
            int sendCount,
            TypeMap sendType,
            @Nullable Object receive,
            int receiveCount,
            TypeMap receiveType,
            int root) {
        Schedule s = schedule();
        Patterns.Role role = patterns.role(root);
        long bytes = role.isMember() ? receiveType.bytes(receiveCount) : 0;
        if (role.isRoot()) {
            bytes = s.outgoing
                    .uniform(READ, send, sendCount, sendType, patterns.partners())
                    .get(0)
                    .length();
        }
        patterns.scatter(s, s.outgoing, ownBlock(s, RECEIVE, receive, receiveCount, receiveType, root), bytes, root);
        return s;
    }

    @DontInline
    public Schedule scatter(@Nullable Object buffer, int count, TypeMap type, int root) {
        if (patterns.role(root) != Patterns.Role.ROOT_AND_MEMBER) {
            return scatter(buffer, count, type, buffer, count, type, root);
        }
        Schedule s = schedule();
        Blocks all = s.outgoing.uniform(READ, buffer, count, type, group.size());
        patterns.scatter(s, all, all.get(root), type.bytes(count), root);
        return s;
    }

    @DontInline
    public Schedule scatterv(
            @Nullable Object send,
            int[] counts,
            int[] displacements,
            TypeMap sendType,
            @Nullable Object receive,
            int receiveCount,
            TypeMap receiveType,
            int root) {
        Schedule s = schedule();
        if (patterns.role(root).isRoot()) {
            s.outgoing.varying(READ, send, counts, displacements, sendType, patterns.partners());
        }
        patterns.scatter(
                s, s.outgoing, ownBlock(s, RECEIVE, receive, receiveCount, receiveType, root), Patterns.UNEVEN, root);
        return s;
    }

    /** For the root, in place. Any other rank receives its count of items at the start of the buffer. */
    @DontInline
    public Schedule scatterv(@Nullable Object buffer, int[] counts, int[] displacements, TypeMap type, int root) {
        if (patterns.role(root) != Patterns.Role.ROOT_AND_MEMBER) {
            return scatterv(buffer, counts, displacements, type, buffer, ownCount(counts, root), type, root);
        }
        Schedule s = schedule();
        Blocks all = s.outgoing.varying(READ, buffer, counts, displacements, type, group.size());
        patterns.scatter(s, all, all.get(root), Patterns.UNEVEN, root);
        return s;
    }

    /** For the ranks other than the root. */
    @DontInline
    public Schedule scatterv(@Nullable Object receive, int count, TypeMap type, int root) {
        return scatterv(null, new int[0], new int[0], type, receive, count, type, notThisRank(root));
    }

    @DontInline
    public Schedule allGather(
            @Nullable Object send,
            int sendCount,
            TypeMap sendType,
            @Nullable Object receive,
            int receiveCount,
            TypeMap receiveType) {
        Schedule s = schedule();
        Blocks all = s.incoming.uniform(WRITE, receive, receiveCount, receiveType, patterns.partners());
        patterns.allGather(s, s.view(READ, send, sendCount, sendType), all);
        return s;
    }

    @DontInline
    public Schedule allGather(@Nullable Object buffer, int count, TypeMap type) {
        Schedule s = withinGroup("work in place");
        Exchanges.allGather(s, group, s.incoming.uniform(WRITE, buffer, count, type, group.size()));
        return s;
    }

    @DontInline
    public Schedule allGatherv(
            @Nullable Object send,
            int sendCount,
            TypeMap sendType,
            @Nullable Object receive,
            int[] counts,
            int[] displacements,
            TypeMap receiveType) {
        Schedule s = schedule();
        Blocks all = s.incoming.varying(WRITE, receive, counts, displacements, receiveType, patterns.partners());
        patterns.allGather(s, s.view(READ, send, sendCount, sendType), all);
        return s;
    }

    @DontInline
    public Schedule allGatherv(@Nullable Object buffer, int[] counts, int[] displacements, TypeMap type) {
        Schedule s = withinGroup("work in place");
        Exchanges.allGather(s, group, s.incoming.varying(WRITE, buffer, counts, displacements, type, group.size()));
        return s;
    }

    @DontInline
    public Schedule allToAll(
            @Nullable Object send,
            int sendCount,
            TypeMap sendType,
            @Nullable Object receive,
            int receiveCount,
            TypeMap receiveType) {
        Schedule s = schedule();
        s.outgoing.uniform(READ, send, sendCount, sendType, patterns.partners());
        s.incoming.uniform(RECEIVE, receive, receiveCount, receiveType, patterns.partners());
        return allToAll(s, send == receive);
    }

    @DontInline
    public Schedule allToAllv(
            @Nullable Object send,
            int[] sendCounts,
            int[] sendDisplacements,
            TypeMap sendType,
            @Nullable Object receive,
            int[] receiveCounts,
            int[] receiveDisplacements,
            TypeMap receiveType) {
        Schedule s = schedule();
        s.outgoing.varying(READ, send, sendCounts, sendDisplacements, sendType, patterns.partners());
        s.incoming.varying(RECEIVE, receive, receiveCounts, receiveDisplacements, receiveType, patterns.partners());
        return allToAll(s, send == receive);
    }

    @DontInline
    public Schedule allToAllw(
            @Nullable Object send,
            int[] sendCounts,
            int[] sendOffsets,
            TypeMap[] sendTypes,
            @Nullable Object receive,
            int[] receiveCounts,
            int[] receiveOffsets,
            TypeMap[] receiveTypes) {
        Schedule s = schedule();
        s.outgoing.typed(READ, send, sendCounts, sendOffsets, sendTypes, patterns.partners());
        s.incoming.typed(RECEIVE, receive, receiveCounts, receiveOffsets, receiveTypes, patterns.partners());
        return allToAll(s, send == receive);
    }

    @DontInline
    public Schedule reduce(
            @Nullable Object send, @Nullable Object receive, int count, TypeMap type, Operator operator, int root) {
        Schedule s = schedule().reducing(operator, type);
        Region result = patterns.role(root).isRoot() ? s.view(WRITE, receive, count, type) : s.nothing();
        patterns.reduce(s, ownBlock(s, READ, send, count, type, root), result, root);
        return s;
    }

    @DontInline
    public Schedule reduce(@Nullable Object buffer, int count, TypeMap type, Operator operator, int root) {
        return reduce(buffer, buffer, count, type, operator, root);
    }

    @DontInline
    public Schedule allReduce(
            @Nullable Object send, @Nullable Object receive, int count, TypeMap type, Operator operator) {
        Schedule s = schedule().reducing(operator, type);
        Region result = s.view(WRITE, receive, count, type);
        patterns.allReduce(s, send == receive ? result : s.view(READ, send, count, type), result);
        return s;
    }

    @DontInline
    public Schedule allReduce(@Nullable Object buffer, int count, TypeMap type, Operator operator) {
        return allReduce(buffer, buffer, count, type, operator);
    }

    @DontInline
    public Schedule reduceScatter(
            @Nullable Object send, @Nullable Object receive, int[] counts, TypeMap type, Operator operator) {
        Schedule s = schedule().reducing(operator, type);
        Arguments.atLeast(counts, group.size(), "the counts");
        long total = 0;
        for (int rank = 0; rank < group.size(); rank++) {
            total += Arguments.notNegative(counts[rank], ErrorClass.COUNT, "a count");
        }
        Region packed = s.copyOf(s.view(READ, send, total, type));
        Region result = s.view(WRITE, receive, counts[group.rank()], type);
        patterns.reduceScatter(s, packed, s.pieces.split(packed, type.size(), counts, group.size()), result);
        return s;
    }

    @DontInline
    public Schedule reduceScatter(@Nullable Object buffer, int[] counts, TypeMap type, Operator operator) {
        return reduceScatter(buffer, buffer, counts, type, operator);
    }

    @DontInline
    public Schedule reduceScatterBlock(
            @Nullable Object send, @Nullable Object receive, int count, TypeMap type, Operator operator) {
        Schedule s = schedule().reducing(operator, type);
        Region result = s.view(WRITE, receive, count, type);
        Region packed = s.copyOf(s.view(READ, send, (long) count * group.size(), type));
        patterns.reduceScatter(s, packed, s.pieces.split(packed, type.size(), group.size()), result);
        return s;
    }

    @DontInline
    public Schedule reduceScatterBlock(@Nullable Object buffer, int count, TypeMap type, Operator operator) {
        return reduceScatterBlock(buffer, buffer, count, type, operator);
    }

    @DontInline
    public Schedule scan(@Nullable Object send, @Nullable Object receive, int count, TypeMap type, Operator operator) {
        Schedule s = withinGroup("scan").reducing(operator, type);
        Reductions.scan(s, group, s.view(READ, send, count, type), s.view(WRITE, receive, count, type), true);
        return s;
    }

    @DontInline
    public Schedule scan(@Nullable Object buffer, int count, TypeMap type, Operator operator) {
        return scan(buffer, buffer, count, type, operator);
    }

    @DontInline
    public Schedule exScan(
            @Nullable Object send, @Nullable Object receive, int count, TypeMap type, Operator operator) {
        Schedule s = withinGroup("scan").reducing(operator, type);
        Region result = group.rank() == 0 ? s.nothing() : s.view(WRITE, receive, count, type);
        Reductions.scan(s, group, s.view(READ, send, count, type), result, false);
        return s;
    }

    @DontInline
    public Schedule exScan(@Nullable Object buffer, int count, TypeMap type, Operator operator) {
        return exScan(buffer, buffer, count, type, operator);
    }

    @DontInline
    private Schedule allToAll(Schedule s, boolean oneBuffer) {
        if (oneBuffer) {
            s.outgoing.detach();
        }
        patterns.allToAll(s, s.outgoing, s.incoming);
        return s;
    }

    @DontInline
    private Region ownBlock(Schedule s, Access access, @Nullable Object buffer, int count, TypeMap type, int root) {
        return patterns.role(root).isMember() ? s.view(access, buffer, count, type) : s.nothing();
    }

    private int ownCount(int[] counts, int root) {
        return patterns.role(root).isMember() ? Arguments.atLeast(counts, group.size(), "the counts")[group.rank()] : 0;
    }

    private int notThisRank(int root) {
        if (patterns.role(root).isRoot()) {
            throw ErrorClass.ROOT.error(
                    "this rank is the root, so it must call a form that takes counts and displacements");
        }
        return root;
    }

    private Schedule withinGroup(String what) {
        if (patterns instanceof BetweenGroups) {
            throw ErrorClass.COMM.error("an intercommunicator cannot " + what);
        }
        return schedule();
    }

    private Schedule schedule() {
        return channel.schedule().direct(direct);
    }
}
