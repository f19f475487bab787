package vmpi.mpj;

import java.lang.reflect.Array;
import vmpi.datatype.Packing;
import vmpi.error.ErrorClass;
import vmpi.memory.Element;
import vmpi.memory.Region;
import vmpi.op.Builtin;
import vmpi.op.Operator;
import vmpi.op.UserOperator;

/** An operator of mpiJava's, bound to a datatype. */
public interface Combiner {
    /** Stores {@code in op inOut} in {@code inOut}. Both are arrays that hold {@code count} items from index 0. */
    interface Function {
        void call(Object in, Object inOut, int count);
    }

    /** The operator for primitive items. */
    Operator operator();

    /** The function for items that are objects. */
    Function onObjects();

    record Own(Function onObjects, boolean commutes, Kind kind) implements Combiner {
        @Override
        public Operator operator() {
            Element element = kind.element().base();
            return new UserOperator(
                    (in, inOut, count) -> {
                        Object right = Packing.toArray(inOut, element);
                        onObjects.call(Packing.toArray(in, element), right, count);
                        Region.of(right).copyTo(0, Region.of(inOut), 0, inOut.capacity());
                    },
                    commutes);
        }
    }

    /** Differs from the runtime's in that bytes are signed, and an index has the type of its value. */
    record Predefined(Builtin builtin, ItemType type) implements Combiner {
        @Override
        public Operator operator() {
            if (builtin == Builtin.MAXLOC || builtin == Builtin.MINLOC) {
                if (type.size() % 2 != 0 || !type.map().isDense() || type.kind() == Kind.BOOLEAN) {
                    throw ErrorClass.OP.error(builtin + " needs a type of pairs, such as INT2");
                }
                return new Own(this::locate, true, type.kind()).operator();
            }
            boolean orders = builtin == Builtin.MAX || builtin == Builtin.MIN;
            return orders && type.kind() == Kind.BYTE ? new Own(this::order, true, Kind.BYTE).operator() : builtin;
        }

        @Override
        public Function onObjects() {
            throw ErrorClass.OP.error(builtin + " is not defined on OBJECT");
        }

        private void order(Object in, Object inOut, int unusedCount) {
            byte[] left = (byte[]) in;
            byte[] right = (byte[]) inOut;
            for (int i = 0; i < right.length; i++) {
                right[i] = (builtin == Builtin.MAX ? left[i] > right[i] : left[i] < right[i]) ? left[i] : right[i];
            }
        }

        private void locate(Object in, Object inOut, int count) {
            for (int at = type.lowerBound(); at < type.lowerBound() + count * type.size(); at += 2) {
                int better = builtin == Builtin.MAXLOC ? compare(in, inOut, at) : compare(inOut, in, at);
                if (better > 0 || (better == 0 && compare(in, inOut, at + 1) < 0)) {
                    System.arraycopy(in, at, inOut, at, 2);
                }
            }
        }

        private static int compare(Object first, Object second, int index) {
            return first instanceof long[] longs
                    ? Long.compare(longs[index], ((long[]) second)[index])
                    : Double.compare(Array.getDouble(first, index), Array.getDouble(second, index));
        }
    }
}
