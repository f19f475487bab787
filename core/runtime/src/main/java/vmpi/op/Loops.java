package vmpi.op;

/** The inner loops of the predefined operators. Each type needs its own, and each is simple enough to vectorise. */
final class Loops {
    private Loops() {}

    /** Stores {@code left op right} in {@code right}. Both are arrays of the same type. */
    static void run(Builtin operator, Object left, Object right, int from, int to) {
        if (to - from < ShortLoops.LIMIT) {
            ShortLoops.run(operator, left, right, from, to);
        } else if (left instanceof double[] a) {
            doubles(operator, a, (double[]) right, from, to);
        } else if (left instanceof int[] a) {
            ints(operator, a, (int[]) right, from, to);
        } else if (left instanceof long[] a) {
            longs(operator, a, (long[]) right, from, to);
        } else {
            floats(operator, (float[]) left, (float[]) right, from, to);
        }
    }

    private static void doubles(Builtin operator, double[] a, double[] b, int from, int to) {
        switch (operator) {
            case MAX -> {
                for (int i = from; i < to; i++) {
                    b[i] = Math.max(a[i], b[i]);
                }
            }
            case MIN -> {
                for (int i = from; i < to; i++) {
                    b[i] = Math.min(a[i], b[i]);
                }
            }
            case SUM -> {
                for (int i = from; i < to; i++) {
                    b[i] = a[i] + b[i];
                }
            }
            case PROD -> {
                for (int i = from; i < to; i++) {
                    b[i] = a[i] * b[i];
                }
            }
            default -> throw new IllegalArgumentException(operator + " on doubles");
        }
    }

    private static void floats(Builtin operator, float[] a, float[] b, int from, int to) {
        switch (operator) {
            case MAX -> {
                for (int i = from; i < to; i++) {
                    b[i] = Math.max(a[i], b[i]);
                }
            }
            case MIN -> {
                for (int i = from; i < to; i++) {
                    b[i] = Math.min(a[i], b[i]);
                }
            }
            case SUM -> {
                for (int i = from; i < to; i++) {
                    b[i] = a[i] + b[i];
                }
            }
            case PROD -> {
                for (int i = from; i < to; i++) {
                    b[i] = a[i] * b[i];
                }
            }
            default -> throw new IllegalArgumentException(operator + " on floats");
        }
    }

    private static void ints(Builtin operator, int[] a, int[] b, int from, int to) {
        switch (operator) {
            case MAX -> {
                for (int i = from; i < to; i++) {
                    b[i] = Math.max(a[i], b[i]);
                }
            }
            case MIN -> {
                for (int i = from; i < to; i++) {
                    b[i] = Math.min(a[i], b[i]);
                }
            }
            case SUM -> {
                for (int i = from; i < to; i++) {
                    b[i] = a[i] + b[i];
                }
            }
            case PROD -> {
                for (int i = from; i < to; i++) {
                    b[i] = a[i] * b[i];
                }
            }
            case BAND -> {
                for (int i = from; i < to; i++) {
                    b[i] = a[i] & b[i];
                }
            }
            case BOR -> {
                for (int i = from; i < to; i++) {
                    b[i] = a[i] | b[i];
                }
            }
            case BXOR -> {
                for (int i = from; i < to; i++) {
                    b[i] = a[i] ^ b[i];
                }
            }
            default -> {
                for (int i = from; i < to; i++) {
                    b[i] = logical(operator, a[i] != 0, b[i] != 0);
                }
            }
        }
    }

    private static void longs(Builtin operator, long[] a, long[] b, int from, int to) {
        switch (operator) {
            case MAX -> {
                for (int i = from; i < to; i++) {
                    b[i] = Math.max(a[i], b[i]);
                }
            }
            case MIN -> {
                for (int i = from; i < to; i++) {
                    b[i] = Math.min(a[i], b[i]);
                }
            }
            case SUM -> {
                for (int i = from; i < to; i++) {
                    b[i] = a[i] + b[i];
                }
            }
            case PROD -> {
                for (int i = from; i < to; i++) {
                    b[i] = a[i] * b[i];
                }
            }
            case BAND -> {
                for (int i = from; i < to; i++) {
                    b[i] = a[i] & b[i];
                }
            }
            case BOR -> {
                for (int i = from; i < to; i++) {
                    b[i] = a[i] | b[i];
                }
            }
            case BXOR -> {
                for (int i = from; i < to; i++) {
                    b[i] = a[i] ^ b[i];
                }
            }
            default -> {
                for (int i = from; i < to; i++) {
                    b[i] = logical(operator, a[i] != 0, b[i] != 0);
                }
            }
        }
    }

    static int logical(Builtin operator, boolean a, boolean b) {
        boolean result = switch (operator) {
            case LAND -> a && b;
            case LOR -> a || b;
            case LXOR -> a != b;
            default -> throw new IllegalArgumentException(operator + " on integers");
        };
        return result ? 1 : 0;
    }
}
