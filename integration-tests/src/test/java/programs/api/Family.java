package programs.api;

import static mpi.MPI.INT;
import static mpi.MPI.SUM;
import static programs.api.Checks.fails;
import static programs.api.Checks.ints;
import static programs.api.Checks.same;
import static programs.api.Checks.that;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import mpi.Info;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import programs.Hold;

/**
 * Two parents spawn children, which sum numbers with them; then a second brood finds the first by a published name.
 * Each process names itself in a file {@code ROLE.pid}, and parent 0 prints each round.
 */
public final class Family {
    private static final int ROUNDS = 30;
    private static final String SERVICE = "elders";
    private static final String[] JAVA = {"-XX:TieredStopAtLevel=1", Family.class.getName()};

    private Family() {}

    public static void main(String[] args) throws MPIException, IOException {
        MPI.Init(args);
        Intracomm world = MPI.COMM_WORLD;
        world.setErrhandler(MPI.ERRORS_RETURN);
        String role = args.length == 0 ? "parent" : args[0];
        Files.writeString(
                Path.of(role + world.getRank() + ".pid"),
                String.valueOf(ProcessHandle.current().pid()));
        switch (role) {
            case "parent" -> parent(world);
            case "elder" -> elder(world, Intercomm.getParent());
            default -> younger(world, Intercomm.getParent(), role);
        }
        MPI.Finalize();
    }

    private static void parent(Intracomm world) throws MPIException {
        int[] codes = {-1, -1};
        fails(MPI.ERR_SPAWN, "no-such-program", () -> world.spawn("no-such-program", null, 1, MPI.INFO_NULL, 0, codes));
        same(MPI.ERR_SPAWN, codes[0]);
        Intercomm elders = world.spawn("java", words("elder"), 1, MPI.INFO_NULL, 1, codes);
        same(MPI.SUCCESS, codes[0]);
        sums(elders.merge(false));
        Intercomm youngers = world.spawnMultiple(
                new String[] {"java", "java"},
                new String[][] {words("son"), words("daughter")},
                ints(1, 1),
                new Info[] {MPI.INFO_NULL, MPI.INFO_NULL},
                0,
                null);
        int[] heard = new int[1];
        youngers.allReduce(ints(0), heard, 1, INT, SUM);
        if (world.getRank() == 0) {
            System.out.println("the youngers have heard " + heard[0]);
        }
        elders.disconnect();
    }

    private static void sums(Intracomm all) throws MPIException {
        int[] sum = {all.getRank()};
        for (int round = 0; round < ROUNDS; round++) {
            sum[0] = (sum[0] + all.getRank()) % 1000;
            all.allReduce(sum, 1, INT, SUM);
            if (all.getRank() == 0) {
                System.out.println("round " + round + ": " + sum[0]);
            }
            if (round == ROUNDS / 2) {
                Hold.pass(Hold.MIDDLE);
            }
        }
        all.barrier();
    }

    private static void elder(Intracomm world, Intercomm parents) throws MPIException {
        same(ints(1, 2), ints(world.getSize(), parents.getRemoteSize()));
        String port = Intracomm.openPort();
        String spare = Intracomm.openPort(MPI.INFO_NULL);
        Intracomm.publishName(SERVICE, port);
        fails(MPI.ERR_SERVICE, port, () -> Intracomm.publishName(SERVICE, MPI.INFO_NULL, spare));
        sums(parents.merge(true));
        for (Intercomm clients : List.of(world.accept(port, 0), world.accept(port, MPI.INFO_NULL, 0))) {
            clients.bcast(ints(21), 1, INT, MPI.ROOT);
            clients.disconnect();
        }
        Intracomm.unpublishName(SERVICE, port);
        fails(MPI.ERR_SERVICE, SERVICE, () -> Intracomm.unpublishName(SERVICE, MPI.INFO_NULL, port));
        fails(MPI.ERR_NAME, SERVICE, () -> Intracomm.lookupName(SERVICE, MPI.INFO_NULL));
        Intracomm.closePort(port);
        fails(MPI.ERR_PORT, port, () -> world.connect(port, 0));
        parents.disconnect();
        that(Intercomm.getParent().isNull());
    }

    private static void younger(Intracomm world, Intercomm parents, String role) throws MPIException, IOException {
        same(role.equals("son") ? 0 : 1, world.getRank());
        same(world.getRank(), world.getAttr(MPI.APPNUM));
        String port = world.getRank() == 1 ? Intracomm.lookupName(SERVICE) : null;
        int[] heard = new int[1];
        for (Intercomm elder : List.of(world.connect(port, 1), world.connect(port, MPI.INFO_NULL, 1))) {
            elder.bcast(heard, 1, INT, 0);
            Files.writeString(Path.of("connected"), "");
            Hold.pass(Hold.END);
            elder.disconnect();
        }
        parents.allReduce(heard, new int[1], 1, INT, SUM);
    }

    private static String[] words(String role) {
        return Stream.concat(Stream.of(JAVA), Stream.of(role)).toArray(String[]::new);
    }
}
