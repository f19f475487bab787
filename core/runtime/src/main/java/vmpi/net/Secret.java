package vmpi.net;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * A job's secret, and the exchange in which both ends of a connection prove that they know it without showing it.
 *
 * <pre>
 * listener  a challenge of 16 bytes
 * caller    its own challenge, and its proof: HMAC-SHA-256 of the byte 0 and both challenges
 * listener  its proof: the same with the byte 1
 * </pre>
 */
public final class Secret {
    static final int CHALLENGE_BYTES = 16;
    static final int PROOF_BYTES = 32;

    private static final String ALGORITHM = "HmacSHA256";
    private static final byte CALLER = 0;
    private static final byte LISTENER = 1;

    private final String text;

    /** Takes what {@link #text} returned. */
    public Secret(String text) {
        this.text = text;
    }

    public static Secret draw() {
        return new Secret(HexFormat.of().formatHex(challenge()) + HexFormat.of().formatHex(challenge()));
    }

    /** For the job's own pipes and private sockets alone. */
    public String text() {
        return text;
    }

    static byte[] challenge() {
        byte[] challenge = new byte[CHALLENGE_BYTES];
        new SecureRandom().nextBytes(challenge);
        return challenge;
    }

    /** The caller's side of the exchange. */
    void introduce(Connection connection) throws IOException {
        byte[] theirs = connection.read(CHALLENGE_BYTES).array();
        byte[] ours = challenge();
        connection.write(ByteBuffer.allocate(CHALLENGE_BYTES + PROOF_BYTES)
                .put(ours)
                .put(proof(CALLER, theirs, ours))
                .flip());
        if (!MessageDigest.isEqual(connection.read(PROOF_BYTES).array(), proof(LISTENER, theirs, ours))) {
            throw new IOException("it belongs to another job");
        }
    }

    /** The listener's proof; null if the caller's is wrong. */
    byte @Nullable [] answer(byte[] challenge, byte[] response) {
        byte[] theirs = Arrays.copyOf(response, CHALLENGE_BYTES);
        byte[] proof = Arrays.copyOfRange(response, CHALLENGE_BYTES, response.length);
        return MessageDigest.isEqual(proof, proof(CALLER, challenge, theirs))
                ? proof(LISTENER, challenge, theirs)
                : null;
    }

    private byte[] proof(byte role, byte[] listeners, byte[] callers) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(HexFormat.of().parseHex(text), ALGORITHM));
            mac.update(role);
            mac.update(listeners);
            return mac.doFinal(callers);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
