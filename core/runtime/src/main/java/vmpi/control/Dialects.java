package vmpi.control;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Two APIs share the package {@code mpi}. This recognises a program that has failed because it was run with the wrong
 * one.
 */
public final class Dialects {
    /** The system property in which {@code mpjrun} names the jar of the older API. */
    public static final String OLDER_JAR = "vmpi.mpj.jar";

    /** How a class file's constant pool spells the method that nearly every program calls, with its length first. */
    private static final String OLDER_CALL = "\0\4Rank";

    private static final String NEWER_CALL = "\0\7getRank";

    private Dialects() {}

    /** A remark in brackets that names the right launcher, or nothing. */
    static String advice(Throwable thrown) {
        boolean older = System.getProperty(OLDER_JAR) != null;
        String own = older ? OLDER_CALL : NEWER_CALL;
        String other = older ? NEWER_CALL : OLDER_CALL;
        boolean unlinked = thrown instanceof LinkageError
                && String.valueOf(thrown.getMessage()).matches("(?s).*\\b(mpi|mpjbuf)[./].*");
        boolean speaksOther = Arrays.stream(thrown.getStackTrace())
                .map(StackTraceElement::getClassName)
                .distinct()
                .filter(name -> !name.startsWith("mpi.") && !name.startsWith("vmpi."))
                .map(Dialects::classFile)
                .anyMatch(file -> file.contains("mpi/MPI") && file.contains(other) && !file.contains(own));
        if (!unlinked && !speaksOther) {
            return "";
        }
        return older
                ? " (it seems to be written for Open MPI's API: run it with mpirun)"
                : " (it seems to be written for mpiJava or MPJ Express: run it with mpjrun)";
    }

    private static String classFile(String name) {
        try (InputStream file = ClassLoader.getSystemResourceAsStream(name.replace('.', '/') + ".class")) {
            return file == null ? "" : new String(file.readAllBytes(), StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            return "";
        }
    }
}
