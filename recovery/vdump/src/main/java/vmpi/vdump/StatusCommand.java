package vmpi.vdump;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import vmpi.control.Report;
import vmpi.mca.Units;

@Command(
        name = "status",
        description = "Shows how well each rank is protected: its checkpoint, its log, and what a crash would cost.")
final class StatusCommand implements Callable<Integer> {
    private static final String ROW = "%4s  %-9s  %-12s  %-22s  %-22s  %s";
    private static final long PERIOD_MS = 1000;

    @Parameters(paramLabel = "DIR", description = "The job's folder.")
    private Path folder = Path.of("");

    @Option(
            names = {"--follow", "-f"},
            description = "Show it again every second, until the job ends.")
    private boolean follow;

    @Option(names = "--json", description = "Print one line of JSON for each rank.")
    private boolean json;

    @Override
    public Integer call() throws IOException, InterruptedException {
        try (Lines out = new Lines()) {
            while (show(out) && follow) {
                out.flush();
                Thread.sleep(PERIOD_MS);
                if (!Files.exists(folder)) {
                    // A temporary folder goes when its job succeeds.
                    break;
                }
            }
        }
        return 0;
    }

    static void printTable(JobView job, Consumer<String> out) throws IOException {
        List<RankStatus> ranks = RankStatus.of(job);
        out.accept(String.format(ROW, "rank", "state", "host", "checkpoint", "log", "a crash now costs"));
        for (RankStatus rank : ranks) {
            Report.Status said = rank.said().status();
            String checkpoint = rank.checkpointAgeMs() < 0
                    ? "none"
                    : Units.bytes(said.checkpointBytes()) + ", " + roughly(rank.checkpointAgeMs()) + " old";
            String log = Units.bytes(said.logBytes()) + ", +" + Units.bytes(rank.bytesPerSecond()) + "/s";
            out.accept(
                    String.format(ROW, rank.rank(), rank.state(), rank.said().host(), checkpoint, log, costOf(rank)));
        }
        for (RankStatus rank : ranks) {
            Report.Status said = rank.said().status();
            if (!said.obstacle().isEmpty()) {
                out.accept("rank " + rank.rank() + " cannot save: " + said.obstacle() + ".");
            }
            if (!rank.recoversAlone()) {
                out.accept("rank " + rank.rank() + " cannot recover alone: " + said.unreplayable() + ".");
            }
        }
    }

    /** Returns whether the job was still running. */
    private boolean show(Lines out) throws IOException {
        try (JobView job = new JobView(folder)) {
            boolean live = job.isLive();
            if (json) {
                RankStatus.of(job).forEach(rank -> out.print(toJson(rank)));
            } else {
                out.print("outcome   " + job.outcome());
                printTable(job, out::print);
            }
            return live;
        }
    }

    private static String costOf(RankStatus rank) {
        if (rank.state().equals("finished")) {
            return "nothing";
        }
        return rank.recoversAlone()
                ? "a replay of " + rank.callsToReplay() + (rank.callsToReplay() == 1 ? " call" : " calls") + ", up to "
                        + roughly(rank.workMs())
                : "a restart of the whole job";
    }

    private static String roughly(long timeMs) {
        return Units.roughly(Duration.ofMillis(timeMs));
    }

    private static String toJson(RankStatus rank) {
        Report.Status said = rank.said().status();
        String checkpoint = rank.checkpointAgeMs() < 0
                ? "null"
                : "{\"number\":" + said.checkpoint() + ",\"ageMs\":" + rank.checkpointAgeMs() + ",\"bytes\":"
                        + said.checkpointBytes() + "}";
        return "{\"rank\":" + rank.rank() + ",\"state\":" + Json.quote(rank.state()) + ",\"host\":"
                + Json.quote(rank.said().host())
                + ",\"checkpoint\":" + checkpoint + ",\"logBytes\":" + said.logBytes() + ",\"logBytesPerSecond\":"
                + rank.bytesPerSecond() + ",\"recoversAlone\":" + rank.recoversAlone() + ",\"replayCalls\":"
                + rank.callsToReplay() + ",\"replayMs\":" + rank.workMs() + ",\"obstacle\":"
                + (said.obstacle().isEmpty() ? "null" : Json.quote(said.obstacle())) + "}";
    }
}
