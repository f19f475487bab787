package vmpi.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import programs.Flood;
import programs.Hold;

/** {@code mpirun} hears from none of its hosts, which here are daemons on loopback that have been stopped. */
class OutageIT {
    @RegisterExtension
    final Jobs jobs = new Jobs();

    private List<ProcessHandle> daemons = List.of();

    @AfterEach
    void endStoppedDaemons() {
        daemons.forEach(ProcessHandle::destroyForcibly);
    }

    @Test
    void theJobWaitsAndGoesOnOrIsResumedIfItsDaemonsHaveEndedMeanwhile() throws IOException {
        jobs.write("rsh", "#!/bin/sh\nshift\nexec sh -c \"$*\"\n");
        jobs.close(Hold.MIDDLE);
        jobs.close(Hold.END);
        String options = Jobs.PESSIMIST + " -Dmpi.vprotocol.dir=logs -Dmpi.host.timeout=3s --host a,b"
                + " --mca plm_rsh_agent ./rsh --mca btl_tcp_if_include lo";
        Job job = jobs.run(2, options, Flood.class, 1000, 20).awaitOut("round 10");
        daemons = job.handle().children().filter(Job::isJava).toList();
        assertThat(daemons).hasSize(2);

        signal("STOP", daemons);
        job.awaitErr("Waiting for the network");
        signal("CONT", daemons);
        jobs.open(Hold.MIDDLE);
        job.awaitErr("the job goes on").awaitOut("round 15");

        signal("STOP", daemons);
        job.awaitThat("a second wait", () -> job.err().split("Waiting for the network", -1).length > 2);
        signal("KILL", daemons);
        assertThat(job.endsWith(1).err())
                .contains("Continue with: mpirun --resume")
                .doesNotContain("is lost", "whole job");

        jobs.open(Hold.END);
        Job resumed = jobs.bin("mpirun", "--resume", "logs").recovers();
        assertThat(job.out() + resumed.out())
                .isEqualTo(jobs.run(2, "", Flood.class, 1000, 20).succeeds().out());
    }

    private static void signal(String name, List<ProcessHandle> targets) throws IOException {
        for (ProcessHandle target : targets) {
            Job.signal(name, target);
        }
    }
}
