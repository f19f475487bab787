package vmpi.vprotocol.image;

import static java.util.Objects.requireNonNull;

import java.lang.instrument.Instrumentation;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;
import vmpi.pml.Checkpointer;
import vmpi.pml.PmlRequest;
import vmpi.process.ProcessRuntime;
import vmpi.rank.Rank;
import vmpi.vprotocol.capture.hooks.FailedInitializers;
import vmpi.vprotocol.capture.hooks.Identities;
import vmpi.vprotocol.capture.hooks.ProcessCapture;
import vmpi.vprotocol.capture.hooks.RawMemory;
import vmpi.vprotocol.capture.hooks.Unreplayed;
import vmpi.vprotocol.image.heap.Catalog;
import vmpi.vprotocol.image.heap.Constants;
import vmpi.vprotocol.image.heap.HeapReader;
import vmpi.vprotocol.image.heap.Input;
import vmpi.vprotocol.image.heap.Output;
import vmpi.vprotocol.image.heap.Survey;
import vmpi.vprotocol.image.hooks.Resumption;
import vmpi.vprotocol.image.jdk.ClassPolicy;
import vmpi.vprotocol.image.jdk.Globals;
import vmpi.vprotocol.image.jdk.HeldTasks;
import vmpi.vprotocol.image.jdk.Logging;
import vmpi.vprotocol.image.jdk.OtherThreads;
import vmpi.vprotocol.image.jvm.Jvm;
import vmpi.vprotocol.image.jvm.Obstacle;
import vmpi.vprotocol.image.rewrite.ProgramClasses;
import vmpi.vprotocol.image.stack.SavedFrame;
import vmpi.vprotocol.image.stack.Stacks;

/**
 * Puts an image together, and takes one apart. Its roots are, in this order: the process's world, its count of calls, the requests that are under
 * way, a protocol's numbers, the pools, the scheduled tasks, the main thread, the hashes of constants and lambdas, the JDK's globals, and each frame's values. One thread at a time uses it.
 */
final class Imager {
    /** {@code tasks} are to be released once the steps have been taken. */
    record Restored(Images.Below below, List<Resumption.Step> steps, HeldTasks tasks) {}

    private final LoadedClasses loadedClasses;
    private final ProgramClasses classes;
    private final Globals globals;
    private final ProcessRuntime process = ProcessRuntime.current();
    private final OtherThreads threads = new OtherThreads();
    private final Logging logging = new Logging();
    private final Catalog catalog;
    private final Constants constants = new Constants();
    private final Stacks stacks;

    private boolean tried;

    /** Why no image of this process can be trusted, once that has been tried. */
    private Optional<String> verdict = Optional.empty();

    Imager(Instrumentation instrumentation, ProgramClasses classes, Globals globals) {
        this.loadedClasses = new LoadedClasses(instrumentation, constants);
        this.catalog = new Catalog(new ClassPolicy(threads, logging, loadedClasses::all));
        this.classes = classes;
        this.globals = globals;
        this.stacks = new Stacks(classes);
        globals.bindTo(constants);
        constants.bind("threads' strands", ProcessCapture.strandsOfThreads());
        Rank rank = process.rank();
        constants.bind("rank", rank);
        constants.bind("PML", rank.pml());
        constants.bind("gate", rank.gate());
        constants.bind("timer", rank.timer());
        constants.bind("directory", rank.directory());
        constants.bind("supervisor", rank.supervisor());
        constants.bind("settings", rank.settings());
    }

    void check() {
        try {
            Obstacle.require(
                    process.isMainThread(),
                    "MPI is called from the thread \"" + Thread.currentThread().getName() + "\"");
            Unreplayed.NATIVE_CODE.place().ifPresent(place -> {
                throw new Obstacle("it has loaded native code, in " + place);
            });
            Unreplayed.JDK_SETTING.place().ifPresent(place -> {
                throw new Obstacle(place + " has changed a setting or registry of the JDK's");
            });
            RawMemory.holder().ifPresent(place -> {
                throw new Obstacle("it has taken the address of native memory, in " + place);
            });
            classes.directReaderOfInput().ifPresent(reader -> {
                throw new Obstacle(reader + " reads FileDescriptor.in, and not System.in");
            });
            threads.requireIdle();
            if (!tried) {
                tried = true;
                verdict = findFault();
            }
            verdict.ifPresent(fault -> {
                throw new Obstacle(fault);
            });
            stacks.fromMain();
        } catch (RuntimeException | LinkageError | StackOverflowError | OutOfMemoryError e) {
            throw Obstacle.of(e);
        }
    }

    Images.Draft draft(Images.Below below, int acceptedChanges) {
        Survey survey = new Survey(catalog, constants);
        HeldTasks tasks = new HeldTasks();
        try {
            threads.hold(tasks);
            List<Class<?>> withStatics = loadedClasses.sort();
            List<SavedFrame> frames = stacks.fromMain();
            survey.addRoot("MPI's state", process.state());
            survey.addRoot(
                    "the count of calls", new long[] {process.rank().gate().calls()});
            survey.addRoot("a request", below.requests().toArray(new PmlRequest[0]));
            survey.addRoot("the protocol", below.protocol());
            survey.addRoot("a pool", threads.pools());
            survey.addRoot("a scheduled task", tasks.toSave());
            survey.addRoot("the main thread", Thread.currentThread());
            survey.addHashes();
            globals.addTo(survey, logging);
            frames.forEach(frame -> frame.addTo(survey));
            withStatics.forEach(survey::addStatics);
            survey.complete();
            if (RawMemory.mayKnowAddresses()) {
                survey.requireNoAddresses();
            }
            ImageHeader header = new ImageHeader(
                    ImageHeader.thisPlatform(),
                    acceptedChanges,
                    process.wantsManyThreads(),
                    globals.changedProperties(),
                    withStatics.stream()
                            .filter(Jvm::isOfProgram)
                            .map(Class::getName)
                            .toList(),
                    FailedInitializers.names(),
                    frames.stream().map(frame -> frame.layout().id()).toList());
            return new Draft(header, survey, tasks);
        } catch (RuntimeException | LinkageError | StackOverflowError | OutOfMemoryError e) {
            survey.close();
            tasks.release();
            throw Obstacle.of(e);
        }
    }

    Restored read(Checkpointer.Source source) {
        Input in = new Input(source);
        ImageHeader header = ImageHeader.read(in);
        Globals.restoreProperties(header.properties());
        Iterator<@Nullable Object> roots = new HeapReader(catalog, constants, in).read();
        header.failed().forEach(Imager::failAgain);
        process.restoreState(requireNonNull(roots.next()));
        process.rank().gate().countOnFrom(((long[]) requireNonNull(roots.next()))[0]);
        Images.Below below = new Images.Below(
                List.of((PmlRequest[]) requireNonNull(roots.next())), (long[]) requireNonNull(roots.next()));
        roots.next();
        HeldTasks tasks = HeldTasks.restored(requireNonNull(roots.next()));
        roots.next();
        constants.takeHashes(roots);
        globals.restore(roots, logging);
        return new Restored(below, stacks.steps(header.stack(), roots), tasks);
    }

    private static void failAgain(String className) {
        try {
            UnsafeApi.ensureClassInitialized(Jvm.type(className));
        } catch (ExceptionInInitializerError | NoClassDefFoundError intended) {
            // The JVM now refuses the class, as it did before.
        }
    }

    private Optional<String> findFault() {
        String[] arguments = (String[]) Jvm.call(Jvm.type("jdk.internal.misc.VM"), null, "getRuntimeArguments");
        long agents = Stream.of(requireNonNull(arguments))
                .filter(argument -> argument.startsWith("-javaagent:") || argument.startsWith("-agentlib:instrument"))
                .count();
        if (agents > 1) {
            return Optional.of("another Java agent may change its classes");
        }
        if (!Identities.hashesClassesByName()) {
            return Optional.of(
                    "its JVM was started before protection was switched on; give mpi.vprotocol to mpirun itself");
        }
        loadedClasses.sort();
        return Trial.failure(catalog, constants, stacks)
                .map(failure -> "images fail their self-test on " + ImageHeader.thisPlatform() + " (" + failure + ")");
    }

    private final class Draft implements Images.Draft {
        private final ImageHeader header;
        private final Survey survey;
        private final HeldTasks tasks;

        Draft(ImageHeader header, Survey survey, HeldTasks tasks) {
            this.tasks = tasks;
            this.header = header;
            this.survey = survey;
        }

        @Override
        public void write(Checkpointer.Sink sink) {
            try {
                Output out = new Output(sink);
                header.write(out);
                survey.write(out);
                out.flush();
            } catch (OutOfMemoryError e) {
                throw Obstacle.of(e);
            }
            threads.requireUnchanged();
        }

        @Override
        public void close() {
            survey.close();
            tasks.release();
        }
    }
}
