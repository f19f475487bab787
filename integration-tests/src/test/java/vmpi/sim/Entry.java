package vmpi.sim;

import java.util.Arrays;
import vmpi.memory.Region;
import vmpi.pml.Pml;

/** One thing that a rank did or saw. An entry refers to another by its index in the rank's {@link History}. */
sealed interface Entry {
    record Sent(int peer, long context, int tag, boolean synchronous, Bytes payload) implements Entry {}

    /** A send is known to be complete. */
    record Completed(int sent) implements Entry {}

    /** A send is known to be cancelled. */
    record Withdrawn(int sent) implements Entry {}

    /** A receive has been started, or a matched probe has taken a message. */
    record Posted(int peer, long context, int tag) implements Entry {
        boolean matches(int source, Sent message) {
            return (peer == Pml.ANY_SOURCE || peer == source)
                    && context == message.context()
                    && (tag == Pml.ANY_TAG || tag == message.tag());
        }
    }

    record Received(int posted, Found message, Bytes payload) implements Entry {}

    /** What a probe or a receive has said of a message. */
    record Found(int peer, long number, int tag, long length) implements Entry {}

    record Saw(String what, long value) implements Entry {}

    record Printed(String line) implements Entry {}

    record Filed(long turn, FileCall call, long answer) implements Entry {}

    /** A copy of a payload. */
    @SuppressWarnings("ArrayRecordComponent")
    record Bytes(byte[] bytes) {
        static Bytes of(Region region, long limit) {
            byte[] bytes = new byte[(int) Math.min(region.length(), limit)];
            region.copyTo(0, Region.of(bytes), 0, bytes.length);
            return new Bytes(bytes);
        }

        boolean startsWith(Bytes start) {
            int length = start.bytes.length;
            return length <= bytes.length && Arrays.equals(bytes, 0, length, start.bytes, 0, length);
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Bytes that && Arrays.equals(bytes, that.bytes);
        }

        @Override
        public int hashCode() {
            return Arrays.hashCode(bytes);
        }

        @Override
        public String toString() {
            return bytes.length + " bytes #" + Integer.toHexString(hashCode());
        }
    }
}
