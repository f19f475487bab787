package vmpi.vprotocol.undo;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Decides whether a set of checkpoints agrees on the files. It does not if one rank changed a file after its
 * checkpoint, and another rank read or changed that file later, but before its own checkpoint. The second rank would
 * then depend on a change that the restart undoes.
 */
final class FileAgreement {
    /** A change that a restart would undo. */
    private record Undone(RankChanges by, BeforeImage image) {
        long timeNs() {
            return by.common(image.id);
        }

        /** Whether the change may have created or removed the path. */
        boolean changesNames() {
            return !image.state.exists() || image.tally.resetNs != 0;
        }
    }

    private final List<RankChanges> ranks;
    private final List<UndoMark> marks;
    private final NavigableMap<String, List<Undone>> undone = new TreeMap<>();
    private final Map<String, List<Undone>> undoneByFolder = new HashMap<>();

    FileAgreement(List<RankChanges> ranks, List<UndoMark> marks) {
        this.ranks = ranks;
        this.marks = marks;
        for (RankChanges rank : ranks) {
            rank.history().since(marks.get(rank.rank()).interval()).forEach(image -> add(new Undone(rank, image)));
        }
    }

    /**
     * A rank that must go back to an earlier checkpoint, because its own cannot be undone to or depends on an undone
     * change.
     */
    OptionalInt mustStepBack() {
        return ranks.stream()
                .filter(rank -> !rank.reaches(marks.get(rank.rank()).interval()) || isTooLate(rank))
                .mapToInt(RankChanges::rank)
                .findFirst();
    }

    private void add(Undone change) {
        undone.computeIfAbsent(change.image.path, key -> new ArrayList<>()).add(change);
        if (change.changesNames()) {
            undoneByFolder
                    .computeIfAbsent(parent(change.image.path), key -> new ArrayList<>())
                    .add(change);
        }
    }

    private boolean isTooLate(RankChanges rank) {
        UndoMark mark = marks.get(rank.rank());
        long unknownUntilNs = Math.max(mark.unknownUntilNs(), forgottenUntilNs(rank, mark));
        Stream<BeforeImage> kept = rank.history().intervals.headMap(mark.interval()).values().stream()
                .flatMap(images -> images.values().stream());
        return before(undone.values().stream().flatMap(List::stream), rank, unknownUntilNs)
                        .findAny()
                        .isPresent()
                || kept.anyMatch(image -> hasChangedUndone(rank, image))
                || hasSeenUndone(rank, mark.looked(), this::affecting)
                || hasSeenUndone(rank, mark.listed(), this::affectingList)
                || hasSeenUndone(rank, mark.named(), path -> affecting(path).filter(Undone::changesNames));
    }

    private static boolean hasSeenUndone(
            RankChanges rank, Map<String, Long> looks, Function<String, Stream<Undone>> visible) {
        return looks.entrySet().stream()
                .anyMatch(look -> before(visible.apply(look.getKey()), rank, look.getValue())
                        .findAny()
                        .isPresent());
    }

    /** The changes of intervals that were given up are not known. */
    private static long forgottenUntilNs(RankChanges rank, UndoMark mark) {
        if (rank.lost() == 0) {
            return 0;
        }
        return rank.lost() >= rank.history().released ? mark.interval() : rank.history().released;
    }

    private boolean hasChangedUndone(RankChanges rank, BeforeImage kept) {
        return before(affecting(kept.path), rank, kept.tally.lastNs).anyMatch(change -> !isApart(change, rank, kept));
    }

    /** Whether both have only written, to different parts of a file that was long enough already. */
    private static boolean isApart(Undone change, RankChanges rank, BeforeImage kept) {
        return change.image.path.equals(kept.path)
                && change.image.state.isFile()
                && !change.changesNames()
                && rank.common(kept.tally.resetNs) < change.timeNs()
                && kept.tally.to <= change.image.state.size()
                && !change.image.hasSavedAny(kept.tally.from, kept.tally.to);
    }

    /** The changes to a path, and those that made or removed a folder above it. */
    private Stream<Undone> affecting(String path) {
        Stream<Undone> above = Stream.iterate(parent(path), folder -> !folder.isEmpty(), FileAgreement::parent)
                .flatMap(folder -> undone.getOrDefault(folder, List.of()).stream())
                .filter(Undone::changesNames);
        return Stream.concat(undone.getOrDefault(path, List.of()).stream(), above);
    }

    private Stream<Undone> affectingList(String folder) {
        return Stream.concat(affecting(folder), undoneByFolder.getOrDefault(folder, List.of()).stream());
    }

    /** Those that other ranks made before a time on this rank's clock. */
    private static Stream<Undone> before(Stream<Undone> changes, RankChanges rank, long timeNs) {
        return changes.filter(change -> change.by.rank() != rank.rank() && change.timeNs() < rank.common(timeNs));
    }

    /** Empty for the root, and for what is directly in it. */
    private static String parent(String path) {
        return path.substring(0, Math.max(0, path.lastIndexOf('/')));
    }
}
