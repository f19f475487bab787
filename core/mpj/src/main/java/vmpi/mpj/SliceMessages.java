package vmpi.mpj;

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
import vmpi.memory.Region;
import vmpi.request.Outcome;
import vmpi.request.Transfer;

/** The point-to-point calls of one communicator, on slices. Ranks and tags are the runtime's. */
public final class SliceMessages {
    /** A request, and what is left to do once it is complete. */
    public record Pending(Transfer transfer, Consumer<Outcome> landing) {}

    private final PointToPoint messages;
    private final SendCopies copies;
    private final Region scratch = new Region();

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
    public Pending iSend(Slice items, int count, int destination, int tag, Mode mode) {
        if (items.isParcel()) {
            Region parcel = items.payload(count);
            return new Pending(
                    messages.iSend(parcel, (int) parcel.length(), TypeMap.BYTE, destination, tag, mode), outcome -> {});
        }
        Region copy = copies.of(Access.READ.view(new Region(), items.memory(), count, items.map()));
        TypeMap unit = items.type().kind().element();
        int units = Math.toIntExact(copy.length() / unit.size());
        return new Pending(messages.iSend(copy, units, unit, destination, tag, mode), outcome -> copies.giveBack(copy));
    }

    public Pending iRecv(Slice items, int count, int source, int tag) {
        if (!items.isParcel()) {
            return new Pending(messages.iRecv(items.memory(), count, items.map(), source, tag), outcome -> {});
        }
        Sink sink = new Sink();
        Consumer<Outcome> landing = landing(sink, items, count);
        return new Pending(messages.iRecv(sink.region(), Sink.ROOM, TypeMap.BYTE, source, tag), landing);
    }

    public Outcome sendRecv(
            Slice out, int sendCount, int destination, int sendTag, Slice in, int receiveCount, int source, int tag) {
        if (!out.isParcel() && !in.isParcel()) {
            Object sent = out.memory();
            return messages.sendRecv(
                    sent,
                    sendCount,
                    out.map(),
                    destination,
                    sendTag,
                    in.memoryBeside(out, sent),
                    receiveCount,
                    in.map(),
                    source,
                    tag);
        }
        Region parcel = out.payload(sendCount);
        Sink sink = new Sink();
        Consumer<Outcome> landing = landing(sink, in, receiveCount);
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

    private static Consumer<Outcome> landing(Sink sink, Slice items, int count) {
        Arguments.notNegative(count, ErrorClass.COUNT, "the count");
        return outcome -> {
            if (!outcome.isCancelled() && outcome.source() != Constants.PROC_NULL) {
                items.decode(sink.first(outcome.bytes()), count);
            }
        };
    }
}
