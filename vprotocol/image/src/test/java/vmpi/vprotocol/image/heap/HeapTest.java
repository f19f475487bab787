package vmpi.vprotocol.image.heap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import vmpi.memory.JdkAccess;
import vmpi.vprotocol.capture.hooks.Headers;
import vmpi.vprotocol.image.jvm.Obstacle;

class HeapTest {
    private static final class Link {
        Object next;
        long wide = Long.MIN_VALUE + 1;
        char letter = '\uD800';
        boolean flag = true;
    }

    private final Catalog catalog = new Catalog(type -> {
        Obstacle.require(type != Thread.class, "it holds a thread");
        return null;
    });

    @BeforeEach
    void open() {
        JdkAccess.open();
    }

    @Test
    void aLongCycleComesBackWhole() {
        Link first = new Link();
        Link last = first;
        for (int i = 1; i < 1_000_000; i++) {
            last.next = new Link();
            last = (Link) last.next;
        }
        last.next = first;

        Link copy = (Link) copyOf(first);
        int length = 1;
        for (Link link = (Link) copy.next; link != copy; link = (Link) link.next) {
            length++;
        }
        assertThat(length).isEqualTo(1_000_000);
        assertThat(List.of(copy.wide, copy.letter, copy.flag)).containsExactly(first.wide, first.letter, true);
    }

    @Test
    void aSaveKeepsHashesAndHandsOutNone() {
        Object[] objects = {new Object(), new Object()};
        int hash = System.identityHashCode(objects[0]);

        Object[] copy = (Object[]) copyOf(objects);
        assertThat(Headers.peek(copy[0])).isEqualTo(hash);
        assertThat(List.of(Headers.peek(objects[1]), Headers.peek(copy[1]))).containsOnly(Headers.NO_HASH);
    }

    @Test
    void arraysAndTextsOfEveryLengthComeBack() {
        SplittableRandom dice = new SplittableRandom(1);
        Object[] values = IntStream.of(0, 1, 8191, 8192, 8193, 8193, 3, 70_000)
                .boxed()
                .flatMap(length ->
                        Stream.of(dice.longs(length).toArray(), "\u00e9".repeat(8 * length), "\uD800".repeat(length)))
                .toArray();
        assertThat((Object[]) copyOf(values)).isEqualTo(values);
    }

    @Test
    void anObstacleIsNamedWithItsPathAndLeavesNoMark() {
        Link link = new Link();
        link.next = new Object[] {null, Thread.currentThread()};
        assertThatThrownBy(() -> copyOf(link)).hasMessage("it holds a thread, at the root > HeapTest$Link.next > [1]");
        assertThat(Headers.peek(link)).isEqualTo(Headers.NO_HASH);
    }

    private Object copyOf(Object root) {
        MemoryImage image = new MemoryImage();
        try (Survey survey = new Survey(catalog, new Constants())) {
            survey.addRoot("the root", root);
            image.write(survey);
        }
        return image.read(catalog, new Constants()).next();
    }
}
