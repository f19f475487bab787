package vmpi.vprotocol.undo;

import static java.util.Objects.requireNonNull;

import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Carries the old files that ranks have kept from one host's folder into another. */
public final class KeptTransfer {
    private static final Pattern NAME = Pattern.compile("\\d+/rank-\\d+-\\d+");

    private KeptTransfer() {}

    /** For each file its name, time, size and bytes, as {@link DataOutput} writes them; then an empty name. */
    public static void send(Path jobFolder, DataOutputStream out) throws IOException {
        for (String name : names(jobFolder)) {
            Path file = file(jobFolder, name);
            PathState state = PathState.of(file);
            out.writeUTF(name);
            out.writeLong(state.modifiedNs());
            out.writeLong(state.size());
            try (InputStream in = Files.newInputStream(file)) {
                copy(in, state.size(), out);
            }
        }
        out.writeUTF("");
    }

    public static void receive(DataInputStream in, Path jobFolder) throws IOException {
        for (String name = in.readUTF(); !name.isEmpty(); name = in.readUTF()) {
            if (!NAME.matcher(name).matches()) {
                throw new IOException("a kept file with the name " + name);
            }
            Path file = replace(jobFolder, name);
            FileTime modified = FileTime.from(in.readLong(), TimeUnit.NANOSECONDS);
            try (OutputStream out = Files.newOutputStream(file)) {
                copy(in, in.readLong(), out);
            }
            Files.setLastModifiedTime(file, modified);
        }
    }

    /** Copies just so many bytes. */
    public static void copy(InputStream in, long count, OutputStream out) throws IOException {
        byte[] buffer = new byte[64 << 10];
        DataInput source = new DataInputStream(in);
        for (long left = count; left > 0; left -= buffer.length) {
            int length = (int) Math.min(left, buffer.length);
            source.readFully(buffer, 0, length);
            out.write(buffer, 0, length);
        }
    }

    public static void link(Path fromJobFolder, Path toJobFolder) throws IOException {
        for (String name : names(fromJobFolder)) {
            Folders.link(file(fromJobFolder, name), replace(toJobFolder, name));
        }
    }

    private static List<String> names(Path jobFolder) throws IOException {
        return new KeptFiles(jobFolder)
                .names().stream().filter(NAME.asMatchPredicate()).toList();
    }

    private static Path replace(Path jobFolder, String name) throws IOException {
        Path file = file(jobFolder, name);
        Files.createDirectories(requireNonNull(file.getParent()));
        Files.deleteIfExists(file);
        return file;
    }

    private static Path file(Path jobFolder, String name) {
        return jobFolder.resolve(KeptFiles.FOLDER).resolve(name);
    }
}
