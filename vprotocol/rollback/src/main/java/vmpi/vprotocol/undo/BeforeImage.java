package vmpi.vprotocol.undo;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What was at a path before one rank first changed it in one interval. Of a file's contents it holds only the parts
 * that the rank has destroyed since. The other parts are still in the file, or in another rank's before-image.
 */
final class BeforeImage {
    /**
     * Old bytes, which are the body of the entry at {@code position} in the undo log, or else are {@code kept}.
     *
     * @param timeNs when they had been read. Of two ranks' bytes for one offset, the earlier are the older.
     */
    record Piece(
            long offset,
            long length,
            long timeNs,
            long position,
            @Nullable KeptLink kept) {
        long end() {
            return offset + length;
        }
    }

    /** The time just before the state was read, which is unique within the rank. */
    final long id;
    /** The time just after. */
    final long timeNs;

    final String path;
    final PathState state;
    final PathTally tally = new PathTally();
    int slot = UndoSlots.NONE;

    private List<Piece> pieces = List.of();
    private @Nullable Ranges saved;

    BeforeImage(long id, long timeNs, String path, PathState state) {
        this.id = id;
        this.timeNs = timeNs;
        this.path = path;
        this.state = state;
        // Until its first tally is stored, it must still cover a change that an earlier process had under way.
        tally.lastNs = timeNs;
    }

    List<Piece> pieces() {
        return pieces;
    }

    void add(Piece piece) {
        if (saved == null) {
            saved = new Ranges();
            pieces = new ArrayList<>();
        }
        pieces.add(piece);
        saved.add(piece.offset(), piece.end());
    }

    /** The parts of a range that the old file had, and that have not been saved. */
    List<Ranges.Range> unsaved(long from, long to) {
        long end = Math.min(to, state.size());
        if (from >= end) {
            return List.of();
        }
        return saved == null ? List.of(new Ranges.Range(from, end)) : saved.missing(from, end);
    }

    boolean hasSavedAny(long from, long to) {
        return saved != null && saved.overlaps(from, to);
    }

    /** Merges in what is still needed from the before-image of a later interval. */
    BeforeImage then(BeforeImage later) {
        for (Piece piece : later.pieces) {
            if (!unsaved(piece.offset(), piece.end()).isEmpty()) {
                add(piece);
            }
        }
        tally.then(later.tally);
        return this;
    }
}
