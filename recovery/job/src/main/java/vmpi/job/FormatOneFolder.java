package vmpi.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import vmpi.memory.UninterruptibleFiles;
import vmpi.vprotocol.undo.UnloggedPeriod;

/**
 * Reads and upgrades what {@code mpirun} itself kept in a folder of format 1: its messages in {@code history.txt}, each
 * after its time, and the milestones in {@code timeline.txt}.
 *
 * <p>The upgrade counts from the one rename that gives the {@link JobRecord} format 2. Before that it only adds files, and
 * starts again after a kill; after that it only removes the old ones.
 */
final class FormatOneFolder {
    private static final String MESSAGES = "history.txt";
    private static final String MILESTONES = "timeline.txt";
    private static final String UNLOGGED_PERIOD = "format-1";
    private static final int LONGEST_LINE = 1 << 16;
    private static final Pattern MILESTONE =
            Pattern.compile("(\\d{1,15}) (\\d{1,4}) (START|LIVE|CHECKPOINT|END) (-?\\d{1,18})");

    private FormatOneFolder() {}

    /** The messages, and then the milestones. A line that a kill has torn is passed over. */
    static void readHistory(Path folder, Consumer<JobHistory.Entry> reader) throws IOException {
        MessageJoiner messages = new MessageJoiner(reader);
        forEachLine(folder.resolve(MESSAGES), messages);
        messages.flush();
        readMilestones(folder, milestone -> reader.accept(JobHistory.Entry.of(milestone)));
    }

    /** Does all of the upgrade that comes before the rename. */
    static void beginUpgrade(Path folder, HistoryAppender history) throws IOException {
        LongSummaryStatistics times = new LongSummaryStatistics();
        readMilestones(folder, milestone -> times.accept(milestone.epochMs()));
        UnloggedPeriod period = new UnloggedPeriod(times.getMin(), System.currentTimeMillis());
        OneLineFile.write(folder.resolve(UNLOGGED_PERIOD), period.toString());
        history.erase();
        try {
            readHistory(folder, history::appendUnchecked);
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        history.force();
    }

    /** Does the rest, in any folder whose record has the current format. */
    static void finishUpgrade(Path folder) throws IOException {
        if (Files.exists(folder.resolve(MESSAGES)) || Files.exists(folder.resolve(MILESTONES))) {
            UninterruptibleFiles.force(folder);
            Files.deleteIfExists(folder.resolve(MESSAGES));
            Files.deleteIfExists(folder.resolve(MILESTONES));
        }
    }

    /** When the job ran with format 1, if it was started with that. */
    static Optional<UnloggedPeriod> unloggedPeriod(Path folder) throws IOException {
        return OneLineFile.read(folder.resolve(UNLOGGED_PERIOD)).map(UnloggedPeriod::parse);
    }

    private static void readMilestones(Path folder, Consumer<Milestone> reader) throws IOException {
        forEachLine(folder.resolve(MILESTONES), line -> {
            Matcher fields = MILESTONE.matcher(line);
            if (fields.matches()) {
                reader.accept(new Milestone(
                        Long.parseLong(fields.group(1)),
                        Integer.parseInt(fields.group(2)),
                        Milestone.Kind.valueOf(fields.group(3)),
                        Long.parseLong(fields.group(4))));
            }
        });
    }

    /** A missing file has no lines, and a line of absurd length comes in pieces. */
    private static void forEachLine(Path file, Consumer<String> reader) throws IOException {
        if (!Files.exists(file)) {
            return;
        }
        try (Reader in = new BufferedReader(new InputStreamReader(Files.newInputStream(file), UTF_8))) {
            StringBuilder line = new StringBuilder();
            for (int next; (next = in.read()) >= 0; ) {
                if (next == '\n' || line.append((char) next).length() == LONGEST_LINE) {
                    reader.accept(line.toString());
                    line.setLength(0);
                }
            }
        }
    }

    /** A line that does not begin with a time belongs to the message before it. */
    private static final class MessageJoiner implements Consumer<String> {
        private final Consumer<JobHistory.Entry> reader;
        private final StringBuilder text = new StringBuilder();
        private long epochMs;

        MessageJoiner(Consumer<JobHistory.Entry> reader) {
            this.reader = reader;
        }

        @Override
        public void accept(String line) {
            int blank = line.indexOf(' ');
            try {
                long timeMs =
                        Instant.parse(line.substring(0, Math.max(0, blank))).toEpochMilli();
                flush();
                epochMs = timeMs;
                text.append(line, blank + 1, line.length());
            } catch (DateTimeParseException | ArithmeticException noTime) {
                if (text.length() >= LONGEST_LINE) {
                    flush();
                }
                text.append('\n').append(line);
            }
        }

        void flush() {
            if (!text.isEmpty()) {
                reader.accept(JobHistory.Entry.message(epochMs, text.toString()));
                text.setLength(0);
            }
        }
    }
}
