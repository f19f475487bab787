package vmpi.vprotocol.image;

import java.util.List;
import vmpi.pml.Checkpointer;
import vmpi.pml.Gate;
import vmpi.pml.PmlRequest;
import vmpi.vprotocol.image.jvm.Obstacle;

/**
 * Saves and restores all of a process that lies above its PML. The methods that save are called at a save point, inside the
 * gate, and throw {@link Obstacle}.
 */
public interface Images {
    /** The engine's side. */
    interface Keeper {
        /** A save point has been woken. The caller does not hold the gate. */
        void onSavePoint();

        /** The same, inside a blocking call that does background work. The caller holds the gate. */
        void onSavePointInCall();

        /** Jumps to the image that the process starts from, which it has {@link #read}. */
        void restore();
    }

    /** What the layers below keep in an image: the requests that are under way, and a protocol's own numbers. */
    @SuppressWarnings("ArrayRecordComponent")
    record Below(List<PmlRequest> requests, long[] protocol) {}

    /** All that an image is to hold. The program must not run until it is closed. */
    interface Draft extends AutoCloseable {
        void write(Checkpointer.Sink out);

        @Override
        void close();
    }

    /** Comes as the rank's PML is made. */
    void start(Keeper keeper, Gate gate);

    /** Whether images are to be saved. That changes if the program turns out to take checkpoints itself. */
    boolean areWanted();

    /** Wakes the first save point after this time, in place of any that has been asked for. Any thread may call it. */
    void wakeAfter(long delayNs);

    /** The memory that objects and direct buffers take now, garbage included. An image is hardly ever larger. */
    long heapBytes();

    /** Checks the stack and the other threads, which is quick. */
    void check();

    /** Comes after {@link #check}, and looks at the whole heap. */
    Draft draft(Below below);

    /** Runs {@code work}, whose flushing of the standard streams is not to reach the program's buffers. */
    void withOwnStreams(Runnable work);

    Below read(Checkpointer.Source in);
}
