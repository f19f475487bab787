package vmpi.control;

import org.jspecify.annotations.Nullable;

/** Tells a protocol that its process is about to end on purpose. Nothing is called at a crash. */
public final class Endings {
    /** Runs on the thread that ends the process, before {@code mpirun} learns of it. */
    public interface Observer {
        /** The program has got to its end, and its shutdown hooks have run. */
        void onFinished();

        /** The process ends with an exception, an abort, or a status that may not be 0. */
        void onFailure();
    }

    private static volatile @Nullable Observer observer;

    private Endings() {}

    public static void observe(Observer only) {
        observer = only;
    }

    static void ended(boolean mayHaveFailed) {
        Observer current = observer;
        if (current != null) {
            current.onFinished();
        }
        if (mayHaveFailed) {
            aborted();
        }
    }

    static void aborted() {
        Observer current = observer;
        if (current != null) {
            current.onFailure();
        }
    }
}
