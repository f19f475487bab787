package vmpi.vprotocol.image.jdk;

import java.lang.reflect.Field;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;
import vmpi.memory.Region;
import vmpi.vprotocol.capture.files.Mappings;
import vmpi.vprotocol.capture.hooks.RawMemory;
import vmpi.vprotocol.capture.jdk.FileHooks;
import vmpi.vprotocol.image.heap.Adapter;
import vmpi.vprotocol.image.heap.Recipe;
import vmpi.vprotocol.image.jvm.Jvm;
import vmpi.vprotocol.image.jvm.Obstacle;

/** For direct buffers, whose memory is allocated or mapped anew, and for vmpi's views of them. */
final class MemoryAdapters {
    private static final long ADDRESS = UnsafeApi.objectFieldOffset(Buffer.class, "address");

    private MemoryAdapters() {}

    static void addTo(Map<String, Adapter> adapters) {
        DirectBuffers buffers = new DirectBuffers();
        adapters.put("java.nio.DirectByteBuffer", buffers);
        for (String element : List.of("Char", "Short", "Int", "Long", "Float", "Double")) {
            for (String order : List.of("U", "S")) {
                adapters.put("java.nio.Direct" + element + "Buffer" + order, buffers);
            }
            for (String order : List.of("B", "L")) {
                adapters.put("java.nio.ByteBufferAs" + element + "Buffer" + order, buffers);
            }
        }
        adapters.put(Region.class.getName(), new Regions());
    }

    /** The buffer that has allocated the memory which this one shows; null if that is on the heap. */
    private static @Nullable Buffer ownerOf(Buffer buffer) {
        if (!buffer.isDirect()) {
            return null;
        }
        Object viewed = Jvm.find(buffer, buffer.getClass().getName().contains("BufferAs") ? "bb" : "att");
        Obstacle.require(Jvm.find(buffer, "segment") == null, "it holds a buffer over a memory segment");
        if (viewed instanceof Buffer other) {
            return ownerOf(other);
        }
        Obstacle.require(Jvm.find(buffer, "cleaner") != null, "it holds a buffer over native memory");
        return buffer;
    }

    private static boolean isMapped(Object owner) {
        return Jvm.find(owner, "fd") != null;
    }

    private static long addressOf(@Nullable Buffer buffer) {
        return buffer == null ? 0 : UnsafeApi.getLong(buffer, ADDRESS);
    }

    /** The state of a view is the buffer that owns its memory, and how far into that it begins. */
    @SuppressWarnings("ReferenceEquality")
    private static final class DirectBuffers implements Adapter {
        private static final int VIEW = -1;
        private static final int MAPPED = -2;
        private static final int PAGE_BYTES = 4096;

        @Override
        public List<?> recipeOf(Object object) {
            Buffer buffer = (Buffer) object;
            if (ownerOf(buffer) != buffer) {
                return List.of(VIEW);
            } else if (isMapped(buffer)) {
                return recipeOfMapped(buffer);
            }
            // Keeping the low bits of the address takes up to as many more bytes.
            int mask =
                    RawMemory.mayAlign() ? Integer.highestOneBit(Math.min(PAGE_BYTES, buffer.capacity()) | 1) - 1 : 0;
            return List.of(buffer.capacity(), mask, addressOf(buffer) & mask);
        }

        @Override
        public Object make(Class<?> type, Recipe recipe) {
            int capacity = recipe.integer();
            if (capacity == VIEW) {
                return UnsafeApi.allocateInstance(type);
            } else if (capacity == MAPPED) {
                Mappings.Part part =
                        new Mappings.Part(recipe.bytes(), recipe.number(), recipe.number(), recipe.number());
                return FileHooks.mappings().mapAgain(part, recipe.integer());
            }
            int mask = recipe.integer();
            mask = capacity > Integer.MAX_VALUE - mask ? 0 : mask;
            Buffer made = ByteBuffer.allocateDirect(capacity + mask);
            UnsafeApi.putLong(made, ADDRESS, addressOf(made) + ((recipe.number() - addressOf(made)) & mask));
            return made;
        }

        @Override
        public boolean copies(Field field) {
            return !field.getName().equals("address") && !field.getName().equals("cleaner");
        }

        @Override
        public @Nullable Region contentsOf(Object object) {
            boolean owns = object instanceof ByteBuffer && Jvm.find(object, "cleaner") != null && !isMapped(object);
            return owns ? Region.of(object) : null;
        }

        @Override
        public @Nullable Object stateOf(Object object) {
            Buffer owner = ownerOf((Buffer) object);
            return owner == object ? null : new Object[] {owner, addressOf((Buffer) object) - addressOf(owner)};
        }

        @Override
        public void finish(Object view, Object state) {
            Object[] parts = (Object[]) state;
            UnsafeApi.putLong(view, ADDRESS, addressOf((Buffer) parts[0]) + (Long) parts[1]);
        }

        private static List<?> recipeOfMapped(Buffer buffer) {
            Obstacle.require(buffer.isReadOnly(), "it holds a file that is mapped for writing");
            Obstacle.require(!RawMemory.mayKnowAddresses(), "it holds a mapped file, and may keep its address");
            Mappings.Part part = FileHooks.mappings()
                    .endingAt(addressOf(buffer) + buffer.capacity())
                    .orElseThrow(() -> new Obstacle("it holds a mapped file that has changed or gone"));
            return List.of(MAPPED, part.file(), part.offset(), part.length(), part.checksum(), buffer.capacity());
        }
    }

    private static final class Regions implements Adapter {
        @Override
        public @Nullable Object stateOf(Object object) {
            Region region = (Region) object;
            if (Jvm.find(region, "holder") instanceof Buffer buffer) {
                Buffer owner = ownerOf(buffer);
                return new Object[] {owner, region.offset() - addressOf(owner)};
            }
            Obstacle.require(region.base() != null || region.offset() == 0, "MPI holds a view of native memory");
            return null;
        }

        @Override
        public void finish(Object region, Object state) {
            Object[] parts = (Object[]) state;
            Jvm.set(region, "offset", addressOf((Buffer) parts[0]) + (Long) parts[1]);
        }
    }
}
