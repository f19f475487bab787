package programs.everyday;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import mpi.MPI;
import vmpi.Checkpoint;

/**
 * In each round, sends and prints the result of each case, so that a replay which gets another diverges. The arguments
 * name the kinds of case, and {@code save} takes a checkpoint every second round.
 */
public final class Everyday {
    public static final int ROUNDS = 8;

    private static final Map<String, Consumer<Map<String, Callable<Object>>>> KINDS = Map.of(
            "order",
            Orders::addTo,
            "libraries",
            Libraries::addTo,
            "facts",
            ProcessFacts::addTo,
            "indirect",
            Indirect::addTo,
            "waits",
            Waiting::addTo,
            "lasting",
            Lasting::addTo,
            "tasks",
            Workers::addTasksTo,
            "races",
            Workers::addRacesTo);

    private Everyday() {}

    public static void main(String[] args) throws Exception {
        MPI.Init(args);
        Map<String, Callable<Object>> cases = new LinkedHashMap<>();
        boolean saves = false;
        for (String kind : args) {
            saves |= kind.equals("save");
            KINDS.getOrDefault(kind, none -> {}).accept(cases);
        }
        int[] round = {0};
        Checkpoint.protect("round", round);
        boolean resumed = Checkpoint.restore();
        if (List.of(args).contains("lasting")) {
            Lasting.add(cases, "the lines before the loop");
        }
        if (resumed) {
            System.err.println("resumed at " + LocalTime.now(ZoneOffset.UTC));
        }
        while (round[0] < ROUNDS) {
            StringBuilder results = new StringBuilder();
            for (Map.Entry<String, Callable<Object>> each : cases.entrySet()) {
                results.append(each.getKey() + ": " + each.getValue().call() + "\n");
            }
            byte[] bytes = results.toString().getBytes(UTF_8);
            System.out.print(results);
            MPI.COMM_SELF.sendRecv(bytes, bytes.length, MPI.BYTE, 0, 0, bytes.clone(), bytes.length, MPI.BYTE, 0, 0);
            if (++round[0] % 2 == 0 && saves) {
                save();
            }
        }
        MPI.Finalize();
    }

    /** The loop is found through it. */
    private static void save() {
        Checkpoint.save();
    }
}
