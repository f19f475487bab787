package vmpi.it;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.util.List;

/** Hosts that are daemons on loopback. Each has {@code disk/NAME} as its {@code TMPDIR}, and is down while {@code NAME.down} exists. */
final class LoopbackHosts {
    static final String OPTIONS = " --mca plm_rsh_agent ./rsh --mca btl_tcp_if_include lo ";

    private static final String HOST = "TEST_HOST";

    private LoopbackHosts() {}

    static void prepare(Jobs jobs) throws IOException {
        jobs.write("rsh", """
            #!/bin/sh
            [ -e "$1.down" ] && echo "no route to $1" && exit 255
            echo 'Welcome!'
            export TEST_HOST="$1" TMPDIR="$PWD/disk/$1"
            mkdir -p "$TMPDIR"
            shift
            exec sh -c "$*"
            """);
    }

    /** Its daemon and its ranks. The watchdog is spared, to remove the shared memory. */
    static List<ProcessHandle> processesOn(Job job, String host) {
        return job.descendants().stream()
                .filter(process ->
                        Job.isJava(process) && Job.variable(process, HOST).equals(host))
                .toList();
    }

    static ProcessHandle daemonOf(Job job, String host) {
        return processesOn(job, host).stream()
                .filter(process -> Job.variable(process, "OMPI_COMM_WORLD_RANK").isEmpty())
                .findFirst()
                .orElseThrow();
    }

    /** All are stopped first, so that none sees another die. */
    static void killAtOnce(List<ProcessHandle> processes) throws IOException {
        for (ProcessHandle process : processes) {
            Job.signal("STOP", process);
        }
        processes.forEach(ProcessHandle::destroyForcibly);
        await().until(() -> processes.stream().noneMatch(Job::isRunning));
    }
}
