package vmpi.rank;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import vmpi.control.Session;
import vmpi.control.Supervisor;
import vmpi.mca.Settings;
import vmpi.memory.FileRemoval;
import vmpi.name.Directory;
import vmpi.pml.Pml;

/** Runs the ranks of a job as threads of this JVM, over real shared memory. */
public final class LocalJob {
    /** One rank's program. */
    public interface Program {
        void run(Rank rank) throws Exception;
    }

    private final int size;
    private final Settings settings;
    private final Path folder;
    private final AtomicReference<Throwable> failure = new AtomicReference<>();

    private LocalJob(int size, Settings settings) throws IOException {
        this.size = size;
        this.settings = settings;
        this.folder = Files.createTempDirectory("vmpi-test");
    }

    public static void run(int size, Program program) {
        run(size, Settings.DEFAULTS, program);
    }

    /** Returns when every rank has, and rethrows the first failure. Each thread is inside its rank's gate. */
    public static void run(int size, Settings settings, Program program) {
        try {
            new LocalJob(size, settings).runAll(program);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new AssertionError("the job ran past its deadline", e);
        }
    }

    private void runAll(Program program) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        try {
            for (int rank = 0; rank < size; rank++) {
                Member member = new Member(rank);
                Thread thread = new Thread(() -> member.run(program), "rank-" + rank);
                thread.setDaemon(true);
                thread.start();
                threads.add(thread);
            }
            for (Thread thread : threads) {
                thread.join();
            }
        } catch (InterruptedException e) {
            failure.compareAndSet(null, e);
            throw e;
        } finally {
            FileRemoval.deleteQuietly(folder);
        }
        if (failure.get() != null) {
            throw new AssertionError("a rank failed: " + failure.get(), failure.get());
        }
    }

    private final class Member implements Session, Directory, Supervisor {
        private final int rank;
        private boolean finalized;

        Member(int rank) {
            this.rank = rank;
        }

        void run(Program program) {
            try {
                Rank opened = Ranks.open(this);
                opened.gate().enter();
                program.run(opened);
                if (!finalized) {
                    opened.closer().run();
                }
            } catch (Throwable e) {
                failure.compareAndSet(null, e);
            }
        }

        @Override
        public void stalled(long activity, Supplier<String> pending) {
            if (failure.get() != null) {
                throw new IllegalStateException("another rank failed");
            }
        }

        @Override
        public void finalized() {
            finalized = true;
        }

        @Override
        public Error abort(int status, String report) {
            throw new AssertionError("aborted with " + status + ": " + report);
        }

        @Override
        public Error replayFailed(String report) {
            throw new AssertionError(report);
        }

        @Override
        public Settings settings() {
            return settings;
        }

        @Override
        public Directory directory() {
            return this;
        }

        @Override
        public Supervisor supervisor() {
            return this;
        }

        @Override
        public int localSize() {
            return size;
        }

        @Override
        public Optional<Path> sharedMemory() {
            return Optional.of(folder);
        }

        @Override
        public Optional<Path> logFolder() {
            return Optional.empty();
        }

        @Override
        public long chaosCall() {
            return 0;
        }

        @Override
        public void chaosPoint() {}

        @Override
        public void initialized(boolean threadMultiple) {}

        @Override
        public int self() {
            return rank;
        }

        @Override
        public int size() {
            return size;
        }

        @Override
        public int incarnation(int peer) {
            return 0;
        }

        @Override
        public int epoch() {
            return 0;
        }

        @Override
        public boolean anyRecovering() {
            return false;
        }

        @Override
        public void warn(String text) {}

        @Override
        public void caughtUp(long calls, long messages) {}

        @Override
        public void unprotected(String warning, int appliedEpoch) {}
    }

    /** The same rank, with its calls going through {@code pml}. */
    public static Rank through(Pml pml, Rank rank) {
        return new Rank(
                pml,
                rank.checkpointer(),
                rank.gate(),
                rank.timer(),
                rank.directory(),
                rank.supervisor(),
                rank.settings(),
                rank.threadLevel(),
                rank.closer(),
                rank.leaver(),
                Rank.Unlogged.NOTHING);
    }
}
