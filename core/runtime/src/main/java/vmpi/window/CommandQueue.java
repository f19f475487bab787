package vmpi.window;

import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;
import vmpi.error.ErrorClass;
import vmpi.memory.Region;
import vmpi.pml.PmlRequest;
import vmpi.request.Task;
import vmpi.request.Transfer;

/** An origin's commands to one target. It is a background task for as long as replies are due. */
final class CommandQueue implements Task {
    /** Commands carry copies, so an origin that has sent this much waits for the target to catch up. */
    private static final long UNCONFIRMED_LIMIT_BYTES = 16 << 20;

    private record Reply(PmlRequest receive, @Nullable Transfer transfer) {}

    private final WindowMessages messages;
    private final int rank;
    private final ArrayDeque<Reply> due = new ArrayDeque<>();
    private final byte[] missed = new byte[1];
    private long asked;
    private long answered;
    private long unconfirmedBytes;

    CommandQueue(WindowMessages messages, int rank) {
        this.messages = messages;
        this.rank = rank;
    }

    /** Sends a command that the target does not answer. */
    void send(Command command) {
        if (command.isLong()) {
            messages.post(command.header(), rank, Command.TAG);
        }
        messages.post(Region.of(command.words()), rank, command.isLong() ? Command.LONG_TAG : Command.TAG);
    }

    /** Sends a command on the target's memory. If it has a {@code result}, its arrival finishes {@code transfer}. */
    void access(Command command, @Nullable Region result, @Nullable Transfer transfer) {
        if (result != null) {
            expect(result, transfer);
        }
        send(command);
        unconfirmedBytes += (long) command.words().length * Long.BYTES + (result == null ? 0 : result.length());
        if (unconfirmedBytes > UNCONFIRMED_LIMIT_BYTES) {
            ask(Command.Kind.FLUSH);
            awaitReplies();
        }
    }

    /** Sends a command that the target acknowledges, after all that came before it. */
    void ask(Command.Kind kind) {
        expect(Region.of(missed), null);
        send(Command.of(kind));
        unconfirmedBytes = 0;
    }

    /** Asks for an acknowledgement, unless there is nothing to confirm. */
    void beginFlush() {
        if (unconfirmedBytes > 0) {
            ask(Command.Kind.FLUSH);
        }
    }

    /** Waits for the replies that are due now. */
    void awaitReplies() {
        long wanted = asked;
        while (answered < wanted) {
            messages.engine().awaitStep();
        }
    }

    /** Throws if the target has reported a command that it could not carry out. */
    void checkMissed() {
        if (missed[0] != 0) {
            missed[0] = 0;
            throw ErrorClass.DISP.error("an access to rank " + rank + " lay outside the buffers that it has attached");
        }
    }

    boolean isQuiet() {
        return unconfirmedBytes == 0 && due.isEmpty();
    }

    @Override
    public PmlRequest awaited() {
        return due.element().receive;
    }

    @Override
    public boolean advance() {
        Reply reply = due.remove();
        messages.engine().release(reply.receive);
        if (reply.transfer != null) {
            reply.transfer.finish(null);
        }
        answered++;
        return !due.isEmpty();
    }

    private void expect(Region into, @Nullable Transfer transfer) {
        due.add(new Reply(messages.expect(into, rank, Command.REPLY_TAG), transfer));
        asked++;
        if (due.size() == 1) {
            messages.engine().add(this);
        }
    }
}
