package vmpi.sim;

import java.util.Arrays;
import java.util.SplittableRandom;
import vmpi.memory.Region;
import vmpi.pml.Envelope;
import vmpi.pml.ForwardingPml;
import vmpi.pml.Pml;
import vmpi.pml.PmlRequest;
import vmpi.pml.SendMode;

/** Makes a replacement do one thing differently from its predecessors, as a changed input file would. */
final class Saboteur extends ForwardingPml {
    private final Pml next;
    private final SimProcess process;
    private final SplittableRandom dice;
    private int callsLeft;

    private Saboteur(Pml next, SimProcess process) {
        super(next);
        this.next = next;
        this.process = process;
        this.dice = process.job.dice;
        this.callsLeft = dice.nextInt(1 + process.history.ahead() / 4);
    }

    static Pml around(Pml pml, SimProcess process) {
        Job job = process.job;
        boolean due = process.replacement && job.plan.has(Trouble.DIVERGENCE) && job.dice.nextInt(4) == 0;
        return due ? new Saboteur(pml, process) : pml;
    }

    /** Now and then, the same call with other bytes. It is one that closes its file, and so must be found out at once. */
    static FileCall alter(FileCall call, SimProcess process) {
        Job job = process.job;
        if (call.verb() != FileCall.Verb.APPEND
                || !job.plan.has(Trouble.DIVERGENCE)
                || !process.replacement
                || process.history.isAstray()
                || process.history.ahead() <= 0
                || job.dice.nextInt(8) > 0) {
            return call;
        }
        byte[] bytes = call.data().bytes().clone();
        bytes[job.dice.nextInt(bytes.length)]++;
        leadAstray(process, "writes other bytes to " + call.name());
        return FileCall.of(call.verb(), call.name(), call.offset(), bytes);
    }

    @Override
    public void send(Region data, int peer, int tag, long context, SendMode mode) {
        if (strikes("sends one message more or one less")) {
            if (dice.nextBoolean()) {
                return;
            }
            super.send(data, peer, tag + 1, context, mode);
        }
        super.send(data, peer, tag, context, mode);
    }

    @Override
    public boolean sendAtOnce(Region data, int peer, int tag, long context) {
        return next.sendAtOnce(data, peer, strikes("sends with another tag") ? tag + 1 : tag, context);
    }

    @Override
    public PmlRequest isend(Region data, int peer, int tag, long context, SendMode mode) {
        if (!strikes("sends other bytes")) {
            return super.isend(data, peer, tag, context, mode);
        }
        byte[] bytes = Entry.Bytes.of(data, data.length()).bytes();
        if (bytes.length == 0 || dice.nextBoolean()) {
            bytes = Arrays.copyOf(bytes, bytes.length + 1 + dice.nextInt(40));
        } else {
            bytes[dice.nextInt(bytes.length)]++;
        }
        // A repeat promises the same bytes as the send before.
        SendMode altered = mode == SendMode.REPEATED ? SendMode.STANDARD : mode;
        return super.isend(Region.of(bytes).as(data.element()), peer, tag, context, altered);
    }

    @Override
    public void recv(Region into, int peer, int tag, long context, Envelope outcome) {
        if (strikes("throws")) {
            throw new IllegalStateException("the input has changed");
        }
        super.recv(into, peer, tag, context, outcome);
    }

    @Override
    public PmlRequest irecv(Region into, int peer, int tag, long context) {
        return super.irecv(into, peer, strikes("receives with another tag") ? tag + 1 : tag, context);
    }

    /** Only a call that a predecessor has finished can be seen to differ. */
    private boolean strikes(String how) {
        if (process.history.isAstray() || process.history.ahead() <= 0 || callsLeft-- > 0) {
            return false;
        }
        leadAstray(process, how);
        return true;
    }

    private static void leadAstray(SimProcess process, String how) {
        process.history.goAstray();
        process.job.note(process + " " + how);
        process.job.oracle.planted(Trouble.DIVERGENCE);
    }
}
