package vmpi.memory;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.nio.channels.spi.SelectorProvider;
import java.util.List;

/**
 * The JDK packages that Agrona and Chronicle reach into. A program that an IDE starts has no {@code --add-opens}
 * flags, so {@link #open} does their work. It must run before any class of those libraries is initialised.
 */
public final class JdkAccess {
    private static final int LAST_SHUTDOWN_SLOT = 9;
    private static final List<String> PACKAGES = List.of(
            "jdk.internal.misc",
            "jdk.internal.ref",
            "java.io",
            "java.lang",
            "java.lang.reflect",
            "java.nio",
            "java.util",
            "java.util.zip",
            "sun.nio.ch",
            "sun.nio.fs");

    private static final MethodHandle ADD_OPENS;

    static {
        try {
            ADD_OPENS = lookupInModule()
                    .findVirtual(
                            Module.class,
                            "implAddOpens",
                            MethodType.methodType(void.class, String.class, Module.class));
            for (String name : PACKAGES) {
                ADD_OPENS.invoke(Object.class.getModule(), name, JdkAccess.class.getModule());
            }
        } catch (Throwable e) {
            throw new IllegalStateException("vmpi runs on Java 17 to 25, and this is " + Runtime.version(), e);
        }
    }

    private JdkAccess() {}

    /** Opens the packages to vmpi's own module. Calling it again costs nothing. */
    public static void open() {
        // The class initialiser does the work, once.
    }

    /** Opens one more package to vmpi's own module. */
    public static void openPackageOf(Class<?> type) {
        try {
            ADD_OPENS.invoke(type.getModule(), type.getPackageName(), JdkAccess.class.getModule());
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    /** Has the thread that ends the JVM run {@code action}, once the program's shutdown hooks have finished. */
    public static void afterShutdownHooks(Runnable action) {
        try {
            Method add = Class.forName("java.lang.Shutdown")
                    .getDeclaredMethod("add", int.class, boolean.class, Runnable.class);
            add.setAccessible(true);
            add.invoke(null, LAST_SHUTDOWN_SLOT, false, action);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The JDK's provider of sockets. The public way to it first searches every jar for another. */
    public static SelectorProvider ownSelectorProvider() {
        try {
            return (SelectorProvider) Class.forName("sun.nio.ch.DefaultSelectorProvider")
                    .getMethod("get")
                    .invoke(null);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Serialisation's factory may call any constructor. It is named by reflection because javac warns at its name. */
    private static MethodHandles.Lookup lookupInModule() throws ReflectiveOperationException {
        Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
        Constructor<?> constructor =
                (Constructor<?>) factory.getMethod("newConstructorForSerialization", Class.class, Constructor.class)
                        .invoke(
                                factory.getMethod("getReflectionFactory").invoke(null),
                                MethodHandles.Lookup.class,
                                MethodHandles.Lookup.class.getDeclaredConstructor(Class.class));
        return (MethodHandles.Lookup) constructor.newInstance(Module.class);
    }
}
