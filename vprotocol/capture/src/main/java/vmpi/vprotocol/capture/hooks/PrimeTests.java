package vmpi.vprotocol.capture.hooks;

import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;

/** A test for primes gives the same answer whatever it draws, all but certainly. So its draws are not replayed, and shift no others. */
public final class PrimeTests {
    private PrimeTests() {}

    /** In a job that began in format 1 they did shift the others, and must go on doing so. */
    public static Random generator() {
        ProcessCapture.Installed installed = ProcessCapture.find();
        return installed != null && installed.first().beganInFormat1() ? ThreadLocalRandom.current() : new Random();
    }
}
