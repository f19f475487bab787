package vmpi.vprotocol.job;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import vmpi.pml.Header;
import vmpi.pml.HostState;
import vmpi.vprotocol.checkpoint.CheckpointStore;
import vmpi.vprotocol.checkpoint.Snapshot;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.log.MessageRecord;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.JournalReader;

/**
 * Looks for one checkpoint of each rank such that they agree: no rank has seen a message that its sender has yet to
 * send, and the messages between them can be read from the logs. It starts with the newest, and steps back only the
 * rank that must.
 */
final class CutSearch {
    /** Checkpoints that agree on messages may still disagree on the program's files. */
    interface FileAgreement {
        /** A rank whose checkpoint cannot go with the others, given each one's mark in its undo log. */
        OptionalInt mustStepBack(List<byte[]> marks);
    }

    private static final int NOBODY = -1;

    private final Disk disk;
    private final int ranks;
    private final FileAgreement files;
    private final List<CheckpointStore> stores = new ArrayList<>();
    private final List<Iterator<Long>> older = new ArrayList<>();
    private final Map<Integer, Snapshot> cut = new TreeMap<>();

    CutSearch(Disk disk, int ranks, LogLimits limits, FileAgreement files) {
        this.files = files;
        this.disk = disk;
        this.ranks = ranks;
        for (int rank = 0; rank < ranks; rank++) {
            stores.add(new CheckpointStore(disk, rank, limits));
            older.add(stores.get(rank).sequences().iterator());
        }
    }

    Optional<List<Snapshot>> find() {
        for (int rank = 0; rank < ranks; rank++) {
            if (!stepBack(rank)) {
                return Optional.empty();
            }
        }
        for (int rank; (rank = mustStepBack()) != NOBODY; ) {
            if (!stepBack(rank)) {
                return Optional.empty();
            }
        }
        return Optional.of(List.copyOf(cut.values()));
    }

    private boolean stepBack(int rank) {
        while (older.get(rank).hasNext()) {
            try {
                Snapshot snapshot = stores.get(rank).verify(older.get(rank).next());
                cut.put(rank, snapshot);
                // A checkpoint from before a spawn cannot go with those of the children.
                if (snapshot.setUpReplayable() && snapshot.host().channels().size() == ranks) {
                    return true;
                }
            } catch (DamagedLogException e) {
                // An older checkpoint may be whole.
            }
        }
        return false;
    }

    private int mustStepBack() {
        for (int receiver = 0; receiver < ranks; receiver++) {
            for (int sender = 0; sender < ranks; sender++) {
                if (channel(receiver, sender).arrived()
                        > channel(sender, receiver).sent()) {
                    return receiver;
                }
            }
        }
        return IntStream.range(0, ranks)
                .filter(sender -> !canServe(sender))
                .findFirst()
                .orElseGet(() -> files.mustStepBack(cut.values().stream()
                                .map(own -> own.files().undo())
                                .toList())
                        .orElse(NOBODY));
    }

    private boolean canServe(int sender) {
        try {
            for (Journal journal : Journal.values()) {
                if (journal.exists(disk, sender)) {
                    journal.readRegardless(disk, sender).verifyCounts();
                }
            }
            Snapshot own = snapshot(sender);
            List<Snapshot> all = List.copyOf(cut.values());
            return (hasInFlight(disk, all, sender, own.durableFrom())
                            || (own.durableFrom() > 0 && hasInFlight(disk, all, sender, 0)))
                    && Journal.SETUP.exists(disk, sender)
                    && reaches(Journal.PAYLOADS, sender, own.now().payloads())
                    && reaches(Journal.EVENTS, sender, own.now().events())
                    && (own.side().end() == 0
                            || reaches(Journal.CLOCKS, sender, own.side().end()))
                    && (own.files().log().end() == 0
                            || reaches(Journal.FILES, sender, own.files().log().end()));
        } catch (DamagedLogException e) {
            return false;
        }
    }

    /**
     * Whether a sender's log, from this position on, has all its messages that are in flight across the cut. If a synchronous
     * send had completed, its receiver's checkpoint must lie after the match.
     */
    static boolean hasInFlight(Disk disk, List<Snapshot> cut, int sender, long from) {
        Snapshot own = cut.get(sender);
        long missing = 0;
        List<Set<Long>> unmatched = new ArrayList<>();
        for (Snapshot receiver : cut) {
            Set<Long> numbers = new HashSet<>();
            for (Header message : receiver.host().unmatched()) {
                if (message.peer == sender && message.synchronous && !waits(own, unmatched.size(), message)) {
                    return false;
                } else if (message.peer == sender && !message.saved) {
                    numbers.add(message.number);
                }
            }
            missing += own.host().channels().get(unmatched.size()).sent()
                    - receiver.host().channels().get(sender).arrived()
                    + numbers.size();
            unmatched.add(numbers);
        }
        Header message = new Header();
        long[] counted = new long[cut.size()];
        for (Journal journal : Journal.HELD.exists(disk, sender)
                ? List.of(Journal.HELD, Journal.PAYLOADS)
                : List.of(Journal.PAYLOADS)) {
            JournalReader reader = journal.readRegardless(disk, sender).fromArchive();
            long end = journal == Journal.HELD
                    ? MessageRecord.endOfSent(reader, own.host().channels())
                    : own.now().payloads();
            for (long at = journal == Journal.HELD ? 0 : from;
                    reader.retainedFrom(at) < end && reader.seek(at);
                    at = reader.next()) {
                int peer = MessageRecord.decode(reader, message).peer;
                boolean isUnseen = message.number
                        >= cut.get(peer).host().channels().get(sender).arrived();
                if ((isUnseen || unmatched.get(peer).contains(message.number)) && message.number >= counted[peer]) {
                    MessageRecord.verifyPayload(reader);
                    missing -= isUnseen && message.synchronous && !waits(own, peer, message) ? 0 : 1;
                    counted[peer] = message.number + 1;
                }
            }
        }
        return missing == 0;
    }

    private static boolean waits(Snapshot sender, int receiver, Header message) {
        return sender.waitingSends().contains(new HostState.Send(receiver, message.number));
    }

    /** Whether a journal can be rewound to {@code position}. */
    private boolean reaches(Journal journal, int rank, long position) {
        JournalReader reader = journal.readRegardless(disk, rank);
        return reader.retainedFrom(position) == position && position <= reader.end();
    }

    private Snapshot snapshot(int rank) {
        return requireNonNull(cut.get(rank));
    }

    private HostState.Channel channel(int rank, int peer) {
        return snapshot(rank).host().channels().get(peer);
    }
}
