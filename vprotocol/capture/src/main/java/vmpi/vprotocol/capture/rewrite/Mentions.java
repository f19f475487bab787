package vmpi.vprotocol.capture.rewrite;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import vmpi.memory.OwnWork;

/** Finds out from class files which classes a class uses. It loads none: one that is loaded during a rewrite is not rewritten. */
public final class Mentions {
    private static final int CLASS_CONSTANT = 7;
    private static final int FIELD_CONSTANT = 9;
    private static final int MOST_CLASSES = 256;
    private static final String API = "mpi/";

    private Mentions() {}

    public static List<String> classesIn(ClassReader type) {
        List<String> names = new ArrayList<>();
        char[] buffer = new char[type.getMaxStringLength()];
        for (int item = 1; item < type.getItemCount(); item++) {
            int offset = type.getItem(item);
            if (offset > 0 && type.readByte(offset - 1) == CLASS_CONSTANT) {
                names.add(type.readUTF8(offset, buffer));
            }
        }
        return names;
    }

    /** Whether a class refers to this field. */
    public static boolean ofField(ClassReader type, String owner, String name) {
        char[] buffer = new char[type.getMaxStringLength()];
        for (int item = 1; item < type.getItemCount(); item++) {
            int offset = type.getItem(item);
            if (offset > 0
                    && type.readByte(offset - 1) == FIELD_CONSTANT
                    && owner.equals(type.readClass(offset, buffer))
                    && name.equals(type.readUTF8(type.getItem(type.readUnsignedShort(offset + 2)), buffer))) {
                return true;
            }
        }
        return false;
    }

    /** Whether the main class uses {@code wanted}, itself or through the classes that are {@link #nearby}. */
    static boolean reach(ClassReader main, String wanted, ClassLoader loader) {
        for (ClassReader type : nearby(main, loader)) {
            if (classesIn(type).contains(wanted)) {
                return true;
            }
        }
        return false;
    }

    /** The main class, and the nearest other classes of the same program. */
    public static List<ClassReader> nearby(ClassReader main, ClassLoader loader) {
        String domain = domainOf(main.getClassName());
        Set<String> names = new HashSet<>(Set.of(main.getClassName()));
        List<ClassReader> found = new ArrayList<>(List.of(main));
        for (int i = 0; i < found.size(); i++) {
            for (String name : classesIn(found.get(i))) {
                boolean wanted = found.size() < MOST_CLASSES
                        && domainOf(name).equals(domain)
                        && !name.startsWith("[")
                        && names.add(name);
                ClassReader type = wanted ? read(name, loader) : null;
                if (type != null) {
                    found.add(type);
                }
            }
        }
        return found;
    }

    /** Null for a class that has no file, or one that cannot be parsed. */
    static @Nullable ClassReader read(String name, ClassLoader loader) {
        OwnWork.Mode before = OwnWork.begin();
        try (InputStream file = loader.getResourceAsStream(name + ".class")) {
            return file == null ? null : new ClassReader(file.readAllBytes());
        } catch (IllegalArgumentException tooNew) {
            return null;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            OwnWork.end(before);
        }
    }

    /**
     * The start of a package's name that tells a program from its libraries: {@code heat} or {@code org/example}. The
     * packages below {@code mpi} are one program, of which the API is no part.
     */
    private static String domainOf(String className) {
        if (className.startsWith(API) && className.indexOf('/', API.length()) > 0) {
            return API;
        }
        int first = className.indexOf('/');
        boolean isTopLevelDomain = first > 0 && first <= "org".length();
        int end = isTopLevelDomain ? Math.max(first, className.indexOf('/', first + 1)) : first;
        return className.substring(0, Math.max(0, end));
    }
}
