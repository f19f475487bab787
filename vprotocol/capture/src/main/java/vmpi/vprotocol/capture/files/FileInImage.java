package vmpi.vprotocol.capture.files;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** An open file, as an image holds it. It is stored as {@link java.io.DataOutput} writes the components, with the name as a URI. */
record FileInImage(
        FileName name,
        Opening.Mode mode,
        FileFacts facts,
        boolean logged,
        boolean optional,
        boolean written,
        SavedFile place) {
    byte[] encode() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeUTF(name.path().toUri().toString());
            out.writeLong(name.id());
            for (boolean flag : List.of(
                    mode.reads(),
                    mode.writes(),
                    mode.appends(),
                    mode.creates(),
                    mode.exclusive(),
                    mode.truncates(),
                    mode.syncs())) {
                out.writeBoolean(flag);
            }
            out.writeUTF(facts.type().name());
            out.writeLong(facts.size());
            out.writeLong(facts.inode());
            out.writeLong(facts.modifiedMs());
            out.writeBoolean(logged);
            out.writeBoolean(optional);
            out.writeBoolean(written);
            place.write(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    static FileInImage decode(byte[] bytes, java.nio.file.FileSystem system) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
            return new FileInImage(
                    new FileName(Entries.path(in.readUTF(), system), in.readLong()),
                    new Opening.Mode(
                            in.readBoolean(),
                            in.readBoolean(),
                            in.readBoolean(),
                            in.readBoolean(),
                            in.readBoolean(),
                            in.readBoolean(),
                            in.readBoolean()),
                    new FileFacts(FileFacts.Type.valueOf(in.readUTF()), in.readLong(), in.readLong(), in.readLong()),
                    in.readBoolean(),
                    in.readBoolean(),
                    in.readBoolean(),
                    SavedFile.read(in, system));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
