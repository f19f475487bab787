package vmpi.vprotocol.capture.jdk;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.RandomAccessFile;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.channels.FileChannel;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;
import vmpi.memory.JdkAccess;
import vmpi.memory.Region;
import vmpi.vprotocol.capture.files.FileFacts;
import vmpi.vprotocol.capture.files.Opening;

/** What the hooks need of the JDK's private parts. If one is missing, loading this class throws a {@link LinkageError}. */
final class Internals {
    static {
        JdkAccess.open();
    }

    static final int O_WRONLY = constant("O_WRONLY");
    static final int O_RDWR = constant("O_RDWR");
    static final int O_APPEND = constant("O_APPEND");
    static final int O_CREAT = constant("O_CREAT");
    static final int O_EXCL = constant("O_EXCL");
    static final int O_TRUNC = constant("O_TRUNC");
    static final int O_SYNC = constant("O_SYNC") | constant("O_DSYNC");

    /** The encoding of paths in system calls. */
    private static final Charset PATH_ENCODING = Charset.forName(System.getProperty("sun.jnu.encoding"));

    private static final Class<?> CHANNEL = type("sun.nio.ch.FileChannelImpl");
    private static final Class<?> DISPATCHER = type("sun.nio.fs.UnixNativeDispatcher");
    private static final Class<?> ATTRIBUTES = type("sun.nio.fs.UnixFileAttributes");
    private static final Class<?> FAILURE = type("sun.nio.fs.UnixException");
    private static final Class<?> PATH = type("sun.nio.fs.UnixPath");

    private static final long NUMBER = offset(FileDescriptor.class, "fd");
    private static final long OF_INPUT = offset(FileInputStream.class, "fd");
    private static final long OF_OUTPUT = offset(FileOutputStream.class, "fd");
    private static final long OF_RANDOM = offset(RandomAccessFile.class, "fd");
    private static final long OF_CHANNEL = offset(CHANNEL, "fd");
    private static final long UNINTERRUPTIBLE = offset(CHANNEL, "uninterruptible");
    private static final long INODE = offset(ATTRIBUTES, "st_ino");
    private static final long ERRNO = offset(FAILURE, "errno");

    private static final Constructor<?> NEW_PATH = constructor(PATH, type("sun.nio.fs.UnixFileSystem"), byte[].class);
    private static final Constructor<?> NEW_FAILURE = constructor(FAILURE, int.class);
    private static final Method NEW_CHANNEL = channelFactory();
    private static final Method STAT = method(ATTRIBUTES, "get", int.class);
    private static final Method OPEN = method(DISPATCHER, "open", PATH, int.class, int.class);
    private static final Method OPEN_FOLDER = method(DISPATCHER, "opendir", PATH);
    private static final Method NEXT_ENTRY = method(DISPATCHER, "readdir", long.class);
    private static final Method CLOSE_FOLDER = method(DISPATCHER, "closedir", long.class);

    /** A channel that has a parent leaves the closing of its descriptor to that. */
    private static final Closeable NO_PARENT = new ByteArrayOutputStream(0);

    private Internals() {}

    static void check() {
        // The class initialiser does the work, once.
    }

    /** The descriptor of a stream or channel, or the descriptor itself; null for anything else. */
    static @Nullable FileDescriptor descriptorOf(@Nullable Object holder) {
        if (holder instanceof FileDescriptor descriptor) {
            return descriptor;
        }
        long offset = holder instanceof FileOutputStream
                ? OF_OUTPUT
                : holder instanceof FileInputStream
                        ? OF_INPUT
                        : holder instanceof RandomAccessFile ? OF_RANDOM : CHANNEL.isInstance(holder) ? OF_CHANNEL : 0;
        return offset == 0 ? null : (FileDescriptor) UnsafeApi.getReference(holder, offset);
    }

    /** The system's number for what {@link #descriptorOf} takes, or for a boxed number; -1 if there is none. */
    static int numberOf(@Nullable Object holder) {
        if (holder instanceof Integer number) {
            return number;
        }
        FileDescriptor descriptor = descriptorOf(holder);
        return descriptor == null ? -1 : UnsafeApi.getInt(descriptor, NUMBER);
    }

    static void setNumber(FileDescriptor descriptor, int number) {
        UnsafeApi.putInt(descriptor, NUMBER, number);
    }

    /** A real file's channel, its descriptor or its number: whichever {@code original} is. */
    static @Nullable Object inPlaceOf(@Nullable Object original, FileChannel real) {
        if (original instanceof Integer) {
            return numberOf(real);
        }
        return original instanceof FileDescriptor ? descriptorOf(real) : real;
    }

    /** A second view of the program's open file. Closing that is left to the program. */
    static Opening.Real view(int number) throws Exception {
        FileDescriptor descriptor = new FileDescriptor();
        setNumber(descriptor, number);
        Object[] arguments = new Object[NEW_CHANNEL.getParameterCount()];
        Arrays.fill(arguments, false);
        System.arraycopy(new Object[] {descriptor, "", true, true}, 0, arguments, 0, 4);
        arguments[arguments.length - 1] = NO_PARENT;
        FileChannel channel = (FileChannel) requireNonNull(call(NEW_CHANNEL, arguments));
        UnsafeApi.putBoolean(channel, UNINTERRUPTIBLE, true);
        BasicFileAttributes found = (BasicFileAttributes) requireNonNull(call(STAT, number));
        FileFacts.Type type = found.isRegularFile()
                ? FileFacts.Type.FILE
                : found.isDirectory() ? FileFacts.Type.FOLDER : FileFacts.Type.OTHER;
        long modifiedMs = found.lastModifiedTime().toMillis();
        return new Opening.Real(
                channel, new FileFacts(type, found.size(), UnsafeApi.getLong(found, INODE), modifiedMs));
    }

    static Path path(String text) {
        return path(text.getBytes(PATH_ENCODING));
    }

    /** The path that a C string names, whatever its encoding. */
    static Path pathAt(long address) {
        return path(bytesAt(address));
    }

    static byte[] bytesAt(long address) {
        int length = 0;
        while (UnsafeApi.getByte(address + length) != 0) {
            length++;
        }
        byte[] bytes = new byte[length];
        Region.of(bytes).write(0, null, address, length);
        return bytes;
    }

    static int open(Path path, int flags) throws Exception {
        return (Integer) requireNonNull(call(OPEN, path, flags, 0));
    }

    static long openFolder(Path path) throws Exception {
        return (Long) requireNonNull(call(OPEN_FOLDER, path));
    }

    /** The entries of a folder as the system gives them, with a character for each byte. */
    static String[] list(Path path) throws Exception {
        long folder = openFolder(path);
        try {
            List<String> names = new ArrayList<>();
            for (Object name; (name = call(NEXT_ENTRY, folder)) != null; ) {
                names.add(new String((byte[]) name, StandardCharsets.ISO_8859_1));
            }
            return names.toArray(new String[0]);
        } finally {
            call(CLOSE_FOLDER, folder);
        }
    }

    static boolean isSystemFailure(Throwable thrown) {
        return FAILURE.isInstance(thrown);
    }

    static int errnoOf(Throwable failure) {
        return UnsafeApi.getInt(failure, ERRNO);
    }

    static Exception systemFailure(int errno) throws ReflectiveOperationException {
        return (Exception) NEW_FAILURE.newInstance(errno);
    }

    private static Path path(byte[] bytes) {
        try {
            return (Path) NEW_PATH.newInstance(FileSystems.getDefault(), bytes);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static @Nullable Object call(Method method, Object... arguments) throws Exception {
        try {
            return method.invoke(null, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof Exception thrown ? thrown : e;
        }
    }

    /** It takes the descriptor, the path, whether to read and to write, some further flags, and the parent. */
    private static Method channelFactory() {
        for (Method method : CHANNEL.getDeclaredMethods()) {
            if (method.getName().equals("open") && method.getParameterCount() >= 5) {
                method.setAccessible(true);
                return method;
            }
        }
        throw new NoSuchMethodError("FileChannelImpl.open");
    }

    private static int constant(String name) {
        try {
            Field field = type("sun.nio.fs.UnixConstants").getDeclaredField(name);
            field.setAccessible(true);
            return field.getInt(null);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.toString(), e);
        }
    }

    private static Class<?> type(String name) {
        try {
            return Class.forName(name);
        } catch (ClassNotFoundException e) {
            throw new LinkageError(e.toString(), e);
        }
    }

    private static long offset(Class<?> type, String name) {
        try {
            return UnsafeApi.objectFieldOffset(type.getDeclaredField(name));
        } catch (NoSuchFieldException e) {
            throw new LinkageError(e.toString(), e);
        }
    }

    private static Method method(Class<?> type, String name, Class<?>... parameters) {
        try {
            Method method = type.getDeclaredMethod(name, parameters);
            method.setAccessible(true);
            return method;
        } catch (NoSuchMethodException e) {
            throw new LinkageError(e.toString(), e);
        }
    }

    private static Constructor<?> constructor(Class<?> type, Class<?>... parameters) {
        try {
            Constructor<?> constructor = type.getDeclaredConstructor(parameters);
            constructor.setAccessible(true);
            return constructor;
        } catch (NoSuchMethodException e) {
            throw new LinkageError(e.toString(), e);
        }
    }
}
