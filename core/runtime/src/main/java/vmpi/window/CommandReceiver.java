package vmpi.window;

import static java.util.Objects.requireNonNull;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import vmpi.comm.Resource;
import vmpi.handle.Constants;
import vmpi.memory.Region;
import vmpi.pml.Envelope;
import vmpi.pml.Pml;
import vmpi.pml.PmlRequest;
import vmpi.request.Task;

/**
 * The background task that receives a window's commands. Its receive is posted only when a call is about to wait, so
 * after a pause it has no request in the PML until then.
 */
final class CommandReceiver implements Task {
    private final WindowMessages messages;
    private final Target target;
    private final long[] inbox = new long[Command.SHORT_WORDS];
    private @Nullable PmlRequest receive;

    /** The command whose long form is being received or, with no receive, one that a pause has left unserved. */
    private @Nullable Command command;

    private int origin;

    CommandReceiver(WindowMessages messages, Target target) {
        this.messages = messages;
        this.target = target;
    }

    @Override
    public PmlRequest awaited() {
        if (receive == null) {
            serve();
            receive = messages.expect(Region.of(inbox), Constants.ANY_SOURCE, Command.TAG);
        }
        return receive;
    }

    @Override
    public boolean advance() {
        takeArrival();
        if (receive == null) {
            serve();
        }
        return true;
    }

    /** Leaves no receive pending, and the window's memory as it is. */
    void pause() {
        Pml pml = messages.engine().pml();
        if (receive != null && command == null) {
            pml.cancel(receive);
        }
        while (receive != null) {
            pml.waitFor(receive);
            takeArrival();
        }
    }

    void save(DataOutput out) throws IOException {
        out.writeInt(origin);
        Resource.writeWords(out, command == null ? new long[0] : command.words());
    }

    void restore(DataInput in) throws IOException {
        origin = in.readInt();
        long[] words = Resource.readWords(in);
        command = words.length == 0 ? null : new Command(words);
    }

    /** Takes what the complete receive holds, and posts another if that only announces a command. */
    private void takeArrival() {
        PmlRequest complete = requireNonNull(receive);
        Envelope envelope = complete.envelope();
        receive = null;
        if (command == null && !envelope.isCancelled()) {
            origin = messages.peerGroup().rankOf(envelope.peer());
            command = Command.startingWith(inbox, (int) (envelope.length() / Long.BYTES));
            if (command.isLong()) {
                receive = messages.expect(Region.of(command.words()), origin, Command.LONG_TAG);
            }
        }
        messages.engine().release(complete);
    }

    private void serve() {
        if (command != null) {
            target.serve(origin, command);
            command = null;
        }
    }
}
