package vmpi.vprotocol.capture.files;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.file.FileSystem;

/**
 * An open file, as a checkpoint holds it. It is stored as {@link DataOutput} writes the components, with the present
 * name as a URI and an id.
 *
 * @param id of the path by which it was opened
 * @param setUpIndex its place among the files that were open when the set-up ended; {@link #LATER} if it was not
 */
record SavedFile(long id, FileName presentName, int setUpIndex, long position, long inode, long knownEnd) {
    static final int LATER = -1;

    static SavedFile read(DataInput in, FileSystem system) throws IOException {
        return new SavedFile(
                in.readLong(),
                new FileName(Entries.path(in.readUTF(), system), in.readLong()),
                in.readInt(),
                in.readLong(),
                in.readLong(),
                in.readLong());
    }

    void write(DataOutput out) throws IOException {
        out.writeLong(id);
        out.writeUTF(presentName.path().toUri().toString());
        out.writeLong(presentName.id());
        out.writeInt(setUpIndex);
        out.writeLong(position);
        out.writeLong(inode);
        out.writeLong(knownEnd);
    }
}
