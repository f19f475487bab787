package vmpi.window;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import vmpi.comm.Communicator;
import vmpi.comm.Communicators;
import vmpi.datatype.Access;
import vmpi.datatype.Packing;
import vmpi.datatype.TypeMap;
import vmpi.memory.FileRemoval;
import vmpi.memory.Region;
import vmpi.memory.UninterruptibleFiles;
import vmpi.name.Directory;
import vmpi.op.Builtin;
import vmpi.op.Reducer;
import vmpi.pml.Gate;

/**
 * The memory of a window that all its ranks have mapped, so that an access is a copy and needs nothing of its target.
 * Each rank's file starts with a word that is held during an atomic access. The files lose their names at once.
 */
final class SharedSegments {
    private static final int HEADER_BYTES = 128;
    private static final VarHandle WORD = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

    private final List<ByteBuffer> files;
    private final Reducer reducer;

    private SharedSegments(List<ByteBuffer> files, Reducer reducer) {
        this.files = files;
        this.reducer = reducer;
    }

    /** Collective. Returns null on all ranks if one is elsewhere, is not {@code willing}, or finds no room. */
    static @Nullable SharedSegments open(Communicator parent, Path folder, long bytes, boolean willing) {
        Communicator comm = Communicators.duplicate(parent.intra(), parent.hints());
        Directory directory = comm.world().rank().directory();
        int[] peers = comm.peerGroup().peers();
        IntFunction<Path> names = peer -> folder.resolve("window-" + comm.context() + "-" + peer);
        Path own = names.apply(directory.self());
        try {
            boolean together =
                    Arrays.stream(peers).allMatch(peer -> peer == directory.self() || directory.isLocal(peer));
            if (!allAgree(comm, willing && together && create(own, bytes))) {
                return null;
            }
            List<ByteBuffer> files = map(Arrays.stream(peers).mapToObj(names).toList());
            return allAgree(comm, !files.isEmpty())
                    ? new SharedSegments(files, comm.world().reducer())
                    : null;
        } finally {
            FileRemoval.deleteQuietly(own);
            comm.discard();
        }
    }

    ByteBuffer memoryOf(int rank) {
        ByteBuffer file = files.get(rank);
        return file.slice(HEADER_BYTES, file.capacity() - HEADER_BYTES).order(ByteOrder.nativeOrder());
    }

    /** The place has been checked. The access is complete on return. */
    void access(
            Command.Kind kind,
            Builtin operator,
            Accesses.Place place,
            long offset,
            Region data,
            @Nullable Region result) {
        ByteBuffer file = files.get(place.rank());
        Region items = Access.WRITE.view(new Region(), file, HEADER_BYTES + offset, place.count(), place.type());
        if (kind == Command.Kind.PUT) {
            copy(data, items);
        } else if (kind == Command.Kind.GET) {
            copy(items, requireNonNull(result));
        } else {
            Region old = updateAtomically(file, kind, operator, place.type(), packed(data), items);
            if (result != null) {
                copy(old, result);
            }
        }
        VarHandle.fullFence();
    }

    private Region updateAtomically(
            ByteBuffer file, Command.Kind kind, Builtin operator, TypeMap type, Region data, Region items) {
        while (!WORD.compareAndSet(file, 0, 0L, 1L)) {
            Gate.nap(1);
        }
        try {
            Region old = kind == Command.Kind.ACCUMULATE ? new Region() : Packing.copyOf(items);
            Update.apply(kind, operator, type, data, items, old, reducer);
            return old;
        } finally {
            WORD.setVolatile(file, 0, 0L);
        }
    }

    private static void copy(Region from, Region to) {
        (to.isContiguous() ? from : packed(from)).copyTo(0, to, 0, from.length());
    }

    private static Region packed(Region data) {
        return data.isContiguous() ? data : Packing.copyOf(data);
    }

    private static boolean allAgree(Communicator comm, boolean agrees) {
        long[] all = {agrees ? 1 : 0};
        comm.collectives().allReduce(all, 1, TypeMap.LONG, Builtin.MIN).run();
        return all[0] == 1;
    }

    /** Half of the free memory is left for messages. */
    private static boolean create(Path path, long bytes) {
        if (bytes < 0
                || bytes
                        > Math.min(
                                Integer.MAX_VALUE - HEADER_BYTES,
                                path.resolveSibling(".").toFile().getUsableSpace() / 2)) {
            return false;
        }
        try (FileChannel file =
                UninterruptibleFiles.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            UninterruptibleFiles.allocate(file, 0, HEADER_BYTES + bytes);
            return true;
        } catch (IOException noRoom) {
            return false;
        }
    }

    /** Empty if one fails. A mapping lasts for as long as the program holds a buffer of it. */
    private static List<ByteBuffer> map(List<Path> paths) {
        List<ByteBuffer> files = new ArrayList<>();
        for (Path path : paths) {
            try (FileChannel file =
                    UninterruptibleFiles.open(path, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
                files.add(file.map(FileChannel.MapMode.READ_WRITE, 0, file.size()));
            } catch (IOException e) {
                return List.of();
            }
        }
        return files;
    }
}
