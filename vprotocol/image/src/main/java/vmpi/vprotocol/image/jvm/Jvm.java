package vmpi.vprotocol.image.jvm;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.Arrays;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;
import vmpi.memory.JdkAccess;
import vmpi.vprotocol.classes.ClassWatch;

/** Reflection that ignores access rules. A member that this JDK lacks is an {@link IllegalStateException}. */
public final class Jvm {
    public static final int VERSION = Runtime.version().feature();

    private Jvm() {}

    /** Loads a class of the JDK, of vmpi or of the class path, without initialising it. */
    public static Class<?> type(String name) {
        try {
            return Class.forName(name, false, ClassLoader.getSystemClassLoader());
        } catch (ClassNotFoundException e) {
            throw new Mismatch("the class " + name + " is missing");
        }
    }

    /** Whether the class comes from the class path. */
    public static boolean isOfProgram(Class<?> type) {
        return type.getClassLoader() == ClassLoader.getSystemClassLoader() && !ClassWatch.isJdks(type.getModule());
    }

    public static boolean isInitialized(Class<?> type) {
        return !UnsafeApi.shouldBeInitialized(type);
    }

    /** Whether a class has been initialised. It has not if this JDK lacks its module. */
    public static boolean isInitialized(String module, String className) {
        return ModuleLayer.boot().findModule(module).isPresent() && isInitialized(type(className));
    }

    /** A lookup with all the rights of this class. */
    public static MethodHandles.Lookup lookupIn(Class<?> type) {
        return (MethodHandles.Lookup) construct(MethodHandles.Lookup.class, type);
    }

    /** Whether the class declares a field that only some JDKs have. */
    public static boolean has(Class<?> type, String field) {
        return Arrays.stream(type.getDeclaredFields())
                .anyMatch(each -> each.getName().equals(field));
    }

    /** The field of this name in the class or the nearest superclass. */
    public static Field field(Class<?> type, String name) {
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                if (field.getName().equals(name)) {
                    return opened(field);
                }
            }
        }
        throw new IllegalStateException(type.getName() + " has no field " + name);
    }

    public static @Nullable Object find(Object object, String field) {
        return read(field(object.getClass(), field), object);
    }

    /** As {@link #find}, for a field that is never null. */
    public static Object get(Object object, String field) {
        return requireNonNull(find(object, field));
    }

    public static void set(Object object, String field, @Nullable Object value) {
        write(field(object.getClass(), field), object, value);
    }

    public static @Nullable Object read(Field field, @Nullable Object object) {
        return reflect(() -> opened(field).get(object));
    }

    public static void write(Field field, @Nullable Object object, @Nullable Object value) {
        reflect(() -> {
            opened(field).set(object, value);
            return value;
        });
    }

    /** Calls the one method that {@code owner} declares with this name and parameters for these arguments. */
    public static @Nullable Object call(
            Class<?> owner, @Nullable Object receiver, String name, @Nullable Object... arguments) {
        for (Method method : owner.getDeclaredMethods()) {
            if (method.getName().equals(name) && takes(method, arguments)) {
                return reflect(() -> opened(method).invoke(receiver, arguments));
            }
        }
        throw new IllegalStateException(owner.getName() + " has no method " + name);
    }

    public static Object construct(Class<?> type, @Nullable Object... arguments) {
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            if (takes(constructor, arguments)) {
                return requireNonNull(reflect(() -> opened(constructor).newInstance(arguments)));
            }
        }
        throw new IllegalStateException(type.getName() + " has no such constructor");
    }

    /** Work that is done by reflection. */
    public interface Reflective<T> {
        @Nullable
        T get() throws ReflectiveOperationException;
    }

    public static <T> @Nullable T reflect(Reflective<T> work) {
        try {
            return work.get();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e.getCause() == null ? e : e.getCause());
        }
    }

    private static boolean takes(Executable method, @Nullable Object[] arguments) {
        Class<?>[] types = method.getParameterTypes();
        boolean fits = types.length == arguments.length;
        for (int i = 0; fits && i < types.length; i++) {
            fits = arguments[i] == null || types[i].isPrimitive() || types[i].isInstance(arguments[i]);
        }
        return fits;
    }

    private static <T extends AccessibleObject & Member> T opened(T member) {
        if (!member.trySetAccessible()) {
            JdkAccess.openPackageOf(member.getDeclaringClass());
            member.setAccessible(true);
        }
        return member;
    }
}
