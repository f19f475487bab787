package vmpi.vprotocol.job;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * How far a rank has got, according to its logs.
 *
 * @param exists whether it has any
 * @param checkpoints the number of its newest
 * @param obstacle why it cannot recover by itself; empty if it can
 */
public record LoggedProgress(boolean exists, long calls, long checkpoints, String obstacle) {
    public static final LoggedProgress NONE = new LoggedProgress(false, 0, 0, "");

    public static LoggedProgress read(DataInput in) throws IOException {
        return new LoggedProgress(in.readBoolean(), in.readLong(), in.readLong(), in.readUTF());
    }

    public void write(DataOutput out) throws IOException {
        out.writeBoolean(exists);
        out.writeLong(calls);
        out.writeLong(checkpoints);
        out.writeUTF(obstacle);
    }
}
