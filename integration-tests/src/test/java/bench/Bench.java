package bench;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Prints the tables of docs/performance.md; all, or those that the arguments name. {@code bin/bench} starts it. */
public final class Bench {
    private Bench() {}

    public static void main(String[] args) {
        Map<String, Runnable> tables = new LinkedHashMap<>();
        tables.put("messages", MessageRows::sharedMemory);
        tables.put("cold", MessageRows::cold);
        tables.put("tcp", MessageRows::tcp);
        tables.put("hosts", HostRows::print);
        tables.put("recovery", JobRows::recovery);
        tables.put("programs", ProgramRows::print);
        tables.put("footprint", FootprintRows::print);
        tables.put("checkpoints", CheckpointRows::print);
        tables.put("images", ImageRows::print);
        tables.put("files", FileRows::print);
        tables.put("everyday", EverydayRows::print);

        List<String> chosen = List.copyOf(args.length == 0 ? tables.keySet() : List.of(args));
        if (!tables.keySet().containsAll(chosen)) {
            boolean asked = chosen.contains("--help") || chosen.contains("-h");
            (asked ? System.out : System.err)
                    .println("Usage: bench [TABLE]...\nMeasures vmpi. The tables are "
                            + String.join(", ", tables.keySet()) + ".");
            System.exit(asked ? 0 : 2);
        }
        try {
            chosen.forEach(name -> tables.get(name).run());
        } catch (IllegalStateException e) {
            System.err.println("bench: " + e.getMessage());
            System.exit(1);
        }
    }
}
