package vmpi.vprotocol.undo;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import vmpi.vprotocol.store.DamagedLogException;

/**
 * What a checkpoint holds of the undo log. It is stored as {@link DataOutput} writes it: a version byte, the two times,
 * and for each of the three maps its size and its paths, each with a time.
 *
 * @param interval the one that begins at the checkpoint
 * @param unknownUntilNs up to this time the rank may have looked at anything
 * @param looked when it last looked at each path
 * @param listed when it last listed each folder
 * @param named when it last learnt of each path only whether something is there
 */
record UndoMark(
        long interval,
        long unknownUntilNs,
        Map<String, Long> looked,
        Map<String, Long> listed,
        Map<String, Long> named) {
    static final UndoMark TOP = new UndoMark(RankHistory.TOP, 0, Map.of(), Map.of(), Map.of());

    private static final int FORMAT = 1;

    /** A checkpoint of format 1 has no mark. It is older than every entry in the undo log. */
    static UndoMark decode(byte[] bytes) {
        if (bytes.length == 0) {
            return TOP;
        }
        try {
            DataInput in = Encoded.input(bytes);
            int format = in.readByte();
            if (format != FORMAT) {
                throw new DamagedLogException("a checkpoint's mark in the undo log has the unknown format " + format);
            }
            return new UndoMark(in.readLong(), in.readLong(), readTimes(in), readTimes(in), readTimes(in));
        } catch (IOException e) {
            throw new DamagedLogException("a checkpoint's mark in the undo log is cut short", e);
        }
    }

    byte[] encode() {
        return Encoded.bytes(out -> {
            out.writeByte(FORMAT);
            out.writeLong(interval);
            out.writeLong(unknownUntilNs);
            writeTimes(looked, out);
            writeTimes(listed, out);
            writeTimes(named, out);
        });
    }

    private static Map<String, Long> readTimes(DataInput in) throws IOException {
        Map<String, Long> times = new HashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            times.put(in.readUTF(), in.readLong());
        }
        return times;
    }

    private static void writeTimes(Map<String, Long> times, DataOutput out) throws IOException {
        out.writeInt(times.size());
        for (Map.Entry<String, Long> entry : times.entrySet()) {
            out.writeUTF(entry.getKey());
            out.writeLong(entry.getValue());
        }
    }
}
