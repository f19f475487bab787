package vmpi.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import vmpi.error.Shell;
import vmpi.mca.Setting;
import vmpi.mca.Settings;
import vmpi.net.Connection;
import vmpi.net.Secret;
import vmpi.node.Daemon;
import vmpi.node.OwnJars;
import vmpi.os.ProcessGroups;
import vmpi.os.UserEnvironment;

/** The {@code ssh} or {@code srun} that starts one host's {@link Daemon}, from the same paths as on this host. */
public final class RemoteShell {
    public static final Setting<String> AGENT = Setting.text(
            "mpi.plm.rsh.agent",
            "ssh",
            "The command that runs another on a host. Unless set, it is srun inside a Slurm allocation.");
    public static final Setting<String> ARGUMENTS =
            Setting.text("mpi.plm.rsh.args", "", "More options for that command, such as -p 2222.");
    public static final Setting<String> PREFIX = Setting.text(
            "mpi.prefix",
            "",
            "A folder whose bin and lib come first in PATH and LD_LIBRARY_PATH on other hosts. Also --prefix.");
    public static final Setting<Duration> LAUNCH_TIMEOUT =
            Setting.duration("mpi.plm.timeout", "30s", "How long a host's daemon may take to start.");

    public static final List<Setting<?>> SETTINGS = List.of(AGENT, ARGUMENTS, PREFIX, LAUNCH_TIMEOUT);

    private static final int REMEMBERED_LINES = 3;

    private final Process process;
    private final CompletableFuture<String> address = new CompletableFuture<>();
    private final Duration timeout;

    RemoteShell(String host, int port, Settings settings, Secret secret) throws IOException {
        ProcessBuilder builder = new ProcessBuilder().redirectErrorStream(true);
        UserEnvironment.restore(builder.environment());
        boolean slurm = !settings.has(AGENT) && builder.environment().containsKey("SLURM_JOB_ID");
        // These variables describe the whole allocation, and would contradict a step of one task.
        builder.environment()
                .keySet()
                .removeIf(name -> name.matches("SLURM_(NTASKS.*|NPROCS|NNODES|DISTRIBUTION|CPU_BIND.*)"));
        List<String> words = slurm ? srun(host, settings) : agent(host, port, settings);
        timeout = settings.get(LAUNCH_TIMEOUT);
        process = ProcessGroups.inOwnSession(builder.command(words)).start();
        Thread reader = new Thread(this::listen, "vmpi-shell");
        reader.setDaemon(true);
        reader.start();
        PrintStream input = new PrintStream(process.getOutputStream(), true, UTF_8);
        input.print(Daemon.configuration(secret, settings));
        input.flush();
    }

    /** Waits for the daemon's address, and throws with the shell's last lines if there is none. */
    String address(long startedNs) throws IOException {
        try {
            return address.get(startedNs + timeout.toNanos() - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            throw new IOException(requireNonNull(e.getCause()).getMessage(), e);
        } catch (TimeoutException | InterruptedException e) {
            throw new IOException("its daemon has not started within " + LAUNCH_TIMEOUT.name(), e);
        }
    }

    /** Gives it until {@code deadlineNs} to end by itself. */
    void close(long deadlineNs) {
        try {
            if (!process.waitFor(deadlineNs - System.nanoTime(), TimeUnit.NANOSECONDS)) {
                process.destroy();
            }
        } catch (InterruptedException e) {
            process.destroy();
        }
    }

    /** A login script may print anything before the daemon does. */
    private void listen() {
        Deque<String> last = new ArrayDeque<>();
        try (BufferedReader lines = process.inputReader(UTF_8)) {
            for (String line; (line = lines.readLine()) != null; ) {
                if (line.startsWith(Daemon.ADDRESS_FOLLOWS)) {
                    address.complete(
                            line.substring(Daemon.ADDRESS_FOLLOWS.length()).strip());
                } else if (!line.isBlank() && last.add(line.strip()) && last.size() > REMEMBERED_LINES) {
                    last.remove();
                }
            }
        } catch (IOException e) {
            last.add(Connection.reason(e));
        }
        String words = String.join("; ", last).replaceFirst("\\.$", "");
        address.completeExceptionally(
                new IOException(words.isEmpty() ? "its remote shell has ended without a message" : words));
    }

    private static List<String> srun(String host, Settings settings) {
        List<String> words = new ArrayList<>(List.of(
                "srun",
                "--nodes=1",
                "--ntasks=1",
                "--nodelist=" + host,
                "--overlap",
                "--whole",
                "--cpu-bind=none",
                "--mpi=none",
                "--export=ALL"));
        words.addAll(daemon(settings));
        return words;
    }

    /** As in Open MPI, the setting may list alternatives after colons; the first is taken. */
    private static List<String> agent(String host, int port, Settings settings) {
        String command = settings.get(AGENT).split("\\s+:\\s+", 2)[0] + " " + settings.get(ARGUMENTS);
        List<String> words = new ArrayList<>(List.of(command.strip().split("\\s+")));
        if (port != 0) {
            words.addAll(List.of("-p", String.valueOf(port)));
        }
        if (Path.of(words.get(0)).endsWith("ssh")) {
            words.addAll(List.of("-x", "-T", "-o", "BatchMode=yes", "-o", "ConnectTimeout=5"));
        }
        words.addAll(List.of(host, "exec " + Shell.quote(daemon(settings))));
        return words;
    }

    private static List<String> daemon(Settings settings) {
        String prefix = Shell.quote(settings.get(PREFIX));
        String paths = "export PATH=" + prefix + "/bin:\"$PATH\" LD_LIBRARY_PATH=" + prefix
                + "/lib\"${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}\"; ";
        return List.of(
                "/bin/sh",
                "-c",
                (settings.has(PREFIX) ? paths : "") + UserEnvironment.SET_ASIDE,
                "vmpi-daemon",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:+PerfDisableSharedMem",
                "-Xms16m",
                "-Dsun.misc.unsafe.memory.access=allow",
                "-Dfile.encoding=UTF-8",
                "-D" + Daemon.WANTS_UTF_8 + "=" + UserEnvironment.isUtf8(),
                "-cp",
                OwnJars.running().toString(),
                Daemon.class.getName());
    }
}
