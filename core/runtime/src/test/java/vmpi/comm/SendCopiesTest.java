package vmpi.comm;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import vmpi.memory.Element;
import vmpi.memory.Region;

class SendCopiesTest {
    /** It keeps 10 KiB. */
    private final SendCopies copies = new SendCopies(320 << 10);

    @Test
    void aReusedCopyHasTheLengthTheTypeAndTheBytesOfItsOwnMessage() {
        Region first = copies.of(Region.of(new long[] {-1, -1, -1}).as(Element.LONG));
        Object memory = first.base();
        copies.giveBack(first);

        Region second = copies.of(Region.of(new int[] {1, 2, 3, 4, 5}).as(Element.INT));
        int[] sent = new int[5];
        second.copyTo(0, Region.of(sent), 0, second.length());

        assertThat(second.base()).isSameAs(memory);
        assertThat(second.element()).isEqualTo(Element.INT);
        assertThat(sent).containsExactly(1, 2, 3, 4, 5);
    }

    @Test
    void memoryIsLentOnceAtATimeAndOnlyIfItIsLongEnough() {
        Region first = copyOf(1100);
        Object memory = first.base();
        copies.giveBack(first);
        Region second = copyOf(1100);

        assertThat(copyOf(1100).base()).isNotSameAs(memory);
        copies.giveBack(second);
        assertThat(copyOf(2000).length()).isEqualTo(2000);
    }

    @Test
    void whatPassesTheLimitIsNotKept() {
        Region kept = copyOf(6000);
        Region dropped = copyOf(6000);
        Object keptMemory = kept.base();
        Object droppedMemory = dropped.base();
        copies.giveBack(kept);
        copies.giveBack(dropped);

        assertThat(copyOf(6000).base()).isSameAs(keptMemory);
        assertThat(copyOf(6000).base()).isNotSameAs(droppedMemory);
    }

    private Region copyOf(int bytes) {
        return copies.of(Region.of(new byte[bytes]));
    }
}
