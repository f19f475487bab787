package vmpi.comm;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import vmpi.coll.Channel;
import vmpi.coll.Collectives;
import vmpi.coll.Neighbourhood;
import vmpi.error.ErrorClass;
import vmpi.group.PeerGroup;
import vmpi.handle.Constants;
import vmpi.handle.ErrorHandler;
import vmpi.handle.Hints;
import vmpi.handle.Keys;
import vmpi.handle.Labels;
import vmpi.topo.Grid;
import vmpi.topo.Topology;

/**
 * A communicator. It owns two contexts: an even one for the program's messages, and the next for its collectives. It is
 * made without them, because the members may still be agreeing on them in the background.
 */
public final class Communicator implements Resource {
    private final World world;
    private final PeerGroup local;
    private final @Nullable PeerGroup remote;
    private final ErrorHandler handler;
    private final @Nullable Topology topology;
    private final Labels labels = new Labels(Keys.Kind.COMMUNICATOR, "");
    private final Hints hints = new Hints();
    private final long number;
    private @Nullable Calls calls;
    private @Nullable Neighbourhood neighbourhood;

    private record Calls(long context, PointToPoint messages, Channel channel, Collectives collectives) {}

    Communicator(
            World world,
            PeerGroup local,
            @Nullable PeerGroup remote,
            ErrorHandler handler,
            @Nullable Topology topology) {
        this.world = world;
        this.local = local;
        this.remote = remote;
        this.handler = handler;
        this.topology = topology;
        this.number = world.resources().add(this);
    }

    public World world() {
        return world;
    }

    public int rank() {
        return local.rank();
    }

    public int size() {
        return local.size();
    }

    public PeerGroup peerGroup() {
        return local;
    }

    public boolean isInter() {
        return remote != null;
    }

    /** The group that this communicator's ranks refer to: the remote one if there is one. */
    public PeerGroup partners() {
        return remote == null ? local : remote;
    }

    public ErrorHandler handler() {
        return handler;
    }

    public Labels labels() {
        return labels;
    }

    public Hints hints() {
        return hints;
    }

    public long context() {
        return calls().context;
    }

    public PointToPoint messages() {
        return calls().messages;
    }

    public Collectives collectives() {
        return calls().collectives;
    }

    public Neighbourhood neighbourhood() {
        if (neighbourhood == null) {
            Topology shape = topology(Topology.class);
            neighbourhood = new Neighbourhood(
                    channel(), local, shape.sources(rank()), shape.destinations(rank()), shape instanceof Grid);
        }
        return neighbourhood;
    }

    public @Nullable Topology topology() {
        return topology;
    }

    /** The topology, which the call needs to be of this kind. */
    public <T extends Topology> T topology(Class<T> kind) {
        if (!kind.isInstance(topology)) {
            throw ErrorClass.TOPOLOGY.error(
                    "the communicator has " + (topology == null ? "no topology" : "another kind of topology"));
        }
        return kind.cast(topology);
    }

    /** Returns this communicator, unless it is an intercommunicator. */
    public Communicator intra() {
        if (isInter()) {
            throw ErrorClass.COMM.error("this call needs an intracommunicator");
        }
        return this;
    }

    /** {@code IDENT}, {@code CONGRUENT}, {@code SIMILAR} or {@code UNEQUAL}. */
    public int compare(Communicator other) {
        if (equals(other)) {
            return Constants.IDENT;
        }
        int groups = Math.max(local.compare(other.local), partners().compare(other.partners()));
        return Math.max(groups, Constants.CONGRUENT);
    }

    /** Frees a communicator that the program has made. Pending calls complete as usual. */
    public void free() {
        if (equals(world.everyone()) || equals(world.self())) {
            throw ErrorClass.COMM.error("a predefined communicator cannot be freed");
        }
        calls();
        discard();
    }

    @Override
    public String describe() {
        return "a communicator";
    }

    @Override
    public void save(DataOutput out) throws IOException {
        out.writeInt(channel().sequence());
        out.writeUTF(handler.policy().name());
        labels.save(out);
    }

    @Override
    public void restore(DataInput in) throws IOException {
        channel().setSequence(in.readInt());
        handler.setPolicy(ErrorHandler.Policy.valueOf(in.readUTF()));
        labels.restore(in);
    }

    @Override
    public void discard() {
        world.resources().remove(number);
        Calls open = calls;
        if (open != null && open.context != world.everyone().context()) {
            world.engine().pml().delComm(open.context);
            world.engine().pml().delComm(open.context + 1);
            calls = null;
        }
    }

    /** Gives the communicator the context that its members have agreed on. */
    Communicator open(long context) {
        world.engine().pml().addComm(context);
        world.engine().pml().addComm(context + 1);
        Channel channel = new Channel(world.schedules(), context + 1, handler);
        Collectives collectives =
                remote == null ? new Collectives(channel, local) : new Collectives(channel, local, remote);
        calls = new Calls(context, new PointToPoint(world, partners(), context, handler), channel, collectives);
        return this;
    }

    /** A communicator, not yet open, that starts with this one's way of handling errors. */
    Communicator child(PeerGroup childLocal, @Nullable PeerGroup childRemote, @Nullable Topology childTopology) {
        return new Communicator(world, childLocal, childRemote, handler.with(handler.policy()), childTopology);
    }

    Channel channel() {
        return calls().channel;
    }

    /** The members of both groups, in an order that both agree on. */
    PeerGroup everyMember() {
        if (remote == null) {
            return local;
        }
        return local.peer(0) < remote.peer(0) ? local.union(remote) : remote.union(local);
    }

    private Calls calls() {
        if (calls == null) {
            throw ErrorClass.COMM.error(
                    "the communicator has been freed, or the request of its iDup is not yet complete");
        }
        return calls;
    }
}
