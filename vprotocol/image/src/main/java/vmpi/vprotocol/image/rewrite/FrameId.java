package vmpi.vprotocol.image.rewrite;

import java.util.zip.CRC32C;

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

    @Override
    public String toString() {
        return owner + "." + method;
    }
}
