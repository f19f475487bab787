package programs.api;

import static mpi.MPI.INT;
import static programs.api.Checks.fails;
import static programs.api.Checks.holds;
import static programs.api.Checks.ints;
import static programs.api.Checks.same;
import static programs.api.Checks.that;
import static programs.api.Checks.zeros;

import java.nio.IntBuffer;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Errhandler;
import mpi.Group;
import mpi.Info;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** Groups, the constructors of intracommunicators, and what is attached to one. */
final class CommunicatorChapter implements Checks.Step {
    private final Intracomm world = MPI.COMM_WORLD;
    private final int rank;

    CommunicatorChapter(int rank) {
        this.rank = rank;
    }

    @Override
    public void run() throws MPIException {
        groups(world.getGroup());
        subsets();
        Info hints = new Info();
        hints.set("colour", "red");
        Intracomm later = world.iDup();
        copies(world, later, world.dup(), world.clone(), world.dupWithInfo(hints));
        Comm plain = world;
        copies(plain, plain.iDup(), plain.dup(), plain.clone(), plain.dupWithInfo(hints));
        labels(world.dupWithInfo(hints));
        handlers(world.dup());
    }

    /** Checks and frees duplicates, of which the first comes from {@code iDup}. */
    static void copies(Comm original, Comm... copies) throws MPIException {
        copies[0].getRequest().waitFor();
        for (Comm copy : copies) {
            same(original.getClass(), copy.getClass());
            same(MPI.CONGRUENT, Comm.compare(original, copy));
            same(original.getTopology(), copy.getTopology());
            copy.barrier();
            copy.free();
            that(copy.isNull());
        }
    }

    private void groups(Group all) throws MPIException {
        same(ints(4, rank), ints(all.getSize(), all.getRank()));
        Group odd = all.incl(ints(3, 1));
        Group low = all.rangeIncl(new int[][] {{0, 1, 1}});
        members(odd, 3, 1);
        members(all.excl(ints(2)), 0, 1, 3);
        members(all.rangeExcl(new int[][] {{0, 3, 2}}), 1, 3);
        members(Group.union(odd, low), 3, 1, 0);
        members(Group.intersection(odd, low), 1);
        members(Group.difference(odd, low), 3);
        same(MPI.SIMILAR, Group.compare(odd, all.incl(ints(1, 3))));
        same(MPI.IDENT, Group.compare(MPI.GROUP_EMPTY, Group.difference(odd, all)));
        fails(MPI.ERR_RANK, "1 is listed twice", () -> all.incl(ints(1, 1)));
        odd.free();
        that(odd.isNull());
        fails(MPI.ERR_GROUP, "freed", odd::getSize);
    }

    static void members(Group group, int... worldRanks) throws MPIException {
        int[] ranks = IntStream.range(0, group.getSize()).toArray();
        same(worldRanks, Group.translateRanks(group, ranks, MPI.COMM_WORLD.getGroup()));
    }

    private void subsets() throws MPIException {
        gathers(MPI.COMM_SELF.dup(), rank);
        gathers(world.split(rank % 2, -rank), rank % 2 + 2, rank % 2);
        gathers(world.splitType(Comm.TYPE_SHARED, -rank, MPI.INFO_NULL), 3, 2, 1, 0);
        Group three = world.getGroup().incl(ints(2, 3, 0));
        Intracomm created = world.create(three);
        if (rank == 1) {
            that(created.isNull());
            fails(MPI.ERR_COMM, "null", created::getRank);
        } else {
            gathers(created, 2, 3, 0);
            gathers(world.createGroup(three, 5), 2, 3, 0);
        }
        fails(MPI.ERR_COMM, "predefined", world::free);
    }

    /** Checks who the members are, and frees the communicator. */
    static void gathers(Intracomm comm, int... worldRanks) throws MPIException {
        IntBuffer found = zeros(comm.getSize());
        comm.allGather(ints(MPI.COMM_WORLD.getRank()), 1, INT, found, 1, INT);
        holds(found, worldRanks);
        that(!comm.isInter());
        comm.free();
    }

    private void labels(Comm comm) throws MPIException {
        same("MPI_COMM_WORLD", world.getName());
        comm.setName("mine");
        same("mine", comm.getName());
        Info more = new Info();
        more.set("shape", "round");
        comm.setInfo(more);
        same(
                List.of("red", "round"),
                List.of(comm.getInfo().get("colour"), comm.getInfo().get("shape")));
        int key = Comm.createKeyval();
        int[] value = {1};
        comm.setAttr(key, value);
        value[0] = 2;
        Comm copy = comm.dup();
        comm.deleteAttr(key);
        same(null, comm.getAttr(key));
        same(ints(1), copy.getAttr(key));
        Comm.freeKeyval(key);
        fails(MPI.ERR_KEYVAL, "predefined", () -> comm.setAttr(MPI.TAG_UB, 1));
        copy.disconnect();
        that(copy.isNull());
        comm.free();
    }

    private static void handlers(Comm comm) throws MPIException {
        same(MPI.ERRORS_RETURN, comm.getErrhandler());
        comm.callErrhandler(MPI.ERR_OTHER);
        for (Errhandler handler : List.of(MPI.ERRORS_ABORT, MPI.ERRORS_ARE_FATAL)) {
            comm.setErrhandler(handler);
            same(handler, comm.getErrhandler());
        }
        comm.free();
    }
}
