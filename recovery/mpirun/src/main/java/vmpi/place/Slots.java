package vmpi.place;

/**
 * What one host offers.
 *
 * @param count how many ranks it takes before it is oversubscribed; 0 for one on each core
 * @param max how many it takes at most
 */
public record Slots(String host, int count, int max) {
    public static final int UNLIMITED = Integer.MAX_VALUE;

    /** A host that is named again gets more slots. One that is named bare counts as 1 then. */
    Slots plus(Slots other) {
        return new Slots(
                host, Math.max(1, count) + Math.max(1, other.count), (int) Math.min(UNLIMITED, (long) max + other.max));
    }

    /** As a line of a hostfile. */
    @Override
    public String toString() {
        return host + (count == 0 ? "" : " slots=" + count) + (max == UNLIMITED ? "" : " max_slots=" + max);
    }
}
