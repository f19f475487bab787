package programs;

import java.time.Clock;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import mpi.MPI;
import mpi.MPIException;

/** Sends and prints what it gets from each of the JDK's clocks and generators, in each way of asking. */
@SuppressWarnings({"JavaUtilDate", "JavaTimeDefaultTimeZone"})
public final class Dice {
    private static final long AT_LOAD = System.nanoTime() ^ new Random().nextLong();

    private static final class Loaded extends Random {
        private static final long serialVersionUID = 1;
    }

    private Dice() {}

    public static void main(String[] args) throws Exception {
        long beforeInit = System.currentTimeMillis() ^ UUID.randomUUID().hashCode();
        MPI.Init(args);
        int rank = MPI.COMM_WORLD.getRank();
        Transcript out = Transcript.onEveryRank(rank);
        ExecutorService pool = Executors.newFixedThreadPool(2);
        out.line("first " + new Random().nextLong());
        for (int round = 0; round < 20; round++) {
            long[] values = Stream.of(LongStream.of(AT_LOAD, beforeInit), clocks(), generators(), workers(pool))
                    .flatMapToLong(stream -> stream)
                    .toArray();
            out.line(Arrays.toString(values));
            MPI.COMM_WORLD.allReduce(values, values.length, MPI.LONG, MPI.BXOR);
        }
        pool.shutdown();
        MPI.Finalize();
        out.ok();
    }

    private static LongStream clocks() throws MPIException {
        LongSupplier nanos = System::nanoTime;
        Supplier<Date> date = Date::new;
        Supplier<Instant> instant = Instant::now;
        long spins = 0;
        for (long until = System.nanoTime() + 2_000_000; System.nanoTime() < until; ) {
            spins++;
        }
        return LongStream.of(
                spins,
                nanos.getAsLong(),
                System.currentTimeMillis(),
                new Date().getTime(),
                date.get().getTime(),
                instant.get().hashCode(),
                LocalDateTime.now().hashCode(),
                ZonedDateTime.now(ZoneOffset.UTC).hashCode(),
                Clock.systemUTC().millis(),
                Calendar.getInstance().getTimeInMillis(),
                Double.doubleToLongBits(MPI.wtime()));
    }

    private static LongStream generators() {
        DoubleSupplier random = Math::random;
        Supplier<Random> maker = Random::new;
        Supplier<UUID> uuid = UUID::randomUUID;
        List<Integer> deck = new ArrayList<>(IntStream.range(0, 20).boxed().toList());
        Collections.shuffle(deck);
        Consumer<List<Integer>> shuffle = Collections::shuffle;
        shuffle.accept(deck);
        return LongStream.of(
                new Random().nextLong(),
                maker.get().nextLong(),
                new Loaded().nextLong(),
                new SplittableRandom().nextLong(),
                RandomGenerator.SplittableGenerator.of("L64X128MixRandom").nextLong(),
                ThreadLocalRandom.current().nextLong(),
                ThreadLocalRandom.current().ints(5, 0, 1000).sum(),
                Double.doubleToLongBits(ThreadLocalRandom.current().nextGaussian()),
                Double.doubleToLongBits(Math.random()),
                Double.doubleToLongBits(random.getAsDouble()),
                deck.hashCode(),
                uuid.get().hashCode());
    }

    private static LongStream workers(ExecutorService pool) throws InterruptedException, ExecutionException {
        long[] results = new long[5];
        Callable<Long> task =
                () -> ThreadLocalRandom.current().nextLong() ^ new Random().nextLong() ^ System.nanoTime();
        Thread thread = new Thread(() -> results[0] = new Random().nextLong() ^ System.nanoTime());
        thread.start();
        List<Future<Long>> futures = pool.invokeAll(Collections.nCopies(results.length - 1, task));
        for (int i = 1; i < results.length; i++) {
            results[i] = futures.get(i - 1).get();
        }
        thread.join();
        return LongStream.of(results);
    }
}
