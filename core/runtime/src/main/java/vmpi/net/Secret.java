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

/**
 * A job's secret, and the exchange in which both ends of a connection prove that they know it without showing it.
 *
 * <pre>
 * listener  a challenge of 16 bytes
 * caller    its own challenge, and its proof: HMAC-SHA-256 of the byte 0 and both challenges
 * listener  its proof: the same with the byte 1
 * </pre>
 *
 * The same with 2 and 3 gives the keys for what the caller and the listener send afterwards.
 */
public final class Secret {
    static final int CHALLENGE_BYTES = 16;
    static final int PROOF_BYTES = 32;

    private static final String ALGORITHM = "HmacSHA256";
    private static final byte CALLERS_PROOF = 0;
    private static final byte LISTENERS_PROOF = 1;
    private static final byte CALLERS_KEY = 2;
    private static final byte LISTENERS_KEY = 3;

    private final String text;

    /** One connection's two challenges. */
    final class Exchange {
        private final byte[] listeners;
        private final byte[] callers;

        private Exchange(byte[] listeners, byte[] callers) {
            this.listeners = listeners;
            this.callers = callers;
        }

        /** The listener's last step. */
        void answer(Connection connection) throws IOException {
            connection.write(ByteBuffer.wrap(derive(LISTENERS_PROOF)));
            connection.useKeys(derive(LISTENERS_KEY), derive(CALLERS_KEY));
        }

        private byte[] derive(byte purpose) {
            return hmac(HexFormat.of().parseHex(text), new byte[] {purpose}, listeners, callers);
        }
    }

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
        Exchange exchange = new Exchange(connection.read(CHALLENGE_BYTES).array(), challenge());
        connection.write(ByteBuffer.allocate(CHALLENGE_BYTES + PROOF_BYTES)
                .put(exchange.callers)
                .put(exchange.derive(CALLERS_PROOF))
                .flip());
        if (!MessageDigest.isEqual(connection.read(PROOF_BYTES).array(), exchange.derive(LISTENERS_PROOF))) {
            throw new IOException("it belongs to another job");
        }
        connection.useKeys(exchange.derive(CALLERS_KEY), exchange.derive(LISTENERS_KEY));
    }

    /** Throws unless the caller's proof is right. */
    Exchange check(byte[] challenge, byte[] response) throws IOException {
        Exchange exchange = new Exchange(challenge, Arrays.copyOf(response, CHALLENGE_BYTES));
        if (!MessageDigest.isEqual(
                Arrays.copyOfRange(response, CHALLENGE_BYTES, response.length), exchange.derive(CALLERS_PROOF))) {
            throw new IOException("a wrong secret");
        }
        return exchange;
    }

    static byte[] hmac(byte[] key, byte[]... parts) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(key, ALGORITHM));
            for (byte[] part : parts) {
                mac.update(part);
            }
            return mac.doFinal();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
