package programs.mpj;

import java.util.List;
import mpi.Datatype;
import mpi.MPI;
import mpi.Op;
import mpi.User_function;

/** The predefined operators, and a program's own. */
final class Reductions extends Chapter {
    @Override
    void run() {
        for (Op op : List.of(MPI.MAX, MPI.MIN, MPI.SUM, MPI.PROD, MPI.BAND)) {
            byte[] result = new byte[1];
            world.Allreduce(new byte[] {(byte) (5 - 2 * rank)}, 0, result, 0, 1, MPI.BYTE, op);
            notes.add(op.opCode, result[0]);
        }
        for (Op op : List.of(MPI.LAND, MPI.LOR, MPI.LXOR)) {
            boolean[] result = new boolean[1];
            world.Allreduce(new boolean[] {rank > 0}, 0, result, 0, 1, MPI.BOOLEAN, op);
            notes.add(result[0]);
        }
        notes.print("operators");
        pairs();
        forms();
        own();
    }

    private void pairs() {
        double[] highest = new double[2];
        world.Allreduce(new double[] {rank % 3, rank}, 0, highest, 0, 1, MPI.DOUBLE2, MPI.MAXLOC);
        int[] lowest = new int[4];
        world.Allreduce(ints(-rank, rank, rank % 2, rank), 0, lowest, 0, 2, MPI.INT2, MPI.MINLOC);
        notes.add(highest, lowest).print("pairs");
    }

    private void forms() {
        int[] sums = new int[2];
        world.Reduce(numbers(2), 0, sums, 0, 2, MPI.INT, MPI.SUM, 1);
        notes.add(rank == 1 ? sums : null);
        int[] prefix = new int[2];
        world.Scan(numbers(2), 0, prefix, 0, 2, MPI.INT, MPI.SUM);
        notes.add(prefix).print("Reduce and Scan");
    }

    private void own() {
        Op sumPlusOne = new Op(
                new User_function() {
                    @Override
                    public void Call(Object in, int from, Object inOut, int to, int count, Datatype type) {
                        for (int i = 0; i < count; i++) {
                            ((int[]) inOut)[to + i] += ((int[]) in)[from + i] + 1;
                        }
                    }
                },
                true);
        int[] result = new int[2];
        world.Allreduce(numbers(2), 0, result, 0, 2, MPI.INT, sumPlusOne);
        notes.add(result).print("own operator");
        sumPlusOne.free();
        sumPlusOne.finalize();
    }
}
