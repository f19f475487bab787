package programs.api;

import static mpi.MPI.INT;
import static mpi.MPI.SUM;
import static programs.api.Checks.buffer;
import static programs.api.Checks.fails;
import static programs.api.Checks.holds;
import static programs.api.Checks.ints;
import static programs.api.Checks.same;
import static programs.api.Checks.that;
import static programs.api.Checks.zeros;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.List;
import mpi.Datatype;
import mpi.File;
import mpi.FileView;
import mpi.Info;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Status;

/**
 * Files in the working directory. Every kind of write goes to the same place with a new value, so one that a replay
 * repeated would be noticed by the next read.
 */
final class FileChapter implements Checks.Step {
    private static final String NAME = "tour.dat";

    private final Intracomm world = MPI.COMM_WORLD;
    private final int rank;
    private File file;
    private int turn;

    FileChapter(int rank) {
        this.rank = rank;
    }

    private interface Access {
        Status of(IntBuffer data) throws MPIException;
    }

    @Override
    public void run() throws MPIException {
        file = new File(world, NAME, MPI.MODE_CREATE | MPI.MODE_EXCL | MPI.MODE_RDWR);
        file.setView(0, INT, INT, "native");
        atOffsets();
        atThePointer();
        inRankOrder();
        atTheSharedPointer();
        views();
        properties();
        file.close();
        fails(MPI.ERR_FILE, "freed", file::getSize);
        readOnly();
    }

    private void atOffsets() throws MPIException {
        int other = 3 - rank;
        passes(b -> file.writeAt(rank, b, 1, INT), b -> file.readAt(other, b, 1, INT));
        passes(b -> file.writeAtAll(rank, b, 1, INT), b -> file.readAtAll(other, b, 1, INT));
        passes(
                b -> file.iWriteAt(rank, b, 1, INT).waitStatus(),
                b -> file.iReadAt(other, b, 1, INT).waitStatus());
        passes(
                b -> file.iWriteAtAll(rank, b, 1, INT).waitStatus(),
                b -> file.iReadAtAll(other, b, 1, INT).waitStatus());
        passes(
                b -> {
                    file.writeAtAllBegin(rank, b, 1, INT);
                    return file.writeAtAllEnd(b);
                },
                b -> {
                    file.readAtAllBegin(other, b, 1, INT);
                    return file.readAtAllEnd(b);
                });
    }

    private void atThePointer() throws MPIException {
        passes(b -> file.write(b, 1, INT), b -> file.read(b, 1, INT));
        passes(b -> file.writeAll(b, 1, INT), b -> file.readAll(b, 1, INT));
        passes(
                b -> file.iWrite(b, 1, INT).waitStatus(),
                b -> file.iRead(b, 1, INT).waitStatus());
        passes(
                b -> file.iWriteAll(b, 1, INT).waitStatus(),
                b -> file.iReadAll(b, 1, INT).waitStatus());
        passes(
                b -> {
                    file.writeAllBegin(b, 1, INT);
                    return file.writeAllEnd(b);
                },
                b -> {
                    file.readAllBegin(b, 1, INT);
                    return file.readAllEnd(b);
                });
        same(4L - rank, file.getPosition());
    }

    /** Each rank writes at its own place, and reads at that of the opposite rank. */
    private void passes(Access write, Access read) throws MPIException {
        turn += 10;
        file.seek(rank, MPI.SEEK_SET);
        same(1, write.of(buffer(turn + rank)).getCount(INT));
        file.sync();
        file.seek(-1 - rank, MPI.SEEK_END);
        IntBuffer found = zeros(1);
        same(1, read.of(found).getCount(INT));
        holds(found, turn + 3 - rank);
        world.barrier();
    }

    private void inRankOrder() throws MPIException {
        IntBuffer found = zeros(2);
        file.writeOrdered(ints(rank), 1, INT);
        file.writeOrderedBegin(ints(4 + rank), 1, INT);
        same(1, file.writeOrderedEnd(null).getCount(INT));
        same(8L, file.getPositionShared());
        file.seekShared(0, MPI.SEEK_SET);
        file.readOrdered(found, 1, INT);
        file.readOrderedBegin(MPI.slice(found, 1), 1, INT);
        file.readOrderedEnd(found);
        holds(found, rank, 4 + rank);
    }

    /** The ranks race, but each of the eight bits is written once and read once. */
    private void atTheSharedPointer() throws MPIException {
        file.seekShared(0, MPI.SEEK_SET);
        file.writeShared(ints(1 << rank), 1, INT);
        file.iWriteShared(buffer(16 << rank), 1, INT).waitFor();
        file.seekShared(-8, MPI.SEEK_CUR);
        IntBuffer found = zeros(2);
        file.readShared(found, 1, INT);
        file.iReadShared(MPI.slice(found, 1), 1, INT).waitFor();
        world.allReduce(found, 2, INT, SUM);
        same(255, found.get(0) + found.get(1));
    }

    private void views() throws MPIException {
        Datatype everyFourth = Datatype.createResized(INT, 0, 16);
        everyFourth.commit();
        file.setView(4L * rank, INT, everyFourth, "external32", MPI.INFO_NULL);
        file.writeAll(ints(rank, 4 + rank), 2, INT);
        same(16L + 4L * rank, file.getByteOffset(1));
        same(4, file.getTypeExtent(everyFourth));
        FileView view = file.getView();
        same(List.of(4L * rank, INT, "external32"), List.of(view.getDisp(), view.getEType(), view.getDataRep()));
        same(4, view.getFileType().getExtent());
        same(9L, new FileView(9, INT, INT, "native").getDisp());
        fails(MPI.ERR_TYPE, "1 bytes", () -> file.write(new byte[1], 1, MPI.BYTE));
    }

    private void properties() throws MPIException {
        file.preallocate(100);
        same(100L, file.getSize());
        file.setSize(32);
        file.setAtomicity(true);
        that(file.getAtomicity());
        same(MPI.MODE_CREATE | MPI.MODE_EXCL | MPI.MODE_RDWR, file.getAMode());
        same(4, file.getGroup().getSize());
        Info hints = new Info();
        hints.set("access_style", "random");
        file.setInfo(hints);
        same("random", file.getInfo().get("access_style"));
        same(MPI.ERRORS_RETURN, file.getErrhandler());
        file.callErrhandler(MPI.ERR_IO);
        file.setErrhandler(MPI.ERRORS_ARE_FATAL);
        same(MPI.ERRORS_ARE_FATAL, file.getErrhandler());
    }

    private void readOnly() throws MPIException {
        File input = new File(world, NAME, MPI.MODE_RDONLY, MPI.INFO_NULL);
        ByteBuffer bigEndian = ByteBuffer.allocate(40);
        same(8, input.read(bigEndian, 10, INT).getCount(INT));
        holds(bigEndian.asIntBuffer(), 0, 1, 2, 3, 4, 5, 6, 7, 0, 0);
        fails(MPI.ERR_READ_ONLY, "MODE_RDONLY", () -> input.write(bigEndian, 1, INT));
        input.close();
        if (rank == 1) {
            File.delete(NAME);
            fails(MPI.ERR_NO_SUCH_FILE, NAME, () -> File.delete(NAME, MPI.INFO_NULL));
        }
        fails(MPI.ERR_NO_SUCH_FILE, NAME, () -> new File(world, NAME, MPI.MODE_RDONLY));
        fails(MPI.ERR_AMODE, "is 0", () -> new File(world, NAME, 0));
    }
}
