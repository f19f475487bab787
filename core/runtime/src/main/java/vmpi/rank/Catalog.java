package vmpi.rank;

import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import vmpi.btl.BtlComponent;
import vmpi.btl.FragmentSizes;
import vmpi.mca.Component;
import vmpi.mca.Framework;
import vmpi.mca.Setting;
import vmpi.pml.Interposer;
import vmpi.pml.host.FlowControl;
import vmpi.timer.TimerComponent;

/** The settings that a rank reads, collected from their declarations. */
public final class Catalog {
    private Catalog() {}

    public static Framework<? extends Component> transports() {
        return BtlComponent.framework();
    }

    public static List<Setting<?>> all() {
        List<Setting<?>> all =
                new ArrayList<>(List.of(FlowControl.LIMIT, Ranks.DUMP, Ranks.PROGRESS_THREAD, Interposer.SELECTOR));
        all.addAll(FragmentSizes.SETTINGS);
        all.addAll(BtlComponent.framework().settings());
        all.addAll(TimerComponent.framework().settings());
        ServiceLoader.load(Interposer.class).forEach(layer -> all.addAll(layer.settings()));
        return all;
    }
}
