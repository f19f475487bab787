package vmpi.datatype;

import static org.assertj.core.api.Assertions.assertThat;
import static vmpi.comm.Worlds.assertFails;

import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import vmpi.error.ErrorClass;
import vmpi.memory.Region;

/** Compares random nested types with a model that lists the offset of every byte. */
class TypeMapTest {
    private static final int ORIGIN = 1 << 15;
    private static final List<Basic> DENSE = List.copyOf(EnumSet.range(Basic.BYTE, Basic.INT2));

    private record Model(TypeMap type, List<Long> offsets) {
        List<Long> repeated(long displacement, int count) {
            List<Long> all = new ArrayList<>();
            for (int i = 0; i < count; i++) {
                long item = displacement + i * type.extent();
                offsets.forEach(offset -> all.add(item + offset));
            }
            return all;
        }
    }

    @Test
    void anyPieceOfAnyTypeIsPackedAndUnpackedAsTheModelSays() {
        Random random = new Random(1);
        byte[] memory = new byte[2 * ORIGIN];
        random.nextBytes(memory);
        for (int round = 0; round < 3000; round++) {
            Model model = model(random, 3);
            TypeMap type = random.nextBoolean() ? model.type.commit() : TypeMap.decode(model.type.encode());
            int count = random.nextInt(4);
            List<Long> offsets = model.repeated(ORIGIN, count);
            int from = random.nextInt(offsets.size() + 1);
            byte[] piece = new byte[random.nextInt(offsets.size() - from + 1)];
            byte[] unpacked = new byte[memory.length];
            byte[] expected = new byte[memory.length];

            Access.READ.view(new Region(), memory, ORIGIN, count, type).copyTo(from, Region.of(piece), 0, piece.length);
            Region.of(piece)
                    .copyTo(0, Access.WRITE.view(new Region(), unpacked, ORIGIN, count, type), from, piece.length);

            for (int i = 0; i < piece.length; i++) {
                int offset = offsets.get(from + i).intValue();
                expected[offset] = memory[offset];
                assertThat(piece[i]).as("round %d", round).isEqualTo(memory[offset]);
            }
            assertThat(Arrays.mismatch(unpacked, expected))
                    .as("round %d", round)
                    .isEqualTo(-1);
        }
    }

    @Test
    void aViewNeverLeavesItsBuffer() {
        Random random = new Random(2);
        for (int round = 0; round < 3000; round++) {
            Model model = model(random, 3);
            TypeMap type = model.type.commit();
            List<Long> offsets = model.repeated(20, 3);
            byte[] buffer = new byte[random.nextInt(200)];
            long inside =
                    offsets.stream().takeWhile(offset -> offset < buffer.length).count();
            if (offsets.stream().anyMatch(offset -> offset < 0)) {
                assertFails(ErrorClass.BUFFER, "before", () -> Access.RECEIVE.view(new Region(), buffer, 20, 3, type));
                continue;
            }
            assertThat(Access.RECEIVE.view(new Region(), buffer, 20, 3, type).length())
                    .as("round %d", round)
                    .isEqualTo(inside);
            if (inside < offsets.size()) {
                assertFails(
                        ErrorClass.COUNT,
                        "holds " + buffer.length,
                        () -> Access.READ.view(new Region(), buffer, 20, 3, type));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"INT2, 8, 8", "SHORT_INT, 6, 8", "FLOAT_INT, 8, 8", "LONG_INT, 12, 16", "DOUBLE_INT, 12, 16"})
    void pairsArePaddedAsInC(Basic pair, int size, int extent) {
        assertThat(pair.newType()).extracting(TypeMap::size, TypeMap::extent).containsExactly((long) size, (long)
                extent);
    }

    @Test
    void explicitBoundsOutrankTheOthersAndAreNotPadded() {
        TypeMap resized = TypeMap.INT.resized(-3, 9);
        TypeMap struct =
                TypeBuilder.struct(new int[] {2, 1}, new int[] {0, 100}, new TypeMap[] {resized, TypeMap.LONG});

        assertThat(struct)
                .extracting(TypeMap::lowerBound, TypeMap::extent, TypeMap::trueExtent)
                .containsExactly(-3L, 18L, 108L);
    }

    @Test
    void elementsAreCountedThroughAPartialItem() {
        TypeMap struct =
                TypeBuilder.struct(new int[] {2, 1}, new int[] {0, 8}, new TypeMap[] {TypeMap.INT, TypeMap.LONG});

        assertThat(LongStream.of(0, 4, 6, 16, 24, 28).map(struct::elementsIn))
                .containsExactly(0L, 1L, -1L, 3L, 5L, -1L);
        assertThat(struct.bytesOfElements(5)).isEqualTo(24);
    }

    @Test
    void aTypeTooLargeForAnyMemoryIsRefused() {
        TypeMap huge = TypeBuilder.contiguous(Integer.MAX_VALUE, TypeMap.LONG).commit();

        assertFails(ErrorClass.COUNT, "more than any memory", () -> TypeBuilder.contiguous(Integer.MAX_VALUE, huge));
        assertFails(
                ErrorClass.COUNT,
                "more than any memory",
                () -> Access.READ.view(new Region(), new int[1], 1 << 30, huge));
    }

    @Test
    void aReadOnlyBufferIsNeverWritten() {
        IntBuffer frozen = IntBuffer.allocate(1).asReadOnlyBuffer();

        assertThat(Access.READ.view(new Region(), frozen, 1, TypeMap.INT).length())
                .isEqualTo(4);
        assertFails(ErrorClass.BUFFER, "read-only", () -> Access.RECEIVE.view(new Region(), frozen, 1, TypeMap.INT));
    }

    private static Model model(Random random, int depth) {
        if (depth == 0) {
            TypeMap type = DENSE.get(random.nextInt(DENSE.size())).newType();
            return new Model(type, LongStream.range(0, type.size()).boxed().toList());
        }
        Model old = model(random, random.nextInt(depth));
        int count = random.nextInt(4);
        int[] lengths = random.ints(count + 1, 0, 4).toArray();
        int[] places = random.ints(count + 1, -8, 40).toArray();
        List<Long> offsets = new ArrayList<>();
        switch (random.nextInt(5)) {
            case 0 -> {
                return new Model(TypeBuilder.contiguous(count, old.type), old.repeated(0, count));
            }
            case 1 -> {
                return new Model(old.type.resized(random.nextInt(9) - 4, places[0]), old.offsets);
            }
            case 2 -> {
                IntStream.range(0, count).forEach(i -> offsets.addAll(old.repeated((long) i * places[0], lengths[0])));
                return new Model(TypeBuilder.vector(count, lengths[0], places[0], old.type), offsets);
            }
            case 3 -> {
                IntStream.rangeClosed(0, count).forEach(i -> offsets.addAll(old.repeated(2L * places[i], lengths[i])));
                return new Model(TypeBuilder.indexed(lengths, places, 2, old.type), offsets);
            }
            default -> {
                TypeMap[] types = new TypeMap[lengths.length];
                for (int i = 0; i < types.length; i++) {
                    Model field = model(random, depth - 1);
                    types[i] = field.type;
                    offsets.addAll(field.repeated(places[i], lengths[i]));
                }
                return new Model(TypeBuilder.struct(lengths, places, types), offsets);
            }
        }
    }
}
