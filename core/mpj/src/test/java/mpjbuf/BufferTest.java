package mpjbuf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class BufferTest {
    private final Buffer buffer = new Buffer(16);

    @Test
    void aSectionIsReadInOtherPiecesThanItWasWritten() throws BufferException {
        buffer.putSectionHeader(Type.SHORT);
        buffer.write(new short[] {1, 2}, 1, 1);
        buffer.write(new short[] {3, 4}, 0, 2);
        buffer.putSectionHeader(Type.OBJECT);
        buffer.write(new Object[] {"a"}, 0, 1);
        buffer.write(new Object[] {"b", "c"}, 0, 2);
        buffer.commit();
        short[] shorts = new short[3];
        String[] strings = new String[3];

        assertThat(buffer.getSectionHeader()).isEqualTo(Type.SHORT);
        buffer.read(shorts, 1, 2);
        buffer.read(shorts, 0, 1);
        assertThat(buffer.getSectionHeader()).isEqualTo(Type.OBJECT);
        buffer.read(strings, 1, 2);
        buffer.read(strings, 0, 1);

        assertThat(shorts).containsExactly(4, 2, 3);
        assertThat(strings).containsExactly("c", "a", "b");
    }

    @Test
    void misuseIsRefused() throws BufferException {
        assertThatThrownBy(() -> buffer.write(new int[1], 0, 1)).hasMessageContaining("no section");
        buffer.putSectionHeader(Type.INT);
        assertThatThrownBy(() -> buffer.write(new long[1], 0, 1)).hasMessageContaining("LONG and of INT");
        buffer.write(new int[2], 0, 2);
        buffer.commit();
        buffer.getSectionHeader();

        assertThatThrownBy(() -> buffer.read(new int[3], 0, 3))
                .isInstanceOf(BufferException.class)
                .hasMessageContaining("3 elements are read from a section that has 2");
        assertThatThrownBy(buffer::getSectionHeader).hasMessageContaining("no section starts at position 16");
    }

    @Test
    void aBufferGivesBackTheRoomThatItWasMadeWith() {
        RawBuffer room = BufferFactory.create(256);
        assertThat(new Buffer(room, 0, 256).getStaticBuffer()).isSameAs(room);
        assertThat(new Buffer(64).getStaticBuffer().getCapacity()).isEqualTo(64);
    }
}
