package vmpi.vprotocol.capture.hooks;

import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Lists the blocks of native memory whose addresses the program has. It keeps those in numbers, which no restore could set right. */
public final class RawMemory {
    private static final Set<Long> BLOCKS = ConcurrentHashMap.newKeySet();
    private static volatile String lastPlace = "";

    private static volatile boolean mayKnowAddresses;

    private static volatile boolean mayAlign;

    private RawMemory() {}

    /** Comes before any code runs that aligns a direct buffer. */
    public static void expectAlignment() {
        mayAlign = true;
    }

    public static boolean mayAlign() {
        return mayAlign;
    }

    /** Comes before any code runs that could learn the address of a direct buffer. */
    public static void expectAddresses() {
        mayKnowAddresses = true;
    }

    public static boolean mayKnowAddresses() {
        return mayKnowAddresses;
    }

    /** Returns the address, like the next. */
    public static long allocated(long address, String method) {
        if (address != 0) {
            lastPlace = method;
            BLOCKS.add(address);
        }
        return address;
    }

    public static long freeing(long address) {
        BLOCKS.remove(address);
        return address;
    }

    /** The method that last took a block, while any has yet to be freed. */
    public static Optional<String> holder() {
        return BLOCKS.isEmpty() ? Optional.empty() : Optional.of(lastPlace);
    }
}
