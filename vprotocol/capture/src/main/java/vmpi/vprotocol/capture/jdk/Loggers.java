package vmpi.vprotocol.capture.jdk;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where the logging libraries keep a file's state outside its streams: log4j 2 buffers and counts in a <em>manager</em>,
 * and logback counts in its appender's policies. Neither is on vmpi's class path, so both are reached by name.
 */
final class Loggers {
    private static final String MANAGER = "org.apache.logging.log4j.core.appender.AbstractManager";
    private static final List<String> PACKAGES =
            List.of("java.util.logging.", "org.apache.log4j.", "org.apache.logging.log4j.", "ch.qos.logback.");

    private @Nullable Instrumentation instrumentation;
    private @Nullable Map<?, ?> managers;
    private int classesSeen;

    void start(Instrumentation given) {
        instrumentation = given;
    }

    static boolean isOfALogger(Object object) {
        return PACKAGES.stream().anyMatch(object.getClass().getName()::startsWith);
    }

    /** Looks for log4j 2 among the loaded classes, since loading it would start it. */
    List<Object> managers() {
        Class<?>[] loaded = managers == null && instrumentation != null
                ? instrumentation.getInitiatedClasses(ClassLoader.getSystemClassLoader())
                : new Class<?>[0];
        for (int i = 0; loaded.length != classesSeen && i < loaded.length; i++) {
            if (loaded[i].getName().equals(MANAGER)) {
                managers = managersOf(loaded[i]);
            }
        }
        classesSeen = loaded.length;
        return known();
    }

    /** The managers, if the library has been found before. */
    List<Object> known() {
        return managers == null ? List.of() : List.copyOf(managers.values());
    }

    static void flush(Object manager) {
        call(manager, "flush");
    }

    /** The objects that decide when logback rolls the file behind one of its streams. */
    static List<Object> policiesOf(Object stream) {
        List<Object> policies = new ArrayList<>();
        Object context = stream.getClass().getName().startsWith("ch.qos.logback.") ? call(stream, "getContext") : null;
        if (call(context, "getLoggerList") instanceof List<?> loggers) {
            for (Object logger : loggers) {
                if (call(logger, "iteratorForAppenders") instanceof Iterator<?> appenders) {
                    appenders.forEachRemaining(appender -> {
                        Object policy = call(appender, "getTriggeringPolicy");
                        if (policy != null && stream.equals(call(appender, "getOutputStream"))) {
                            policies.add(policy);
                        }
                    });
                }
            }
        }
        return policies;
    }

    private static @Nullable Map<?, ?> managersOf(Class<?> type) {
        try {
            Field field = type.getDeclaredField("MAP");
            field.setAccessible(true);
            return (Map<?, ?>) field.get(null);
        } catch (ReflectiveOperationException otherVersion) {
            return null;
        }
    }

    /** Null if the object has no such method. */
    private static @Nullable Object call(@Nullable Object target, String method) {
        try {
            return target == null ? null : target.getClass().getMethod(method).invoke(target);
        } catch (ReflectiveOperationException otherKind) {
            return null;
        }
    }
}
