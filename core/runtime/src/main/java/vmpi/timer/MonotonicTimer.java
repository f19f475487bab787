package vmpi.timer;

/** The operating system's monotonic clock. */
public final class MonotonicTimer implements TimerComponent {
    @Override
    public String name() {
        return "monotonic";
    }

    @Override
    public Timer open() {
        return System::nanoTime;
    }
}
