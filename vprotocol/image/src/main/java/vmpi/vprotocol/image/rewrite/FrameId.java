package vmpi.vprotocol.image.rewrite;

import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A method, and the call in it that a saved frame was making.
 *
 * @param owner as {@link Class#getName} gives it
 * @param site the place of the call among the method's instructions
 * @param checksum of the class file, as vmpi has rewritten it
 */
public record FrameId(String owner, String method, String descriptor, int site, int checksum) {
    public static int checksumOf(byte[] classFile) {
        CRC32C checksum = new CRC32C();
        checksum.update(classFile);
        return (int) checksum.getValue();
    }

    /** Linking a record's own {@code equals} and {@code hashCode} would take a first save, and each restore, some 25 ms. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FrameId id
                && site == id.site
                && checksum == id.checksum
                && owner.equals(id.owner)
                && method.equals(id.method)
                && descriptor.equals(id.descriptor);
    }

    @Override
    public int hashCode() {
        return 31 * checksum + site;
    }

    @Override
    public String toString() {
        return owner + "." + method;
    }
}
