package programs.mpj;

import java.util.List;
import mpi.Datatype;
import mpi.MPI;

/** Derived datatypes. */
final class Types extends Chapter {
    @Override
    void run() {
        picks("Contiguous", Datatype.Contiguous(3, MPI.INT));
        picks("Vector", Datatype.Vector(2, 1, 3, MPI.INT));
        picks("Hvector", Datatype.Hvector(2, 1, 5, MPI.INT));
        picks("Indexed", Datatype.Indexed(ints(1, 2), ints(0, 2), MPI.INT2));
        picks("Hindexed", Datatype.Hindexed(ints(2, 1), ints(0, 7), MPI.INT));
        picks("Struct", Datatype.Struct(ints(1, 1), ints(0, 3), new Datatype[] {MPI.INT, MPI.INT2}));
        Datatype bounded = Datatype.Struct(ints(2, 1, 1), ints(1, 9, -1), new Datatype[] {MPI.INT, MPI.UB, MPI.LB});
        notes.add(bounded.Size(), bounded.Lb(), bounded.Ub(), bounded.Extent()).print("markers");
        for (Datatype type : List.of(MPI.SHORT2, MPI.LONG2, MPI.FLOAT2, MPI.DOUBLE2, MPI.PACKED, MPI.OBJECT)) {
            notes.add(type.Size(), type.getType(), type.baseType, type.getByteSize());
        }
        notes.print("predefined");
        String[] letters = "abcde".split("");
        String[] into = new String[3];
        Datatype everyOther = Datatype.Vector(3, 1, 2, MPI.OBJECT);
        world.Sendrecv(letters, 0, 1, everyOther, next, 0, into, 0, 3, MPI.OBJECT, previous, 0);
        notes.add((Object) into).print("a vector of objects");
    }

    private void picks(String name, Datatype type) {
        type.Commit();
        int[] into = new int[type.Size()];
        world.Sendrecv(numbers(30), 1, 1, type, next, 0, into, 0, into.length, MPI.INT, previous, 0);
        notes.add(into, type.Extent()).print(name);
        type.free();
        type.finalize();
    }
}
