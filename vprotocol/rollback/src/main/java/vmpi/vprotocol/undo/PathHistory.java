package vmpi.vprotocol.undo;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** What all ranks have done to one path, and from that, how it was before the changes that a restart undoes. */
final class PathHistory {
    /** Where the bytes of one patch are. */
    record Source(int rank, BeforeImage.Piece piece, Ranges.Range patch) {}

    private record Part(RankChanges by, List<BeforeImage> undone, PathTally sinceCheckpoint, PathTally ever) {}

    private record Saved(RankChanges by, BeforeImage.Piece piece) {}

    /** A file that is being created may be a long copy. */
    private static final long LONGEST_CREATION_NS = TimeUnit.MINUTES.toNanos(10);

    private final String path;
    private final long untalliedUntilNs;
    private final List<Part> parts = new ArrayList<>();

    /** {@code untalliedUntilNs} is that of {@link MissingTallies}. */
    PathHistory(String path, long untalliedUntilNs) {
        this.untalliedUntilNs = untalliedUntilNs;
        this.path = path;
    }

    /** Adds a rank whose changes are undone from an interval on. */
    void add(RankChanges rank, long interval) {
        RankHistory history = rank.history();
        if (!history.of(path, RankHistory.TOP, Long.MAX_VALUE).isEmpty()) {
            parts.add(new Part(
                    rank,
                    history.of(path, interval, Long.MAX_VALUE),
                    history.tally(path, interval),
                    history.tally(path, RankHistory.TOP)));
        }
    }

    boolean needsUndoing() {
        return changing().findAny().isPresent();
    }

    /**
     * Works out the old state. The first change by any rank was also that rank's first, so the earliest before-image,
     * and the earliest copy of each byte, predate all changes.
     *
     * @param clockOffsetNs that of the host that will put it back
     * @param sent whether the bytes of a kept file must be sent to that host
     * @param sources is given the source of each patch, in order
     */
    UndoTarget target(long clockOffsetNs, Predicate<KeptLink> sent, Consumer<Source> sources) {
        PathState wanted = changing()
                .min(Comparator.comparingLong(part -> part.by.common(part.undone.get(0).timeNs)))
                .orElseThrow()
                .undone
                .get(0)
                .state;

        Ranges covered = new Ranges();
        List<Ranges.Range> patches = new ArrayList<>();
        KeptLink base = null;
        for (Iterator<Saved> oldestFirst = savedPieces(); base == null && oldestFirst.hasNext(); ) {
            Saved saved = oldestFirst.next();
            for (Ranges.Range gap : covered.missing(saved.piece.offset(), Math.min(saved.piece.end(), wanted.size()))) {
                covered.add(gap.from(), gap.to());
                base = saved.piece.kept() == null || sent.test(saved.piece.kept()) ? null : saved.piece.kept();
                if (base == null) {
                    patches.add(gap);
                    sources.accept(new Source(saved.by.rank(), saved.piece, gap));
                }
            }
        }
        long neededSize = covered.missing(0, wanted.size()).stream()
                .mapToLong(Ranges.Range::to)
                .max()
                .orElse(0);
        boolean partlyOverwritten = neededSize > 0 && !patches.isEmpty();
        return new UndoTarget(path, wanted, base, patches, neededSize, limits(clockOffsetNs, partlyOverwritten));
    }

    /** The size that the file must have, if all that was written to it has reached the disk. */
    long leastSize() {
        long resetNs = lastResetNs();
        return changing()
                .filter(part -> part.by.common(part.sinceCheckpoint.baseNs) >= resetNs)
                .mapToLong(part -> part.sinceCheckpoint.least)
                .max()
                .orElse(0);
    }

    private Iterator<Saved> savedPieces() {
        return changing()
                .flatMap(part -> part.undone.stream()
                        .flatMap(image -> image.pieces().stream())
                        .map(piece -> new Saved(part.by, piece)))
                .sorted(Comparator.comparingLong(saved -> saved.by.common(saved.piece.timeNs())))
                .iterator();
    }

    /**
     * The newest time and the largest size that the job can explain. A power cut may have lost the end of the log, so
     * changes before the power came back count as the job's. That does not hold for a file that was being overwritten,
     * whose old bytes may be missing.
     */
    private UndoTarget.Limits limits(long clockOffsetNs, boolean partlyOverwritten) {
        if (untalliedUntilNs != 0) {
            return new UndoTarget.Limits(
                    Math.max(latestNs(clockOffsetNs), untalliedUntilNs + clockOffsetNs), Long.MAX_VALUE);
        }
        long powerBackNs =
                parts.stream().mapToLong(part -> part.by.powerBackNs()).max().orElseThrow();
        return powerBackNs == 0 || partlyOverwritten
                ? new UndoTarget.Limits(latestNs(clockOffsetNs), largestSize())
                : new UndoTarget.Limits(Math.max(latestNs(clockOffsetNs), powerBackNs + clockOffsetNs), Long.MAX_VALUE);
    }

    private long latestNs(long clockOffsetNs) {
        long latestNs = 0;
        for (Part part : parts) {
            boolean underWay = part.ever.has(PathTally.UNDER_WAY);
            if (part.ever.has(PathTally.MAPPED) || (underWay && part.ever.base != PathTally.UNKNOWN)) {
                return Long.MAX_VALUE;
            }
            latestNs = Math.max(latestNs, part.by.common(part.ever.lastNs) + (underWay ? LONGEST_CREATION_NS : 0));
        }
        return latestNs + clockOffsetNs;
    }

    /**
     * Appends by several ranks add up; writes at offsets do not. There is no bound once one rank has truncated a file
     * that another was growing.
     */
    private long largestSize() {
        List<Part> counting = changing()
                .filter(part -> part.sinceCheckpoint.base != PathTally.UNKNOWN)
                .toList();
        long resetNs = lastResetNs();
        boolean unknown = counting.isEmpty()
                || counting.stream().anyMatch(part -> part.by.common(part.sinceCheckpoint.baseNs) < resetNs);
        if (unknown) {
            return Long.MAX_VALUE;
        }
        List<PathTally> tallies = counting.stream().map(Part::sinceCheckpoint).toList();
        long grown = tallies.stream().mapToLong(tally -> tally.grown).sum();
        LongStream bases = tallies.stream().mapToLong(tally -> tally.base);
        boolean addsUp = tallies.stream().noneMatch(tally -> tally.has(PathTally.AT_OFFSETS));
        return (addsUp ? bases.min() : bases.max()).orElseThrow() + grown;
    }

    private long lastResetNs() {
        return parts.stream()
                .filter(part -> part.ever.resetNs != 0)
                .mapToLong(part -> part.by.common(part.ever.resetNs))
                .max()
                .orElse(Long.MIN_VALUE);
    }

    private Stream<Part> changing() {
        return parts.stream().filter(part -> !part.undone.isEmpty());
    }
}
