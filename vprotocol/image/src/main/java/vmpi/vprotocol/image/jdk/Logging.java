package vmpi.vprotocol.image.jdk;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.logging.FileHandler;
import java.util.logging.Filter;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import vmpi.vprotocol.image.heap.Adapter;
import vmpi.vprotocol.image.heap.Recipe;
import vmpi.vprotocol.image.jvm.Jvm;
import vmpi.vprotocol.image.jvm.Obstacle;

/**
 * {@code java.util.logging}, whose loggers belong to the JDK and are asked for again. Their handlers are copied, with their
 * open files, so the configuration is kept from making any anew.
 */
public final class Logging implements Global {
    private static final String MANAGER = "java.util.logging.LogManager";

    /** The manager holds a logger only weakly, unless the configuration has given it handlers. */
    private final List<Object> configured = new ArrayList<>();

    private boolean silenced;

    void addTo(Map<String, Adapter> adapters) {
        adapters.put("java.util.logging.Logger", new Loggers());
    }

    /** The configuration, whether the root's handlers have been made, the files in use, and each logger's settings. */
    @Override
    public @Nullable Object save() {
        Class<?> type = Jvm.type(MANAGER);
        if (!Jvm.isInitialized(type)) {
            return null;
        }
        Object manager = requireNonNull(Jvm.read(Jvm.field(type, "manager"), null));
        Obstacle.require(
                manager.getClass() == type && System.getProperty("java.util.logging.config.class") == null,
                "java.util.logging has a manager or a configuration class of the program's own");
        if (!(Boolean) Jvm.get(manager, "initializationDone")) {
            return null;
        }
        LogManager logs = (LogManager) manager;
        List<Object> loggers = new ArrayList<>();
        for (String name : Collections.list(logs.getLoggerNames())) {
            Logger logger = logs.getLogger(name);
            if (logger != null) {
                // Asking the root for its handlers would make them.
                Object[] handlers = ((List<?>) Jvm.get(Jvm.get(logger, "config"), "handlers")).toArray();
                loggers.add(new Object[] {
                    logger, logger.getLevel(), logger.getFilter(), logger.getUseParentHandlers(), handlers
                });
            }
        }
        return new Object[] {
            Jvm.get(logs, "props"),
            Jvm.get(logs, "globalHandlersState"),
            lockedFiles().toArray(new String[0]),
            loggers.toArray()
        };
    }

    @Override
    public void restore(Object saved) {
        Object[] parts = (Object[]) saved;
        LogManager manager = silencedManager();
        Jvm.set(manager, "globalHandlersState", parts[1]);
        lockedFiles().addAll(List.of((String[]) parts[2]));
        for (Object each : (Object[]) parts[3]) {
            Object[] settings = (Object[]) each;
            Logger logger = (Logger) settings[0];
            logger.setLevel((Level) settings[1]);
            logger.setFilter((Filter) settings[2]);
            logger.setUseParentHandlers((Boolean) settings[3]);
            Object config = Jvm.get(logger, "config");
            for (Object handler : (Object[]) settings[4]) {
                Jvm.call(config.getClass(), config, "addHandler", handler);
                configured.add(logger);
            }
        }
        Jvm.set(manager, "props", parts[0]);
    }

    private LogManager silencedManager() {
        LogManager manager = LogManager.getLogManager();
        if (!silenced) {
            silenced = true;
            Jvm.set(manager, "props", new Properties());
        }
        return manager;
    }

    @SuppressWarnings("unchecked")
    private static Set<String> lockedFiles() {
        return (Set<String>) requireNonNull(Jvm.read(Jvm.field(FileHandler.class, "locks"), null));
    }

    private final class Loggers implements Adapter.Remade {
        /** The JDK's own loggers have a bundle, and join the one of their name when they are next needed. */
        @Override
        public List<?> recipeOf(Object object) {
            Logger logger = (Logger) object;
            Obstacle.require(
                    logger.getName() != null
                            && !Jvm.isOfProgram(logger.getClass())
                            && (logger.getResourceBundleName() == null || (Boolean) Jvm.get(logger, "isSystemLogger")),
                    "it holds a logger that is anonymous, has a resource bundle, or is of its own class");
            return List.of(logger.getName());
        }

        /** {@code Logger.getLogger} would take vmpi for a part of the JDK, which has loggers of its own. */
        @Override
        public Object make(Class<?> type, Recipe recipe) {
            Module program = ClassLoader.getSystemClassLoader().getUnnamedModule();
            return requireNonNull(
                    Jvm.call(Jvm.type(MANAGER), silencedManager(), "demandLogger", recipe.text(), null, program));
        }
    }
}
