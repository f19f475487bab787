package vmpi.vprotocol.copy;

import org.agrona.collections.Int2IntHashMap;
import org.jspecify.annotations.Nullable;
import vmpi.memory.Region;
import vmpi.pml.Host;
import vmpi.vprotocol.log.Ledger;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.log.Riders;
import vmpi.vprotocol.log.RunWriter;
import vmpi.vprotocol.store.PackedHead;

/**
 * Spares a send the round trip to the keeper when all that the copy lacks is choices. Those ride with the message, and its
 * receiver holds them in its {@link Riders}. It is used inside the gate.
 *
 * <p>The holder must in turn show nothing that depends on them before its own copy has them, or the loss of both hosts would leave
 * an orphan. But it may answer their owner, who passes them on with anything that it shows.
 */
final class Riding {
    private static final int NOBODY = -1;
    private static final int SEVERAL = -2;

    private final RankLog log;
    private final int slots;
    private final RunWriter run = new RunWriter();
    private final Region runBytes = Region.of(run.bytes());

    /** By peer, how much of the run its current connection has been given. */
    private final Int2IntHashMap given = new Int2IntHashMap(0);

    private @Nullable Riders riders;

    /** The number that the copy has for the current run; 0 if no run has begun. */
    private long number;

    private boolean hasChosen;

    /** Whose choices this rank holds, and its copy does not. */
    private int owner = NOBODY;

    Riding(RankLog log, int worldSize) {
        this.log = log;
        this.slots = Riders.slots(worldSize);
    }

    /** Returns false if the choice cannot ride. */
    boolean onChoice(PackedHead event, long position) {
        hasChosen = true;
        return run.add(event.bytes(), position);
    }

    void onMiss() {
        hasChosen = true;
    }

    /** Returns false if a message to this peer must wait for the copy. The run is stored for a peer that reads the log instead. */
    boolean prepareFor(int peer) {
        if (owner != NOBODY && owner != peer) {
            return false;
        } else if (!hasChosen && run.length() == 0) {
            return true;
        } else if (number == 0 || log.rank() >= slots) {
            return false;
        }
        int from = run.length();
        if (hasChosen) {
            if (!run.endStretch(number, log.ledger(), owner)) {
                return false;
            }
            hasChosen = false;
            riders().put(log.rank(), number, from, run.bytes(), from, run.length() - from);
        }
        return true;
    }

    void sendTo(int peer, Host host) {
        if (run.length() > 0 && peer != log.rank()) {
            int from = given.put(peer, run.length());
            host.sendRider(peer, number, runBytes, from, run.length());
        }
    }

    void onReset(int peer) {
        given.remove(peer);
    }

    void hold(int peer, long theirRun, int offset, byte[] bytes, int length) {
        if (length > 0 && riders().put(peer, theirRun, offset, bytes, 0, length) && peer != log.rank()) {
            owner = owner == NOBODY || owner == peer ? peer : SEVERAL;
        }
    }

    /**
     * The copy is about to get all that there is. A rank that is regenerating stays with the number that it has found, so that
     * a later process would look for the same run.
     */
    void beforeCopy() {
        Ledger ledger = log.ledger();
        if ((number == 0 || run.length() > 0) && !ledger.isRegenerating()) {
            number = ledger.run() + 1;
            ledger.setRun(number);
        }
        run.clear();
        given.clear();
        hasChosen = false;
        owner = NOBODY;
    }

    private Riders riders() {
        if (riders == null) {
            riders = new Riders(log, slots);
        }
        return riders;
    }
}
