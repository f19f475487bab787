package vmpi.sim;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import vmpi.request.Batch;
import vmpi.request.Transfer;
import vmpi.request.Transfers;

/** A rank's active requests, which it completes with every form of wait and test. */
final class Pending {
    private final Transfers transfers;
    private final Mind mind;
    private final boolean choices;
    private final List<Transfer> active = new ArrayList<>();
    private final List<Runnable> sequels = new ArrayList<>();

    Pending(Transfers transfers, Mind mind, boolean choices) {
        this.transfers = transfers;
        this.mind = mind;
        this.choices = choices;
    }

    /** Runs {@code sequel} once the request is complete. */
    void add(Transfer transfer, Runnable sequel) {
        active.add(transfer);
        sequels.add(sequel);
    }

    void completeAll() {
        while (!active.isEmpty()) {
            switch (mind.choose(choices ? 8 : 2)) {
                case 0 -> transfers.waitFor(one());
                case 1 -> all().waitAll();
                case 2 -> mind.absorb(all().waitAny());
                case 3 -> mind.absorb(Arrays.hashCode(all().waitSome()));
                default -> test();
            }
            sweep();
        }
    }

    /** Makes one call that does not wait, if choices are allowed. */
    void test() {
        if (choices && !active.isEmpty()) {
            switch (mind.choose(5)) {
                case 0 -> mind.absorb(transfers.test(one()));
                case 1 -> mind.absorb(transfers.isComplete(one()));
                case 2 -> mind.absorb(all().testAll());
                case 3 -> mind.absorb(all().testAny());
                default -> mind.absorb(Arrays.hashCode(all().testSome()));
            }
            sweep();
        }
    }

    private void sweep() {
        for (int i = active.size() - 1; i >= 0; i--) {
            if (!active.get(i).isActive()) {
                active.remove(i);
                sequels.remove(i).run();
            }
        }
    }

    private Transfer one() {
        return active.get(mind.choose(active.size()));
    }

    private Batch all() {
        return transfers.batch(active.toArray(new Transfer[0]), transfer -> transfer);
    }
}
