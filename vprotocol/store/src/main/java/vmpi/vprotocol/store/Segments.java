package vmpi.vprotocol.store;

import org.agrona.DirectBuffer;

/** Decides where a journal's segments end, and remembers what has been forced to disk. Its writer gives it the documents. */
final class Segments {
    private static final long BLOCKS_WORTH_A_SEGMENT = 4;
    private static final long NONE = Long.MAX_VALUE;

    private final Archive archive;
    private final Words words;
    private final long segmentBytes;
    private final long worthASegment;

    /** What the current segment can still take. */
    private long room;

    /** Where the current segment starts, if it is a short one. */
    private long shortFrom = NONE;

    private long forcedFrom;
    private long forcedTo;

    /** {@code words} are those of the journal's tail. */
    Segments(Archive archive, Words words, long segmentBytes, int blockBytes) {
        this.archive = archive;
        this.words = words;
        this.segmentBytes = Math.max(segmentBytes, blockBytes);
        this.worthASegment = BLOCKS_WORTH_A_SEGMENT * blockBytes;
    }

    long segmentBytes() {
        return segmentBytes;
    }

    /** Starts a segment at {@code position}, unless the current one has room for a document of this length. */
    void makeRoom(long position, int length) {
        if (length > room) {
            int number = count();
            shortFrom = NONE;
            archive.startSegment(number, position, false);
            words.set(Tail.SEGMENTS, number + 1);
            room = segmentBytes;
        }
    }

    void append(DocumentHeader header, DirectBuffer entries) {
        archive.append(header, entries);
        room -= entries.capacity();
    }

    /** Makes a segment that overrides the others from {@code position} on, and takes little more. It counts only once {@code filler} has returned. */
    void addShort(long position, Runnable filler) {
        int number = count();
        end();
        archive.startSegment(number, position, true);
        filler.run();
        words.set(Tail.SEGMENTS, number + 1);
        room += Math.min(segmentBytes, worthASegment);
        shortFrom = position;
    }

    /** Whether forcing the entries from this position on would write little else. */
    boolean isShortFrom(long position) {
        return shortFrom <= position;
    }

    /** The next document starts a segment. */
    void end() {
        room = 0;
        shortFrom = NONE;
    }

    /** Ends a segment of some size, so that it can be deleted as soon as the checkpoint that asks for this is old. */
    void endIfLong() {
        if (shortFrom == NONE && segmentBytes - room >= worthASegment) {
            end();
        }
    }

    /** The first position from this one on that is not known to be on disk. */
    long firstUnforced(long position) {
        return position < forcedFrom ? position : Math.max(position, forcedTo);
    }

    /** {@code to} is the end of the archive. With {@code from} 0, files that are kept to be written over are deleted. */
    void force(long from, long to) {
        long first = firstUnforced(from);
        if (first < to) {
            archive.force(count(), from == 0 ? 0 : first);
            forcedFrom = from;
            forcedTo = to;
        }
    }

    void forgetForced() {
        forcedFrom = 0;
        forcedTo = 0;
    }

    /** See {@link Archive#discard}. */
    void discard(long from, long to, Runnable beforeEach) {
        archive.discard(count(), from, to, beforeEach);
    }

    void close() {
        end();
        archive.close();
    }

    private int count() {
        return (int) words.get(Tail.SEGMENTS);
    }
}
