package vmpi.job;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells local disks from the file systems that hosts share, on which neither Chronicle nor a mapped tail is safe. */
public final class LocalDisks {
    private static final Pattern SHARED = Pattern.compile(
            "nfs\\d*|lustre|gpfs|beegfs|ceph|cifs|smb\\w*|panfs|wekafs|afs|pvfs2|orangefs|gfs2|ocfs2|9p|virtiofs|vboxsf|fuse(\\.(?!fuse-overlayfs).*)?");

    private LocalDisks() {}

    /** The path need not exist yet. */
    public static boolean isShared(Path path) {
        Path existing = path.toAbsolutePath();
        while (!Files.exists(existing)) {
            existing = requireNonNull(existing.getParent());
        }
        try {
            return SHARED.matcher(Files.getFileStore(existing).type()).matches();
        } catch (IOException noTableOfMounts) {
            return false;
        }
    }

    /** The usual folder, unless that is shared and a standard one is not. */
    static Path forTemporaryFiles() {
        Path usual = Path.of(System.getProperty("java.io.tmpdir"));
        return isShared(usual)
                ? Stream.of(Path.of("/var/tmp"), Path.of("/tmp"))
                        .filter(other -> Files.isWritable(other) && !isShared(other))
                        .findFirst()
                        .orElse(usual)
                : usual;
    }
}
