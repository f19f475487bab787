package programs.images;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import mpi.MPI;
import mpi.MPIException;

/** Calls MPI from all kinds of frames. Argument: rounds. */
public final class Acrobat {
    private interface Walker {
        default long walk(long from) throws MPIException {
            return from + sum(from) * 3;
        }
    }

    private record Box(long value, String label) {}

    private static class Base implements Walker {
        long climb(int height) throws MPIException {
            return sum(height);
        }
    }

    private static final class Built extends Base {
        private final long early;
        private final double late;
        private final String name;

        Built(long seed) throws MPIException {
            early = seed;
            late = sum(seed) / 4.0;
            name = "built" + early;
        }

        @Override
        synchronized long climb(int height) throws MPIException {
            long first = super.climb(height);
            return first + super.climb(height + 1) + (Thread.holdsLock(this) ? 1 : 0);
        }
    }

    private static final Object OUTER = new Object();

    private Acrobat() {}

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        for (int round = 1; round <= Integer.parseInt(args[0]); round++) {
            Built built = new Built(round);
            List<Object> shown = List.of(
                    built.name + " " + built.late,
                    built.climb(round) + built.walk(round),
                    new Box(sum(round), new String(new StringBuilder("x").append(new Box(sum(2), "inner")))),
                    widths((byte) -round, 'c', (short) 300, 0.25f * round, round % 2 == 0),
                    locked(round),
                    unwinding(round),
                    catching(round),
                    reflecting(round),
                    throughTheJdk(round),
                    recursive(round % 3, 1.5),
                    whereAmI());
            if (MPI.COMM_WORLD.getRank() == 0) {
                // A line that is begun before a call, and ended after it.
                System.out.print(round + ": ");
                sum(0);
                System.out.println(shown);
            } else {
                sum(0);
            }
        }
        MPI.Finalize();
    }

    static long sum(long value) throws MPIException {
        long[] all = {value};
        MPI.COMM_WORLD.allReduce(all, 1, MPI.LONG, MPI.SUM);
        return all[0];
    }

    private static long quietSum(long value) {
        try {
            return sum(value);
        } catch (MPIException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String widths(byte tiny, char letter, short small, float share, boolean flag) throws MPIException {
        double[] absent = flag ? null : new double[] {1};
        double mixed = share * (-3e18 + (small - 0.5 * sum(tiny)));
        return tiny + " " + letter + small + share + flag + mixed + Arrays.toString(absent);
    }

    private static String locked(int round) throws MPIException {
        StringBuilder inner = new StringBuilder();
        for (int i = 0; i < 2; i++) {
            synchronized (OUTER) {
                long before = (long) round + i;
                synchronized (inner) {
                    inner.append(sum(before)).append(Thread.holdsLock(OUTER)).append(Thread.holdsLock(inner));
                }
            }
        }
        long afterwards = sum(round);
        return inner.append(afterwards).append(Thread.holdsLock(OUTER)).toString();
    }

    private static String unwinding(int round) throws MPIException {
        StringBuilder trail = new StringBuilder();
        try {
            try {
                trail.append(10 / (sum(round) - 2 * sum(round) / 2));
            } finally {
                trail.append("finally ").append(sum(1));
            }
        } catch (ArithmeticException e) {
            trail.append(" caught ")
                    .append(
                            switch ((int) sum(round) % 3) {
                                case 0 -> "none";
                                default -> e.getClass().getSimpleName();
                            });
        }
        return trail.toString();
    }

    /** Each handler lies in a frame that is resumed, around the call that throws. */
    private static String catching(int round) {
        StringBuilder trail = new StringBuilder();
        String onlyForTheHandler = "handler " + round;
        try (AutoCloseable unused = () -> trail.append("closed ")) {
            synchronized (OUTER) {
                try {
                    trail.append(new Box(fail(round), "never"));
                } catch (IllegalStateException other) {
                    trail.append("wrong ");
                } finally {
                    trail.append("finally ");
                }
            }
        } catch (Exception e) {
            trail.append(onlyForTheHandler).append(e).append(Thread.holdsLock(OUTER));
        }
        return trail.toString();
    }

    private static String reflecting(int round) {
        StringBuilder trail = new StringBuilder();
        try {
            trail.append(Acrobat.class.getDeclaredMethod("sum", long.class).invoke(null, round));
            for (Method method : Acrobat.class.getDeclaredMethods()) {
                trail.append(method.getName().equals("sum") ? " one sum " : "");
            }
            trail.append(Acrobat.class.getDeclaredMethod("fail", long.class).invoke(null, round));
        } catch (ReflectiveOperationException e) {
            trail.append(e).append(e.getCause());
        }
        return trail.toString();
    }

    static long fail(long value) throws MPIException {
        throw new IllegalArgumentException("sum " + sum(value));
    }

    private static String throughTheJdk(int round) {
        List<Long> values = new ArrayList<>(List.of(3L, (long) round));
        long[] total = {0};
        values.forEach(value -> total[0] += quietSum(value));
        values.sort(Comparator.comparingLong(value -> quietSum(-value)));
        Map<Long, Long> cache = new HashMap<>();
        return total[0] + " " + values + cache.computeIfAbsent(5L, Acrobat::quietSum)
                + values.stream().map(Acrobat::quietSum).limit(1).toList();
    }

    private static double recursive(int depth, double scale) throws MPIException {
        return depth == 0 ? sum(7) : scale * recursive(depth - 1, scale + 1) + depth;
    }

    private static String whereAmI() throws MPIException {
        sum(0);
        return Arrays.toString(new Throwable().getStackTrace());
    }
}
