package vmpi.name;

/**
 * How a process came to be.
 *
 * @param firstPeer rank 0 of its {@code COMM_WORLD}; the other ranks follow it
 * @param program which of the commands of a spawn it runs
 * @param parents the peers that have spawned it; none in the first job
 * @param context that of the intercommunicator with those
 */
@SuppressWarnings("ArrayRecordComponent")
public record Origin(int firstPeer, int size, int program, int[] parents, long context) {
    public static Origin ofFirstJob(int size) {
        return new Origin(0, size, 0, new int[0], 0);
    }
}
