package mpi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the API against the list of what Open MPI's bindings offer, so that classes compiled for those link. */
class SignaturesTest {
    private static final List<Row> ROWS = readRows();

    /** One that Open MPI 4.1 had, one that goes with {@code equals}, and the pairs' overrides of a listed method. */
    private static final Pattern EXTRAS = Pattern.compile(
            "Comm method .* allToAllw \\(Buffer,.*|Count method .* hashCode .*|(Int2|\\w+Int) method protected .* newData .*");

    private record Row(
            String owner, String kind, String modifiers, String type, String name, String detail, String thrown) {
        String member() {
            String erased = type.replaceAll("^<.*> [TD]$", "Struct.Data");
            String parameters = kind.equals("field")
                    ? ""
                    : detail.replaceAll(" \\w+(,|$)", "$1").replaceAll("^S,", "Struct,");
            return describe(owner, kind, modifiers, erased, name, parameters, thrown);
        }

        boolean isMember() {
            return List.of("field", "method", "constructor").contains(kind);
        }
    }

    @Test
    void theMembersAreExactlyThoseListed() {
        List<String> listed =
                ROWS.stream().filter(Row::isMember).map(Row::member).toList();
        List<String> offered = ROWS.stream()
                .map(Row::owner)
                .distinct()
                .map(SignaturesTest::load)
                .flatMap(SignaturesTest::members)
                .filter(member -> !EXTRAS.matcher(member).matches())
                .toList();

        assertThat(offered).containsExactlyInAnyOrderElementsOf(listed);
    }

    @Test
    void theClassesAreExactlyThoseListed() throws IOException, URISyntaxException {
        Path folder = Path.of(MPI.class.getResource("MPI.class").toURI()).getParent();
        try (Stream<Path> files = Files.list(folder)) {
            Stream<Class<?>> classes =
                    files.map(file -> load(file.getFileName().toString().replace(".class", "")));
            assertThat(classes.filter(type -> Modifier.isPublic(type.getModifiers()))
                            .map(SignaturesTest::name))
                    .containsExactlyInAnyOrderElementsOf(ROWS.stream()
                            .filter(row -> !row.isMember())
                            .map(Row::owner)
                            .toList());
        }
    }

    @Test
    void eachClassHasItsSupertypes() {
        assertThat(ROWS.stream().filter(row -> !row.isMember())).isNotEmpty().allSatisfy(row -> {
            Class<?> type = load(row.owner);
            Stream<Class<?>> supertypes =
                    Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()));
            assertThat(supertypes
                            .filter(parent -> parent != Object.class)
                            .map(SignaturesTest::name)
                            .collect(Collectors.joining(", ")))
                    .isEqualTo(row.detail);
            assertThat(type.isInterface()).isEqualTo(row.kind.equals("interface"));
            assertThat(Modifier.isAbstract(type.getModifiers()))
                    .isEqualTo(type.isInterface() || row.modifiers.contains("abstract"));
        });
    }

    @Test
    void eachConstantHasItsValue() {
        assertThat(ROWS.stream().filter(row -> row.kind.equals("field") && !row.detail.isEmpty()))
                .isNotEmpty()
                .allSatisfy(row ->
                        assertThat(load(row.owner).getField(row.name).get(null)).hasToString(row.detail));
    }

    @Test
    void beforeInitOnlyAFewCallsWork() throws MPIException {
        assertThat(MPI.isInitialized()).isFalse();
        assertThat(MPI.getVersion().getVersion()).isEqualTo(3);
        assertThat(MPI.slice(MPI.newIntBuffer(3), 1).capacity()).isEqualTo(2);
        assertThatThrownBy(MPI.COMM_WORLD::getRank)
                .isInstanceOf(MPIException.class)
                .hasMessageContaining("before MPI.Init");
    }

    private static Stream<String> members(Class<?> type) {
        Stream<String> fields = visible(type.getDeclaredFields())
                .map(field -> describe(
                        name(type), "field", modifiers(field), name(field.getType()), field.getName(), "", ""));
        Stream<String> methods = visible(type.getDeclaredMethods())
                .map(method -> describe(
                        name(type),
                        "method",
                        modifiers(method),
                        name(method.getReturnType()),
                        method.getName(),
                        names(method.getParameterTypes(), 0),
                        names(method.getExceptionTypes(), 0)));
        Stream<String> constructors = visible(type.getDeclaredConstructors())
                .map(made -> describe(
                        name(type),
                        "constructor",
                        "",
                        "",
                        "",
                        names(made.getParameterTypes(), type.isMemberClass() ? 1 : 0),
                        names(made.getExceptionTypes(), 0)));
        return Stream.of(fields, methods, constructors).flatMap(members -> members);
    }

    private static <T extends Member> Stream<T> visible(T[] members) {
        return Stream.of(members)
                .filter(member ->
                        !member.isSynthetic() && (member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0);
    }

    private static String describe(
            String owner, String kind, String modifiers, String type, String name, String parameters, String thrown) {
        return String.join(" ", owner, kind, modifiers, type, name, "(" + parameters + ")", thrown);
    }

    private static String modifiers(Member member) {
        return Modifier.toString(member.getModifiers() & (Modifier.PROTECTED | Modifier.STATIC | Modifier.ABSTRACT));
    }

    private static String names(Class<?>[] types, int skipped) {
        return Stream.of(types).skip(skipped).map(SignaturesTest::name).collect(Collectors.joining(", "));
    }

    private static String name(Class<?> type) {
        return type.isMemberClass()
                ? name(type.getEnclosingClass()) + "." + type.getSimpleName()
                : type.getSimpleName();
    }

    private static Class<?> load(String name) {
        try {
            return Class.forName("mpi." + name.replace('.', '$'));
        } catch (ClassNotFoundException e) {
            throw new AssertionError(e);
        }
    }

    private static List<Row> readRows() {
        try (InputStream list = SignaturesTest.class.getResourceAsStream("open-mpi-java.tsv")) {
            return new String(list.readAllBytes(), UTF_8)
                    .lines()
                    .skip(1)
                    .map(line -> line.split("\t", -1))
                    .map(cells -> new Row(cells[0], cells[1], cells[2], cells[3], cells[4], cells[5], cells[6]))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
