package vmpi.sim;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;
import vmpi.vprotocol.store.Archive;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.DocumentHeader;

/** An archive in the {@link Storage}, which holds its writer to the contract. */
final class SimArchive implements Archive {
    private final Storage storage;
    private final int rank;
    private final String name;
    private final Consumer<Step> steps;
    private Storage.Segment current;
    private long end;
    private boolean endsInsideEntry;

    SimArchive(Storage storage, int rank, String name, Consumer<Step> steps) {
        this.storage = storage;
        this.rank = rank;
        this.name = name;
        this.steps = steps;
    }

    @Override
    public void startSegment(int number, long position, boolean isShort) {
        steps.accept(Step.START_SEGMENT);
        List<Storage.Segment> segments =
                storage.folder(rank).archives().computeIfAbsent(name, absent -> new ArrayList<>());
        segments.removeIf(leftover -> leftover.number >= number);
        steps.accept(Step.START_SEGMENT);
        current = null;
        storage.requireRoom(rank, 1);
        current = new Storage.Segment(number, position);
        end = position;
        endsInsideEntry = false;
        segments.add(current);
    }

    @Override
    public void append(DocumentHeader header, DirectBuffer entries) {
        steps.accept(Step.APPEND_BLOCK);
        if (current == null || header.position() != end || header.beginsInsideEntry() != endsInsideEntry) {
            throw new AssertionError(
                    "a document at " + header.position() + " does not follow the one that ends at " + end);
        }
        int length = entries.capacity();
        storage.requireRoom(rank, length);
        byte[] copy = new byte[length];
        entries.getBytes(0, copy);
        endsInsideEntry = header.endsInsideEntry();
        current.blocks.add(copy);
        end += length;
    }

    @Override
    public int read(int oldest, int count, long position, MutableDirectBuffer into, int maxLength) {
        steps.accept(Step.READ_BLOCK);
        List<Storage.Segment> segments = segments();
        long overridden = position + maxLength;
        for (int i = segments.size() - 1; i >= 0; i--) {
            Storage.Segment segment = segments.get(i);
            if (segment.number >= oldest && segment.number < count && segment.start <= position) {
                return read(segment, position, into, overridden);
            } else if (segment.number < count) {
                overridden = Math.min(overridden, segment.start);
            }
        }
        throw missing(position);
    }

    @Override
    public void discard(int count, long from, long to, Runnable beforeEach) {
        List<Storage.Segment> listed = counted(count);
        long next = Long.MAX_VALUE;
        for (int i = listed.size() - 1; i >= 0; i--) {
            Storage.Segment segment = listed.get(i);
            if (segment.start >= from && next <= to) {
                beforeEach.run();
                steps.accept(Step.DISCARD);
                segments().remove(segment);
            }
            next = Math.min(next, segment.start);
        }
    }

    @Override
    public void force(int count, long from) {
        steps.accept(Step.FORCE);
        List<Storage.Segment> all = counted(count);
        long overridden = Long.MAX_VALUE;
        for (int i = all.size() - 1; i >= 0 && overridden > from; i--) {
            all.get(i).forced = all.get(i).blocks.size();
            overridden = from == 0 ? overridden : Math.min(overridden, all.get(i).start);
        }
    }

    private int read(Storage.Segment segment, long position, MutableDirectBuffer into, long until) {
        long start = segment.start;
        for (byte[] block : segment.blocks) {
            if (position < start + block.length) {
                int length = (int) (Math.min(start + block.length, until) - position);
                into.putBytes(0, block, (int) (position - start), length);
                return length;
            }
            start += block.length;
        }
        throw missing(position);
    }

    private DamagedLogException missing(long position) {
        return new DamagedLogException("byte " + position + " of rank " + rank + "'s " + name + " is missing");
    }

    private List<Storage.Segment> counted(int count) {
        return segments().stream().filter(segment -> segment.number < count).toList();
    }

    private List<Storage.Segment> segments() {
        return storage.folder(rank).archives().getOrDefault(name, new ArrayList<>());
    }
}
