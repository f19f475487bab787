package vmpi.sim;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.stream.IntStream;
import vmpi.vprotocol.copy.Adoption;
import vmpi.vprotocol.copy.LogQueries;
import vmpi.vprotocol.copy.LogQueryHandler;
import vmpi.vprotocol.copy.Mirror;
import vmpi.vprotocol.copy.OpenLogs;
import vmpi.vprotocol.copy.Replica;
import vmpi.vprotocol.log.Ledger;
import vmpi.vprotocol.store.DamagedLogException;

/**
 * The hosts of a job that has several: where each rank's copy is, and the ways to that and to other hosts' logs. Every
 * exchange takes a random time.
 */
final class Cluster {
    private final Job job;
    private final Set<Storage.Folder> gone = Collections.newSetFromMap(new IdentityHashMap<>());
    private final int[] lowestIncarnation;
    private Storage copies;

    Cluster(Job job) {
        this.job = job;
        this.lowestIncarnation = new int[job.plan.ranks()];
        forgetCopies();
    }

    int[] hosts() {
        return IntStream.range(0, job.plan.ranks())
                .map(rank -> rank * job.plan.hosts() / job.plan.ranks())
                .toArray();
    }

    /** The whole job starts again, from logs that {@code mpirun} has sent out anew. */
    void forgetCopies() {
        copies = new Storage(job.plan.ranks(), Long.MAX_VALUE);
        gone.clear();
    }

    /** Changes whenever {@link #forgetCopies} is called. */
    Object era() {
        return copies;
    }

    /** It changes whenever the rank moves to another host. */
    int moves(int rank) {
        return lowestIncarnation[rank];
    }

    /** The logs that are on a process's own host. */
    Storage besides(SimProcess process) {
        int[] hosts = hosts();
        Storage here = process.link.places().snapshot();
        IntStream.range(0, hosts.length)
                .filter(rank -> hosts[rank] != hosts[process.rank])
                .forEach(rank -> here.replace(rank, new Storage.Folder()));
        return here;
    }

    boolean hasCopy(int rank) {
        try {
            return Ledger.peek(quiet(copies), rank) != null;
        } catch (DamagedLogException firstBatchBrokeOff) {
            return false;
        }
    }

    void loseCopy(int rank) {
        copies.replace(rank, new Storage.Folder());
    }

    /** Nobody gets an answer about a rank's logs until they have moved. */
    void loseLogs(int rank) {
        gone.add(job.storage.folder(rank));
    }

    /** Seals a rank's copy, and makes it the original. */
    void adopt(int rank, int nextIncarnation, long agreed) {
        lowestIncarnation[rank] = nextIncarnation;
        Adoption.complete(quiet(copies), rank, job.plan.limits(), agreed);
        job.storage.replace(rank, copies.folder(rank));
        loseCopy(rank);
    }

    Mirror.Line lineFor(SimProcess process) {
        return new CopyLine(process);
    }

    LogQueries askerFor(SimProcess process) {
        IdentityHashMap<Storage.Folder, LogQueryHandler> sessions = new IdentityHashMap<>();
        return (peer, question, answer) -> {
            travel(process, Step.SEND);
            process.fiber.awaitWhile(() -> gone.contains(process.link.places().folder(peer)));
            Storage places = process.link.places();
            try {
                ByteArrayOutputStream asked = new ByteArrayOutputStream();
                ByteArrayOutputStream answered = new ByteArrayOutputStream();
                question.run(new DataOutputStream(asked));
                sessions.computeIfAbsent(places.folder(peer), folder -> {
                            OpenLogs logs = new OpenLogs(() -> new SimDisk(places, job.scheduler, process.fiber::step));
                            return new LogQueryHandler(logs, logs);
                        })
                        .answer(input(asked.toByteArray()), new DataOutputStream(answered));
                answer.run(input(answered.toByteArray()));
                job.tally.count("questions to other hosts");
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
    }

    private void travel(SimProcess process, Step step) {
        process.fiber.step(step);
        if (job.dice.nextInt(4) == 0) {
            process.fiber.stallUntil(job.scheduler.ticks() + job.scheduler.delay());
            process.fiber.pass();
        }
    }

    /** A keeper's own steps are no part of the job: if it dies, its copies go with it. */
    private SimDisk quiet(Storage storage) {
        return new SimDisk(storage, job.scheduler, step -> {});
    }

    private static DataInputStream input(byte[] bytes) {
        return new DataInputStream(new ByteArrayInputStream(bytes));
    }

    private final class CopyLine implements Mirror.Line {
        private final SimProcess process;
        private final ByteArrayOutputStream batch = new ByteArrayOutputStream();
        private Storage.Folder folder;
        private Replica replica;
        private DataInput description;

        CopyLine(SimProcess process) {
            this.process = process;
        }

        @Override
        public boolean connect() throws IOException {
            if (isConnected()) {
                return false;
            }
            travel(process, Step.SEND);
            process.fiber.awaitWhile(() -> process.incarnation < lowestIncarnation[process.rank]);
            folder = copies.folder(process.rank);
            replica = new Replica(quiet(copies.snapshot()), process.rank, job.plan.limits());
            batch.reset();
            replica.describe(out());
            description = input(batch.toByteArray());
            batch.reset();
            return true;
        }

        @Override
        public DataInput in() {
            return description;
        }

        @Override
        public DataOutput out() {
            return new DataOutputStream(batch);
        }

        /** Now and then the connection breaks, part way through the batch or after it. */
        @Override
        public void confirm() throws IOException {
            travel(process, Step.SEND);
            if (!isConnected()) {
                throw new IOException("the copy is sealed or lost");
            }
            byte[] bytes = batch.toByteArray();
            batch.reset();
            boolean breaks = job.dice.nextInt(40) == 0;
            replica.apply(input(
                    breaks && job.dice.nextBoolean() ? Arrays.copyOf(bytes, job.dice.nextInt(bytes.length)) : bytes));
            job.tally.count("batches copied");
            travel(process, Step.POLL);
            if (breaks) {
                throw new IOException("the answer is lost");
            }
        }

        @Override
        public void drop() {
            folder = null;
        }

        @SuppressWarnings("ReferenceEquality")
        private boolean isConnected() {
            return folder == copies.folder(process.rank);
        }
    }
}
