package vmpi.rank;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.stream.IntStream;
import vmpi.btl.Btl;
import vmpi.btl.BtlComponent;
import vmpi.btl.BtlSelection;
import vmpi.btl.FragmentPool;
import vmpi.btl.FragmentSizes;
import vmpi.control.Dialect;
import vmpi.control.Session;
import vmpi.mca.ConfigurationException;
import vmpi.mca.Setting;
import vmpi.mca.Settings;
import vmpi.mca.ThreadLevel;
import vmpi.memory.JdkAccess;
import vmpi.name.Directory;
import vmpi.net.Network;
import vmpi.pml.BackgroundProgress;
import vmpi.pml.Checkpointer;
import vmpi.pml.Gate;
import vmpi.pml.Host;
import vmpi.pml.Interposer;
import vmpi.pml.Pml;
import vmpi.pml.host.FlowControl;
import vmpi.pml.host.HostPml;
import vmpi.timer.Timer;
import vmpi.timer.TimerComponent;

/** Selects the components that the settings ask for, and wires them into a {@link Rank}. */
public final class Ranks {
    static final Setting<Boolean> DUMP = Setting.flag(
            "mpi.pml.dump",
            false,
            "Print each rank's queues and protocol state at Finalize, and in a deadlock report.");

    static final Setting<Boolean> PROGRESS_THREAD = Setting.flag(
            "mpi.progress.thread",
            false,
            "Advance non-blocking collectives and windows while the program computes. Unless set, it is on where a host has more processors than ranks. A protocol turns it off.");

    private static final long WORLD_CONTEXT = 0;

    private final Session session;
    private final Settings settings;
    private final Directory directory;
    private final Gate gate = new Gate();
    private ThreadLevel threadLevel = ThreadLevel.MULTIPLE;

    private Ranks(Session session) {
        this.session = session;
        this.settings = defaultsOf(Dialect.own()).with(session.settings());
        this.directory = session.directory();
    }

    /** Starts this process's rank, or throws {@link ConfigurationException}. */
    public static Rank open(Session session) {
        JdkAccess.open();
        return new Ranks(session).wire();
    }

    /** Starts a rank whose layers have been made: those {@code below} the protocol, and the protocol itself. */
    public static Rank start(
            Session session, Interposer.Below below, Interposer.Above above, Checkpointer checkpointer) {
        return start(session, below, above, checkpointer, Rank.Unlogged.NOTHING);
    }

    private static Rank start(
            Session session,
            Interposer.Below below,
            Interposer.Above above,
            Checkpointer checkpointer,
            Rank.Unlogged unlogged) {
        Pml pml = above.pml();
        below.gate().atCall(session.chaosCall(), session::chaosPoint);
        pml.addProcs(everyPeer(session));
        pml.enable(true);
        return new Rank(
                pml,
                checkpointer,
                below.gate(),
                above.timer(),
                below.directory(),
                below.supervisor(),
                below.settings(),
                above.threadLevel(),
                () -> {
                    unlogged.stop();
                    close(session, pml, below.settings());
                },
                () -> {
                    unlogged.stop();
                    leave(session, pml, below.host());
                },
                unlogged);
    }

    /** Whether a rank with these settings may use TCP though its job is on one host. */
    public static boolean mayUseNetwork(Settings settings) {
        return settings.has(BtlComponent.SELECTOR);
    }

    /** Programs for MPJ Express count on a send of up to 128 KiB not waiting for its receive. */
    private static Settings defaultsOf(Dialect dialect) {
        return dialect == Dialect.MPJ ? Settings.DEFAULTS.with(FragmentSizes.EAGER_LIMIT, "128k") : Settings.DEFAULTS;
    }

    private Rank wire() {
        TimerComponent timerComponent = Catalog.timers().select(settings);
        limitThreads(timerComponent.threadLevel());
        Timer timer = timerComponent.open();
        Backoff backoff = new Backoff(gate, session.localSize(), session.localProcessors());
        HostPml host = openHost(backoff);
        Interposer.Below below = new Interposer.Below(
                host, timer, gate, backoff, directory, session.supervisor(), settings, session.logFolder());
        Interposer.Above above = interpose(below);
        limitThreads(above.threadLevel());

        Pml pml = above.pml();
        backoff.onLongWait(new StallWatch(session, host, gate, timer, () -> host.pending() + dump(pml, settings)));
        Checkpointer checkpointer = pml instanceof Checkpointer saver ? saver : Checkpointer.IDLE;
        return start(
                session,
                below,
                new Interposer.Above(pml, above.timer(), threadLevel),
                checkpointer,
                pml instanceof HostPml ? unlogged(host) : Rank.Unlogged.NOTHING);
    }

    private Rank.Unlogged unlogged(HostPml host) {
        boolean hasFreeCore = session.localSize() < session.localProcessors()
                && Runtime.getRuntime().availableProcessors() > 1;
        boolean wanted = settings.has(PROGRESS_THREAD) ? settings.get(PROGRESS_THREAD) : hasFreeCore;
        return new Rank.Unlogged(
                wanted && threadLevel == ThreadLevel.MULTIPLE
                        ? Optional.of(new BackgroundProgress(gate, host::activity, this::abort))
                        : Optional.empty(),
                session.sharedMemory());
    }

    private void abort(RuntimeException failure) {
        throw session.supervisor().abort(1, "rank " + directory.self() + " has failed in the background: " + failure);
    }

    private HostPml openHost(Backoff backoff) {
        FragmentPool pool = new FragmentPool(FragmentSizes.of(settings));
        FlowControl flow =
                FlowControl.of(settings, directory.size(), Runtime.getRuntime().maxMemory());
        int self = directory.self();
        Optional<Network> network = session.supervisor().network();
        BtlComponent.Context context = new BtlComponent.Context(
                self,
                directory.incarnation(self),
                directory,
                session.sharedMemory(),
                network,
                pool,
                flow.creditBytes());
        List<Btl> btls = new ArrayList<>();
        String list = settings.get(BtlComponent.SELECTOR);
        for (BtlComponent component : BtlSelection.apply(
                list,
                Catalog.transports().components(),
                network.filter(Network::spansHosts).isPresent(),
                session.supervisor()::warn)) {
            limitThreads(component.threadLevel());
            component.open(context).ifPresent(btls::add);
        }
        return new HostPml(btls, pool, flow, backoff);
    }

    private Interposer.Above interpose(Interposer.Below below) {
        String protocol = settings.get(Interposer.SELECTOR);
        if (protocol.isEmpty()) {
            return new Interposer.Above(below.host(), below.timer(), ThreadLevel.MULTIPLE);
        }
        return ServiceLoader.load(Interposer.class)
                .findFirst()
                .orElseThrow(() -> new ConfigurationException(
                        "mpi.vprotocol is \"" + protocol + "\", but no protocol is on the class path. Use vmpi.jar."))
                .wrap(below);
    }

    private static void close(Session session, Pml pml, Settings settings) {
        if (settings.get(DUMP)) {
            session.supervisor().warn("rank " + session.directory().self() + " at Finalize:" + dump(pml, settings));
        }
        pml.delProcs(everyPeer(session));
        pml.enable(false);
        session.finalized();
    }

    /** It makes no call that a protocol would log, so a replay need not get here from the same thread. */
    private static void leave(Session session, Pml pml, Host host) {
        session.leaving();
        host.settle(session::isDismissed);
        pml.enable(false);
    }

    private static String dump(Pml pml, Settings settings) {
        StringBuilder out = new StringBuilder();
        if (settings.get(DUMP)) {
            pml.dump(WORLD_CONTEXT, out.append('\n'));
        }
        return out.toString().stripTrailing();
    }

    private static int[] everyPeer(Session session) {
        return IntStream.range(0, session.directory().size()).toArray();
    }

    private void limitThreads(ThreadLevel supported) {
        if (supported.compareTo(threadLevel) < 0) {
            threadLevel = supported;
        }
    }
}
