package vmpi.vdump;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import vmpi.error.Shell;
import vmpi.mca.ConfigurationException;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.store.JournalReader;

/** A subcommand that prints the entries of one journal, rank by rank. */
abstract class Listing implements Callable<Integer> {
    private static final long FOLLOW_PAUSE_MS = 100;

    @Parameters(paramLabel = "DIR", description = "The job's folder.")
    private Path folder = Path.of("");

    @Option(names = "--rank", paramLabel = "R", split = ",", description = "Only the logs of these ranks.")
    private List<Integer> ranks = new ArrayList<>();

    @Option(
            names = "--peer",
            paramLabel = "R",
            split = ",",
            description = "Only messages to, or events about messages from, these ranks.")
    private Set<Integer> peers = new HashSet<>();

    @Option(
            names = "--number",
            paramLabel = "N[-M]",
            converter = Range.Parser.class,
            description = "Only these numbers of a channel, from 0.")
    private @Nullable Range numbers;

    @Option(names = "--json", description = "Print one JSON object a line.")
    private boolean json;

    @Option(
            names = {"-f", "--follow"},
            description = "Go on printing until the job ends.")
    private boolean follow;

    private final Journal journal;
    private final String command;

    Listing(Journal journal, String command) {
        this.journal = journal;
        this.command = command;
    }

    /** The line for the reader's current entry; null if a filter leaves it out. */
    abstract @Nullable String describe(int rank, JournalReader entry, boolean asJson);

    final boolean wants(int peer, long number) {
        return (peers.isEmpty() || peers.contains(peer)) && (numbers == null || numbers.contains(number));
    }

    final boolean wantsMessagesOnly() {
        return !peers.isEmpty() || numbers != null;
    }

    @Override
    public final Integer call() throws InterruptedException {
        try (JobView job = new JobView(folder);
                Lines out = new Lines()) {
            List<Cursor> cursors =
                    chosenRanks(job).map(rank -> new Cursor(job, rank)).toList();
            boolean more;
            do {
                more = follow && job.isLive();
                cursors.forEach(cursor -> cursor.print(Long.MAX_VALUE, out));
                out.flush();
                Thread.sleep(more ? FOLLOW_PAUSE_MS : 0);
            } while (more);
        }
        return 0;
    }

    /** Prints a rank's first entries under a heading, if it has any. */
    final void preview(JobView job, int rank, long limit, Lines out) {
        Cursor cursor = new Cursor(job, rank);
        if (cursor.hasMore()) {
            out.print("\nRank " + rank + "'s " + command + ":");
            cursor.print(limit, out);
            if (cursor.hasMore()) {
                out.print("... and more: vdump " + command + " --rank " + rank + " "
                        + Shell.quote(job.folder().toString()));
            }
        }
    }

    private Stream<Integer> chosenRanks(JobView job) {
        for (int rank : Stream.concat(ranks.stream(), peers.stream()).toList()) {
            if (rank < 0 || rank >= job.ranks()) {
                throw new ConfigurationException(
                        "there is no rank " + rank + ": the job has 0 to " + (job.ranks() - 1) + ".");
            }
        }
        return IntStream.range(0, job.ranks()).boxed().filter(rank -> ranks.isEmpty() || ranks.contains(rank));
    }

    private final class Cursor {
        private final JobView job;
        private final int rank;
        private @Nullable JournalReader reader;
        private long position;

        Cursor(JobView job, int rank) {
            this.job = job;
            this.rank = rank;
        }

        boolean hasMore() {
            reader = reader == null ? job.read(rank, journal) : reader;
            return reader != null && reader.seek(position);
        }

        /** Stops where the journal ended on entry, since a running rank may log faster than this prints. */
        void print(long limit, Lines out) {
            if (hasMore()) {
                JournalReader entries = requireNonNull(reader);
                for (long left = limit, end = entries.end();
                        left > 0 && position < end && entries.seek(position);
                        left--) {
                    String line = describe(rank, entries, json);
                    if (line != null) {
                        out.print(line);
                    }
                    position = entries.next();
                }
            }
        }
    }
}
