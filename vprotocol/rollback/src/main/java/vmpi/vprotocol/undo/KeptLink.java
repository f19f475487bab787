package vmpi.vprotocol.undo;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/**
 * A hard link to an old file, among the {@link KeptFiles}.
 *
 * @param folder where those were when it was made
 * @param name its path below that
 * @param size the file's when it was made, as is {@code modifiedNs}
 */
record KeptLink(String folder, String name, long size, long modifiedNs) {
    static KeptLink read(DataInput in) throws IOException {
        return new KeptLink(in.readUTF(), in.readUTF(), in.readLong(), in.readLong());
    }

    void write(DataOutput out) throws IOException {
        out.writeUTF(folder);
        out.writeUTF(name);
        out.writeLong(size);
        out.writeLong(modifiedNs);
    }

    /** A file that was only renamed may have been appended to since. */
    boolean isIntact(PathState now) {
        return now.isFile() && (now.size() > size || (now.size() == size && now.modifiedNs() == modifiedNs));
    }
}
