package vmpi.pessimist;

import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import vmpi.pml.Envelope;
import vmpi.pml.Operation;
import vmpi.pml.Pml;
import vmpi.pml.PmlRequest;

/**
 * Decides the calls whose outcome depends on timing: {@link RecordedChoices} live, and {@link ReplayedChoices} from the
 * log. A call that finds something is a <em>hit</em>, and only hits are logged. Each method is the body of a call that
 * has begun, and has the contract of its namesake in {@link Pml}.
 */
interface Choices {
    void probeAnySource(int tag, long context, Envelope outcome);

    boolean iprobe(int peer, int tag, long context, Envelope outcome);

    void cancel(Operation receive);

    /** One step in the cancel of a send. It is a hit if {@code live} says yes. */
    boolean cancelSend(int step, BooleanSupplier live);

    boolean test(PmlRequest request);

    boolean testAll(@Nullable PmlRequest[] requests, int count);

    /** {@link Pml#waitAny} if it {@code blocks}, and otherwise {@link Pml#testAny}. */
    int any(boolean blocks, @Nullable PmlRequest[] requests, int count);

    /** {@link Pml#waitSome} if it {@code blocks}, and otherwise {@link Pml#testSome}. */
    int some(boolean blocks, @Nullable PmlRequest[] requests, int count, int[] indices);

    /** A call has found nothing, and has ended. */
    void afterMiss();

    static boolean isCancelled(Operation receive) {
        return receive.isComplete() && receive.envelope().isCancelled();
    }
}
