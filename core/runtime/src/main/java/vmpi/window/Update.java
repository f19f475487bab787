package vmpi.window;

import vmpi.datatype.TypeMap;
import vmpi.memory.Region;
import vmpi.op.Builtin;
import vmpi.op.Reducer;

/** What an access does to the items that it addresses. */
final class Update {
    private Update() {}

    /** {@code old} is a packed copy of the items, which only a compare-and-swap needs. */
    static void apply(
            Command.Kind kind, Builtin operator, TypeMap type, Region data, Region items, Region old, Reducer reducer) {
        if (kind == Command.Kind.COMPARE_AND_SWAP) {
            if (sameBytes(old, new Region().wrap(data).narrow(old.length(), old.length()))) {
                data.copyTo(0, items, 0, items.length());
            }
        } else if (operator == Builtin.REPLACE) {
            data.copyTo(0, items, 0, data.length());
        } else if (operator != Builtin.NO_OP) {
            reducer.accumulate(operator, type, data, items);
        }
    }

    private static boolean sameBytes(Region first, Region second) {
        long[] values = new long[2];
        first.copyTo(0, Region.of(values), 0, first.length());
        second.copyTo(0, Region.of(values), Long.BYTES, second.length());
        return values[0] == values[1];
    }
}
