package vmpi.op;

/**
 * What {@link Loops} does, for a few items. The JIT shapes a loop by the lengths that it has seen, so one that had served a
 * program's single numbers would take twice as long over its arrays.
 */
final class ShortLoops {
    /** It is for fewer items than this. */
    static final int LIMIT = 16;

    private ShortLoops() {}

    static void run(Builtin operator, Object left, Object right, int from, int to) {
        for (int i = from; i < to; i++) {
            if (left instanceof double[] a && right instanceof double[] b) {
                b[i] = real(operator, a[i], b[i]);
            } else if (left instanceof int[] a && right instanceof int[] b) {
                b[i] = (int) whole(operator, a[i], b[i]);
            } else if (left instanceof long[] a && right instanceof long[] b) {
                b[i] = whole(operator, a[i], b[i]);
            } else {
                // A double has over twice a float's digits, so rounding twice gives what rounding once would.
                ((float[]) right)[i] = (float) real(operator, ((float[]) left)[i], ((float[]) right)[i]);
            }
        }
    }

    private static double real(Builtin operator, double a, double b) {
        return switch (operator) {
            case MAX -> Math.max(a, b);
            case MIN -> Math.min(a, b);
            case SUM -> a + b;
            case PROD -> a * b;
            default -> throw new IllegalArgumentException(operator + " on floating-point numbers");
        };
    }

    private static long whole(Builtin operator, long a, long b) {
        return switch (operator) {
            case MAX -> Math.max(a, b);
            case MIN -> Math.min(a, b);
            case SUM -> a + b;
            case PROD -> a * b;
            case BAND -> a & b;
            case BOR -> a | b;
            case BXOR -> a ^ b;
            default -> Loops.logical(operator, a != 0, b != 0);
        };
    }
}
