package vmpi.vprotocol.image.stack;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.image.jvm.Jvm;
import vmpi.vprotocol.image.jvm.Obstacle;
import vmpi.vprotocol.image.rewrite.FrameLayout;

/**
 * A frame as {@code java.lang.LiveStackFrame} shows it. Its slots have no types. A long or a double is in the second of its
 * two, the high half of a 32-bit value is garbage, and a dead variable reads as the number 0.
 */
final class LiveFrame {
    private static final Class<?> INFO = Jvm.type("java.lang.LiveStackFrameInfo");
    private static final Field LOCALS = Jvm.field(INFO, "locals");
    private static final Field OPERANDS = Jvm.field(INFO, "operands");
    private static final Field MONITORS = Jvm.field(INFO, "monitors");
    private static final Field MODE = Jvm.field(INFO, "mode");
    private static final Field VALUE = Jvm.field(Jvm.type(INFO.getName() + "$PrimitiveSlot64"), "value");
    private static final Integer INTERPRETED = 1;

    private static final StackWalker WALKER = (StackWalker) requireNonNull(Jvm.call(
            Jvm.type("java.lang.LiveStackFrame"),
            null,
            "getStackWalker",
            EnumSet.of(StackWalker.Option.SHOW_HIDDEN_FRAMES, StackWalker.Option.RETAIN_CLASS_REFERENCE)));

    final StackWalker.StackFrame frame;

    private LiveFrame(StackWalker.StackFrame frame) {
        this.frame = frame;
    }

    /** The calling thread's, innermost first. */
    static List<LiveFrame> all(int most) {
        return WALKER.walk(frames -> frames.limit(most).map(LiveFrame::new).toList());
    }

    /** Throws {@link Obstacle} unless every value can be read, and trusted. */
    SavedFrame read(FrameLayout layout) {
        int variables = layout.variables().size();
        int slots = variables + layout.operands().size();
        SavedFrame saved = new SavedFrame(layout, new Object[slots], new long[slots]);
        Object[] operands = slots(OPERANDS);
        boolean interpreted = INTERPRETED.equals(Jvm.read(MODE, frame));
        // The interpreter keeps the empty place of a monitor that has been left.
        long monitors = Arrays.stream(slots(MONITORS))
                .filter(monitor -> monitor != null || !interpreted)
                .count();
        Obstacle.require(
                operands.length == layout.operands().size() && monitors == layout.monitors(),
                "the frame of " + layout.id() + " does not fit its bytecode");
        copy(layout.variables(), slots(LOCALS), interpreted || layout.guarded(), saved, 0);
        copy(layout.operands(), operands, interpreted, saved, variables);
        if (layout.needsReceiver()) {
            // The variable is dead if the method makes no more use of it.
            saved.references()[0] = slots(MONITORS)[0];
            requireVisible(saved.references()[0] != null, layout);
        }
        return saved;
    }

    private static void copy(
            List<FrameLayout.Slot> kinds, Object[] values, boolean nullsAreReal, SavedFrame into, int first) {
        for (int i = 0; i < kinds.size(); i++) {
            switch (kinds.get(i)) {
                case REFERENCE, NEW_OBJECT -> {
                    boolean mayBeNull = nullsAreReal && kinds.get(i) == FrameLayout.Slot.REFERENCE;
                    requireVisible(values[i] != null || mayBeNull, into.layout());
                    boolean isReceiver = first + i == 0 && into.layout().needsReceiver();
                    Obstacle.require(isReceiver || !isPrimitive(values[i]), "a frame has lost one of its references");
                    into.references()[first + i] = values[i];
                }
                case NARROW -> into.bits()[first + i] = (int) bitsOf(values[i]);
                case WIDE -> into.bits()[first + i] = bitsOf(values[i + 1]);
                case NOTHING -> {}
            }
        }
    }

    private static void requireVisible(boolean holds, FrameLayout layout) {
        if (!holds) {
            throw new Obstacle("the compiler may have optimised away an object that " + layout.id() + " uses");
        }
    }

    private static boolean isPrimitive(@Nullable Object slot) {
        return VALUE.getDeclaringClass().isInstance(slot);
    }

    private static long bitsOf(Object slot) {
        return (Long) requireNonNull(Jvm.read(VALUE, slot));
    }

    private Object[] slots(Field field) {
        return (Object[]) requireNonNull(Jvm.read(field, frame));
    }
}
