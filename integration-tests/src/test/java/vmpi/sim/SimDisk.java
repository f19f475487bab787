package vmpi.sim;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.agrona.DirectBuffer;
import org.agrona.MutableDirectBuffer;
import org.agrona.concurrent.AtomicBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import vmpi.vprotocol.log.Item;
import vmpi.vprotocol.log.Ledger;
import vmpi.vprotocol.store.Archive;
import vmpi.vprotocol.store.Blob;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.DiskFullException;

/** One process's view of the {@link Storage}. Every call is a step, and so is every load and store of a mapping. */
final class SimDisk implements Disk {
    /** There is always room for these. A process that cannot make them runs with no protocol at all. */
    private static final Set<String> FIRST_ITEMS = Set.of(Ledger.NAME, "payloads.tail", "events.tail");

    private record Name(int rank, String name) {}

    private final Storage storage;
    private final Scheduler scheduler;
    private final Consumer<Step> steps;

    /** As with files, a mapping outlives its item's name. */
    private final Map<Name, Mapping> readable = new HashMap<>();

    private final Map<Name, Mapping> writable = new LinkedHashMap<>();

    /** Nobody else changes them, and a copy reads all of them each time, so loads from them are no steps. */
    private Storage.Item ownFileSlots;

    /** What the last blob that this process has deleted held. An unforced one is written over it. */
    private byte[] spare = {};

    private final Set<String> unforced = new HashSet<>();

    SimDisk(Storage storage, Scheduler scheduler, Consumer<Step> steps) {
        this.storage = storage;
        this.scheduler = scheduler;
        this.steps = steps;
    }

    @Override
    public AtomicBuffer map(int rank, String name, int size) {
        steps.accept(Step.MAP);
        if (!items(rank).containsKey(name) && !FIRST_ITEMS.contains(name)) {
            storage.requireRoom(rank, size / 4);
        }
        Mapping mapping = writable.computeIfAbsent(
                new Name(rank, name),
                key -> new Mapping(items(rank).computeIfAbsent(name, absent -> new Storage.Item(new byte[size]))));
        if (name.equals(Item.FILE_SLOTS.fileName())) {
            ownFileSlots = mapping.item;
        }
        if (mapping.capacity() != size) {
            throw new DamagedLogException(name + " has " + mapping.capacity() + " bytes, and should have " + size);
        }
        return mapping;
    }

    @Override
    public AtomicBuffer peek(int rank, String name) {
        steps.accept(Step.MAP);
        return readable.computeIfAbsent(
                new Name(rank, name),
                key -> items(rank).containsKey(name) ? new Mapping(items(rank).get(name)) : null);
    }

    @Override
    public Archive archive(int rank, String name) {
        return new SimArchive(storage, rank, name, steps);
    }

    @Override
    public Blob.Writer create(int rank, String name) {
        steps.accept(Step.WRITE_BLOB);
        unforced.remove(name);
        ByteArrayOutputStream written = new ByteArrayOutputStream();
        return new Blob.Writer() {
            @Override
            public void write(ByteBuffer bytes) {
                steps.accept(Step.WRITE_BLOB);
                storage.requireRoom(rank, written.size() + (long) bytes.remaining());
                byte[] copy = new byte[bytes.remaining()];
                bytes.get(copy);
                written.writeBytes(copy);
            }

            @Override
            public void forceLater() {
                unforced.add(name);
            }

            @Override
            public void commit() {
                steps.accept(Step.COMMIT_BLOB);
                Storage.Item item = new Storage.Item(written.toByteArray());
                if (!unforced.contains(name)) {
                    item.durable = item.bytes;
                } else if (spare.length > 0) {
                    item.durable = Arrays.copyOf(spare, written.size());
                }
                items(rank).put(name, item);
            }

            @Override
            public void close() {
                steps.accept(Step.WRITE_BLOB);
            }
        };
    }

    @Override
    public Blob.Reader open(int rank, String name) {
        steps.accept(Step.READ_BLOB);
        Storage.Item item = items(rank).get(name);
        if (item == null) {
            throw new DamagedLogException(name + " is missing");
        }
        return new Blob.Reader() {
            @Override
            public long size() {
                return item.bytes.length;
            }

            @Override
            public void read(long position, ByteBuffer bytes) {
                steps.accept(Step.READ_BLOB);
                if (position + bytes.remaining() > item.bytes.length) {
                    throw new DamagedLogException(name + " is cut short");
                }
                bytes.put(item.bytes, (int) position, bytes.remaining());
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public void forceBlob(int rank, String name) {
        steps.accept(Step.FORCE);
        Storage.Item item = items(rank).get(name);
        if (item != null && item.isRefused) {
            throw new DiskFullException("the disk refuses " + name, null);
        }
        if (item != null) {
            item.durable = item.bytes;
        }
    }

    @Override
    public List<String> list(int rank) {
        steps.accept(Step.MAP);
        List<String> names = new ArrayList<>(items(rank).keySet());
        names.addAll(storage.folder(rank).archives().keySet());
        return names;
    }

    @Override
    public void delete(int rank, String name) {
        steps.accept(Step.DELETE);
        Storage.Item item = items(rank).remove(name);
        spare = item != null && unforced.remove(name) ? item.bytes : spare;
        storage.folder(rank).archives().remove(name);
    }

    @Override
    public void force(int rank) {
        for (Mapping mapping : writable.values()) {
            steps.accept(Step.FORCE);
            Storage.Item item = mapping.item;
            byte[] durable = item.durable == null ? new byte[item.bytes.length] : item.durable.clone();
            System.arraycopy(item.bytes, 0, durable, 0, Math.min(durable.length, mapping.forcedBytes));
            item.durable = durable;
        }
    }

    @Override
    public void forceOnlyStart(int rank, String name, int bytes) {
        writable.get(new Name(rank, name)).forcedBytes = bytes;
    }

    @Override
    public void close() {}

    private Map<String, Storage.Item> items(int rank) {
        return storage.folder(rank).items();
    }

    /** Overrides the accessors that the store uses. */
    private final class Mapping extends UnsafeBuffer {
        private final Storage.Item item;
        private int forcedBytes = Integer.MAX_VALUE;

        Mapping(Storage.Item item) {
            super(item.bytes);
            this.item = item;
        }

        @Override
        public long getLongVolatile(int index) {
            if (!item.equals(ownFileSlots)) {
                steps.accept(Step.LOAD);
            }
            return super.getLongVolatile(index);
        }

        @Override
        public void getBytes(int index, MutableDirectBuffer into, int offset, int length) {
            steps.accept(Step.LOAD);
            super.getBytes(index, into, offset, length);
        }

        @Override
        public void putLongRelease(int index, long value) {
            steps.accept(Step.STORE);
            scheduler.changed();
            super.putLongRelease(index, value);
        }

        @Override
        public void putLong(int index, long value) {
            steps.accept(Step.STORE);
            super.putLong(index, value);
        }

        @Override
        public void putLong(int index, long value, ByteOrder order) {
            steps.accept(Step.STORE);
            super.putLong(index, value, order);
        }

        @Override
        public void putInt(int index, int value, ByteOrder order) {
            steps.accept(Step.STORE);
            super.putInt(index, value, order);
        }

        @Override
        public void putBytes(int index, byte[] from, int offset, int length) {
            steps.accept(Step.STORE);
            super.putBytes(index, from, offset, length);
        }

        @Override
        public void putBytes(int index, DirectBuffer from, int offset, int length) {
            steps.accept(Step.STORE);
            super.putBytes(index, from, offset, length);
        }
    }
}
