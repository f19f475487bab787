package vmpi.vprotocol.capture.strand;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The code between {@code Checkpoint.restore} and the loop that saves. Every process runs it, and the code after a save
 * does not, so for strands it belongs to the set-up: it repeats its first run's readings, draws and tasks, and the
 * strands jump to the checkpoint only as that loop is entered. If the loop is not known, they jump at once.
 *
 * <p>The rewriter finds the loops, and gives each a key.
 */
public final class Prelude {
    private final Capture capture;

    /** Loops that were entered before {@code restore}, and so are not entered after it. */
    private final Set<Long> enclosing = ConcurrentHashMap.newKeySet();

    private volatile boolean loopsAreKnown;
    private volatile @Nullable Strand restorer;

    // Only the restorer uses the rest.
    private @Nullable SavedStrands pending;
    private boolean over;
    private long entered = SavedStrands.NO_LOOP;
    private long savingIn = SavedStrands.NO_LOOP;
    private long keptUntil;
    private byte[] atRestore = SavedStrands.NO_STATE;
    private byte[] atLoop = SavedStrands.NO_STATE;

    Prelude(Capture capture) {
        this.capture = capture;
    }

    /** The class that calls {@code restore} has a loop that saves. */
    public void expectLoop() {
        loopsAreKnown = true;
    }

    /** Comes at the top of each round. */
    public void onLoopTop(long loop) {
        if (restorer == null) {
            enclosing.add(loop);
        } else if (isRestorer() && loop != entered) {
            entered = loop;
            if (!over) {
                atLoop = capture.strand().savedState();
                keptUntil = capture.flushClocks();
            }
            end(pending != null && pending.loop() == loop);
        }
    }

    /** Comes before a call in this loop that may save. The outermost loop counts. */
    public void beforeCallIn(long loop) {
        if (isRestorer() && savingIn == SavedStrands.NO_LOOP && !enclosing.contains(loop)) {
            savingIn = loop;
        }
    }

    public void afterCallIn(long loop) {
        if (isRestorer() && savingIn == loop) {
            savingIn = SavedStrands.NO_LOOP;
        }
    }

    /** Comes before each call of {@code save} and {@code saveIfDue}, whether or not that saves. */
    public void onSaveCall() {
        if (isRestorer()) {
            end(true);
        }
    }

    /** The set-up has ended, and there is no checkpoint. */
    void begin() {
        restorer = capture.strand();
        atRestore = capture.strand().savedState();
        atLoop = atRestore;
        if (!loopsAreKnown) {
            end(false);
        }
    }

    void beginBeforeJump(SavedStrands saved) {
        restorer = capture.strand();
        pending = saved;
        over = true;
        keptUntil = saved.keptUntil();
        atRestore = saved.atRestore();
        atLoop = saved.atLoop();
        if (saved.loop() == SavedStrands.NO_LOOP || !loopsAreKnown) {
            end(true);
        } else {
            capture.strand().load(atRestore);
            capture.strand().logOnlyUpTo(atLoop);
        }
    }

    SavedStrands describe(byte[] own, Map<Long, byte[]> threads) {
        long loop = isRestorer() && atRestore.length > 0 ? savingIn : SavedStrands.NO_LOOP;
        return new SavedStrands(
                own,
                threads,
                loop,
                keptUntil,
                atRestore,
                atLoop,
                capture.strands().orphans.savedState());
    }

    /** The position in the clock log before which nothing may be trimmed. */
    long keptUntil() {
        return keptUntil;
    }

    private void end(boolean jumps) {
        over = true;
        capture.strands().endSetUp();
        SavedStrands saved = pending;
        if (jumps && saved != null) {
            pending = null;
            capture.strand().load(saved.own());
            capture.strands().orphans.load(saved.orphans());
            capture.strands().jump(saved.threads());
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean isRestorer() {
        return capture.strand() == restorer;
    }
}
