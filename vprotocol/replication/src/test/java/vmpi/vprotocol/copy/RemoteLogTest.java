package vmpi.vprotocol.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.store.DamagedLogException;

class RemoteLogTest {
    private static final String FOUND = "";
    private static final byte[] BYTES = {1, 2, 3};

    private final byte[] into = new byte[BYTES.length];

    @Test
    void bytesThatALostHostHadTrimmedAreReadFromItsCopy() {
        assertThat(read("byte 8 is missing", FOUND)).isEqualTo(BYTES.length);
        assertThat(into).isEqualTo(BYTES);
    }

    @Test
    void bytesThatStayMissingAreDamage() {
        assertThatThrownBy(() -> read("byte 8 is missing", "byte 8 is missing"))
                .isInstanceOf(DamagedLogException.class)
                .hasMessage("byte 8 is missing");
    }

    /** Each question for bytes gets the next of these errors. */
    private int read(String... errors) {
        Iterator<String> next = List.of(errors).iterator();
        LogQueries host = (peer, question, answer) -> {
            try {
                ByteArrayOutputStream asked = new ByteArrayOutputStream();
                question.run(new DataOutputStream(asked));
                ByteArrayOutputStream answered = new ByteArrayOutputStream();
                DataOutputStream out = new DataOutputStream(answered);
                if (asked.toByteArray()[0] == LogQueryHandler.BYTES) {
                    out.writeUTF(next.next());
                    out.writeInt(BYTES.length);
                    out.write(BYTES);
                } else {
                    out.writeUTF(FOUND);
                    out.writeBoolean(false);
                }
                answer.run(new DataInputStream(new ByteArrayInputStream(answered.toByteArray())));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
        return new RemoteLog(1, 0, host, () -> 0, 0)
                .read(Journal.EVENTS.fileName(), 8, new UnsafeBuffer(into), into.length);
    }
}
