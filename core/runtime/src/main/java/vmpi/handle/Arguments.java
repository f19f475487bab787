package vmpi.handle;

import org.jspecify.annotations.Nullable;
import vmpi.error.ErrorClass;

/** Checks that many calls share. */
public final class Arguments {
    private Arguments() {}

    public static <T> T present(@Nullable T value, String what) {
        if (value == null) {
            throw ErrorClass.ARG.error(what + " must not be null");
        }
        return value;
    }

    /** Returns {@code values}, which may be longer than needed. */
    public static int[] atLeast(int @Nullable [] values, int needed, String what) {
        int[] given = present(values, what);
        requireLength(given.length, needed, what);
        return given;
    }

    public static void requireLength(int length, int needed, String what) {
        if (length < needed) {
            throw ErrorClass.ARG.error(what + " have " + length + " entries, and " + needed + " are needed");
        }
    }

    /** Returns {@code index} if it is from 0 to {@code size - 1}. */
    public static int below(int index, int size, ErrorClass errorClass, String what) {
        if (index < 0 || index >= size) {
            throw errorClass.error(what + " is " + index
                    + (size == 0 ? ", and there are none" : "; it must be from 0 to " + (size - 1)));
        }
        return index;
    }

    public static long notNegative(long value, ErrorClass errorClass, String what) {
        if (value < 0) {
            throw errorClass.error(what + " is " + value + "; it must not be negative");
        }
        return value;
    }
}
