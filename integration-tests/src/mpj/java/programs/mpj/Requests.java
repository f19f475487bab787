package programs.mpj;

import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import mpi.MPI;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;

/** The wait and test calls, on an object from each other rank. */
final class Requests extends Chapter {
    @Override
    void run() {
        completes("Waitall", Request::Waitall);
        completes("Waitsome", Request::Waitsome);
        completes("Testsome", Request::Testsome);
        completes("Testall", Request::Testall);
        completes("Waitany", requests -> new Status[] {Request.Waitany(requests)});
        completes("Testany", requests -> new Status[] {Request.Testany(requests)});
        persistent();
    }

    private void completes(String call, Function<Request[], Status[]> completion) {
        String[] into = new String[3];
        Request[] receives = new Request[3];
        Request[] sends = new Request[3];
        for (int i = 0; i < 3; i++) {
            receives[i] = world.Irecv(into, i, 1, MPI.OBJECT, (next + i) % 4, 0);
            sends[i] = world.Isend(new String[] {"from " + rank}, 0, 1, MPI.OBJECT, (next + i) % 4, 0);
        }
        Set<Integer> sources = new TreeSet<>();
        while (sources.size() < 3) {
            Stream.ofNullable(completion.apply(receives))
                    .flatMap(Arrays::stream)
                    .filter(Objects::nonNull)
                    .forEach(status -> sources.add(status.source));
        }
        Request.Waitall(sends);
        notes.add(into, sources, receives[0].Is_null()).print(call);
    }

    private void persistent() {
        int[] out = {rank};
        int[] in = {-1};
        Prequest[] both = {world.Recv_init(in, 0, 1, MPI.INT, previous, 1), world.Send_init(out, 0, 1, MPI.INT, next, 1)
        };
        for (int turn = 0; turn < 3; turn++) {
            Prequest.Startall(both);
            both[0].Wait();
            both[1].Wait();
            out[0] = in[0];
            notes.add(in[0]);
        }
        Request later = world.Irecv(in, 0, 1, MPI.INT, previous, 2);
        notes.add(later.Test());
        world.Barrier();
        world.Send(out, 0, 1, MPI.INT, next, 2);
        notes.add(later.Wait().tag, MPI.REQUEST_NULL.Is_null()).print("persistent");
    }
}
