package vmpi.mpj;

import static java.util.Objects.requireNonNull;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import vmpi.comm.Communicator;
import vmpi.comm.Mode;
import vmpi.comm.PointToPoint;
import vmpi.comm.SendCopies;
import vmpi.datatype.Access;
import vmpi.datatype.TypeMap;
import vmpi.error.ErrorClass;
import vmpi.handle.Arguments;
import vmpi.handle.Constants;
import vmpi.jit.DontInline;
import vmpi.memory.Region;
import vmpi.memory.Spares;
import vmpi.request.Outcome;
import vmpi.request.Transfer;

/** The point-to-point calls of one communicator, on slices. Ranks and tags are the runtime's. */
public final class SliceMessages {
    /** A request, and what is left to do once it is complete. After that the object serves another. */
    public final class Pending {
        private @Nullable Transfer transfer;
        private @Nullable Region sentCopy;
        private @Nullable Consumer<Outcome> landing;

        private Pending() {}

        public Transfer transfer() {
            return requireNonNull(transfer);
        }

        /** Comes once the request is complete. The outcome is valid until the next call begins. */
        public Outcome end() {
            Transfer complete = transfer();
            if (landing != null) {
                landing.accept(complete.outcome());
            } else if (sentCopy != null) {
                copies.giveBack(sentCopy);
            }
            landing = null;
            sentCopy = null;
            complete.recycle();
            spare.giveBack(this);
            return complete.outcome();
        }
    }

    private final PointToPoint messages;
    private final SendCopies copies;
    private final Spares<Pending> spare = new Spares<>(1024);
    private final Region scratch = new Region();
    private final Region otherScratch = new Region();

    public SliceMessages(Communicator communicator) {
        this.messages = communicator.messages();
        this.copies = communicator.world().copies();
    }

    public void send(
            @Nullable Object buffer, int offset, int count, ItemType type, int destination, int tag, Mode mode) {
        if (Slice.isParcel(buffer, type)) {
            Region parcel = new Slice(buffer, offset, type).payload(count);
            messages.send(parcel, (int) parcel.length(), TypeMap.BYTE, destination, tag, mode);
        } else {
            messages.send(Slice.memory(buffer, offset, type, scratch), count, type.map(), destination, tag, mode);
        }
    }

    @DontInline
    public Outcome recv(@Nullable Object buffer, int offset, int count, ItemType type, int source, int tag) {
        if (!Slice.isParcel(buffer, type)) {
            return messages.recv(Slice.memory(buffer, offset, type, scratch), count, type.map(), source, tag);
        }
        Sink sink = new Sink();
        Consumer<Outcome> landing = landing(sink, new Slice(buffer, offset, type), count);
        Outcome outcome = messages.recv(sink.region(), Sink.ROOM, TypeMap.BYTE, source, tag);
        landing.accept(outcome);
        return outcome;
    }

    /** Sends a copy, as MPJ Express does: its programs reuse the buffer without waiting. */
    @DontInline
    public Pending iSend(
            @Nullable Object buffer, int offset, int count, ItemType type, int destination, int tag, Mode mode) {
        if (Slice.isParcel(buffer, type)) {
            Region parcel = new Slice(buffer, offset, type).payload(count);
            return pending(messages.iSend(parcel, (int) parcel.length(), TypeMap.BYTE, destination, tag, mode));
        }
        Region copy = copies.of(
                Access.READ.view(otherScratch, Slice.memory(buffer, offset, type, scratch), count, type.map()));
        TypeMap unit = type.kind().element();
        int units = Math.toIntExact(copy.length() / unit.size());
        Pending send = pending(messages.iSend(copy, units, unit, destination, tag, mode));
        send.sentCopy = copy;
        return send;
    }

    @DontInline
    public Pending iRecv(@Nullable Object buffer, int offset, int count, ItemType type, int source, int tag) {
        if (!Slice.isParcel(buffer, type)) {
            return pending(messages.iRecv(Slice.memory(buffer, offset, type, scratch), count, type.map(), source, tag));
        }
        Sink sink = new Sink();
        Consumer<Outcome> landing = landing(sink, new Slice(buffer, offset, type), count);
        Pending receive = pending(messages.iRecv(sink.region(), Sink.ROOM, TypeMap.BYTE, source, tag));
        receive.landing = landing;
        return receive;
    }

    @DontInline
    @SuppressWarnings("ReferenceEquality")
    public Outcome sendRecv(
            @Nullable Object sendBuffer,
            int sendOffset,
            int sendCount,
            ItemType sendType,
            int destination,
            int sendTag,
            @Nullable Object receiveBuffer,
            int receiveOffset,
            int receiveCount,
            ItemType receiveType,
            int source,
            int tag) {
        if (!Slice.isParcel(sendBuffer, sendType) && !Slice.isParcel(receiveBuffer, receiveType)) {
            Object from = Slice.memory(sendBuffer, sendOffset, sendType, scratch);
            boolean replaces =
                    sendBuffer == receiveBuffer && sendOffset == receiveOffset && sendType.kind() == receiveType.kind();
            Object into = replaces ? from : Slice.memory(receiveBuffer, receiveOffset, receiveType, otherScratch);
            return messages.sendRecv(
                    from,
                    sendCount,
                    sendType.map(),
                    destination,
                    sendTag,
                    into,
                    receiveCount,
                    receiveType.map(),
                    source,
                    tag);
        }
        Region parcel = new Slice(sendBuffer, sendOffset, sendType).payload(sendCount);
        Sink sink = new Sink();
        Consumer<Outcome> landing = landing(sink, new Slice(receiveBuffer, receiveOffset, receiveType), receiveCount);
        Outcome outcome = messages.sendRecv(
                parcel,
                (int) parcel.length(),
                TypeMap.BYTE,
                destination,
                sendTag,
                sink.region(),
                Sink.ROOM,
                TypeMap.BYTE,
                source,
                tag);
        landing.accept(outcome);
        return outcome;
    }

    private Pending pending(Transfer transfer) {
        Pending pending = spare.take();
        pending = pending == null ? new Pending() : pending;
        pending.transfer = transfer;
        return pending;
    }

    private static Consumer<Outcome> landing(Sink sink, Slice items, int count) {
        Arguments.notNegative(count, ErrorClass.COUNT, "the count");
        return outcome -> {
            if (!outcome.isCancelled() && outcome.source() != Constants.PROC_NULL) {
                items.decode(sink.first(outcome.bytes()), count);
            }
        };
    }
}
