package vmpi.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import vmpi.error.Shell;
import vmpi.mca.Settings;
import vmpi.memory.FileRemoval;
import vmpi.net.Connection;
import vmpi.net.Secret;
import vmpi.node.Daemon;
import vmpi.node.OwnJars;
import vmpi.os.UserEnvironment;

/** The command that starts one host's {@link Daemon}, from the same paths as on this host, and what it prints. */
final class RemoteShell {
    private static final String LOGGED_IN = "vmpi-logged-in";
    private static final int REMEMBERED_LINES = 3;
    private static final long LOOK_AGAIN_MS = 50;
    private static final Pattern COMPLAINT = Pattern.compile("(srun|slurmstepd)\\S*: .*");

    /** The host's own {@code TMPDIR}, which a scheduler may have made for the job; or else this host's, if it exists there. */
    private static final String CHOOSE_TMPDIR =
            "for t in \"$TMPDIR\" \"$1\" /tmp; do [ -d \"$t\" ] && [ -w \"$t\" ] && break; done; "
                    + "j=$2; shift 2; set -- \"$j\" \"-Djava.io.tmpdir=$t\" \"$@\"; ";

    private final Process process;
    private final Duration timeout;
    private final long startedNs = System.nanoTime();
    private final CompletableFuture<Boolean> login = new CompletableFuture<>();
    private final CompletableFuture<String> address = new CompletableFuture<>();
    private final Deque<String> last = new ConcurrentLinkedDeque<>();
    private volatile Consumer<String> complaints;

    /** Where there are no streams, a private folder that both hosts see takes their place, until the daemon has started. */
    private final @Nullable Path letterbox;

    /** {@code complaints} is told, on any thread, what the scheduler's command has to say. */
    RemoteShell(String host, RemoteCommand command, Settings settings, Secret secret, Consumer<String> complaints)
            throws IOException {
        this.complaints = complaints;
        this.timeout = settings.get(RemoteCommand.LAUNCH_TIMEOUT);
        this.letterbox = command.hasStreams()
                ? null
                : Files.createTempDirectory(
                        Path.of(System.getenv().getOrDefault("HOME", System.getProperty("user.home"))), ".vmpi-");
        String configuration = Daemon.configuration(secret, settings);
        String script = "echo " + LOGGED_IN + "; " + paths(settings) + CHOOSE_TMPDIR + UserEnvironment.SET_ASIDE;
        if (letterbox != null) {
            String in = Shell.quote(
                    Files.writeString(letterbox.resolve("in"), configuration).toString());
            String out =
                    Shell.quote(Files.writeString(letterbox.resolve("out"), "").toString());
            // A network file system shows other hosts a line once the file has been closed.
            script = "{ " + script + "; } <" + in
                    + " 2>&1 | { trap '' TERM; while read -r line; do printf '%s\\n' \"$line\" 2>/dev/null >>" + out
                    + "; done; }";
        }
        this.process = command.on(host, script, daemon()).start();
        Thread reader = new Thread(this::listen, "vmpi-shell");
        reader.setDaemon(true);
        reader.start();
        PrintStream input = new PrintStream(process.getOutputStream(), true, UTF_8);
        input.print(letterbox == null ? configuration : "");
        input.flush();
    }

    /** Returns once the login is over, however that has gone, or is taking too long to wait for. */
    void awaitLogin(Duration patience) {
        login.completeOnTimeout(false, patience.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    /** Waits for the daemon's address, and throws with the shell's last lines if there is none. */
    String address() throws IOException {
        try {
            while (System.nanoTime() - startedNs < timeout.toNanos()) {
                try {
                    return address.get(LOOK_AGAIN_MS, TimeUnit.MILLISECONDS);
                } catch (TimeoutException notYet) {
                    readLetterbox();
                }
            }
            throw new IOException("its daemon has not started within " + RemoteCommand.LAUNCH_TIMEOUT.name()
                    + (last.isEmpty() ? "" : " (" + lastWords() + ")"));
        } catch (ExecutionException | InterruptedException ended) {
            readLetterbox();
            throw new IOException(last.isEmpty() ? "its remote shell has ended without a message" : lastWords(), ended);
        } finally {
            Optional.ofNullable(letterbox).ifPresent(FileRemoval::deleteQuietly);
        }
    }

    /** Gives it until {@code deadlineNs} to end by itself. */
    void close(long deadlineNs) {
        // The scheduler would complain of the end that has been asked for.
        complaints = line -> {};
        try {
            if (!process.waitFor(deadlineNs - System.nanoTime(), TimeUnit.NANOSECONDS)) {
                process.destroy();
            }
        } catch (InterruptedException e) {
            process.destroy();
        }
    }

    private void listen() {
        try (BufferedReader lines = process.inputReader(UTF_8)) {
            for (String line; (line = lines.readLine()) != null; ) {
                onLine(line.strip());
            }
        } catch (IOException e) {
            last.add(Connection.reason(e));
        }
        login.complete(false);
        address.completeExceptionally(new EOFException());
    }

    private void readLetterbox() throws IOException {
        String text = letterbox == null ? "" : new String(Files.readAllBytes(letterbox.resolve("out")), UTF_8);
        text.substring(0, text.lastIndexOf('\n') + 1).lines().forEach(this::onLine);
    }

    /** A login script may print anything before the daemon does. */
    private void onLine(String line) {
        if (line.endsWith(LOGGED_IN)) {
            login.complete(true);
        } else if (line.startsWith(Daemon.ADDRESS_FOLLOWS)) {
            address.complete(line.substring(Daemon.ADDRESS_FOLLOWS.length()));
        } else if (!line.isEmpty() && !last.contains(line) && last.add(line) && last.size() > REMEMBERED_LINES) {
            last.remove();
        }
        if (COMPLAINT.matcher(line).matches()) {
            complaints.accept(line);
        }
    }

    private String lastWords() {
        return String.join("; ", last).replaceFirst("\\.$", "");
    }

    private static String paths(Settings settings) {
        String prefix = Shell.quote(settings.get(RemoteCommand.PREFIX));
        return settings.has(RemoteCommand.PREFIX)
                ? "export PATH=" + prefix + "/bin:\"$PATH\" LD_LIBRARY_PATH=" + prefix
                        + "/lib\"${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}\"; "
                : "";
    }

    private static List<String> daemon() {
        return List.of(
                System.getProperty("java.io.tmpdir"),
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
