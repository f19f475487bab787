package vmpi.rank;

import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import vmpi.btl.BtlComponent;
import vmpi.btl.FragmentSizes;
import vmpi.btl.self.SelfComponent;
import vmpi.btl.shm.ShmComponent;
import vmpi.btl.tcp.TcpComponent;
import vmpi.mca.Framework;
import vmpi.mca.Setting;
import vmpi.pml.Interposer;
import vmpi.pml.host.FlowControl;
import vmpi.timer.MonotonicTimer;
import vmpi.timer.TimerComponent;

/**
 * The transports and timers, and the settings that a rank reads. Those components are listed here, since searching the class
 * path for them would take a fifth of a rank's start.
 */
public final class Catalog {
    private Catalog() {}

    public static Framework<BtlComponent> transports() {
        return new Framework<>(
                BtlComponent.SELECTOR, List.of(new SelfComponent(), new ShmComponent(), new TcpComponent()));
    }

    public static Framework<TimerComponent> timers() {
        return new Framework<>(TimerComponent.SELECTOR, List.of(new MonotonicTimer()));
    }

    public static List<Setting<?>> all() {
        List<Setting<?>> all =
                new ArrayList<>(List.of(FlowControl.LIMIT, Ranks.DUMP, Ranks.PROGRESS_THREAD, Interposer.SELECTOR));
        all.addAll(FragmentSizes.SETTINGS);
        all.addAll(transports().settings());
        all.addAll(timers().settings());
        ServiceLoader.load(Interposer.class).forEach(layer -> all.addAll(layer.settings()));
        return all;
    }
}
