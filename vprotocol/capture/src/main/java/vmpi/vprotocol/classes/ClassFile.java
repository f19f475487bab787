package vmpi.vprotocol.classes;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URL;
import java.util.OptionalLong;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.zip.CRC32;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/**
 * Where a class comes from.
 *
 * @param name with slashes, as the JVM has it
 * @param source the {@code file:} URL of a folder, jar or source file; empty for wherever the class path has the name
 */
record ClassFile(String name, String source) {
    static final String SUFFIX = ".class";

    static ClassFile onClassPath(String name) {
        return new ClassFile(name, "");
    }

    static ClassFile in(File source, String name) {
        return new ClassFile(name, source.toURI().toString());
    }

    /** The CRC-32 of what is there now; empty if nothing is, as for a class that was generated. */
    OptionalLong checksum() throws IOException {
        if (source.isEmpty()) {
            URL found = ClassLoader.getSystemResource(name + SUFFIX);
            return found == null ? OptionalLong.empty() : checksum(found.openStream());
        }
        File file = file();
        if (!file.isFile()) {
            return OptionalLong.empty();
        } else if (file.getName().endsWith(SUFFIX) || file.getName().endsWith(".java")) {
            return checksum(new FileInputStream(file));
        }
        try (JarFile jar = new JarFile(file, false, ZipFile.OPEN_READ, Runtime.version())) {
            JarEntry entry = jar.getJarEntry(name + SUFFIX);
            return entry == null ? OptionalLong.empty() : OptionalLong.of(entry.getCrc());
        } catch (ZipException noJar) {
            return checksum(new FileInputStream(file));
        }
    }

    /** The file that holds a class which is not on the class path. */
    File file() {
        File place = new File(URI.create(source));
        return place.isDirectory() ? new File(place, name + SUFFIX) : place;
    }

    /** Written out, since a record's own would cost each rank's start some tens of milliseconds. */
    @Override
    public boolean equals(Object other) {
        return other instanceof ClassFile that && name.equals(that.name) && source.equals(that.source);
    }

    @Override
    public int hashCode() {
        return name.hashCode() ^ source.hashCode();
    }

    @Override
    public String toString() {
        return name.replace('/', '.') + (source.isEmpty() ? "" : " in " + new File(URI.create(source)));
    }

    private static OptionalLong checksum(InputStream contents) throws IOException {
        try (contents) {
            CRC32 crc = new CRC32();
            crc.update(contents.readAllBytes());
            return OptionalLong.of(crc.getValue());
        }
    }
}
