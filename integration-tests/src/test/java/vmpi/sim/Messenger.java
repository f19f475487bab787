package vmpi.sim;

import static vmpi.sim.Player.BYTE;

import java.util.Arrays;
import java.util.function.Supplier;
import vmpi.comm.Communicator;
import vmpi.comm.MatchedMessage;
import vmpi.comm.Mode;
import vmpi.comm.PointToPoint;
import vmpi.error.ErrorClass;
import vmpi.error.MpiError;
import vmpi.handle.Constants;
import vmpi.memory.Region;
import vmpi.pml.Pml;
import vmpi.pml.PmlRequest;
import vmpi.pml.SendMode;
import vmpi.request.Outcome;
import vmpi.request.Transfer;

/** Sends or receives one message, in whichever of MPI's ways the rank's {@link Mind} picks. */
final class Messenger {
    private static final int LONGEST = 700;

    private final Player player;
    private final Mind mind;
    private final boolean choices;

    Messenger(Player player, boolean choices) {
        this.player = player;
        this.mind = player.mind;
        this.choices = choices;
    }

    /** Unless {@code mayWait}, it returns whatever the receiver does. A ready send is a standard one. */
    void send(PointToPoint messages, int to, int tag, boolean mayWait) {
        byte[] data = payload();
        Mode mode = mode();
        if (choices && mind.choose(6) == 0 && sendOrCancel(messages, data, to, tag, mode)) {
            return;
        }
        int form = mind.choose(mayWait ? 5 : 3);
        if (form == 0) {
            Transfer persistent = messages.sendInit(data, data.length, BYTE, to, tag, mode);
            persistent.start();
            player.pending.add(persistent, persistent::free);
        } else if (form < 3) {
            player.pending.add(messages.iSend(data, data.length, BYTE, to, tag, mode), () -> mind.fill(data));
        } else {
            messages.send(data, data.length, BYTE, to, tag, mode);
            mind.fill(data);
        }
    }

    /** Sends, and never asks what became of it. */
    void post(PointToPoint messages, int to, int tag) {
        byte[] data = payload();
        messages.iSend(data, data.length, BYTE, to, tag, mode()).free();
    }

    /** It may wait for the message, or leave a request pending. */
    void receive(PointToPoint messages, int from, int tag) {
        byte[] buffer = new byte[LONGEST];
        switch (mind.choose(choices ? 12 : 8)) {
            case 0 -> receiveNow(messages, from, tag);
            case 1 -> receiveInto(messages, new byte[mind.choose(40)], from, tag);
            case 2, 3, 4 -> expect(messages.iRecv(buffer, LONGEST, BYTE, from, tag), buffer);
            case 5 -> {
                Transfer persistent = messages.recvInit(buffer, LONGEST, BYTE, from, tag);
                persistent.start();
                expect(persistent, buffer);
            }
            case 6 -> receiveProbed(messages, messages.probe(from, tag));
            case 7 -> receiveMatched(messages.matchedProbe(from, tag, true));
            case 8 -> receiveProbed(messages, spin(() -> messages.iProbe(from, tag)));
            case 9 -> receiveMatched(spin(() -> messages.matchedProbe(from, tag, false)));
            default -> receiveOrCancel(messages, from, tag);
        }
    }

    /** Looks for any message, and leaves it where it is. */
    void glance() {
        if (choices) {
            Communicator comm = mind.choose(2) == 0 ? player.mail : player.everyone;
            int from = mind.choose(comm.size() + 1) - 1;
            for (int looks = 1 + mind.choose(3); looks > 0; looks--) {
                Outcome found = comm.messages().iProbe(from, Constants.ANY_TAG);
                mind.absorb(found == null ? -1 : found.tag());
            }
        }
    }

    /** Sends to itself on the bare PML, where a complete request can be tested again. */
    void echo() {
        if (choices && mind.choose(3) == 0) {
            Pml pml = player.world.engine().pml();
            long context = player.world.self().context();
            byte[] buffer = new byte[LONGEST];
            PmlRequest receive = pml.irecv(Region.of(buffer), player.rank, 0, context);
            pml.free(pml.isend(Region.of(payload()), player.rank, 0, context, SendMode.SYNCHRONOUS));
            spin(() -> pml.test(receive) ? receive : null);
            mind.absorb(pml.test(receive));
            mind.absorb(Arrays.hashCode(buffer));
            pml.free(receive);
        }
    }

    /** Returns whether the message stays sent. */
    private boolean sendOrCancel(PointToPoint messages, byte[] data, int to, int tag, Mode mode) {
        Transfer send = messages.iSend(data, data.length, BYTE, to, tag, mode);
        for (int tries = 1 + mind.choose(2); tries > 0; tries--) {
            player.dabble();
            send.cancel();
        }
        player.world.transfers().waitFor(send);
        return !mind.absorb(send.outcome().isCancelled());
    }

    private void receiveOrCancel(PointToPoint messages, int from, int tag) {
        byte[] buffer = new byte[LONGEST];
        Transfer receive = messages.iRecv(buffer, LONGEST, BYTE, from, tag);
        for (int tries = 1 + mind.choose(2); tries > 0; tries--) {
            player.dabble();
            player.dabble();
            receive.cancel();
        }
        player.world.transfers().waitFor(receive);
        if (mind.absorb(receive.outcome().isCancelled())) {
            receive(messages, from, tag);
        } else {
            mind.absorb(receive.outcome(), buffer);
        }
    }

    private void receiveProbed(PointToPoint messages, Outcome probed) {
        receiveInto(messages, new byte[(int) probed.bytes()], probed.source(), probed.tag());
    }

    private void receiveMatched(MatchedMessage message) {
        byte[] buffer = new byte[(int) message.outcome().bytes()];
        player.dabble();
        expect(message.receive(buffer, buffer.length, BYTE), buffer);
    }

    private void receiveNow(PointToPoint messages, int from, int tag) {
        receiveInto(messages, new byte[LONGEST], from, tag);
    }

    private void receiveInto(PointToPoint messages, byte[] buffer, int from, int tag) {
        try {
            mind.absorb(messages.recv(buffer, buffer.length, BYTE, from, tag), buffer);
        } catch (MpiError e) {
            if (e.errorClass() != ErrorClass.TRUNCATE) {
                throw e;
            }
            mind.absorb(Arrays.hashCode(buffer));
        }
    }

    private void expect(Transfer receive, byte[] buffer) {
        player.pending.add(receive, () -> {
            mind.absorb(receive.outcome(), buffer);
            receive.free();
        });
    }

    private <T> T spin(Supplier<T> look) {
        T found;
        do {
            found = look.get();
        } while (mind.absorb(found == null));
        return found;
    }

    Mode mode() {
        return switch (mind.choose(6)) {
            case 0, 1 -> Mode.SYNCHRONOUS;
            case 2 -> Mode.BUFFERED;
            default -> Mode.STANDARD;
        };
    }

    private byte[] payload() {
        int bound = switch (mind.choose(16)) {
            case 0 -> 1;
            case 1 -> LONGEST;
            case 2, 3, 4, 5 -> 150;
            default -> 24;
        };
        return mind.fill(new byte[mind.choose(bound)]);
    }
}
