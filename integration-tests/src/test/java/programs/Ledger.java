package programs;

import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;
import vmpi.Checkpoint;

/**
 * What this rank believes it sent to and received from each peer. A replay that took another path,
 * or a lost or doubled message, leaves the two ends of some channel in disagreement.
 */
final class Ledger {
    private final Comm comm;
    private final long[] sent;
    private final long[] received;

    Ledger(Comm comm) throws MPIException {
        this.comm = comm;
        sent = new long[comm.getSize()];
        received = new long[comm.getSize()];
    }

    static long mix(long state, long value) {
        long z = state * 0x9E3779B97F4A7C15L + value + 1;
        z = (z ^ z >>> 31) * 0xD6E8FEB86659FD93L;
        return z ^ z >>> 29;
    }

    void sent(int peer, long value) {
        sent[peer] += mix(0, value);
    }

    void received(int peer, long value) {
        received[peer] += mix(0, value);
    }

    /** Collective. Aborts the job with status 9 if any channel disagrees. */
    void audit() throws MPIException {
        long[] claimed = new long[sent.length];
        comm.allToAll(sent, 1, MPI.LONG, claimed, 1, MPI.LONG);
        for (int peer = 0; peer < claimed.length; peer++) {
            if (claimed[peer] != received[peer]) {
                System.err.printf("WRONG: rank %d did not receive what rank %d sent%n", comm.getRank(), peer);
                comm.abort(9);
            }
        }
        comm.barrier();
    }

    void protect() {
        Checkpoint.protect("ledger", new long[][] {sent, received});
    }
}
