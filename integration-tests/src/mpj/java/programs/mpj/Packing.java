package programs.mpj;

import mpi.MPI;
import mpi.Request;
import mpjbuf.Buffer;
import mpjbuf.BufferException;
import mpjbuf.BufferFactory;
import mpjbuf.RawBuffer;
import mpjbuf.Type;

/** Packed buffers. */
final class Packing extends Chapter {
    @Override
    void run() throws BufferException {
        int room = world.Pack_size(3, MPI.INT) + world.Pack_size(1, MPI.DOUBLE);
        RawBuffer raw = BufferFactory.create(room + MPI.SEND_OVERHEAD);
        Buffer out = new Buffer(raw, MPI.SEND_OVERHEAD, room + MPI.SEND_OVERHEAD);
        int middle = world.Pack(numbers(4), 1, 3, MPI.INT, out, 0);
        int end = world.Pack(new double[] {rank / 2d}, 0, 1, MPI.DOUBLE, out, middle);
        Buffer in = new Buffer(BufferFactory.create(room + MPI.RECV_OVERHEAD), MPI.RECV_OVERHEAD, room);
        Request send = world.Isend(out, 0, end, MPI.PACKED, next, 0);
        world.Recv(in, 0, room, MPI.PACKED, previous, 0);
        send.Wait();
        int[] first = new int[3];
        double[] second = new double[1];
        int position = world.Unpack(in, 0, first, 0, 3, MPI.INT);
        notes.add(middle, end, position, world.Unpack(in, position, second, 0, 1, MPI.DOUBLE), first, second)
                .print("Pack");
        BufferFactory.destroy(raw);
        sections();
    }

    private void sections() throws BufferException {
        Buffer buffer = new Buffer(64);
        buffer.putSectionHeader(Type.INT);
        buffer.write(numbers(3), 0, 3);
        buffer.commit();
        notes.add(buffer.getSectionHeader() == Type.INT, buffer.getSectionSize(), buffer.getSize());
        int[] into = new int[3];
        buffer.read(into, 0, 3);
        notes.add(into).print("sections");
    }
}
