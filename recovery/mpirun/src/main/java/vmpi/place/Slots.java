package vmpi.place;

/**
 * What one host offers.
 *
 * @param host its name, after {@code user@} if it has a login of its own
 * @param count how many ranks it takes before it is oversubscribed; 0 for one on each core
 * @param max how many it takes at most
 * @param port of its {@code sshd}; 0 for the usual one
 * @param cores those to which a {@link Rankfile} binds this line's rank; empty for none
 */
public record Slots(String host, int count, int max, int port, String cores) {
    public static final int UNLIMITED = Integer.MAX_VALUE;

    public Slots(String host, int count, int max) {
        this(host, count, max, 0, "");
    }

    public Slots named(String name) {
        return new Slots(name, count, max, port, cores);
    }

    public Slots withCount(int slots) {
        return new Slots(host, slots, Math.max(slots, max), port, cores);
    }

    /** Whether a name, with or without the login and in any case, stands for this host. */
    public boolean isCalled(String name) {
        return host.equalsIgnoreCase(name)
                || host.substring(host.indexOf('@') + 1).equalsIgnoreCase(name);
    }

    /** A host that is named again gets more slots. One that is named bare counts as 1 then. */
    Slots plus(Slots other) {
        return new Slots(
                host,
                Math.max(1, count) + Math.max(1, other.count),
                (int) Math.min(UNLIMITED, (long) max + other.max),
                Math.max(port, other.port),
                "");
    }

    /** As a line of a hostfile. */
    @Override
    public String toString() {
        return host
                + (count == 0 ? "" : " slots=" + count)
                + (max == UNLIMITED ? "" : " max_slots=" + max)
                + (port == 0 ? "" : " port=" + port)
                + (cores.isEmpty() ? "" : " bound_to=" + cores);
    }
}
