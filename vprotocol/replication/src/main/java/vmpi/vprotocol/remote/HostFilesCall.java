package vmpi.vprotocol.remote;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * A call to a host's {@link vmpi.vprotocol.undo.HostFiles}: its position in this list as a byte, and then its arguments. The host sends
 * {@link #WORKING} now and then, and at last {@link #DONE} and the result, or {@link #FAILED} and why.
 */
enum HostFilesCall {
    CLOCK,
    IDENTIFY,
    SIZES,
    CHECK,
    KEEP_FOR_REDO,
    PUT_BACK,
    CAN_REDO,
    REDO,
    DROP_REDO,
    HAS_CHANGED,
    FORGET_CHANGES,
    SEND_KEPT;

    static final List<HostFilesCall> ALL = List.of(values());

    static final int WORKING = 0;
    static final int DONE = 1;
    static final int FAILED = 2;

    static void writeTexts(List<String> texts, DataOutput out) throws IOException {
        out.writeInt(texts.size());
        for (String text : texts) {
            out.writeUTF(text);
        }
    }

    static List<String> readTexts(DataInput in) throws IOException {
        List<String> texts = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            texts.add(in.readUTF());
        }
        return texts;
    }
}
