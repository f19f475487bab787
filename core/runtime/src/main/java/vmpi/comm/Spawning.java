package vmpi.comm;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import vmpi.control.Notice;
import vmpi.control.Registry;
import vmpi.control.Report;
import vmpi.error.ErrorClass;
import vmpi.handle.Arguments;
import vmpi.handle.Hints;
import vmpi.name.Directory;

/**
 * Starts a new job. The request is identified by its context, so a root that dies before the answer is logged gets the
 * same processes when it asks again.
 */
public final class Spawning {
    /** So many processes of one command. Of the hints, {@code wdir} is heeded. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Program(@Nullable String command, String @Nullable [] arguments, int count, Hints hints) {
        private String[] words() {
            Stream<String> given = arguments == null ? Stream.empty() : Arrays.stream(arguments);
            return Stream.concat(Stream.of(Arguments.present(command, "the command")), given)
                    .map(word -> Arguments.present(word, "an argument"))
                    .toArray(String[]::new);
        }

        private String folder() {
            return Objects.requireNonNullElse(hints.get("wdir"), "");
        }
    }

    private Spawning() {}

    /** Collective. Only the root looks at the programs. Each of the {@code codes}, if any, tells how it went. */
    public static Communicator spawn(
            Communicator parents, int root, Supplier<List<Program>> programs, int @Nullable [] codes) {
        int[] told = codes == null ? new int[0] : codes;
        Arrays.fill(told, ErrorClass.SPAWN.code());
        Communicator children = GroupJoins.join(parents, root, () -> start(parents, programs.get()));
        Arrays.fill(told, 0);
        return children;
    }

    private static GroupJoins.Partners start(Communicator parents, List<Program> programs) {
        World world = parents.world();
        long total = programs.stream()
                .mapToLong(program -> Arguments.notNegative(program.count, ErrorClass.ARG, "the number of processes"))
                .sum();
        if (total == 0 || total > Directory.MAX_PEERS) {
            throw ErrorClass.SPAWN.error(total + " processes are asked for; it must be 1 to " + Directory.MAX_PEERS);
        }
        Registry registry = GroupJoins.registry(world, ErrorClass.SPAWN);
        Report.Spawn request = new Report.Spawn(
                world.newContext(),
                parents.peerGroup().peers(),
                programs.stream().map(Program::words).toArray(String[][]::new),
                programs.stream().mapToInt(Program::count).toArray(),
                programs.stream().map(Program::folder).toArray(String[]::new),
                System.getProperty("user.dir"),
                System.getProperty("java.class.path", ""));
        byte[] answer = world.engine().pml().once(() -> encode(registry.spawn(request)));
        if (answer.length > Integer.BYTES) {
            throw ErrorClass.SPAWN.error(
                    new String(answer, Integer.BYTES, answer.length - Integer.BYTES, StandardCharsets.UTF_8));
        }
        int first = ByteBuffer.wrap(answer).getInt();
        return new GroupJoins.Partners(
                request.context(), IntStream.range(first, first + (int) total).toArray());
    }

    private static byte[] encode(Notice.Spawned answer) {
        byte[] failure = answer.failure().getBytes(StandardCharsets.UTF_8);
        return ByteBuffer.allocate(Integer.BYTES + failure.length)
                .putInt(answer.firstPeer())
                .put(failure)
                .array();
    }
}
