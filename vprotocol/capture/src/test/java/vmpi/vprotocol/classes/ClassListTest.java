package vmpi.vprotocol.classes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ClassListTest {
    private static final ClassFile MAIN = ClassFile.onClassPath("app/Main");

    @Test
    void itHoldsAnyNumberOfClasses() {
        ClassList list = new ClassList(IntStream.range(0, 20_000)
                .mapToObj(i -> ClassList.line(ClassFile.onClassPath("C" + i), i))
                .toArray(String[]::new));
        assertThat(list.checksum(ClassFile.onClassPath("C19999"))).hasValue(19_999);
    }

    @Test
    void anAcceptedFileStaysListedUntilItsNewContentsAre() {
        ClassList list = new ClassList(ClassList.line(MAIN, 1), ClassList.ACCEPTED);
        assertThat(list.files()).containsExactly(MAIN);
        assertThat(list.checksum(MAIN)).isEmpty();
    }

    @Test
    void aTornLineIsPassedOver() {
        assertThat(new ClassList("1f\tapp/Ma", "1f\tapp/Ma" + ClassList.line(MAIN, 1)).files())
                .isEmpty();
    }

    @Test
    void aNewerFormatIsRefused() {
        assertThatThrownBy(() -> new ClassList("format 2")).hasMessageContaining("newer vmpi");
    }
}
