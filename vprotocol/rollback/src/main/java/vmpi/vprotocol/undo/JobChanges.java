package vmpi.vprotocol.undo;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.IntFunction;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.Disk;

/**
 * What all ranks have done to the program's files, according to their undo logs on one disk. No rank may be running. A
 * <em>restart point</em> names one interval for each rank: the changes in that interval and all later ones are undone.
 */
public final class JobChanges {
    private final Disk disk;
    private final KeptFiles keptHere;
    private final long untalliedUntilNs;
    private final List<RankChanges> ranks = new ArrayList<>();
    private final Map<HostFiles, Long> clockOffsetsNs = new HashMap<>();

    public JobChanges(Disk disk, Path jobFolder, int count, FilesByHost filesByHost) throws IOException {
        this.keptHere = new KeptFiles(jobFolder);
        this.untalliedUntilNs = MissingTallies.untilNs(jobFolder);
        this.disk = disk;
        for (int rank = 0; rank < count; rank++) {
            HostFiles hostFiles = filesByHost.byRank().apply(rank);
            if (!clockOffsetsNs.containsKey(hostFiles)) {
                clockOffsetsNs.put(hostFiles, hostFiles.clockOffsetNs());
            }
            ranks.add(RankChanges.read(disk, jobFolder, rank, hostFiles, clockOffsetNs(hostFiles)));
        }
    }

    /** The interval that begins at the checkpoint with this mark. */
    public static long intervalOf(byte[] mark) {
        return UndoMark.decode(mark).interval();
    }

    /** Notes in the logs of the ranks that have changed files that the power has been cut, and when it came back. */
    public static void notePowerCut(Disk disk, int ranks, long powerBackNs) {
        for (int rank = 0; rank < ranks; rank++) {
            try {
                UndoSlots slots = UndoSlots.peek(disk, rank);
                if (slots != null && slots.journalEnd() + slots.lost() > 0) {
                    UndoSlots.open(disk, rank).setPowerBackNs(powerBackNs);
                    disk.force(rank);
                }
            } catch (DamagedLogException e) {
                // The restart reports this damage itself.
            }
        }
    }

    /** Why the files may not be as the logs say: a power cut, or a rank whose undo log cannot be read. */
    public Optional<String> doubt() {
        for (RankChanges rank : ranks) {
            if (rank.powerBackNs() != 0) {
                return Optional.of("the power was cut, so the files that rank " + rank.rank()
                        + " has changed may not be as its log says");
            }
            if (rank.lost() == RankChanges.ALL) {
                return Optional.of("rank " + rank.rank() + " may have changed files, and " + rank.reason());
            }
        }
        return Optional.empty();
    }

    /** The restart point at the top. */
    public List<Long> top() {
        return Collections.nCopies(ranks.size(), RankHistory.TOP);
    }

    /** The point since which the ranks' changes have not been forced to disk. */
    public List<Long> sinceLastCheckpoints(IntFunction<Optional<byte[]>> newestMark) {
        return ranks.stream()
                .map(rank -> rank.history().images() == 0
                        ? RankHistory.TOP
                        : newestMark
                                .apply(rank.rank())
                                .map(JobChanges::intervalOf)
                                .orElse(RankHistory.TOP))
                .toList();
    }

    /** Given each rank's checkpoint mark, a rank that must go back to an earlier checkpoint. */
    public OptionalInt mustStepBack(List<byte[]> marks) {
        return new FileAgreement(ranks, marks.stream().map(UndoMark::decode).toList()).mustStepBack();
    }

    /** Whether some rank has trimmed its logs beyond a restart point. */
    public boolean hasOutlived(List<Long> point) {
        return ranks.stream()
                .anyMatch(rank ->
                        interval(point, rank) != RankHistory.TOP && interval(point, rank) < rank.history().released);
    }

    /** Why the logs do not say how to undo back to a point, if they do not. */
    public Optional<String> obstacle(List<Long> point) {
        return ranks.stream()
                .filter(rank -> !rank.reaches(interval(point, rank)))
                .map(rank -> "rank " + rank.rank() + "'s changes to files cannot be undone: " + rank.reason())
                .findFirst();
    }

    /** Works out what each host must do. Files that several hosts share are all put back by one of them. */
    public List<Plan> plan(List<Long> point) throws IOException {
        List<Plan> plans = new ArrayList<>();
        for (Map.Entry<HostFiles, Map<String, PathHistory>> entry :
                byHost(point).entrySet()) {
            Plan plan = new Plan(entry.getKey(), disk, keptHere);
            entry.getValue().values().forEach(path -> plan.add(path, clockOffsetNs(entry.getKey())));
            plans.add(plan);
        }
        return plans;
    }

    /** A file that lacks what has been written to it since a point, as after a power cut, if there is one. */
    public Optional<String> shortFile(List<Long> point) throws IOException {
        for (Map.Entry<HostFiles, Map<String, PathHistory>> entry :
                byHost(point).entrySet()) {
            Iterator<Long> sizes =
                    entry.getKey().sizes(List.copyOf(entry.getValue().keySet())).iterator();
            for (Map.Entry<String, PathHistory> path : entry.getValue().entrySet()) {
                long size = sizes.next();
                long least = path.getValue().leastSize();
                if (least > Math.max(0, size)) {
                    return Optional.of(path.getKey() + (size < 0 ? " is gone" : " has only " + size + " bytes")
                            + ", and the job had written " + least + " bytes to it");
                }
            }
        }
        return Optional.empty();
    }

    /** Notes in the logs that the changes since some checkpoints have been undone. */
    public void rewind(List<Long> point, LogLimits limits) {
        for (RankChanges rank : ranks) {
            boolean changed =
                    rank.history().since(interval(point, rank)).findAny().isPresent();
            if (changed) {
                HistoryWriter writer = new HistoryWriter(disk, rank.rank(), limits, rank.history());
                writer.rewind(interval(point, rank));
                writer.makeDurable();
            }
            if (rank.powerBackNs() != 0) {
                UndoSlots.open(disk, rank.rank()).setPowerBackNs(0);
            }
            if (rank.powerBackNs() != 0 || changed) {
                disk.force(rank.rank());
            }
        }
    }

    /** Every host from which files have been changed is there, if only with no paths. */
    private Map<HostFiles, Map<String, PathHistory>> byHost(List<Long> point) throws IOException {
        Map<HostFiles, Map<String, PathHistory>> byHost = new LinkedHashMap<>();
        List<RankChanges> changing =
                ranks.stream().filter(rank -> rank.history().images() > 0).toList();
        changing.forEach(rank -> byHost.putIfAbsent(rank.hostFiles(), new TreeMap<>()));
        List<String> paths = changing.stream()
                .flatMap(rank -> rank.history().since(interval(point, rank)))
                .map(image -> image.path)
                .distinct()
                .toList();
        Map<HostFiles, List<String>> identities = new LinkedHashMap<>();
        for (HostFiles hostFiles : byHost.keySet()) {
            identities.put(hostFiles, byHost.size() == 1 ? paths : hostFiles.identify(paths));
        }
        for (int i = 0; i < paths.size(); i++) {
            for (RankChanges rank : changing) {
                requireNonNull(byHost.get(firstThatShares(identities, i, rank.hostFiles())))
                        .computeIfAbsent(paths.get(i), path -> new PathHistory(path, untalliedUntilNs))
                        .add(rank, interval(point, rank));
            }
        }
        byHost.values().forEach(histories -> histories.values().removeIf(path -> !path.needsUndoing()));
        return byHost;
    }

    private static HostFiles firstThatShares(Map<HostFiles, List<String>> identities, int path, HostFiles hostFiles) {
        String identity = requireNonNull(identities.get(hostFiles)).get(path);
        for (Map.Entry<HostFiles, List<String>> other : identities.entrySet()) {
            if (other.getValue().get(path).equals(identity)) {
                return other.getKey();
            }
        }
        return hostFiles;
    }

    private long clockOffsetNs(HostFiles hostFiles) {
        return requireNonNull(clockOffsetsNs.get(hostFiles));
    }

    /** A rank that was spawned later than the point has all its changes undone. */
    private static long interval(List<Long> point, RankChanges rank) {
        return rank.rank() < point.size() ? point.get(rank.rank()) : RankHistory.TOP;
    }
}
