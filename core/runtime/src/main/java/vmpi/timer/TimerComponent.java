package vmpi.timer;

import vmpi.mca.Component;
import vmpi.mca.Setting;

/** Provides a {@link Timer}. */
public interface TimerComponent extends Component {
    Setting<String> SELECTOR = Setting.text("mpi.timer", "", "The timer behind MPI.wtime and time-outs.");

    Timer open();
}
