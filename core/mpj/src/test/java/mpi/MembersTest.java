package mpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodType;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Holds the API against the public members of MPJ Express 0.44, so that classes compiled for it link. The list gives each
 * one's class, whether it is static, its name and its descriptor; those that {@code Status} inherits are under its name.
 */
class MembersTest {
    /** These lead into MPJ Express's devices, which have no counterpart. */
    private static final Pattern OF_A_DEVICE = Pattern.compile("mpjdev/|srcID");

    @Test
    void theMembersAreExactlyThoseListed() throws IOException {
        List<String> listed;
        try (InputStream list = MembersTest.class.getResourceAsStream("mpj-express.tsv")) {
            listed = new String(list.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(OF_A_DEVICE.asPredicate().negate())
                    .toList();
        }
        Stream<String> offered = listed.stream()
                .map(line -> line.substring(0, line.indexOf('\t')))
                .distinct()
                .flatMap(MembersTest::members);

        assertThat(offered).hasSizeGreaterThan(200).containsExactlyInAnyOrderElementsOf(listed);
    }

    private static Stream<String> members(String name) {
        Class<?> type = load(name);
        List<String> lines = new ArrayList<>();
        for (var field : type.getDeclaredFields()) {
            add(lines, field, field.getName(), field.getType().descriptorString());
        }
        for (var method : type.getDeclaredMethods()) {
            add(lines, method, method.getName(), descriptor(method.getReturnType(), method.getParameterTypes()));
        }
        for (var constructor : type.getDeclaredConstructors()) {
            add(lines, constructor, "<init>", descriptor(void.class, constructor.getParameterTypes()));
        }
        return lines.stream();
    }

    private static void add(List<String> lines, Member member, String name, String descriptor) {
        if (Modifier.isPublic(member.getModifiers())) {
            String scope = Modifier.isStatic(member.getModifiers()) ? "static" : "";
            lines.add(String.join("\t", member.getDeclaringClass().getSimpleName(), scope, name, descriptor));
        }
    }

    private static String descriptor(Class<?> result, Class<?>[] parameters) {
        return MethodType.methodType(result, parameters).descriptorString();
    }

    private static Class<?> load(String name) {
        try {
            return Class.forName("mpi." + name);
        } catch (ClassNotFoundException e) {
            throw new AssertionError(e);
        }
    }
}
