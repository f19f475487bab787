package vmpi.node;

import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import vmpi.control.Dialect;
import vmpi.mca.ConfigurationException;

/** Finds vmpi's jars. */
public final class OwnJars {

    private OwnJars() {}

    /** The one that this JVM runs from. */
    public static Path running() {
        try {
            return Path.of(OwnJars.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    static Path of(Dialect dialect) {
        Path jar = dialect == Dialect.own() ? running() : running().resolveSibling(dialect.jar());
        if (!Files.exists(jar)) {
            throw new ConfigurationException("this program needs vmpi's " + dialect.jar() + ", which is not beside "
                    + running() + ". In Maven, that is the artifact "
                    + (dialect == Dialect.MPJ ? "vmpi:mpj." : "vmpi:vmpi."));
        }
        return jar;
    }
}
