package programs.mpj;

import java.util.List;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Group;
import mpi.Intracomm;
import mpi.MPI;

/** Groups, and the communicators that are made from others. */
final class Communicators extends Chapter {
    @Override
    void run() {
        groups(world.Group());
        Intracomm half = world.Split(rank % 2, -rank);
        Intracomm copy = (Intracomm) world.clone();
        notes.add(members(half), members(copy), MPI.COMM_SELF.Size(), world.Test_inter(), world.Topo_test())
                .add(Comm.Compare(world, world), Intracomm.Compare(world, half))
                .print("Split and clone");
        copy.Free();
        Group three = world.Group().Incl(ints(2, 3, 0));
        Intracomm created = world.Create(three);
        notes.add(three.Rank() == MPI.UNDEFINED ? null : members(created)).print("Create");
    }

    private void groups(Group all) {
        Group odd = all.Incl(ints(3, 1));
        Group low = all.Excl(ints(2, 3));
        for (Group group :
                List.of(odd, low, Group.Union(odd, low), Group.Intersection(odd, low), Group.Difference(odd, low))) {
            notes.add(
                    group.Rank(),
                    Group.Translate_ranks(
                            group, IntStream.range(0, group.Size()).toArray(), all));
        }
        notes.add(Group.Compare(all, world.group), Group.Compare(odd, all), MPI.GROUP_EMPTY.Size())
                .add(MPI.GROUP_EMPTY.code == Group.EMPTY)
                .print("groups");
        odd.free();
        low.finalize();
    }

    static int[] members(Intracomm comm) {
        int[] all = new int[comm.Size()];
        comm.Allgather(ints(MPI.COMM_WORLD.Rank()), 0, 1, MPI.INT, all, 0, 1, MPI.INT);
        return all;
    }
}
