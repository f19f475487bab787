package vmpi.control;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.channels.spi.SelectorProvider;
import java.nio.file.Path;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import vmpi.memory.JdkAccess;
import vmpi.net.Link;

/** A rank's connection to {@code mpirun}, with the thread that listens on it. The process does not outlive it. */
final class Uplink {
    private static final long RETRY_NS = 1_000_000;
    private static final long TICK_MS = 1000;

    private final Selector selector;
    private final ControlLink<Notice, Report> link;
    private final Queue<Notice> answers = new ConcurrentLinkedQueue<>();
    private volatile @Nullable Thread asker;
    private volatile boolean listening = true;

    Uplink(Path sessionFolder) throws IOException {
        SelectorProvider provider = JdkAccess.ownSelectorProvider();
        SocketChannel channel = provider.openSocketChannel(StandardProtocolFamily.UNIX);
        channel.connect(UnixDomainSocketAddress.of(sessionFolder.resolve(ControlLink.SOCKET)));
        selector = provider.openSelector();
        link = new ControlLink<>(Link.plain(channel), Notice.class, selector);
    }

    /** Introduces this process, before {@link #listen}. */
    Notice greet(Report.Hello hello) throws IOException {
        tell(hello);
        Notice answer;
        while ((answer = link.receive()) == null) {
            select(0);
        }
        return answer;
    }

    /**
     * Starts the thread.
     *
     * @param news takes the notices that answer nothing, and returns false for the others
     * @param heartbeatMs how often at least {@code mpirun} must hear from it
     * @param tick runs with each heartbeat, which is at least once a second
     */
    void listen(Predicate<Notice> news, long heartbeatMs, Runnable tick) {
        Thread thread = new Thread(() -> run(news, heartbeatMs, tick), "vmpi-link");
        thread.setDaemon(true);
        thread.start();
    }

    /** Once this returns, the report survives the process. */
    void tell(Report report) {
        link.send(report);
        while (!link.flush()) {
            LockSupport.parkNanos(RETRY_NS);
        }
    }

    synchronized Notice ask(Report report) {
        asker = Thread.currentThread();
        tell(report);
        boolean interrupted = false;
        Notice answer;
        while ((answer = answers.poll()) == null) {
            interrupted |= Thread.interrupted();
            LockSupport.park(this);
        }
        asker = null;
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return answer;
    }

    /** Ends the thread. A JVM that exits waits 300 ms for any thread that is inside a system call. */
    void stopListening() {
        listening = false;
        selector.wakeup();
    }

    private void run(Predicate<Notice> news, long heartbeatMs, Runnable tick) {
        long periodNs = TimeUnit.MILLISECONDS.toNanos(Math.min(heartbeatMs, TICK_MS));
        try {
            for (long dueNs = System.nanoTime(); listening; ) {
                for (Notice notice; (notice = link.receive()) != null; ) {
                    if (!news.test(notice)) {
                        answers.add(notice);
                        LockSupport.unpark(asker);
                    }
                }
                long nowNs = System.nanoTime();
                if (nowNs - dueNs >= 0) {
                    dueNs = nowNs + periodNs;
                    beat();
                    tick.run();
                }
                Thread.interrupted();
                select(TimeUnit.NANOSECONDS.toMillis(dueNs - nowNs) + 1);
            }
        } catch (IOException mpirunIsGone) {
            Runtime.getRuntime().halt(1);
        }
    }

    private void beat() {
        try {
            tell(new Report.Heartbeat());
        } catch (OutOfMemoryError full) {
            // The program will notice that itself, and the link must live to report it.
        }
    }

    private void select(long timeoutMs) throws IOException {
        selector.select(timeoutMs);
        selector.selectedKeys().clear();
    }
}
