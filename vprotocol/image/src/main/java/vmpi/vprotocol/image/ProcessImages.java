package vmpi.vprotocol.image;

import static java.util.Objects.requireNonNull;

import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import vmpi.control.Session;
import vmpi.mca.Setting;
import vmpi.memory.OwnWork;
import vmpi.pml.Checkpointer;
import vmpi.pml.Gate;
import vmpi.process.ProcessRuntime;
import vmpi.vprotocol.capture.hooks.Headers;
import vmpi.vprotocol.capture.hooks.ProcessCapture;
import vmpi.vprotocol.capture.hooks.SetUpObjects;
import vmpi.vprotocol.capture.rewrite.Rewriting;
import vmpi.vprotocol.checkpoint.CheckpointStore;
import vmpi.vprotocol.checkpoint.Snapshot;
import vmpi.vprotocol.classes.ClassList;
import vmpi.vprotocol.image.heap.Input;
import vmpi.vprotocol.image.hooks.Resumption;
import vmpi.vprotocol.image.hooks.SavePoints;
import vmpi.vprotocol.image.jdk.Globals;
import vmpi.vprotocol.image.jvm.Jvm;
import vmpi.vprotocol.image.jvm.Mismatch;
import vmpi.vprotocol.image.rewrite.ProgramClasses;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.store.DamagedLogException;

/** The images of this JVM. It is set up before {@code main}, and loads no more than it must until one is saved or read. */
public final class ProcessImages implements Images {
    public static final Setting<Boolean> ENABLED = Setting.flag(
            "mpi.checkpoint.images", true, "Save checkpoints of a program that does not call vmpi.Checkpoint itself.");

    private final Session session;
    private final Instrumentation instrumentation;
    private final ProgramClasses classes;
    private final Globals globals = new Globals();
    private final Alarm alarm = new Alarm();
    private final boolean enabled;

    private @Nullable Keeper keeper;
    private @Nullable Imager imager;

    /** It changes only between runs of {@code mpirun}, and is known once there is an imager. */
    private int acceptedChanges;

    private List<Resumption.Step> steps = List.of();

    private ProcessImages(
            Session session, Instrumentation instrumentation, @Nullable ImageHeader start, boolean enabled) {
        this.session = session;
        this.instrumentation = instrumentation;
        this.enabled = enabled;
        this.classes = new ProgramClasses(
                start == null ? Set.of() : Set.copyOf(start.initialized()),
                start == null ? Set.of() : Set.copyOf(start.failed()),
                start == null ? List.of() : start.stack(),
                this::fail);
        instrumentation.addTransformer(classes);
        if (start != null) {
            SetUpObjects.forbid();
            Resumption.arrange(() -> resume(start));
        }
    }

    /**
     * Comes after capture has been installed. Empty if this process will neither save nor read an image.
     *
     * @param start the checkpoint that the process starts from, as {@link #usable} has returned it
     */
    public static Optional<Images> install(
            RankLog log, Session session, Instrumentation instrumentation, @Nullable Snapshot start) {
        ImageHeader header = start != null && start.isImage() ? headerOf(log, start) : null;
        boolean enabled = session.settings().get(ENABLED)
                && session.settings().get(Rewriting.AGENT)
                && Headers.areUnderstood()
                && (start == null || start.isImage())
                && !session.supervisor().isOfflineReplay()
                && !ProcessCapture.beganInFormat1();
        return enabled || header != null
                ? Optional.of(new ProcessImages(session, instrumentation, header, enabled))
                : Optional.empty();
    }

    /**
     * Returns the checkpoint, unless it is an image for another JDK or other classes, and the logs allow a replay from the
     * top instead. If they do not, another JDK ends the job, and other classes are tried.
     */
    public static @Nullable Snapshot usable(RankLog log, Session session, @Nullable Snapshot start) {
        if (start == null || !start.isImage()) {
            return start;
        }
        boolean hasTop = log.ledger().oldestCheckpoint() == 0;
        try {
            ImageHeader header = headerOf(log, start);
            if (!header.platform().equals(ImageHeader.thisPlatform())) {
                throw new Mismatch(
                        "it was saved by " + header.platform() + ", and this is " + ImageHeader.thisPlatform());
            } else if (!session.settings().get(Rewriting.AGENT)) {
                throw new Mismatch(Rewriting.AGENT.name() + " was on when it was saved");
            }
            return hasTop && header.acceptedChanges() != acceptedChanges(session) ? null : start;
        } catch (Mismatch e) {
            if (hasTop) {
                return null;
            }
            throw refuse(session, e);
        }
    }

    @Override
    public void start(Keeper given, Gate gate) {
        keeper = given;
        SavePoints.install(() -> asOwnWork(given::onSavePoint), () -> asOwnWork(given::onSavePointInCall));
        gate.saveBetweenSteps(SavePoints::saveInCallIfDue);
    }

    @Override
    public boolean areWanted() {
        return enabled && !SetUpObjects.areWanted();
    }

    @Override
    public void wakeAfter(long delayNs) {
        alarm.wakeAfter(delayNs);
    }

    @Override
    public long heapBytes() {
        Object direct = Jvm.read(Jvm.field(Jvm.type("java.nio.Bits"), "RESERVED_MEMORY"), null);
        return Runtime.getRuntime().totalMemory()
                - Runtime.getRuntime().freeMemory()
                + ((Number) requireNonNull(direct)).longValue();
    }

    @Override
    public void check() {
        imager().check();
    }

    @Override
    public Draft draft(Below below) {
        Draft draft = imager().draft(below, acceptedChanges);
        SetUpObjects.forbid();
        return draft;
    }

    @Override
    public void withOwnStreams(Runnable work) {
        globals.withOwnStreams(work);
    }

    @Override
    public Below read(Checkpointer.Source in) {
        try {
            Imager.Restored restored = imager().read(in);
            steps = restored.steps();
            Resumption.atEnd(() -> asOwnWork(restored.tasks()::releaseAfterRestore));
            return restored.below();
        } catch (DamagedLogException e) {
            throw e;
        } catch (RuntimeException | LinkageError e) {
            throw fail(e);
        }
    }

    private static void asOwnWork(Runnable work) {
        OwnWork.Mode before = OwnWork.begin();
        try {
            work.run();
        } finally {
            OwnWork.end(before);
        }
    }

    private List<Resumption.Step> resume(ImageHeader header) {
        OwnWork.Mode before = OwnWork.begin();
        try {
            ProcessRuntime.current()
                    .resume(
                            header.threadMultiple(),
                            () -> requireNonNull(keeper).restore());
            List<Resumption.Step> restored = steps;
            steps = List.of();
            return restored;
        } finally {
            OwnWork.end(before);
        }
    }

    private Imager imager() {
        if (imager == null) {
            acceptedChanges = acceptedChanges(session);
            imager = new Imager(instrumentation, classes, globals);
        }
        return imager;
    }

    /** Never returns. */
    private Error fail(Throwable cause) {
        if (cause instanceof Mismatch mismatch) {
            throw refuse(session, mismatch);
        }
        throw session.supervisor()
                .replayFailed("rank " + session.directory().self() + " cannot restore its image: " + cause + " at "
                        + Arrays.stream(cause.getStackTrace()).limit(4).toList() + ".");
    }

    private static Error refuse(Session session, Mismatch mismatch) {
        throw session.supervisor()
                .refuse("rank " + session.directory().self() + " cannot restore its image: " + mismatch.getMessage()
                        + ".\nThe folder is intact. Resume with the JDK, options and classes that the job had.");
    }

    private static ImageHeader headerOf(RankLog log, Snapshot image) {
        List<ImageHeader> header = new ArrayList<>();
        new CheckpointStore(log.disk(), log.rank(), log.limits())
                .restore(image.sequence(), in -> header.add(ImageHeader.read(new Input(in))));
        return header.get(0);
    }

    private static int acceptedChanges(Session session) {
        String[] lines = session.supervisor().registry().orElseThrow().classes().lines();
        return Collections.frequency(List.of(lines), ClassList.ACCEPTED);
    }
}
