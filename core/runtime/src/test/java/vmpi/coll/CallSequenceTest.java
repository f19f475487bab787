package vmpi.coll;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import vmpi.comm.World;
import vmpi.memory.Region;
import vmpi.pml.Pml;
import vmpi.rank.LocalJob;
import vmpi.rank.Rank;

/**
 * A replay must make the calls that its log holds, so the calls of each collective are part of the log's format. An
 * algorithm that changes them needs a new version, and the old algorithm must stay for the logs that exist.
 */
class CallSequenceTest {
    @ParameterizedTest
    @CsvSource({"2, -1482916650", "3, 384019598", "8, -507460738", "9, -1667750905"})
    void theCollectivesMakeTheCallsOfFormatOne(int size, int expected) {
        AtomicInteger digest = new AtomicInteger();
        LocalJob.run(size, rank -> {
            List<String> calls = new ArrayList<>();
            World world = new World(recording(rank, calls));
            Random random = new Random(size);
            for (int count : new int[] {0, 1, 1, 64, 65, 300, 1500, 20_000, 20_000}) {
                new Trial(world.everyone(), random, count).checkAll(random.nextInt(size));
            }
            world.finish();
            digest.addAndGet(calls.hashCode());
        });
        assertThat(digest).hasValue(expected);
    }

    private static Rank recording(Rank rank, List<String> calls) {
        Pml pml = (Pml) Proxy.newProxyInstance(
                Pml.class.getClassLoader(), new Class<?>[] {Pml.class}, (proxy, method, arguments) -> {
                    if (method.isDefault()) {
                        return InvocationHandler.invokeDefault(proxy, method, arguments);
                    }
                    calls.add(method.getName() + describe(arguments == null ? new Object[0] : arguments));
                    return method.invoke(rank.pml(), arguments);
                });
        return LocalJob.through(pml, rank);
    }

    private static String describe(Object[] arguments) {
        return Arrays.stream(arguments)
                .filter(each -> each instanceof Number || each instanceof Region)
                .map(each -> each instanceof Region data ? data.length() + " of " + data.element() : each.toString())
                .toList()
                .toString();
    }
}
