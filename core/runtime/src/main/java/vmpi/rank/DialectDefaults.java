package vmpi.rank;

import java.util.ServiceLoader;
import vmpi.mca.Settings;

/**
 * The settings for which an API has defaults of its own. Its jar provides this as a service, so that they also hold in a
 * process that starts from an image, and never calls {@code Init}.
 */
public interface DialectDefaults {
    Settings settings();

    /** The user's settings, over the defaults of the API that this process runs with. */
    static Settings under(Settings given) {
        return ServiceLoader.load(DialectDefaults.class)
                .findFirst()
                .map(dialect -> dialect.settings().with(given))
                .orElse(given);
    }
}
