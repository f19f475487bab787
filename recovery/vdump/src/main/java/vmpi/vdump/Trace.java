package vmpi.vdump;

import java.io.IOException;
import picocli.CommandLine.Command;

@Command(name = "trace", description = "Writes each rank's time line in Chrome's trace format, which Perfetto opens.")
final class Trace extends Export {
    private static final long US_PER_MS = 1000;

    @Override
    void write(JobView job, Lines out) throws IOException {
        out.print("{\"traceEvents\":[");
        out.print("{\"ph\":\"M\",\"pid\":1,\"name\":\"process_name\",\"args\":{\"name\":\"vmpi\"}}");
        for (int rank = 0; rank < job.ranks(); rank++) {
            out.print(",{\"ph\":\"M\"," + track(rank) + ",\"name\":\"thread_name\",\"args\":{\"name\":\"rank " + rank
                    + "\"}}");
        }
        new RankActivity(job)
                .forEach(span -> out.print(",{"
                        + (span.kind().isMoment()
                                ? "\"ph\":\"i\",\"s\":\"t\","
                                : "\"ph\":\"X\",\"dur\":" + (span.toMs() - span.fromMs()) * US_PER_MS + ",")
                        + track(span.rank()) + ",\"ts\":" + span.fromMs() * US_PER_MS + ",\"name\":\""
                        + span.kind().label
                        + "\",\"args\":{\"detail\":\"" + span.detail() + "\"}}"));
        out.print("]}");
    }

    /** Perfetto takes thread 0 for the idle task. */
    private static String track(int rank) {
        return "\"pid\":1,\"tid\":" + (rank + 1);
    }
}
