package vmpi.senderbased;

import java.util.Arrays;
import java.util.function.IntToLongFunction;
import org.agrona.collections.ArrayUtil;
import vmpi.jit.DontInline;
import vmpi.pml.Host;

/**
 * Roughly where each receiver's messages lie in the payload log, so that finding the oldest one that is needed reads
 * little. It has a few hundred marks for each receiver. The newest lie close together, and the others evenly over all that has not been trimmed.
 */
final class PayloadIndex {
    private static final int MOST_MARKS = 256;
    private static final int FEWEST_MARKS = 8;
    private static final int RECENT_MARKS = 64;
    private static final int OLDER_MARKS = 96;

    /** Logs are trimmed to the checkpoint before the newest, or to the one before that. */
    private static final int SAVES = 3;

    private final class Marks {
        long[] numbers = new long[FEWEST_MARKS];
        long[] positions = new long[FEWEST_MARKS];
        int count;
        long nextPosition;

        void add(long number, long position) {
            if (count == MOST_MARKS) {
                thinOut();
            } else if (count == numbers.length) {
                numbers = Arrays.copyOf(numbers, 2 * count);
                positions = Arrays.copyOf(positions, 2 * count);
            }
            numbers[count] = number;
            positions[count++] = position;
        }

        private void thinOut() {
            int firstRecent = count - RECENT_MARKS;
            long spacing = (positions[firstRecent] - Math.max(positions[0], trimmedTo)) / OLDER_MARKS + 1;
            int kept = 0;
            for (int i = 0; i < count; i++) {
                boolean isNeeded = i >= firstRecent
                        || (positions[i + 1] > trimmedTo
                                && (kept == 0 || positions[i] - positions[kept - 1] >= spacing || isAtSave(i)));
                if (isNeeded) {
                    numbers[kept] = numbers[i];
                    positions[kept++] = positions[i];
                }
            }
            count = kept;
        }

        /** Saves with no message between them, and the message after them, have marks at one position. */
        private boolean isAtSave(int mark) {
            return positions[mark] < positions[mark + 1] && Arrays.binarySearch(saves, positions[mark]) >= 0;
        }
    }

    private final Host host;
    private final long spacingBytes;
    private final long[] saves = new long[SAVES];
    private Marks[] byPeer = {};
    private long newest;
    private long trimmedTo;

    PayloadIndex(Host host, long spacingBytes) {
        this.host = host;
        this.spacingBytes = spacingBytes;
    }

    /** This process has sent a message, live or in a replay. */
    void note(int peer, long number, long position) {
        newest = position;
        if (peer >= byPeer.length || position >= byPeer[peer].nextPosition) {
            mark(peer, number, position);
        }
    }

    /** The rank saves, with its log up to this position. Receivers are likely to release just that much, so the marks there are exact. */
    void onSave(long position) {
        System.arraycopy(saves, 1, saves, 0, SAVES - 1);
        saves[SAVES - 1] = position;
        for (int peer = 0; peer < byPeer.length; peer++) {
            if (byPeer[peer].count > 0) {
                byPeer[peer].add(host.sent(peer), position);
            }
        }
    }

    void onTrimmed(long position) {
        trimmedTo = position;
    }

    /** The position of the last message that has been noted. */
    long newest() {
        return newest;
    }

    /**
     * The position of an entry before which lies no message that is needed, or {@code Long.MAX_VALUE} if none is.
     *
     * @param firstNeeded by receiver, the number of its first message that is
     */
    long startOf(IntToLongFunction firstNeeded, int peers) {
        long start = Long.MAX_VALUE;
        for (int peer = 0; peer < peers; peer++) {
            long number = host.sent(peer) == 0 ? 0 : firstNeeded.applyAsLong(peer);
            if (number < host.sent(peer)) {
                start = Math.min(start, peer < byPeer.length ? atOrBefore(byPeer[peer], number) : 0);
            }
        }
        return start;
    }

    private static long atOrBefore(Marks marks, long number) {
        int found = Arrays.binarySearch(marks.numbers, 0, marks.count, number);
        int index = found >= 0 ? found : -found - 2;
        return index < 0 ? 0 : marks.positions[index];
    }

    @DontInline
    private void mark(int peer, long number, long position) {
        while (peer >= byPeer.length) {
            byPeer = ArrayUtil.add(byPeer, new Marks());
        }
        byPeer[peer].add(number, position);
        byPeer[peer].nextPosition = position + spacingBytes;
    }
}
