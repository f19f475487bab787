package mpi;

import static java.util.Objects.requireNonNull;

import java.util.function.Consumer;
import java.util.function.Function;
import mpjbuf.Buffer;
import org.jspecify.annotations.Nullable;
import vmpi.comm.Communicator;
import vmpi.comm.Communicators;
import vmpi.comm.Mode;
import vmpi.comm.World;
import vmpi.datatype.Packing;
import vmpi.error.ErrorClass;
import vmpi.error.MpiError;
import vmpi.group.PeerGroup;
import vmpi.handle.Arguments;
import vmpi.mpj.ItemType;
import vmpi.mpj.Kind;
import vmpi.mpj.Sections;
import vmpi.mpj.SliceCollectives;
import vmpi.mpj.SliceMessages;
import vmpi.request.Outcome;

/** A group of processes, and a space of messages between them. */
public class Comm {
    /** As {@link #Group()}. */
    public Group group = MPI.GROUP_NULL;

    private @Nullable Communicator communicator;
    private @Nullable SliceMessages messages;
    private @Nullable SliceCollectives collectives;

    Comm() {}

    /** This process's rank. */
    public int Rank() throws MPIException {
        return peerGroup().rank();
    }

    /** The number of processes; for an intercommunicator, of the local ones. */
    public int Size() throws MPIException {
        return peerGroup().size();
    }

    /** The processes; for an intercommunicator, the local ones. */
    public Group Group() throws MPIException {
        return new Group(peerGroup());
    }

    /** {@link MPI#IDENT}, {@link MPI#CONGRUENT}, {@link MPI#SIMILAR} or {@link MPI#UNEQUAL}. */
    public static int Compare(Comm comm1, Comm comm2) throws MPIException {
        return Calls.call(world -> Numbers.likeness(live(comm1).compare(live(comm2))));
    }

    /** Whether this is an intercommunicator. */
    public boolean Test_inter() throws MPIException {
        return call(Communicator::isInter);
    }

    /** {@link MPI#CART}, {@link MPI#GRAPH} or {@link MPI#UNDEFINED}. */
    public int Topo_test() throws MPIException {
        return MPI.UNDEFINED;
    }

    /** Collective: a communicator of the same class and processes, with messages of its own. */
    @Override
    public Object clone() throws MPIException {
        return duplicateAs(new Comm());
    }

    /** Collective over both groups, whose leaders talk through this communicator. */
    public Intercomm Create_intercomm(Comm local_comm, int local_leader, int remote_leader, int tag)
            throws MPIException {
        return Calls.call(world -> bound(
                new Intercomm(),
                Communicators.connect(live(local_comm), local_leader, communicator, remote_leader, tag)));
    }

    /** Frees a communicator that the program has made. */
    public void Free() throws MPIException {
        run(Communicator::free);
        communicator = null;
        messages = null;
        collectives = null;
    }

    /** The {@code Integer} under {@link MPI#TAG_UB}, {@link MPI#HOST} or {@link MPI#IO}. */
    public Object Attr_get(int keyval) throws MPIException {
        return call(c -> switch (keyval) {
            case MPI.TAG_UB -> Integer.MAX_VALUE;
            case MPI.HOST -> MPI.PROC_NULL;
            case MPI.IO -> MPI.ANY_SOURCE;
            default -> throw ErrorClass.KEYVAL.error("attribute key " + keyval + " is none of TAG_UB, HOST and IO");
        });
    }

    /** Checks the key, and changes nothing: this API has only the predefined attributes, which stay. */
    public void Attr_delete(int keyval) throws MPIException {
        Attr_get(keyval);
    }

    /** Ends the job, with this status. */
    public void Abort(int errorcode) throws MPIException {
        Calls.run(world -> {
            throw world.handler().abort(errorcode, "the program aborted with code " + errorcode);
        });
    }

    /** Sends, and returns when the buffer may be used again. */
    public void Send(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        send(buf, offset, count, datatype, dest, tag, Mode.STANDARD);
    }

    /** Starts a {@link #Send} of a copy of the items. */
    public Request Isend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return startSend(new Request(), buf, offset, count, datatype, dest, tag, Mode.STANDARD);
    }

    /** A {@link #Send} to be started later, any number of times. */
    public Prequest Send_init(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return new Prequest(request -> startSend(request, buf, offset, count, datatype, dest, tag, Mode.STANDARD));
    }

    /** Sends, and returns once a receive has matched the message. */
    public void Ssend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        send(buf, offset, count, datatype, dest, tag, Mode.SYNCHRONOUS);
    }

    /** Starts a {@link #Ssend} of a copy of the items. */
    public Request Issend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return startSend(new Request(), buf, offset, count, datatype, dest, tag, Mode.SYNCHRONOUS);
    }

    /** A {@link #Ssend} to be started later, any number of times. */
    public Prequest Ssend_init(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return new Prequest(request -> startSend(request, buf, offset, count, datatype, dest, tag, Mode.SYNCHRONOUS));
    }

    /** Sends a copy, for which {@link MPI#Buffer_attach} gives the room. */
    public void Bsend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        send(buf, offset, count, datatype, dest, tag, Mode.BUFFERED);
    }

    /** Starts a {@link #Bsend} of a copy of the items. */
    public Request Ibsend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return startSend(new Request(), buf, offset, count, datatype, dest, tag, Mode.BUFFERED);
    }

    /** A {@link #Bsend} to be started later, any number of times. */
    public Prequest Bsend_init(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return new Prequest(request -> startSend(request, buf, offset, count, datatype, dest, tag, Mode.BUFFERED));
    }

    /** Sends to a receive that has been posted already. */
    public void Rsend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        send(buf, offset, count, datatype, dest, tag, Mode.STANDARD);
    }

    /** Starts a {@link #Rsend} of a copy of the items. */
    public Request Irsend(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return startSend(new Request(), buf, offset, count, datatype, dest, tag, Mode.STANDARD);
    }

    /** A {@link #Rsend} to be started later, any number of times. */
    public Prequest Rsend_init(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag)
            throws MPIException {
        return new Prequest(request -> startSend(request, buf, offset, count, datatype, dest, tag, Mode.STANDARD));
    }

    /** Receives up to {@code count} items. The count may exceed the array, if the message fits. */
    public Status Recv(@Nullable Object buf, int offset, int count, Datatype datatype, int source, int tag)
            throws MPIException {
        World world = Calls.enter();
        try {
            ItemType type = Datatype.of(datatype);
            return new Status(
                    messages().recv(Datatype.contents(buf), offset, count, type, partner(source), Numbers.tagIn(tag)),
                    type);
        } catch (MpiError e) {
            throw Calls.failure(world, e);
        } finally {
            Calls.exit(world);
        }
    }

    /** Starts a {@link #Recv}. */
    public Request Irecv(@Nullable Object buf, int offset, int count, Datatype datatype, int source, int tag)
            throws MPIException {
        return startReceive(new Request(), buf, offset, count, datatype, source, tag);
    }

    /** A {@link #Recv} to be started later, any number of times. */
    public Prequest Recv_init(@Nullable Object buf, int offset, int count, Datatype datatype, int source, int tag)
            throws MPIException {
        return new Prequest(request -> startReceive(request, buf, offset, count, datatype, source, tag));
    }

    /** Sends and receives at once. */
    public Status Sendrecv(
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            int dest,
            int sendtag,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int source,
            int recvtag)
            throws MPIException {
        World world = Calls.enter();
        try {
            return new Status(
                    messages()
                            .sendRecv(
                                    Datatype.contents(sendbuf),
                                    sendoffset,
                                    sendcount,
                                    Datatype.of(sendtype),
                                    destination(dest),
                                    sendtag,
                                    Datatype.contents(recvbuf),
                                    recvoffset,
                                    recvcount,
                                    Datatype.of(recvtype),
                                    partner(source),
                                    Numbers.tagIn(recvtag)),
                    Datatype.of(recvtype));
        } catch (MpiError e) {
            throw Calls.failure(world, e);
        } finally {
            Calls.exit(world);
        }
    }

    /** Sends the items, and receives others in their place. */
    public Status Sendrecv_replace(
            @Nullable Object buf,
            int offset,
            int count,
            Datatype datatype,
            int dest,
            int sendtag,
            int source,
            int recvtag)
            throws MPIException {
        return Sendrecv(buf, offset, count, datatype, dest, sendtag, buf, offset, count, datatype, source, recvtag);
    }

    /** Waits for a message, and leaves it to be received. */
    public Status Probe(int source, int tag) throws MPIException {
        return call(c -> Status.ofProbe(c.messages().probe(partner(source), Numbers.tagIn(tag))));
    }

    /** As {@link #Probe}, but returns null rather than wait. */
    public @Nullable Status Iprobe(int source, int tag) throws MPIException {
        return call(c -> {
            Outcome found = c.messages().iProbe(partner(source), Numbers.tagIn(tag));
            return found == null ? null : Status.ofProbe(found);
        });
    }

    /** The most by which packing so many primitive items moves the position. Objects are not counted. */
    public int Pack_size(int incount, Datatype datatype) throws MPIException {
        ItemType type = Datatype.of(datatype);
        return Calls.local(() -> Sections.HEADER_BYTES
                + (type.kind() == Kind.OBJECT ? 0 : Sections.aligned(Packing.size(incount, type.map()))));
    }

    /** Packs items at a position, dropping what followed it, and returns the position after them. */
    public int Pack(@Nullable Object inbuf, int offset, int incount, Datatype datatype, Buffer outbuf, int position)
            throws MPIException {
        return call(c -> Arguments.present(outbuf, "the packed buffer")
                .contents()
                .put(position, Sections.Section.of(Datatype.slice(inbuf, offset, datatype), incount)));
    }

    /** Unpacks what one {@link #Pack} has put at a position, and returns the position after it. */
    public int Unpack(Buffer inbuf, int position, @Nullable Object outbuf, int offset, int outcount, Datatype datatype)
            throws MPIException {
        return call(c -> {
            Sections sections = Arguments.present(inbuf, "the packed buffer").contents();
            sections.at(position).copyTo(0, Datatype.slice(outbuf, offset, datatype), outcount);
            return Sections.aligned(sections.after(position));
        });
    }

    static <C extends Comm> C bound(C comm, Communicator made) {
        comm.bind(made);
        return comm;
    }

    final void bind(Communicator made) {
        communicator = made;
        messages = new SliceMessages(made);
        collectives = new SliceCollectives(made);
        group = new Group(made.peerGroup());
    }

    /** Collective: becomes a new duplicate, so that messages and receives from before a {@code Finalize} match nothing. */
    final void renew(Communicator predefined) {
        if (communicator != null && !communicator.equals(predefined)) {
            communicator.discard();
        }
        bind(Communicators.duplicate(predefined));
    }

    final Comm duplicateAs(Comm copy) {
        return call(c -> bound(copy, Communicators.duplicate(c)));
    }

    /** A source or a destination, as the runtime numbers it. */
    int partner(int rank) {
        return Numbers.rankIn(rank);
    }

    final <T extends @Nullable Object> T call(Function<Communicator, T> work) {
        return Calls.call(world -> work.apply(live(this)));
    }

    final void run(Consumer<Communicator> work) {
        Calls.run(world -> work.accept(live(this)));
    }

    final SliceCollectives collectives() {
        live(this);
        return requireNonNull(collectives);
    }

    private void send(@Nullable Object buf, int offset, int count, Datatype datatype, int dest, int tag, Mode mode) {
        World world = Calls.enter();
        try {
            messages().send(Datatype.contents(buf), offset, count, Datatype.of(datatype), destination(dest), tag, mode);
        } catch (MpiError e) {
            throw Calls.failure(world, e);
        } finally {
            Calls.exit(world);
        }
    }

    private Request startSend(
            Request request,
            @Nullable Object buf,
            int offset,
            int count,
            Datatype datatype,
            int dest,
            int tag,
            Mode mode) {
        World world = Calls.enter();
        try {
            return request.begin(
                    messages()
                            .iSend(
                                    Datatype.contents(buf),
                                    offset,
                                    count,
                                    Datatype.of(datatype),
                                    destination(dest),
                                    tag,
                                    mode),
                    ItemType.NULL);
        } catch (MpiError e) {
            throw Calls.failure(world, e);
        } finally {
            Calls.exit(world);
        }
    }

    private Request startReceive(
            Request request, @Nullable Object buf, int offset, int count, Datatype datatype, int source, int tag) {
        World world = Calls.enter();
        try {
            if (request.isActive()) {
                throw ErrorClass.REQUEST.error("the request is active; wait for it first");
            }
            return request.begin(
                    messages()
                            .iRecv(
                                    Datatype.contents(buf),
                                    offset,
                                    count,
                                    Datatype.of(datatype),
                                    partner(source),
                                    Numbers.tagIn(tag)),
                    Datatype.of(datatype));
        } catch (MpiError e) {
            throw Calls.failure(world, e);
        } finally {
            Calls.exit(world);
        }
    }

    private int destination(int rank) {
        if (rank == MPI.ANY_SOURCE) {
            throw ErrorClass.RANK.error("the destination is " + rank + ", which is ANY_SOURCE");
        }
        return partner(rank);
    }

    /** It outlives {@code Finalize}. */
    private PeerGroup peerGroup() {
        return communicator != null ? communicator.peerGroup() : call(Communicator::peerGroup);
    }

    private SliceMessages messages() {
        live(this);
        return requireNonNull(messages);
    }

    private static Communicator live(@Nullable Comm comm) {
        if (comm == null || comm.communicator == null) {
            throw ErrorClass.COMM.error("the communicator is null or has been freed");
        }
        return comm.communicator;
    }
}
