package vmpi.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import vmpi.coordinator.Event;
import vmpi.coordinator.Order;
import vmpi.error.Surroundings;
import vmpi.error.SurroundingsException;
import vmpi.job.JobFolder;
import vmpi.mca.ConfigurationException;
import vmpi.mca.Settings;
import vmpi.memory.FileRemoval;
import vmpi.memory.JdkAccess;
import vmpi.net.Interfaces;
import vmpi.net.Link;
import vmpi.net.Network;
import vmpi.net.Secret;
import vmpi.os.StopSignal;
import vmpi.timer.AwakeTime;
import vmpi.vprotocol.file.FileDisk;
import vmpi.vprotocol.job.JobLogs;
import vmpi.vprotocol.log.LogLimits;

/**
 * Runs a job's ranks on one host other than {@code mpirun}'s, and ends with the job. It reads one line, which
 * {@link #configuration} makes, prints the address at which it listens, and then takes its orders from there.
 */
public final class Daemon {
    public static final String ADDRESS_FOLLOWS = "vmpi-daemon-at ";
    /** A system property: ranks on {@code mpirun}'s host have a UTF-8 locale, so those here need one too. */
    public static final String WANTS_UTF_8 = "vmpi.utf8";

    private static final long WAIT_OF_A_SPARE_MS = 200;
    private static final long RECONNECT_WAIT_MS = 10;
    /** How many time-outs it waits for a silent {@code mpirun}, which may only be suspended. A replaced daemon does no harm meanwhile. */
    public static final int MAX_SILENT_TIMEOUTS = 30;

    private static final Duration SHUTDOWN_TIMEOUT = Duration.ofMinutes(10);

    private final LocalNode node;
    private final HostServer server;
    private final DaemonLink<Order, Event> link;
    private final BlockingQueue<Link> connections;
    private final StopSignal stopSignal;
    private final long timeoutNs;
    private final ExecutorService feeder = Executors.newCachedThreadPool();
    private final Pace pace = new Pace();
    private Settings settings = Settings.DEFAULTS;
    private @Nullable Path folder;
    private boolean finished;

    private boolean awaitsMpirun;
    private boolean leaving;

    /** Its standard input ends when {@code mpirun} does, which a broken connection does not show. */
    private volatile boolean inputHasEnded;

    private Daemon(
            LocalNode node, HostServer server, BlockingQueue<Link> connections, Duration timeout, StopSignal stopSignal)
            throws IOException, InterruptedException {
        Link control = connections.poll(timeout.toMillis() + 20_000, TimeUnit.MILLISECONDS);
        if (control == null) {
            throw new IOException("mpirun has not connected");
        }
        this.connections = connections;
        this.stopSignal = stopSignal;
        this.node = node;
        this.server = server;
        this.link = new DaemonLink<>(control, Order.class, node.selector());
        this.timeoutNs = timeout.toNanos();
    }

    /** The line for its standard input, where no other user can see the secret. */
    public static String configuration(Secret secret, Settings settings) {
        return Stream.of(
                        secret.text(),
                        settings.get(Interfaces.INCLUDE),
                        settings.get(Interfaces.EXCLUDE),
                        settings.get(Network.TIMEOUT).toMillis() + "ms")
                .map(value -> value.replaceAll("\\s", " "))
                .collect(Collectors.joining("\t", "", "\n"));
    }

    public static void main(String[] args) {
        JdkAccess.open();
        int status = 1;
        // A scheduler sends SIGTERM to every process, and mpirun still needs this one to gather the logs.
        StopSignal stopSignal = new StopSignal(SHUTDOWN_TIMEOUT);
        try (stopSignal) {
            String configuration = new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
            serve(Objects.requireNonNullElse(configuration, "").split("\t", -1), stopSignal);
            status = 0;
        } catch (IOException | ConfigurationException | SurroundingsException | InterruptedException e) {
            System.err.println(Objects.requireNonNullElse(e.getMessage(), "mpirun is gone"));
        }
        Runtime.getRuntime().halt(status);
    }

    private static void serve(String[] configuration, StopSignal stopSignal) throws IOException, InterruptedException {
        if (configuration.length != 4) {
            throw new IOException("its standard input has not come from mpirun");
        }
        Settings settings = Settings.DEFAULTS
                .with(Interfaces.INCLUDE, configuration[1])
                .with(Interfaces.EXCLUDE, configuration[2])
                .with(Network.TIMEOUT, configuration[3]);
        Duration timeout = settings.get(Network.TIMEOUT);
        BlockingQueue<Link> connections = new LinkedBlockingQueue<>();
        try (LocalNode node = new LocalNode();
                HostServer server = new HostServer(
                        Interfaces.select(settings, true),
                        new Secret(configuration[0]),
                        connection -> connections.add(connection.detach()))) {
            System.out.println("\n" + ADDRESS_FOLLOWS + server.address());
            Daemon daemon = new Daemon(node, server, connections, timeout, stopSignal);
            try {
                daemon.run();
            } catch (IOException | UncheckedIOException e) {
                // If the connection just closed, mpirun would take this host's logs for lost.
                daemon.onFault(Surroundings.fault("its daemon cannot go on", e));
                throw e;
            }
        }
    }

    private void run() throws IOException, InterruptedException {
        feeder.execute(this::awaitEndOfInput);
        link.send(node.describe(true));
        long sentNs = System.nanoTime();
        AwakeTime silence = new AwakeTime(sentNs);
        for (Pace.Wait wait = Pace.Wait.NONE; !finished; ) {
            node.await(wait);
            long nowNs = System.nanoTime();
            boolean busy = false;
            for (Order order; !finished && (order = receive()) != null; silence.restart(nowNs)) {
                awaitsMpirun = order instanceof Order.Suspend;
                carryOut(order);
                busy = true;
            }
            if (stopSignal.isReceived() && !leaving) {
                leaving = true;
                link.send(new Event.Leaving());
            }
            // While mpirun takes no more, the ranks' pipes fill, and hold them up.
            if (link.flush()) {
                node.poll(this::pass, nowNs);
            }
            if (nowNs - sentNs > timeoutNs / 8 && link.flush()) {
                sentNs = nowNs;
                link.send(new Event.Alive());
            }
            if (!awaitsMpirun && silence.elapsedNs(nowNs) > MAX_SILENT_TIMEOUTS * timeoutNs) {
                throw new IOException("mpirun has fallen silent");
            }
            if (!link.flush()) {
                pace.disturb();
            }
            wait = pace.next(busy, nowNs);
            if (!busy && link.flush() && node.isEmpty()) {
                wait = new Pace.Wait(
                        Math.min(WAIT_OF_A_SPARE_MS, TimeUnit.NANOSECONDS.toMillis(timeoutNs / 16)), false);
            }
        }
    }

    private void pass(Event event) {
        pace.onEvent(event);
        link.send(event);
    }

    /** After a broken connection {@code mpirun} makes another, if it is still there. */
    private @Nullable Order receive() throws IOException, InterruptedException {
        try {
            return link.receive();
        } catch (IOException broken) {
            link.close();
            for (long startNs = System.nanoTime(); !inputHasEnded && System.nanoTime() - startNs < timeoutNs; ) {
                Link next = connections.poll(RECONNECT_WAIT_MS, TimeUnit.MILLISECONDS);
                if (next != null) {
                    link.moveTo(next);
                    return null;
                }
            }
            throw broken;
        }
    }

    private void awaitEndOfInput() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            // That ends it too.
        }
        inputHasEnded = true;
    }

    private void carryOut(Order order) {
        if (order instanceof Order.Input input) {
            // A rank may leave it unread for any time. Its next piece comes only once it has taken this one.
            OutputStream stream = node.input(input.peer());
            feeder.execute(() -> feed(stream, input));
            pace.disturb();
        } else if (order instanceof Order.Protect protect) {
            link.send(protect(protect));
        } else if (order instanceof Order.Finish finish) {
            finish(finish);
        } else {
            node.order(order);
        }
    }

    private void feed(OutputStream stream, Order.Input input) {
        try {
            stream.write(input.bytes());
            stream.flush();
            if (input.bytes().length == 0) {
                stream.close();
            }
            link.send(new Event.InputTaken(input.peer()));
            link.flush();
        } catch (IOException processIsGone) {
            // Its end stops the feeding.
        }
    }

    private Event protect(Order.Protect order) {
        try {
            settings = new Settings(order.settings());
            // The temporary folder of an earlier run may have lain in one that a scheduler had made for that.
            boolean isGone = settings.get(JobFolder.DIR).isEmpty() && !Files.isDirectory(Path.of(order.folder()));
            folder = JobFolder.make(isGone ? "" : order.folder(), order.reuse());
            server.serve(folder, settings, node, this::onFault);
            return new Event.Protected(folder.toString(), folder.toFile().getUsableSpace());
        } catch (ConfigurationException e) {
            return new Event.Failed(String.valueOf(e.getMessage()));
        }
    }

    private void onFault(SurroundingsException fault) {
        link.send(new Event.Failed(Surroundings.explain(String.valueOf(fault.getMessage()))));
        link.flush();
    }

    private void finish(Order.Finish order) {
        finished = true;
        Path logs = folder;
        if (logs != null && order.keepLogs()) {
            new JobLogs(() -> new FileDisk(logs), order.peers(), LogLimits.of(settings)).settle();
        } else if (logs != null) {
            FileRemoval.deleteInParallel(logs);
        }
    }
}
