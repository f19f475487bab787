package vmpi.vprotocol.classes;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.zip.CRC32C;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.agrona.DirectBuffer;
import org.agrona.collections.IntHashSet;
import org.agrona.collections.LongHashSet;

/**
 * Reads the item {@code classes} of a folder of format 1. It holds 64-bit little-endian words: the format, and then for
 * each class its name's hash over its CRC-32C, up to the first zero. The names are found by searching the class path.
 */
final class HashedClasses {
    /** Symbolic links may form a circle. */
    private static final int DEEPEST_PACKAGE = 24;

    private final LongHashSet entries = new LongHashSet();
    private final IntHashSet hashes = new IntHashSet();
    private final List<ClassFile> unchanged = new ArrayList<>();
    private final List<ClassFile> changed = new ArrayList<>();

    HashedClasses(DirectBuffer item, String classPath) throws IOException {
        for (int at = Long.BYTES; at + Long.BYTES <= item.capacity() && item.getLong(at) != 0; at += Long.BYTES) {
            entries.add(item.getLong(at, LITTLE_ENDIAN));
            hashes.add(item.getInt(at + Integer.BYTES, LITTLE_ENDIAN));
        }
        Set<String> names = new TreeSet<>();
        for (String element : classPath.split(File.pathSeparator, -1)) {
            search(new File(element.isEmpty() ? "." : element), names);
        }
        sort(names);
    }

    List<ClassFile> unchanged() {
        return unchanged;
    }

    List<ClassFile> changed() {
        return changed;
    }

    /** A class that matches no entry may only share its hash with one that does, and never have been loaded. */
    private void sort(Set<String> names) throws IOException {
        for (String name : names) {
            try (InputStream in = ClassLoader.getSystemResourceAsStream(name + ClassFile.SUFFIX)) {
                if (in != null) {
                    CRC32C crc = new CRC32C();
                    crc.update(in.readAllBytes());
                    boolean same = entries.remove((long) name.hashCode() << Integer.SIZE | crc.getValue());
                    (same ? unchanged : changed).add(ClassFile.onClassPath(name));
                }
            }
        }
        Set<Integer> unmatched = new HashSet<>();
        entries.forEach(entry -> unmatched.add((int) (entry >>> Integer.SIZE)));
        changed.removeIf(file -> !unmatched.contains(file.name().hashCode()));
    }

    private void search(File element, Set<String> names) throws IOException {
        if (element.isFile()) {
            try (ZipFile jar = new ZipFile(element)) {
                jar.stream().map(ZipEntry::getName).forEach(path -> consider(path, names));
            } catch (ZipException noJar) {
                // The JVM passes over it too.
            }
        } else {
            searchFolder(element, "", 0, names);
        }
    }

    private void searchFolder(File folder, String prefix, int depth, Set<String> names) {
        for (String name : Objects.requireNonNullElse(folder.list(), new String[0])) {
            if (depth < DEEPEST_PACKAGE && name.chars().allMatch(Character::isJavaIdentifierPart)) {
                searchFolder(new File(folder, name), prefix + name + "/", depth + 1, names);
            } else {
                consider(prefix + name, names);
            }
        }
    }

    private void consider(String path, Set<String> names) {
        if (path.endsWith(ClassFile.SUFFIX)) {
            String name = path.substring(0, path.length() - ClassFile.SUFFIX.length());
            if (hashes.contains(name.hashCode())) {
                names.add(name);
            }
        }
    }
}
