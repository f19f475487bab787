package vmpi.vprotocol.image;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import vmpi.memory.Region;
import vmpi.vprotocol.image.heap.Catalog;
import vmpi.vprotocol.image.heap.Constants;
import vmpi.vprotocol.image.heap.HeapReader;
import vmpi.vprotocol.image.heap.Input;
import vmpi.vprotocol.image.heap.Output;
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
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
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
            survey.complete();
            Output out = new Output(region -> {
                byte[] piece = new byte[(int) region.length()];
                region.copyTo(0, Region.of(piece), 0, piece.length);
                bytes.writeBytes(piece);
            });
            survey.write(out);
            out.flush();
        }
    }

    private String restore() throws Throwable {
        ByteBuffer saved = ByteBuffer.wrap(bytes.toByteArray());
        Input in = new Input(into -> {
            Region.of(saved.array()).copyTo(saved.position(), into, 0, into.length());
            saved.position(saved.position() + (int) into.length());
        });
        List<FrameId> stack = frames.stream().map(frame -> frame.layout().id()).toList();
        List<Resumption.Step> steps = stacks.steps(stack, new HeapReader(catalog, constants, in).read());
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
