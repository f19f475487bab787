package vmpi.vprotocol.capture.hooks;

/** Which classes have their clocks, random numbers and other readings replayed. */
public enum Coverage {
    EVERY_CLASS,
    /** Those of the libraries that take such values without the program's asking: for a log line, or a default seed. */
    KNOWN_LIBRARIES;

    private static final String[] LOGGERS = {"org.apache.log4j.", "org.apache.logging.log4j.", "ch.qos.logback."};
    private static final String[] GENERATORS = {"org.apache.commons.math", "org.apache.commons.rng.", "org.hipparchus."
    };

    public boolean includes(String className) {
        return this == EVERY_CLASS || isLogger(className) || startsWithAny(className, GENERATORS);
    }

    public static boolean isLogger(String className) {
        return startsWithAny(className, LOGGERS);
    }

    static boolean startsWithAny(String className, String[] prefixes) {
        for (String prefix : prefixes) {
            if (className.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }
}
