package vmpi.vprotocol.image.jdk;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;
import org.agrona.UnsafeApi;
import vmpi.memory.Region;
import vmpi.vprotocol.image.heap.Adapter;
import vmpi.vprotocol.image.heap.Recipe;
import vmpi.vprotocol.image.jvm.Jvm;
import vmpi.vprotocol.image.jvm.Mismatch;
import vmpi.vprotocol.image.jvm.Obstacle;

/**
 * For deflaters and inflaters, and so for gzip and zip streams. Their state is zlib's, outside the heap, and only a copy of
 * it goes on to give the very same bytes. It is copied into that of a new one, whose pointers stay. The offsets are those
 * of zlib 1.2.11 to 1.3 on a 64-bit system; with any other layout the checks fail, and the save is postponed.
 */
final class ZlibAdapters {
    /** In {@code z_stream}: the state, and {@code total_in}, {@code total_out}, {@code data_type} and {@code adler}. */
    private static final int STATE = 56;

    private static final int[] COUNTS = {16, 40, 88, 96};
    private static final int WINDOW_BYTES = 1 << 15;

    private ZlibAdapters() {}

    static void addTo(Map<String, Adapter> adapters) {
        new Deflaters().addTo(adapters);
        new Inflaters().addTo(adapters);
    }

    private static long word(long address) {
        return UnsafeApi.getLong(address);
    }

    private static byte[] read(long address, int length) {
        byte[] bytes = new byte[length];
        Region.of(bytes).write(0, null, address, length);
        return bytes;
    }

    private static void write(byte[] bytes, long address) {
        Region.of(bytes).read(0, null, address, bytes.length);
    }

    /** The recipe is empty if the object has been ended. */
    private abstract static class Streams extends Without {
        private final int stateBytes;

        Streams(String owner, int stateBytes) {
            super(owner, "zsRef");
            this.stateBytes = stateBytes;
        }

        abstract Object fresh();

        abstract boolean isUnderstood(long state);

        /** The offsets of the pointers in a new state. */
        abstract List<Integer> pointers(long state);

        /** What the state points to. */
        abstract List<?> describe(long state);

        abstract void restore(long state, Recipe recipe);

        @Override
        public final List<?> recipeOf(Object object) {
            long stream = streamOf(object);
            Obstacle.require(!Jvm.isOfProgram(object.getClass()), "it holds a deflater or inflater of its own class");
            if (stream == 0) {
                return List.of();
            }
            long state = word(stream + STATE);
            Obstacle.require(word(state) == stream && isUnderstood(state), "vmpi does not know this JDK's zlib");
            List<Long> counts =
                    Arrays.stream(COUNTS).mapToObj(at -> word(stream + at)).toList();
            return List.of(counts, read(state, stateBytes), describe(state));
        }

        @Override
        public final Object make(Class<?> type, Recipe recipe) {
            Object made = fresh();
            if (!recipe.hasMore()) {
                Jvm.call(type, made, "end");
                return made;
            }
            long stream = streamOf(made);
            long state = word(stream + STATE);
            if (word(state) != stream || !isUnderstood(state)) {
                throw new Mismatch("this host has another kind of zlib");
            }
            Recipe counts = recipe.list();
            Arrays.stream(COUNTS).forEach(at -> UnsafeApi.putLong(stream + at, counts.number()));
            ByteBuffer saved = ByteBuffer.wrap(recipe.bytes()).order(ByteOrder.nativeOrder());
            pointers(state).forEach(at -> saved.putLong(at, word(state + at)));
            write(saved.array(), state);
            restore(state, recipe.list());
            return made;
        }

        private static long streamOf(Object object) {
            return (Long) Jvm.get(Jvm.get(object, "zsRef"), "address");
        }
    }

    private static final class Deflaters extends Streams {
        private static final int PENDING = 16;
        private static final int PENDING_OUT = 32;
        private static final int BLOCK_BYTES = 2 * WINDOW_BYTES;

        /** {@code pending_buf}, {@code window}, {@code prev} and {@code head}. */
        private static final List<Integer> BLOCKS = List.of(PENDING, 96, 112, 120);

        /** The stream, the gzip header, the three trees with their static halves, and the buffer of symbols. */
        private static final List<Integer> FIXED = List.of(0, 56, 2904, 2920, 2928, 2944, 2952, 2968, 5888);

        /** A pointer up to zlib 1.2.11, and a small number since. */
        private static final int DISTANCES = 5904;

        Deflaters() {
            super("java.util.zip.Deflater", 5952);
        }

        @Override
        Object fresh() {
            return new Deflater();
        }

        /** The sizes of the blocks, the first tree, and the size of the buffer of symbols. */
        @Override
        boolean isUnderstood(long state) {
            return word(state + 24) == BLOCK_BYTES
                    && UnsafeApi.getInt(state + 80) == WINDOW_BYTES
                    && word(state + 104) == BLOCK_BYTES
                    && UnsafeApi.getInt(state + 132) == WINDOW_BYTES
                    && word(state + 2904) == state + 212
                    && UnsafeApi.getInt(state + 5896) == BLOCK_BYTES / 4;
        }

        @Override
        List<Integer> pointers(long state) {
            List<Integer> all = new ArrayList<>(FIXED);
            all.addAll(BLOCKS);
            if (hasDistances(state)) {
                all.add(DISTANCES);
            }
            return all;
        }

        @Override
        List<?> describe(long state) {
            return List.of(
                    hasDistances(state),
                    word(state + PENDING_OUT) - word(state + PENDING),
                    BLOCKS.stream()
                            .map(at -> read(word(state + at), BLOCK_BYTES))
                            .toList());
        }

        @Override
        void restore(long state, Recipe recipe) {
            if (recipe.flag() != hasDistances(state)) {
                throw new Mismatch("this host has another version of zlib");
            }
            UnsafeApi.putLong(state + PENDING_OUT, word(state + PENDING) + recipe.number());
            Recipe blocks = recipe.list();
            BLOCKS.forEach(at -> write(blocks.bytes(), word(state + at)));
        }

        private static boolean hasDistances(long state) {
            return Long.compareUnsigned(word(state + DISTANCES) - word(state + PENDING), BLOCK_BYTES) < 0;
        }
    }

    private static final class Inflaters extends Streams {
        private static final int BYTES = 7160;
        private static final int WINDOW = 72;
        private static final int FIRST_MODE = 16180;

        /** {@code lencode}, {@code distcode} and {@code next}. Each points into the state, or at one of zlib's fixed tables. */
        private static final List<Integer> TABLES = List.of(104, 112, 144);

        private static final long FIXED_TABLE = -1;

        /** The start of a block with fixed codes. After it an inflater has a window, and points at the fixed tables. */
        private static final byte[] ONE_LETTER = {0x4A, 0x04, 0x00};

        Inflaters() {
            super("java.util.zip.Inflater", BYTES);
        }

        @Override
        Object fresh() {
            Inflater inflater = new Inflater(true);
            inflater.setInput(ONE_LETTER);
            try {
                inflater.inflate(new byte[1]);
            } catch (DataFormatException e) {
                throw new IllegalStateException(e);
            }
            return inflater;
        }

        /** The mode, the window's bits, and {@code sane}. */
        @Override
        boolean isUnderstood(long state) {
            return Integer.compareUnsigned(UnsafeApi.getInt(state + 8) - FIRST_MODE, 32) < 0
                    && 1 << UnsafeApi.getInt(state + 56) == WINDOW_BYTES
                    && UnsafeApi.getInt(state + 7144) == 1;
        }

        @Override
        List<Integer> pointers(long state) {
            return Stream.concat(Stream.of(0, 48, WINDOW), TABLES.stream()).toList();
        }

        @Override
        List<?> describe(long state) {
            long window = word(state + WINDOW);
            return List.of(
                    read(window, window == 0 ? 0 : WINDOW_BYTES),
                    TABLES.stream()
                            .map(at -> word(state + at) - state)
                            .map(offset -> offset >= 0 && offset < BYTES ? offset : FIXED_TABLE)
                            .toList());
        }

        @Override
        void restore(long state, Recipe recipe) {
            write(recipe.bytes(), word(state + WINDOW));
            Recipe offsets = recipe.list();
            for (int at : TABLES) {
                long offset = offsets.number();
                if (offset != FIXED_TABLE) {
                    UnsafeApi.putLong(state + at, state + offset);
                }
            }
        }
    }
}
