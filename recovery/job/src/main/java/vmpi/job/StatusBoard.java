package vmpi.job;

import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import vmpi.control.Report;
import vmpi.memory.FileRemoval;

/**
 * The file {@code status.properties}, with what each rank has last said of its protection. {@code mpirun} replaces it at most
 * once a second. No recovery needs it, so a failure to write it is ignored.
 */
public final class StatusBoard {
    /** One rank's line, with how fast it has logged lately, and when it has last saved; 0 if never. */
    public record Entry(String host, Report.Status status, long bytesPerSecond, long savedMs) {}

    private static final String NAME = "status.properties";
    private static final String FORMAT = "2";
    private static final long PERIOD_MS = 1000;
    private static final long GROWTH_WINDOW_MS = 10_000;

    /** How much a process had logged at some time. */
    private record Sample(long epochMs, long writtenBytes) {}

    private final Path folder;
    private final Map<Integer, Entry> entries;
    private final Map<Integer, ArrayDeque<Sample>> samples = new HashMap<>();
    private long writtenMs;
    private boolean changed;

    public StatusBoard(Path folder) {
        this.folder = folder;
        this.entries = read(folder);
    }

    /** By rank. It is empty if the file is missing, damaged or of another format. */
    public static Map<Integer, Entry> read(Path folder) {
        Map<Integer, Entry> entries = new TreeMap<>();
        Properties all = new Properties();
        try (BufferedReader in = Files.newBufferedReader(folder.resolve(NAME))) {
            all.load(in);
            for (String rank : FORMAT.equals(all.getProperty("format"))
                    ? JobSpec.section(all, "host.").keySet()
                    : Set.<String>of()) {
                ToLongFunction<String> number = name -> Long.parseLong(all.getProperty(name + "." + rank, "0"));
                Report.Status status = new Report.Status(
                        number.applyAsLong("calls"),
                        number.applyAsLong("log"),
                        number.applyAsLong("written"),
                        number.applyAsLong("checkpoint"),
                        number.applyAsLong("checkpointBytes"),
                        number.applyAsLong("checkpointCalls"),
                        all.getProperty("obstacle." + rank, ""),
                        all.getProperty("unreplayable." + rank, ""));
                entries.put(
                        Integer.valueOf(rank),
                        new Entry(
                                all.getProperty("host." + rank),
                                status,
                                number.applyAsLong("growth"),
                                number.applyAsLong("saved")));
            }
        } catch (IOException | IllegalArgumentException e) {
            entries.clear();
        }
        return entries;
    }

    /** A new process may have gone back in its logs. */
    public void onStarted(int rank) {
        samples.put(rank, new ArrayDeque<>());
    }

    public void update(int rank, String host, Report.Status status, long nowMs) {
        ArrayDeque<Sample> recent = samples.computeIfAbsent(rank, key -> new ArrayDeque<>());
        while (recent.size() > 1 && nowMs - recent.element().epochMs() > GROWTH_WINDOW_MS) {
            recent.remove();
        }
        recent.add(new Sample(nowMs, status.writtenBytes()));
        Sample first = recent.element();
        long growth = (status.writtenBytes() - first.writtenBytes()) * 1000 / Math.max(1, nowMs - first.epochMs());
        Entry last = entries.get(rank);
        entries.put(rank, new Entry(host, status, growth, last == null ? 0 : last.savedMs()));
        changed = true;
    }

    public void onSaved(int rank, long nowMs) {
        entries.computeIfPresent(
                rank, (key, last) -> new Entry(last.host(), last.status(), last.bytesPerSecond(), nowMs));
        changed = true;
    }

    public void writeIfDue(long nowMs) {
        if (Math.abs(nowMs - writtenMs) >= PERIOD_MS && changed) {
            writtenMs = nowMs;
            write();
        }
    }

    public void write() {
        if (!changed) {
            return;
        }
        changed = false;
        Properties all = new Properties();
        all.setProperty("format", FORMAT);
        entries.forEach((rank, entry) -> {
            Report.Status status = entry.status();
            Map.of(
                            "host", entry.host(),
                            "growth", entry.bytesPerSecond(),
                            "calls", status.calls(),
                            "log", status.logBytes(),
                            "written", status.writtenBytes(),
                            "checkpoint", status.checkpoint(),
                            "checkpointBytes", status.checkpointBytes(),
                            "checkpointCalls", status.checkpointCalls(),
                            "obstacle", status.obstacle(),
                            "unreplayable", status.unreplayable())
                    .forEach((name, value) -> all.setProperty(name + "." + rank, value.toString()));
            all.setProperty("saved." + rank, String.valueOf(entry.savedMs()));
        });
        Path unfinished = folder.resolve(NAME + ".new");
        try {
            try (BufferedWriter out = Files.newBufferedWriter(unfinished)) {
                all.store(out, null);
            }
            Files.move(unfinished, folder.resolve(NAME), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            FileRemoval.deleteQuietly(unfinished);
        }
    }
}
