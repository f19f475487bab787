package vmpi.comm;

import static vmpi.handle.Constants.PROC_NULL;

import org.jspecify.annotations.Nullable;
import vmpi.datatype.Access;
import vmpi.datatype.TypeMap;
import vmpi.error.ErrorClass;
import vmpi.error.MpiError;
import vmpi.group.PeerGroup;
import vmpi.handle.Arguments;
import vmpi.handle.Constants;
import vmpi.handle.ErrorHandler;
import vmpi.jit.DontInline;
import vmpi.memory.Region;
import vmpi.memory.Spares;
import vmpi.pml.Envelope;
import vmpi.pml.Pml;
import vmpi.pml.PmlMessage;
import vmpi.pml.PmlRequest;
import vmpi.request.Engine;
import vmpi.request.Outcome;
import vmpi.request.Transfer;

/**
 * The point-to-point calls of one communicator, with MPI's arguments. An outcome that a call returns is valid until
 * the caller leaves the gate.
 *
 * <p>The calls for which the API returns a status or a request are not inlined. That keeps the API's methods small, so the JIT
 * inlines those into the program, and can then leave out an object that the program does not keep.
 */
public final class PointToPoint {
    final World world;
    final ErrorHandler handler;
    final Spares<Immediate> spare = new Spares<>(1024);
    private final Engine engine;
    private final Pml pml;
    private final PeerGroup partners;
    private final long context;
    private final Region outgoing = new Region();
    private final Region incoming = new Region();
    private final Envelope envelope = new Envelope();
    private final Outcome outcome = new Outcome();

    PointToPoint(World world, PeerGroup partners, long context, ErrorHandler handler) {
        this.world = world;
        this.engine = world.engine();
        this.pml = engine.pml();
        this.partners = partners;
        this.context = context;
        this.handler = handler;
    }

    public void send(@Nullable Object buffer, int count, TypeMap type, int destination, int tag, Mode mode) {
        int peer = destination(destination, tag);
        send(Access.READ.view(outgoing, buffer, count, type), peer, tag, mode);
    }

    @DontInline
    public Outcome recv(@Nullable Object buffer, int count, TypeMap type, int source, int tag) {
        int peer = source(source, tag);
        long room = Access.RECEIVE.view(incoming, buffer, count, type).length();
        if (peer == PROC_NULL) {
            return outcome.setNoProcess();
        }
        engine.recv(incoming, peer, tag, context, envelope);
        return received(room);
    }

    @DontInline
    public Outcome sendRecv(
            @Nullable Object sendBuffer,
            int sendCount,
            TypeMap sendType,
            int destination,
            int sendTag,
            @Nullable Object receiveBuffer,
            int receiveCount,
            TypeMap receiveType,
            int source,
            int receiveTag) {
        int to = destination(destination, sendTag);
        int from = source(source, receiveTag);
        Region data = Access.READ.view(viewFor(outgoing), sendBuffer, sendCount, sendType);
        Region into = Access.RECEIVE.view(viewFor(incoming), receiveBuffer, receiveCount, receiveType);
        long room = into.length();
        if (from == PROC_NULL) {
            send(data, to, sendTag, Mode.STANDARD);
            return outcome.setNoProcess();
        }
        if (to != PROC_NULL && pml.sendAtOnce(data, to, sendTag, context)) {
            engine.recv(into, from, receiveTag, context, envelope);
            return received(room);
        }
        boolean replaces = sendBuffer == receiveBuffer;
        Region stable = replaces ? world.copies().of(data) : data;
        PmlRequest receive = pml.irecv(into, from, receiveTag, context);
        send(stable, to, sendTag, Mode.STANDARD);
        if (replaces) {
            world.copies().giveBack(stable);
        }
        engine.finish(receive, envelope);
        return received(room);
    }

    @DontInline
    public Transfer iSend(@Nullable Object buffer, int count, TypeMap type, int destination, int tag, Mode mode) {
        int peer = destination(destination, tag);
        Region data = Access.READ.view(viewFor(outgoing), buffer, count, type);
        Transfer transfer = Immediate.take(this, MessageTransfer.SENDING);
        if (peer == PROC_NULL || mode == Mode.BUFFERED) {
            send(data, peer, tag, mode);
            return transfer.begin(null).finish(null);
        }
        return mode == Mode.STANDARD && pml.sendAtOnce(data, peer, tag, context)
                ? transfer.begin(null).finish(null)
                : transfer.begin(pml.isend(data, peer, tag, context, mode.ofPml()));
    }

    @DontInline
    public Transfer iRecv(@Nullable Object buffer, int count, TypeMap type, int source, int tag) {
        int peer = source(source, tag);
        Region into = Access.RECEIVE.view(incoming, buffer, count, type);
        Immediate transfer = Immediate.take(this, into.length());
        if (peer != PROC_NULL && pml.recvAtOnce(into, peer, tag, context, envelope)) {
            return transfer.begin(null).finish(transfer.interpret(envelope));
        }
        return transfer.await(peer == PROC_NULL ? null : pml.irecv(into, peer, tag, context));
    }

    public Transfer sendInit(@Nullable Object buffer, int count, TypeMap type, int destination, int tag, Mode mode) {
        int peer = destination(destination, tag);
        Region data = Access.READ.view(new Region(), buffer, count, type);
        if (peer == PROC_NULL || mode == Mode.BUFFERED) {
            return new Persistent(
                    this,
                    null,
                    transfer -> {
                        send(data, peer, tag, mode);
                        transfer.begin(null).finish(null);
                    },
                    MessageTransfer.SENDING);
        }
        PmlRequest request = pml.isendInit(data, peer, tag, context, mode.ofPml());
        return new Persistent(this, request, transfer -> transfer.begin(request), MessageTransfer.SENDING);
    }

    public Transfer recvInit(@Nullable Object buffer, int count, TypeMap type, int source, int tag) {
        int peer = source(source, tag);
        Region into = Access.RECEIVE.view(incoming, buffer, count, type);
        PmlRequest request = peer == PROC_NULL ? null : pml.irecvInit(into, peer, tag, context);
        return new Persistent(this, request, transfer -> transfer.await(request), into.length());
    }

    public Outcome probe(int source, int tag) {
        int peer = source(source, tag);
        if (peer == PROC_NULL) {
            return outcome.setNoProcess();
        }
        engine.probe(peer, tag, context, envelope);
        return describe(envelope, outcome);
    }

    public @Nullable Outcome iProbe(int source, int tag) {
        int peer = source(source, tag);
        if (peer == PROC_NULL) {
            return outcome.setNoProcess();
        }
        return engine.iprobe(peer, tag, context, envelope) ? describe(envelope, outcome) : null;
    }

    /** Takes a message out of matching. Without {@code wait}, returns null if there is none. */
    public @Nullable MatchedMessage matchedProbe(int source, int tag, boolean wait) {
        int peer = source(source, tag);
        if (peer == PROC_NULL) {
            return new MatchedMessage(this, null, new Outcome().setNoProcess());
        }
        PmlMessage message =
                wait ? engine.mprobe(peer, tag, context, envelope) : engine.improbe(peer, tag, context, envelope);
        return message == null ? null : new MatchedMessage(this, message, describe(envelope, new Outcome()));
    }

    /** Translates the end of a receive into {@code result}, and returns the error that it amounts to, if any. */
    @Nullable
    MpiError interpret(Envelope arrived, long room, Outcome result) {
        if (arrived.isCancelled()) {
            result.setCancelled();
            return null;
        }
        result.set(partners.rankOf(arrived.peer()), arrived.tag(), Math.min(arrived.length(), room));
        if (arrived.length() <= room) {
            return null;
        }
        return ErrorClass.TRUNCATE.error("the message from rank " + result.source() + " with tag " + result.tag()
                + " has " + arrived.length() + " bytes, but the receive has room for " + room);
    }

    private void send(Region data, int peer, int tag, Mode mode) {
        if (peer == PROC_NULL) {
            return;
        }
        if (mode == Mode.BUFFERED) {
            world.bufferedSends().send(data, peer, tag, context);
        } else {
            engine.send(data, peer, tag, context, mode.ofPml());
        }
    }

    /** Other threads use the communicator's views while a call waits for its turn. */
    private Region viewFor(Region shared) {
        return engine.isOutOfTurn() ? new Region() : shared;
    }

    private Outcome received(long room) {
        MpiError error = interpret(envelope, room, outcome);
        if (error != null) {
            throw error;
        }
        return outcome;
    }

    private Outcome describe(Envelope probed, Outcome result) {
        return result.set(partners.rankOf(probed.peer()), probed.tag(), probed.length())
                .setContentCode(probed.contentCode());
    }

    private int destination(int rank, int tag) {
        Arguments.notNegative(tag, ErrorClass.TAG, "the tag");
        return rank == PROC_NULL ? rank : partners.peer(partners.checked(rank, "the destination"));
    }

    private int source(int rank, int tag) {
        if (tag != Constants.ANY_TAG) {
            Arguments.notNegative(tag, ErrorClass.TAG, "the tag");
        }
        return rank == PROC_NULL || rank == Constants.ANY_SOURCE
                ? rank
                : partners.peer(partners.checked(rank, "the source"));
    }
}
