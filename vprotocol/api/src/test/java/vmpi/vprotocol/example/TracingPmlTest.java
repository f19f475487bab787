package vmpi.vprotocol.example;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import vmpi.memory.Region;
import vmpi.pml.Pml;
import vmpi.pml.PmlRequest;
import vmpi.pml.SendMode;

/** The example is what a new protocol is copied from, so it must see every call, and pass each on as it is. */
class TracingPmlTest {
    /** A dump is no call of the program's, and a protocol declines the calls that have a default. */
    static Stream<Method> calls() {
        return Stream.of(Pml.class.getDeclaredMethods())
                .filter(call -> !call.getName().equals("dump") && !call.isDefault());
    }

    @ParameterizedTest
    @MethodSource("calls")
    void aCallIsTracedAndThenForwarded(Method call) throws ReflectiveOperationException {
        List<Object> seen = new ArrayList<>();
        Pml host = (Pml) Proxy.newProxyInstance(
                Pml.class.getClassLoader(), new Class<?>[] {Pml.class}, (proxy, method, arguments) -> {
                    seen.add(method);
                    seen.add(arguments == null ? List.of() : Arrays.asList(arguments));
                    return sample(method.getReturnType(), 0);
                });
        Object[] arguments = IntStream.range(0, call.getParameterCount())
                .mapToObj(index -> sample(call.getParameterTypes()[index], index))
                .toArray();

        call.invoke(new TracingPml(host, seen::add), arguments);

        assertThat(seen).hasSize(3).endsWith(call, Arrays.asList(arguments));
        assertThat(seen.get(0)).asString().startsWith(call.getName());
    }

    /** Numbers differ by position, so that swapped arguments show. */
    private static Object sample(Class<?> type, int index) {
        Map<Class<?>, Object> samples = Map.of(
                int.class,
                index,
                long.class,
                (long) index,
                boolean.class,
                true,
                int[].class,
                new int[2],
                Region.class,
                Region.of(new int[2]),
                SendMode.class,
                SendMode.STANDARD,
                PmlRequest[].class,
                new PmlRequest[2]);
        return samples.get(type);
    }
}
