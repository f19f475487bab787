package vmpi.mca;

/** The user asked for something that cannot be had. The message is complete, and is shown without a stack trace. */
public final class ConfigurationException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public ConfigurationException(String message) {
        super(message);
    }
}
