package bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import vmpi.memory.Region;
import vmpi.vprotocol.file.FileDisk;
import vmpi.vprotocol.store.Geometry;
import vmpi.vprotocol.store.JournalWriter;
import vmpi.vprotocol.store.Quota;

/**
 * The limit of what protection costs a whole program: each rank first puts as much into Chronicle as it would log, in one
 * loop, and then runs with no protocol. Arguments: the MiB for each rank, and the program's class and arguments.
 */
public final class BareArchive {
    private static final String NAME = "bare";

    private BareArchive() {}

    public static void main(String[] args) throws Exception {
        Region body = Region.of(new byte[Geometry.LARGEST_BLOCK - 1024]);
        try (FileDisk disk = new FileDisk(Files.createTempDirectory(Path.of("."), NAME))) {
            // No byte of it is used. Its type is Agrona's, which has another name in vmpi's jar.
            var head = disk.map(0, "head", Long.BYTES);
            JournalWriter writer = new JournalWriter(
                    disk, 0, NAME, 0, new Geometry(Geometry.LARGEST_BLOCK, 64 << 20), new Quota(Long.MAX_VALUE));
            while (writer.end() < Long.parseLong(args[0]) << 20) writer.append(head, body);
            Object arguments = Arrays.copyOfRange(args, 2, args.length);
            Class.forName(args[1]).getMethod("main", String[].class).invoke(null, arguments);
            disk.delete(0, NAME);
        }
    }
}
