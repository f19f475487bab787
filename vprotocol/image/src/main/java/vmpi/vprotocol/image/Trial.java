package vmpi.vprotocol.image;

import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import vmpi.vprotocol.image.heap.Catalog;
import vmpi.vprotocol.image.heap.Constants;
import vmpi.vprotocol.image.heap.MemoryImage;
import vmpi.vprotocol.image.heap.Survey;
import vmpi.vprotocol.image.hooks.Resumption;
import vmpi.vprotocol.image.rewrite.FrameId;
import vmpi.vprotocol.image.stack.SavedFrame;
import vmpi.vprotocol.image.stack.Stacks;

/**
 * Shows that images work on this JDK, before any log is trimmed on the strength of one. A small computation is saved in the
 * middle and runs to its end. Then it is restored from those bytes, and must end with the same result.
 */
final class Trial {
    private final Catalog catalog;
    private final Constants constants;
    private final Stacks stacks;
    private final MemoryImage image = new MemoryImage();
    private List<SavedFrame> frames = List.of();

    private Trial(Catalog catalog, Constants constants, Stacks stacks) {
        this.catalog = catalog;
        this.constants = constants;
        this.stacks = stacks;
    }

    /** What has gone wrong, if anything has. */
    static Optional<String> failure(Catalog catalog, Constants constants, Stacks stacks) {
        try {
            Trial trial = new Trial(catalog, constants, stacks);
            constants.bind("trial", trial);
            String unharmed = Work.run(trial);
            String restored = trial.restore();
            return unharmed.equals(restored) ? Optional.empty() : Optional.of(restored + " in place of " + unharmed);
        } catch (Throwable e) {
            return Optional.of(e.toString());
        }
    }

    private void save() {
        frames = stacks.from(Work.class, Pause.class);
        try (Survey survey = new Survey(catalog, constants)) {
            frames.forEach(frame -> frame.addTo(survey));
            image.write(survey);
        }
    }

    private String restore() throws Throwable {
        List<FrameId> stack = frames.stream().map(frame -> frame.layout().id()).toList();
        List<Resumption.Step> steps = stacks.steps(stack, image.read(catalog, constants));
        Resumption.arrange(() -> steps);
        Resumption.begin();
        return (String) stacks.entryOf(frames.get(0)).invoke();
    }

    /** Stands where a program has a save point. */
    private static final class Pause {
        static void saveIf(boolean wanted, Trial trial) {
            if (wanted) {
                trial.save();
            }
        }
    }

    /** It has values of each width in variables and operands, a monitor, a lambda, identity hashes and native memory. */
    private static final class Work {
        final Map<Object, String> byIdentity = new HashMap<>();
        final LongBuffer direct =
                ByteBuffer.allocateDirect(64).position(8).slice().asLongBuffer();
        final Object key = new Object();
        LongUnaryOperator mix = LongUnaryOperator.identity();

        static String run(Trial trial) {
            Work work = new Work();
            long salt = 0x123456789ABCDEFL;
            work.mix = value -> value * 31 + salt;
            work.byIdentity.put(work.key, "found");
            double sum = 0.5;
            float share = 1.25f;
            for (int step = -2; step < 2; step++) {
                synchronized (work.key) {
                    sum = sum * share + work.step(step, trial);
                }
            }
            return sum + " " + share + " " + salt + " " + work.byIdentity.get(work.key) + " " + work.direct.get(1);
        }

        long step(int step, Trial trial) {
            direct.put(1, mix.applyAsLong(direct.get(1) + step));
            Pause.saveIf(step == -1, trial);
            return (direct.get(1) >>> 50) + step + (Thread.holdsLock(key) ? 1 : 0);
        }
    }
}
