package vmpi.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import vmpi.coordinator.Event;
import vmpi.mca.Settings;
import vmpi.net.Connection;
import vmpi.net.Network;
import vmpi.net.Secret;

/** Starts daemons side by side. Each is connected to as soon as it is there, so a slow host holds up no other. */
final class DaemonStarter {
    /** By default {@code sshd} drops logins beyond ten at once, and many hosts may lie behind one, such as a jump host's. */
    private static final int LOGINS_AT_ONCE = 8;

    private static final int STARTS_AT_ONCE = 64;
    private static final Duration LONGEST_LOGIN = Duration.ofSeconds(10);
    private static final int MOST_TRIES = 4;
    private static final String DROPPED_BY_SSHD = "exchange_identification";

    /** A daemon that has answered. */
    record Started(RemoteNode node, String address, Event.Ready ready) {}

    private final RemoteCommand command;
    private final Settings settings;
    private final Secret secret;
    private final Selector selector;
    private final Consumer<String> complaints;
    private final Semaphore logins;

    DaemonStarter(
            RemoteCommand command, Settings settings, Secret secret, Selector selector, Consumer<String> complaints) {
        this.command = command;
        this.settings = settings;
        this.secret = secret;
        this.selector = selector;
        this.complaints = complaints;
        this.logins = new Semaphore(command.logsIn() ? LOGINS_AT_ONCE : STARTS_AT_ONCE, true);
    }

    /** Each start that fails ends with an {@link UncheckedIOException}. {@code onStarted} runs on the start's own thread. */
    Map<String, CompletableFuture<Started>> startAll(Collection<String> hosts, Consumer<Started> onStarted) {
        ExecutorService threads = Executors.newFixedThreadPool(STARTS_AT_ONCE);
        Map<String, CompletableFuture<Started>> starts = new LinkedHashMap<>();
        for (String host : hosts) {
            starts.computeIfAbsent(
                    host,
                    name -> CompletableFuture.supplyAsync(
                            () -> {
                                Started started = start(name);
                                onStarted.accept(started);
                                return started;
                            },
                            threads));
        }
        threads.shutdown();
        return starts;
    }

    private Started start(String host) {
        for (int tries = 1; ; tries++) {
            try {
                return connect(logIn(host));
            } catch (IOException e) {
                if (tries == MOST_TRIES || !Connection.reason(e).contains(DROPPED_BY_SSHD)) {
                    throw new UncheckedIOException(e);
                }
            }
        }
    }

    private RemoteShell logIn(String host) throws IOException {
        logins.acquireUninterruptibly();
        try {
            RemoteShell shell = new RemoteShell(host, command, settings, secret, complaints);
            shell.awaitLogin(
                    command.logsIn()
                            ? Collections.min(List.of(LONGEST_LOGIN, settings.get(RemoteCommand.LAUNCH_TIMEOUT)))
                            : Duration.ZERO);
            return shell;
        } finally {
            logins.release();
        }
    }

    private Started connect(RemoteShell shell) throws IOException {
        try {
            String address = shell.address();
            RemoteNode node = new RemoteNode(shell, address, secret, settings.get(Network.TIMEOUT), selector);
            return new Started(node, address, node.await(Event.Ready.class));
        } catch (IOException e) {
            shell.close(System.nanoTime());
            throw e;
        }
    }
}
