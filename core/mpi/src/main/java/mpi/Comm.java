package mpi;

import java.nio.Buffer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import vmpi.comm.Communicator;
import vmpi.comm.Communicators;
import vmpi.comm.Environment;
import vmpi.comm.Mode;
import vmpi.datatype.Packing;
import vmpi.error.ErrorClass;
import vmpi.error.MpiError;
import vmpi.handle.Keys;
import vmpi.topo.Topology;

/** A communicator: a group of processes, or two, with a space of their own for messages. */
public class Comm implements Freeable, Cloneable {
    /** For {@link Intracomm#splitType}: the processes that share a host. */
    public static final int TYPE_SHARED = 0;

    private @Nullable Communicator communicator;
    private @Nullable Request request;

    Comm(@Nullable Communicator communicator) {
        this.communicator = communicator;
    }

    /** This process's rank in its group. */
    public int getRank() throws MPIException {
        return live().rank();
    }

    /** The number of processes in this process's group. */
    public int getSize() throws MPIException {
        return live().size();
    }

    /** This process's group. */
    public Group getGroup() throws MPIException {
        return call(c -> new Group(c.peerGroup()));
    }

    /** Whether this is an intercommunicator. */
    public boolean isInter() throws MPIException {
        return live().isInter();
    }

    /** Whether the communicator has been freed, or the call that made it left this process out. */
    public boolean isNull() {
        return communicator == null;
    }

    /** {@link MPI#IDENT}, {@link MPI#CONGRUENT}, {@link MPI#SIMILAR} or {@link MPI#UNEQUAL}. */
    public static int compare(Comm comm1, Comm comm2) throws MPIException {
        return given(comm1).live().compare(given(comm2).live());
    }

    /** {@link MPI#CART}, {@link MPI#GRAPH}, {@link MPI#DIST_GRAPH} or {@link MPI#UNDEFINED}. */
    public int getTopology() throws MPIException {
        Topology topology = live().topology();
        return topology == null ? MPI.UNDEFINED : topology.kind();
    }

    /** A communicator with the same processes, topology, attributes and hints. Collective. */
    public Comm dup() throws MPIException {
        return call(c -> wrap(Communicators.duplicate(c)));
    }

    /** As {@link #dup}, with other hints. */
    public Comm dupWithInfo(Info info) throws MPIException {
        return call(c -> wrap(Communicators.duplicate(c, Info.hints(info))));
    }

    /** As {@link #dup}, without waiting. The copy may be used once its {@link #getRequest} is complete. */
    public Comm iDup() throws MPIException {
        return call(c -> {
            Communicators.Pending pending = Communicators.duplicateInBackground(c);
            Comm copy = wrap(pending.communicator());
            copy.request = new Request(pending.request());
            return copy;
        });
    }

    /** The request of the {@link #iDup} that made this communicator; null if another call did. */
    public @Nullable Request getRequest() {
        return request;
    }

    /** As {@link #dup}, but throws an unchecked exception. */
    @Override
    public Comm clone() {
        return Calls.unchecked(this::dup);
    }

    /**
     * Joins the group of {@code localComm} to another. The two leaders talk through this communicator, in which {@code
     * remoteLeader} is a rank. Collective over both groups.
     */
    public Intercomm createIntercomm(Comm localComm, int localLeader, int remoteLeader, int tag) throws MPIException {
        return given(localComm)
                .call(local ->
                        new Intercomm(Communicators.connect(local, localLeader, communicator, remoteLeader, tag)));
    }

    @Override
    public void free() throws MPIException {
        run(Communicator::free);
        communicator = null;
    }

    /** Waits for all members, and frees the communicator. */
    public void disconnect() throws MPIException {
        barrier();
        free();
    }

    /** Ends the whole job, with {@code errorcode} as its exit status. No rank is restarted. */
    public void abort(int errorcode) throws MPIException {
        throw Calls.world().handler().abort(errorcode, "the program aborted with code " + errorcode);
    }

    /** What an error on this communicator leads to. */
    public Errhandler getErrhandler() throws MPIException {
        return call(c -> Errhandler.of(c.handler()));
    }

    /** Sets what an error leads to, here and on communicators made from this one afterwards. */
    public void setErrhandler(Errhandler errhandler) throws MPIException {
        run(c -> Errhandler.install(errhandler, c.handler()));
    }

    /** Ends the job with this code, unless errors return. */
    public void callErrhandler(int errorCode) throws MPIException {
        run(c -> c.handler().call(errorCode));
    }

    /** The name; empty if none has been set. */
    public String getName() throws MPIException {
        return call(c -> c.labels().name());
    }

    /** Sets the name, of which 63 characters are kept. */
    public void setName(String name) throws MPIException {
        run(c -> c.labels().setName(name));
    }

    /** A copy of the hints. */
    public Info getInfo() throws MPIException {
        return call(c -> new Info(c.hints().copy()));
    }

    /** Adds to the hints. */
    public void setInfo(Info info) throws MPIException {
        run(c -> c.hints().include(Info.hints(info)));
    }

    /** Makes a key for attributes of communicators. */
    public static int createKeyval() throws MPIException {
        return Calls.call(world -> world.keys().create(Keys.Kind.COMMUNICATOR));
    }

    /** Frees a key. */
    public static void freeKeyval(int keyval) throws MPIException {
        Calls.run(world -> world.keys().free(Keys.Kind.COMMUNICATOR, keyval));
    }

    /** Stores a serialised copy of the value. */
    public void setAttr(int keyval, @Nullable Object value) throws MPIException {
        run(c -> c.labels().set(c.world().keys(), keyval, value));
    }

    /** A copy of the attribute, or null. The key may be a predefined one, such as {@link MPI#TAG_UB}. */
    public @Nullable Object getAttr(int keyval) throws MPIException {
        return call(c -> Environment.attribute(c, keyval));
    }

    /** Removes the attribute. */
    public void deleteAttr(int keyval) throws MPIException {
        run(c -> c.labels().delete(c.world().keys(), keyval));
    }

    /** Sends a message, and returns once the buffer may be reused. */
    public void send(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        Communicator c = enter();
        try {
            c.messages().send(buf, count, Datatype.map(type), dest, tag, Mode.STANDARD);
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Starts a {@link #send}. */
    public Request iSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        Communicator c = enter();
        try {
            return new Request(c.messages().iSend(buf, count, Datatype.map(type), dest, tag, Mode.STANDARD));
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Makes a persistent {@link #send}. */
    public Prequest sendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return call(c -> new Prequest(c.messages().sendInit(buf, count, Datatype.map(type), dest, tag, Mode.STANDARD)));
    }

    /** Sends a message, and returns once a receive has matched it. */
    public void sSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        Communicator c = enter();
        try {
            c.messages().send(buf, count, Datatype.map(type), dest, tag, Mode.SYNCHRONOUS);
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Starts a {@link #sSend}. */
    public Request isSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return call(c -> new Request(c.messages().iSend(buf, count, Datatype.map(type), dest, tag, Mode.SYNCHRONOUS)));
    }

    /** Makes a persistent {@link #sSend}. */
    public Prequest sSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return call(
                c -> new Prequest(c.messages().sendInit(buf, count, Datatype.map(type), dest, tag, Mode.SYNCHRONOUS)));
    }

    /** Sends a copy of a message. One of more than 4 KiB needs {@link MPI#attachBuffer}. */
    public void bSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        Communicator c = enter();
        try {
            c.messages().send(buf, count, Datatype.map(type), dest, tag, Mode.BUFFERED);
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Starts a {@link #bSend}. */
    public Request ibSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return call(c -> new Request(c.messages().iSend(buf, count, Datatype.map(type), dest, tag, Mode.BUFFERED)));
    }

    /** Makes a persistent {@link #bSend}. */
    public Prequest bSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return call(c -> new Prequest(c.messages().sendInit(buf, count, Datatype.map(type), dest, tag, Mode.BUFFERED)));
    }

    /** Sends a message whose receive has been posted. It is the same as {@link #send}. */
    public void rSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        Communicator c = enter();
        try {
            c.messages().send(buf, count, Datatype.map(type), dest, tag, Mode.STANDARD);
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Starts a {@link #rSend}. */
    public Request irSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return call(c -> new Request(c.messages().iSend(buf, count, Datatype.map(type), dest, tag, Mode.STANDARD)));
    }

    /** Makes a persistent {@link #rSend}. */
    public Prequest rSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        return call(c -> new Prequest(c.messages().sendInit(buf, count, Datatype.map(type), dest, tag, Mode.STANDARD)));
    }

    /** Receives a message of up to {@code count} items. The source and the tag may be wildcards. */
    public Status recv(@Nullable Object buf, int count, Datatype type, int source, int tag) throws MPIException {
        Communicator c = enter();
        try {
            return new Status(c.messages().recv(buf, count, Datatype.map(type), source, tag));
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Starts a {@link #recv}. */
    public Request iRecv(@Nullable Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
        Communicator c = enter();
        try {
            return new Request(c.messages().iRecv(buf, count, Datatype.map(type), source, tag));
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Makes a persistent {@link #recv}. */
    public Prequest recvInit(@Nullable Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
        return call(c -> new Prequest(c.messages().recvInit(buf, count, Datatype.map(type), source, tag)));
    }

    /** Sends one message while it receives another. */
    public Status sendRecv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            int dest,
            int sendtag,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int source,
            int recvtag)
            throws MPIException {
        Communicator c = enter();
        try {
            return new Status(c.messages()
                    .sendRecv(
                            sendbuf,
                            sendcount,
                            Datatype.map(sendtype),
                            dest,
                            sendtag,
                            recvbuf,
                            recvcount,
                            Datatype.map(recvtype),
                            source,
                            recvtag));
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Sends the buffer, and receives into it. */
    public Status sendRecvReplace(
            @Nullable Object buf, int count, Datatype type, int dest, int sendtag, int source, int recvtag)
            throws MPIException {
        return sendRecv(buf, count, type, dest, sendtag, buf, count, type, source, recvtag);
    }

    /** Waits for a message that matches, and describes it without receiving it. */
    public Status probe(int source, int tag) throws MPIException {
        Communicator c = enter();
        try {
            return new Status(c.messages().probe(source, tag));
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** As {@link #probe}, but returns null rather than wait. */
    public @Nullable Status iProbe(int source, int tag) throws MPIException {
        Communicator c = enter();
        try {
            return Status.of(c.messages().iProbe(source, tag));
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Packs items into {@code outbuf} at {@code position}, and returns the position after them. */
    public int pack(@Nullable Object inbuf, int incount, Datatype type, byte[] outbuf, int position)
            throws MPIException {
        return call(c -> Packing.pack(inbuf, incount, Datatype.map(type), outbuf, position));
    }

    /** Unpacks items from {@code inbuf} at {@code position}, and returns the position after them. */
    public int unpack(byte[] inbuf, int position, @Nullable Object outbuf, int outcount, Datatype type)
            throws MPIException {
        return call(c -> Packing.unpack(inbuf, position, outbuf, outcount, Datatype.map(type)));
    }

    /** The number of bytes that so many items take when packed. */
    public int packSize(int incount, Datatype type) throws MPIException {
        return call(c -> Packing.size(incount, Datatype.map(type)));
    }

    /** Lets no process go on until all have called it. */
    public void barrier() throws MPIException {
        Communicator c = enter();
        try {
            c.collectives().blocking().barrier().run();
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Without waiting: lets no process go on until all have called it. */
    public Request iBarrier() throws MPIException {
        return call(c -> new Request(c.collectives().barrier().start()));
    }

    /** Copies the root's buffer to all processes. */
    public void bcast(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        Communicator c = enter();
        try {
            c.collectives()
                    .blocking()
                    .bcast(buf, count, Datatype.map(type), root)
                    .run();
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Without waiting: copies the root's buffer to all processes. */
    public Request iBcast(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return call(c -> new Request(
                c.collectives().bcast(buf, count, Datatype.map(type), root).start()));
    }

    /** Collects a block from each process at the root, in rank order. */
    public void gather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        Communicator c = enter();
        try {
            c.collectives()
                    .blocking()
                    .gather(
                            sendbuf,
                            sendcount,
                            Datatype.map(sendtype),
                            recvbuf,
                            recvcount,
                            Datatype.map(recvtype),
                            root)
                    .run();
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Without waiting: collects a block from each process at the root, in rank order. */
    public Request iGather(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return call(c -> new Request(c.collectives()
                .gather(sendbuf, sendcount, Datatype.map(sendtype), recvbuf, recvcount, Datatype.map(recvtype), root)
                .start()));
    }

    /** Gathers in place: the root's block is already in its buffer, and the others send theirs. */
    public void gather(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        Communicator c = enter();
        try {
            c.collectives()
                    .blocking()
                    .gather(buf, count, Datatype.map(type), root)
                    .run();
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Without waiting: gathers in place: the root's block is already in its buffer, and the others send theirs. */
    public Request iGather(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return call(c -> new Request(
                c.collectives().gather(buf, count, Datatype.map(type), root).start()));
    }

    /** Gathers blocks of different lengths, at displacements that count items. */
    public void gatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype,
            int root)
            throws MPIException {
        Communicator c = enter();
        try {
            c.collectives()
                    .blocking()
                    .gatherv(
                            sendbuf,
                            sendcount,
                            Datatype.map(sendtype),
                            recvbuf,
                            recvcount,
                            displs,
                            Datatype.map(recvtype),
                            root)
                    .run();
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Without waiting: gathers blocks of different lengths, at displacements that count items. */
    public Request iGatherv(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype,
            int root)
            throws MPIException {
        return call(c -> new Request(c.collectives()
                .gatherv(
                        sendbuf,
                        sendcount,
                        Datatype.map(sendtype),
                        recvbuf,
                        recvcount,
                        displs,
                        Datatype.map(recvtype),
                        root)
                .start()));
    }

    /** Gathers blocks of different lengths in place, at the root. */
    public void gatherv(@Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root)
            throws MPIException {
        Communicator c = enter();
        try {
            c.collectives()
                    .blocking()
                    .gatherv(recvbuf, recvcount, displs, Datatype.map(recvtype), root)
                    .run();
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Without waiting: gathers blocks of different lengths in place, at the root. */
    public Request iGatherv(@Nullable Buffer recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root)
            throws MPIException {
        return call(c -> new Request(c.collectives()
                .gatherv(recvbuf, recvcount, displs, Datatype.map(recvtype), root)
                .start()));
    }

    /** Sends a block to a root that gathers blocks of different lengths. */
    public void gatherv(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
        Communicator c = enter();
        try {
            c.collectives()
                    .blocking()
                    .gatherv(sendbuf, sendcount, Datatype.map(sendtype), root)
                    .run();
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Without waiting: sends a block to a root that gathers blocks of different lengths. */
    public Request iGatherv(@Nullable Buffer sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
        return call(c -> new Request(c.collectives()
                .gatherv(sendbuf, sendcount, Datatype.map(sendtype), root)
                .start()));
    }

    /** Deals the blocks of the root's buffer to the processes, in rank order. */
    public void scatter(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        Communicator c = enter();
        try {
            c.collectives()
                    .blocking()
                    .scatter(
                            sendbuf,
                            sendcount,
                            Datatype.map(sendtype),
                            recvbuf,
                            recvcount,
                            Datatype.map(recvtype),
                            root)
                    .run();
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Without waiting: deals the blocks of the root's buffer to the processes, in rank order. */
    public Request iScatter(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return call(c -> new Request(c.collectives()
                .scatter(sendbuf, sendcount, Datatype.map(sendtype), recvbuf, recvcount, Datatype.map(recvtype), root)
                .start()));
    }

    /** Scatters in place: the root's block stays in its buffer, and the others receive theirs. */
    public void scatter(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        Communicator c = enter();
        try {
            c.collectives()
                    .blocking()
                    .scatter(buf, count, Datatype.map(type), root)
                    .run();
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Without waiting: scatters in place: the root's block stays in its buffer, and the others receive theirs. */
    public Request iScatter(@Nullable Buffer buf, int count, Datatype type, int root) throws MPIException {
        return call(c -> new Request(
                c.collectives().scatter(buf, count, Datatype.map(type), root).start()));
    }

    /** Scatters blocks of different lengths, from displacements that count items. */
    public void scatterv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] displs,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        Communicator c = enter();
        try {
            c.collectives()
                    .blocking()
                    .scatterv(
                            sendbuf,
                            sendcount,
                            displs,
                            Datatype.map(sendtype),
                            recvbuf,
                            recvcount,
                            Datatype.map(recvtype),
                            root)
                    .run();
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Without waiting: scatters blocks of different lengths, from displacements that count items. */
    public Request iScatterv(
            @Nullable Buffer sendbuf,
            int[] sendcount,
            int[] displs,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        return call(c -> new Request(c.collectives()
                .scatterv(
                        sendbuf,
                        sendcount,
                        displs,
                        Datatype.map(sendtype),
                        recvbuf,
                        recvcount,
                        Datatype.map(recvtype),
                        root)
                .start()));
    }

    /** Scatters blocks of different lengths in place, at the root. */
    public void scatterv(@Nullable Object sendbuf, int[] sendcount, int[] displs, Datatype sendtype, int root)
            throws MPIException {
        Communicator c = enter();
        try {
            c.collectives()
                    .blocking()
                    .scatterv(sendbuf, sendcount, displs, Datatype.map(sendtype), root)
                    .run();
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Without waiting: scatters blocks of different lengths in place, at the root. */
    public Request iScatterv(@Nullable Buffer sendbuf, int[] sendcount, int[] displs, Datatype sendtype, int root)
            throws MPIException {
        return call(c -> new Request(c.collectives()
                .scatterv(sendbuf, sendcount, displs, Datatype.map(sendtype), root)
                .start()));
    }

    /** Receives a block from a root that scatters blocks of different lengths. */
    public void scatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
        Communicator c = enter();
        try {
            c.collectives()
                    .blocking()
                    .scatterv(recvbuf, recvcount, Datatype.map(recvtype), root)
                    .run();
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Without waiting: receives a block from a root that scatters blocks of different lengths. */
    public Request iScatterv(@Nullable Buffer recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
        return call(c -> new Request(c.collectives()
                .scatterv(recvbuf, recvcount, Datatype.map(recvtype), root)
                .start()));
    }

    /** Collects a block from each process at every process. */
    public void allGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        Communicator c = enter();
        try {
            c.collectives()
                    .blocking()
                    .allGather(sendbuf, sendcount, Datatype.map(sendtype), recvbuf, recvcount, Datatype.map(recvtype))
                    .run();
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Without waiting: collects a block from each process at every process. */
    public Request iAllGather(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return call(c -> new Request(c.collectives()
                .allGather(sendbuf, sendcount, Datatype.map(sendtype), recvbuf, recvcount, Datatype.map(recvtype))
                .start()));
    }

    /** Gathers at every process in place: each one's block is already in its buffer. */
    public void allGather(@Nullable Object buf, int count, Datatype type) throws MPIException {
        Communicator c = enter();
        try {
            c.collectives().blocking().allGather(buf, count, Datatype.map(type)).run();
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Without waiting: gathers at every process in place: each one's block is already in its buffer. */
    public Request iAllGather(@Nullable Buffer buf, int count, Datatype type) throws MPIException {
        return call(c -> new Request(
                c.collectives().allGather(buf, count, Datatype.map(type)).start()));
    }

    /** Collects blocks of different lengths at every process. */
    public void allGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        Communicator c = enter();
        try {
            c.collectives()
                    .blocking()
                    .allGatherv(
                            sendbuf,
                            sendcount,
                            Datatype.map(sendtype),
                            recvbuf,
                            recvcount,
                            displs,
                            Datatype.map(recvtype))
                    .run();
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Without waiting: collects blocks of different lengths at every process. */
    public Request iAllGatherv(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        return call(c -> new Request(c.collectives()
                .allGatherv(
                        sendbuf, sendcount, Datatype.map(sendtype), recvbuf, recvcount, displs, Datatype.map(recvtype))
                .start()));
    }

    /** Collects blocks of different lengths at every process, in place. */
    public void allGatherv(@Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype)
            throws MPIException {
        Communicator c = enter();
        try {
            c.collectives()
                    .blocking()
                    .allGatherv(recvbuf, recvcount, displs, Datatype.map(recvtype))
                    .run();
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Without waiting: collects blocks of different lengths at every process, in place. */
    public Request iAllGatherv(@Nullable Buffer buf, int[] count, int[] displs, Datatype type) throws MPIException {
        return call(c -> new Request(c.collectives()
                .allGatherv(buf, count, displs, Datatype.map(type))
                .start()));
    }

    /** Sends block {@code i} of each process to process {@code i}. */
    public void allToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        Communicator c = enter();
        try {
            c.collectives()
                    .blocking()
                    .allToAll(sendbuf, sendcount, Datatype.map(sendtype), recvbuf, recvcount, Datatype.map(recvtype))
                    .run();
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Without waiting: sends block {@code i} of each process to process {@code i}. */
    public Request iAllToAll(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return call(c -> new Request(c.collectives()
                .allToAll(sendbuf, sendcount, Datatype.map(sendtype), recvbuf, recvcount, Datatype.map(recvtype))
                .start()));
    }

    /** Exchanges blocks of different lengths, at displacements that count items. */
    public void allToAllv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        Communicator c = enter();
        try {
            c.collectives()
                    .blocking()
                    .allToAllv(
                            sendbuf,
                            sendcount,
                            sdispls,
                            Datatype.map(sendtype),
                            recvbuf,
                            recvcount,
                            rdispls,
                            Datatype.map(recvtype))
                    .run();
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Without waiting: exchanges blocks of different lengths, at displacements that count items. */
    public Request iAllToAllv(
            @Nullable Buffer sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return call(c -> new Request(c.collectives()
                .allToAllv(
                        sendbuf,
                        sendcount,
                        sdispls,
                        Datatype.map(sendtype),
                        recvbuf,
                        recvcount,
                        rdispls,
                        Datatype.map(recvtype))
                .start()));
    }

    /** Exchanges blocks of different types, at displacements that count bytes. */
    public void allToAllw(
            @Nullable Object sendBuf,
            int[] sendCount,
            int[] sDispls,
            Datatype[] sendTypes,
            @Nullable Object recvBuf,
            int[] recvCount,
            int[] rDispls,
            Datatype[] recvTypes)
            throws MPIException {
        Communicator c = enter();
        try {
            c.collectives()
                    .blocking()
                    .allToAllw(
                            sendBuf,
                            sendCount,
                            sDispls,
                            Datatype.maps(sendTypes),
                            recvBuf,
                            recvCount,
                            rDispls,
                            Datatype.maps(recvTypes))
                    .run();
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Without waiting: exchanges blocks of different types, at displacements that count bytes. */
    public Request iAllToAllw(
            @Nullable Buffer sendBuf,
            int[] sendCount,
            int[] sDispls,
            Datatype[] sendTypes,
            @Nullable Buffer recvBuf,
            int[] recvCount,
            int[] rDispls,
            Datatype[] recvTypes)
            throws MPIException {
        return call(c -> new Request(c.collectives()
                .allToAllw(
                        sendBuf,
                        sendCount,
                        sDispls,
                        Datatype.maps(sendTypes),
                        recvBuf,
                        recvCount,
                        rDispls,
                        Datatype.maps(recvTypes))
                .start()));
    }

    /** Combines the items of all processes at the root. */
    public void reduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        Communicator c = enter();
        try {
            c.collectives()
                    .blocking()
                    .reduce(sendbuf, recvbuf, count, Datatype.map(type), Op.bind(op, type), root)
                    .run();
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Without waiting: combines the items of all processes at the root. */
    public Request iReduce(
            @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        return call(c -> new Request(c.collectives()
                .reduce(sendbuf, recvbuf, count, Datatype.map(type), Op.bind(op, type), root)
                .start()));
    }

    /** Reduces in place: the result replaces the root's items. */
    public void reduce(@Nullable Object buf, int count, Datatype type, Op op, int root) throws MPIException {
        Communicator c = enter();
        try {
            c.collectives()
                    .blocking()
                    .reduce(buf, count, Datatype.map(type), Op.bind(op, type), root)
                    .run();
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Without waiting: reduces in place: the result replaces the root's items. */
    public Request iReduce(@Nullable Buffer buf, int count, Datatype type, Op op, int root) throws MPIException {
        return call(c -> new Request(c.collectives()
                .reduce(buf, count, Datatype.map(type), Op.bind(op, type), root)
                .start()));
    }

    /** Combines the items of all processes, and gives each the same result. */
    public void allReduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        Communicator c = enter();
        try {
            c.collectives()
                    .blocking()
                    .allReduce(sendbuf, recvbuf, count, Datatype.map(type), Op.bind(op, type))
                    .run();
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Without waiting: combines the items of all processes, and gives each the same result. */
    public Request iAllReduce(@Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        return call(c -> new Request(c.collectives()
                .allReduce(sendbuf, recvbuf, count, Datatype.map(type), Op.bind(op, type))
                .start()));
    }

    /** Reduces in place: the result replaces every process's items. */
    public void allReduce(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        Communicator c = enter();
        try {
            c.collectives()
                    .blocking()
                    .allReduce(buf, count, Datatype.map(type), Op.bind(op, type))
                    .run();
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Without waiting: reduces in place: the result replaces every process's items. */
    public Request iAllReduce(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return call(c -> new Request(c.collectives()
                .allReduce(buf, count, Datatype.map(type), Op.bind(op, type))
                .start()));
    }

    /** Reduces, and deals the result out in blocks of the given lengths. */
    public void reduceScatter(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int[] recvcounts, Datatype type, Op op)
            throws MPIException {
        Communicator c = enter();
        try {
            c.collectives()
                    .blocking()
                    .reduceScatter(sendbuf, recvbuf, recvcounts, Datatype.map(type), Op.bind(op, type))
                    .run();
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Without waiting: reduces, and deals the result out in blocks of the given lengths. */
    public Request iReduceScatter(
            @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int[] recvcounts, Datatype type, Op op)
            throws MPIException {
        return call(c -> new Request(c.collectives()
                .reduceScatter(sendbuf, recvbuf, recvcounts, Datatype.map(type), Op.bind(op, type))
                .start()));
    }

    /** Reduces and scatters in place: each process's block ends at the start of its buffer. */
    public void reduceScatter(@Nullable Object buf, int[] counts, Datatype type, Op op) throws MPIException {
        Communicator c = enter();
        try {
            c.collectives()
                    .blocking()
                    .reduceScatter(buf, counts, Datatype.map(type), Op.bind(op, type))
                    .run();
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Without waiting: reduces and scatters in place: each process's block ends at the start of its buffer. */
    public Request iReduceScatter(@Nullable Buffer buf, int[] counts, Datatype type, Op op) throws MPIException {
        return call(c -> new Request(c.collectives()
                .reduceScatter(buf, counts, Datatype.map(type), Op.bind(op, type))
                .start()));
    }

    /** Reduces, and deals the result out in equal blocks. */
    public void reduceScatterBlock(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int recvcount, Datatype type, Op op)
            throws MPIException {
        Communicator c = enter();
        try {
            c.collectives()
                    .blocking()
                    .reduceScatterBlock(sendbuf, recvbuf, recvcount, Datatype.map(type), Op.bind(op, type))
                    .run();
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Without waiting: reduces, and deals the result out in equal blocks. */
    public Request iReduceScatterBlock(
            @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int recvcount, Datatype type, Op op)
            throws MPIException {
        return call(c -> new Request(c.collectives()
                .reduceScatterBlock(sendbuf, recvbuf, recvcount, Datatype.map(type), Op.bind(op, type))
                .start()));
    }

    /** Reduces and scatters equal blocks in place: each ends at the start of its process's buffer. */
    public void reduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        Communicator c = enter();
        try {
            c.collectives()
                    .blocking()
                    .reduceScatterBlock(buf, count, Datatype.map(type), Op.bind(op, type))
                    .run();
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Without waiting: reduces and scatters equal blocks in place: each ends at the start of its process's buffer. */
    public Request iReduceScatterBlock(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        return call(c -> new Request(c.collectives()
                .reduceScatterBlock(buf, count, Datatype.map(type), Op.bind(op, type))
                .start()));
    }

    /** As the form that takes any buffers. Programs compiled for Open MPI 4.1 link to this one. */
    public void allToAllw(
            @Nullable Buffer sendBuf,
            int[] sendCount,
            int[] sDispls,
            Datatype[] sendTypes,
            @Nullable Buffer recvBuf,
            int[] recvCount,
            int[] rDispls,
            Datatype[] recvTypes)
            throws MPIException {
        allToAllw((Object) sendBuf, sendCount, sDispls, sendTypes, recvBuf, recvCount, rDispls, recvTypes);
    }

    /** Stores {@code inBuf op inOutBuf} in {@code inOutBuf}, with no communication. */
    public static void reduceLocal(@Nullable Object inBuf, @Nullable Object inOutBuf, int count, Datatype type, Op op)
            throws MPIException {
        Calls.run(world -> world.reducer().reduceLocal(inBuf, inOutBuf, count, Datatype.map(type), Op.bind(op, type)));
    }

    /** Sends one block to all neighbours in the topology, and collects one from each. */
    public void neighborAllGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        Communicator c = enter();
        try {
            c.neighbourhood()
                    .neighborAllGather(
                            sendbuf, sendcount, Datatype.map(sendtype), recvbuf, recvcount, Datatype.map(recvtype))
                    .run();
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Without waiting: sends one block to all neighbours in the topology, and collects one from each. */
    public Request iNeighborAllGather(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return call(c -> new Request(c.neighbourhood()
                .neighborAllGather(
                        sendbuf, sendcount, Datatype.map(sendtype), recvbuf, recvcount, Datatype.map(recvtype))
                .start()));
    }

    /** Sends one block to all neighbours, and collects blocks of different lengths. */
    public void neighborAllGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        Communicator c = enter();
        try {
            c.neighbourhood()
                    .neighborAllGatherv(
                            sendbuf,
                            sendcount,
                            Datatype.map(sendtype),
                            recvbuf,
                            recvcount,
                            displs,
                            Datatype.map(recvtype))
                    .run();
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Without waiting: sends one block to all neighbours, and collects blocks of different lengths. */
    public Request iNeighborAllGatherv(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        return call(c -> new Request(c.neighbourhood()
                .neighborAllGatherv(
                        sendbuf, sendcount, Datatype.map(sendtype), recvbuf, recvcount, displs, Datatype.map(recvtype))
                .start()));
    }

    /** Exchanges a block with each neighbour in the topology. */
    public void neighborAllToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        Communicator c = enter();
        try {
            c.neighbourhood()
                    .neighborAllToAll(
                            sendbuf, sendcount, Datatype.map(sendtype), recvbuf, recvcount, Datatype.map(recvtype))
                    .run();
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Without waiting: exchanges a block with each neighbour in the topology. */
    public Request iNeighborAllToAll(
            @Nullable Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        return call(c -> new Request(c.neighbourhood()
                .neighborAllToAll(
                        sendbuf, sendcount, Datatype.map(sendtype), recvbuf, recvcount, Datatype.map(recvtype))
                .start()));
    }

    /** Exchanges blocks of different lengths with the neighbours. */
    public void neighborAllToAllv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        Communicator c = enter();
        try {
            c.neighbourhood()
                    .neighborAllToAllv(
                            sendbuf,
                            sendcount,
                            sdispls,
                            Datatype.map(sendtype),
                            recvbuf,
                            recvcount,
                            rdispls,
                            Datatype.map(recvtype))
                    .run();
        } catch (MpiError e) {
            throw Calls.failure(c.handler(), e);
        } finally {
            Calls.exit(c.world());
        }
    }

    /** Without waiting: exchanges blocks of different lengths with the neighbours. */
    public Request iNeighborAllToAllv(
            @Nullable Buffer sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Buffer recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        return call(c -> new Request(c.neighbourhood()
                .neighborAllToAllv(
                        sendbuf,
                        sendcount,
                        sdispls,
                        Datatype.map(sendtype),
                        recvbuf,
                        recvcount,
                        rdispls,
                        Datatype.map(recvtype))
                .start()));
    }

    static Comm given(@Nullable Comm comm) throws MPIException {
        return Calls.live(comm, ErrorClass.COMM, "the communicator");
    }

    /** Gives a predefined communicator its meaning, at {@code Init}. */
    final void bind(Communicator predefined) {
        communicator = predefined;
    }

    /** A handle of this class for a duplicate. */
    Comm wrap(Communicator duplicate) {
        return new Comm(duplicate);
    }

    final Communicator live() throws MPIException {
        return Calls.live(communicator, ErrorClass.COMM, "the communicator");
    }

    /** Begins a call that must allocate nothing, and so does without {@link #call} and its lambda. */
    final Communicator enter() throws MPIException {
        Communicator live = live();
        live.world().rank().gate().enter();
        return live;
    }

    final <T extends @Nullable Object> T call(Function<Communicator, T> work) throws MPIException {
        Communicator live = live();
        return Calls.call(live.handler(), world -> work.apply(live));
    }

    final void run(Consumer<Communicator> work) throws MPIException {
        Communicator live = live();
        Calls.run(live.handler(), world -> work.accept(live));
    }
}
