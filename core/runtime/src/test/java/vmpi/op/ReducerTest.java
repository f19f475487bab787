package vmpi.op;

import static org.assertj.core.api.Assertions.assertThat;
import static vmpi.comm.Worlds.assertFails;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Map;
import java.util.Random;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import vmpi.datatype.Basic;
import vmpi.datatype.Packing;
import vmpi.datatype.TypeBuilder;
import vmpi.datatype.TypeMap;
import vmpi.error.ErrorClass;
import vmpi.memory.Region;

class ReducerTest {
    /** More than one chunk of any type. */
    private static final int COUNT = 1500;

    private static final Map<Builtin, LongBinaryOperator> MODEL = Map.of(
            Builtin.MAX,
            Math::max,
            Builtin.MIN,
            Math::min,
            Builtin.SUM,
            Long::sum,
            Builtin.PROD,
            (a, b) -> a * b,
            Builtin.BAND,
            (a, b) -> a & b,
            Builtin.BOR,
            (a, b) -> a | b,
            Builtin.BXOR,
            (a, b) -> a ^ b,
            Builtin.LAND,
            (a, b) -> a != 0 && b != 0 ? 1 : 0,
            Builtin.LOR,
            (a, b) -> a != 0 || b != 0 ? 1 : 0,
            Builtin.LXOR,
            (a, b) -> (a != 0) != (b != 0) ? 1 : 0);

    private final Reducer reducer = new Reducer();

    @ParameterizedTest
    @EnumSource(names = {"BYTE", "CHAR", "SHORT", "INT", "LONG", "FLOAT", "DOUBLE"})
    void everyOperatorAgreesWithTheModelInArraysAndAtOddAddresses(Basic basic) {
        Random random = new Random(basic.bytes());
        boolean real = basic == Basic.FLOAT || basic == Basic.DOUBLE;
        for (Builtin operator :
                real ? EnumSet.range(Builtin.MAX, Builtin.PROD) : EnumSet.range(Builtin.MAX, Builtin.BXOR)) {
            long[] left = random.longs(COUNT, -3, 4).toArray();
            long[] right = random.longs(COUNT, -3, 4).toArray();
            long[] expected = IntStream.range(0, COUNT)
                    .mapToLong(i -> MODEL.get(operator).applyAsLong(stored(basic, left[i]), stored(basic, right[i])))
                    .map(value -> stored(basic, value))
                    .toArray();
            Object inArray = array(basic, right);
            Region odd = Region.of(ByteBuffer.allocateDirect(COUNT * basic.bytes() + 1))
                    .narrow(1, (long) COUNT * basic.bytes());
            Region.of(inArray).copyTo(0, odd, 0, odd.length());

            reducer.reduceLocal(array(basic, left), inArray, COUNT, basic.newType(), operator);
            reducer.reduceLocal(array(basic, left), odd, COUNT, basic.newType(), operator);

            assertThat(values(basic, inArray)).as("%s", operator).isEqualTo(expected);
            odd.copyTo(0, Region.of(inArray), 0, odd.length());
            assertThat(values(basic, inArray))
                    .as("%s at an odd address", operator)
                    .isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"BYTE", "CHAR", "SHORT", "INT", "LONG", "FLOAT", "DOUBLE"})
    void itemsComeOutTheSameOneByOneAsAllAtOnce(Basic basic) {
        Random random = new Random(basic.bytes());
        boolean real = basic == Basic.FLOAT || basic == Basic.DOUBLE;
        int bytes = COUNT * basic.bytes();
        for (Builtin operator : EnumSet.range(Builtin.MAX, real ? Builtin.PROD : Builtin.BXOR)) {
            Object left = randomBits(basic, random);
            Object atOnce = randomBits(basic, random);
            Object oneByOne = Packing.newArray(basic.value(), bytes);
            System.arraycopy(atOnce, 0, oneByOne, 0, COUNT);

            reducer.apply(operator, basic.newType(), Region.of(left), Region.of(atOnce));
            for (int at = 0; at < bytes; at += basic.bytes()) {
                reducer.apply(
                        operator,
                        basic.newType(),
                        Region.of(left).narrow(at, basic.bytes()),
                        Region.of(oneByOne).narrow(at, basic.bytes()));
            }

            assertThat(oneByOne).as("%s", operator).isEqualTo(atOnce);
        }
    }

    @Test
    void locatingBreaksTiesByTheLowerIndex() {
        int[] pairs = {5, 1, 5, 9, -2, 0};
        reducer.reduceLocal(new int[] {5, 4, 5, 4, 3, 4}, pairs, 3, Basic.INT2.newType(), Builtin.MAXLOC);
        assertThat(pairs).containsExactly(5, 1, 5, 4, 3, 4);

        ByteBuffer least = pair(-0.5, 7);
        reducer.reduceLocal(pair(-1.5, 8), least, 1, Basic.DOUBLE_INT.newType(), Builtin.MINLOC);
        assertThat(least).isEqualTo(pair(-1.5, 8));
    }

    @Test
    void complexNumbersMultiply() {
        float[] product = {3, 4};
        reducer.reduceLocal(new float[] {1, 2}, product, 1, Basic.FLOAT_COMPLEX.newType(), Builtin.PROD);
        assertThat(product).containsExactly(-5, 10);
    }

    @Test
    void anOperatorThatIsNotDefinedOnTheTypeIsRefused() {
        TypeMap mixed =
                TypeBuilder.struct(new int[] {1, 1}, new int[] {0, 8}, new TypeMap[] {TypeMap.INT, TypeMap.LONG});

        assertFails(ErrorClass.OP, "BAND is not defined on DOUBLE", () -> Builtin.BAND.check(Basic.DOUBLE.newType()));
        assertFails(ErrorClass.OP, "SUM is not defined on BOOLEAN", () -> Builtin.SUM.check(Basic.BOOLEAN.newType()));
        assertFails(ErrorClass.OP, "mixes", () -> Builtin.SUM.check(mixed.commit()));
        assertFails(ErrorClass.OP, "window", () -> Builtin.REPLACE.check(TypeMap.INT));
    }

    private static ByteBuffer pair(double value, int index) {
        return ByteBuffer.allocate(16)
                .order(ByteOrder.nativeOrder())
                .putDouble(0, value)
                .putInt(8, index);
    }

    /** About a quarter of the items are 0. */
    private static Object randomBits(Basic basic, Random random) {
        byte[] bits = new byte[COUNT * basic.bytes()];
        random.nextBytes(bits);
        random.ints(COUNT / 4, 0, COUNT)
                .forEach(item -> Arrays.fill(bits, item * basic.bytes(), (item + 1) * basic.bytes(), (byte) 0));
        Object array = Packing.newArray(basic.value(), bits.length);
        Region.of(bits).copyTo(0, Region.of(array), 0, bits.length);
        return array;
    }

    /** What a value becomes in the type. */
    private static long stored(Basic basic, long value) {
        return basic == Basic.BYTE ? value & 0xff : basic == Basic.CHAR ? value & 0xffff : value;
    }

    private static Object array(Basic basic, long[] values) {
        Object array = Packing.newArray(basic.value(), (long) values.length * basic.bytes());
        for (int i = 0; i < values.length; i++) {
            if (array instanceof char[] chars) {
                chars[i] = (char) values[i];
            } else {
                Array.setByte(array, i, (byte) values[i]);
            }
        }
        return array;
    }

    private static long[] values(Basic basic, Object array) {
        return IntStream.range(0, COUNT)
                .mapToLong(i -> stored(basic, (long) Array.getDouble(array, i)))
                .toArray();
    }
}
