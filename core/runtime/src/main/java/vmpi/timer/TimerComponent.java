package vmpi.timer;

import vmpi.mca.Component;
import vmpi.mca.Framework;
import vmpi.mca.Setting;

/** Provides a {@link Timer}. */
public interface TimerComponent extends Component {
    Setting<String> SELECTOR = Setting.text("mpi.timer", "", "The timer behind MPI.wtime and time-outs.");

    static Framework<TimerComponent> framework() {
        return Framework.load(TimerComponent.class, SELECTOR);
    }

    Timer open();
}
