package vmpi.net;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import vmpi.memory.OwnWork;

/**
 * AES-256-GCM for one direction of one connection. A record's nonce is its number, which is never sent, so a record that is
 * repeated, left out or out of order fails like one that is changed. The key is replaced after every 16 GiB at the most,
 * well within what one key may safely encrypt.
 */
final class Seal {
    static final int TAG_BYTES = 16;

    private static final int NONCE_BYTES = 12;
    private static final int RECORDS_PER_KEY = 1 << 20;

    private final Cipher cipher;
    private final ByteBuffer nonce = ByteBuffer.allocate(NONCE_BYTES);
    private SecretKeySpec key;
    private long records;

    Seal(byte[] key) {
        this.key = new SecretKeySpec(key, "AES");
        OwnWork.Mode before = OwnWork.begin();
        try {
            this.cipher = Cipher.getInstance("AES/GCM/NoPadding");
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        } finally {
            OwnWork.end(before);
        }
    }

    /** Encrypts the start of {@code plain} as the next record, and returns that one's length. */
    int close(byte[] plain, int length, byte[] into, int offset) {
        try {
            return next(Cipher.ENCRYPT_MODE).doFinal(plain, 0, length, into, offset);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Decrypts the next record to the start of {@code into}, and returns how long it is there. */
    int open(byte[] sealed, int offset, int length, byte[] into) throws AlteredTrafficException {
        try {
            return next(Cipher.DECRYPT_MODE).doFinal(sealed, offset, length, into, 0);
        } catch (AEADBadTagException e) {
            throw new AlteredTrafficException();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    @SuppressWarnings("ByteBufferBackingArray")
    private Cipher next(int mode) throws GeneralSecurityException {
        if (++records % RECORDS_PER_KEY == 0) {
            key = new SecretKeySpec(Secret.hmac(key.getEncoded(), nonce.array()), "AES");
        }
        cipher.init(
                mode,
                key,
                new GCMParameterSpec(
                        TAG_BYTES * Byte.SIZE, nonce.putLong(0, records).array()));
        return cipher;
    }
}
