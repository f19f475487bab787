package vmpi.vprotocol.image.stack;

import static java.util.Objects.requireNonNull;

import java.util.Iterator;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.image.heap.Survey;
import vmpi.vprotocol.image.rewrite.FrameLayout;

/** One frame's variables and then its operands, by slot. */
@SuppressWarnings("ArrayRecordComponent")
public record SavedFrame(FrameLayout layout, @Nullable Object[] references, long[] bits) {
    public void addTo(Survey survey) {
        survey.addRoot("a variable of " + layout.id(), bits);
        for (Object reference : references) {
            survey.addRoot("a variable of " + layout.id(), reference);
        }
    }

    /** Takes the roots that {@link #addTo} has added. */
    static SavedFrame from(FrameLayout layout, Iterator<@Nullable Object> roots) {
        long[] bits = (long[]) requireNonNull(roots.next());
        @Nullable Object[] references = new Object[bits.length];
        for (int slot = 0; slot < references.length; slot++) {
            references[slot] = roots.next();
        }
        return new SavedFrame(layout, references, bits);
    }
}
