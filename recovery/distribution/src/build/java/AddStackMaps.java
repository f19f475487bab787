import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.stream.Stream;
import vmpi.shaded.org.objectweb.asm.ClassReader;
import vmpi.shaded.org.objectweb.asm.ClassVisitor;
import vmpi.shaded.org.objectweb.asm.ClassWriter;
import vmpi.shaded.org.objectweb.asm.Opcodes;

/**
 * Turns ASM's and picocli's classes in each jar from Java 5's format into Java 8's, which has stack maps. A JVM verifies older
 * classes anew at each start, and Java 17 crashes if class-data sharing has put one of them on the boot class path.
 */
public final class AddStackMaps {
    private static final int MAJOR_VERSION = 6;

    private AddStackMaps() {}

    public static void main(String[] args) throws IOException {
        for (String jar : args) {
            convertJar(Path.of(jar));
        }
    }

    private static void convertJar(Path archive) throws IOException {
        try (FileSystem jar = FileSystems.newFileSystem(archive)) {
            for (String library : new String[] {"org/objectweb", "picocli"}) {
                try (Stream<Path> files = Files.walk(jar.getPath("vmpi/shaded", library))) {
                    for (Path file : files.filter(path -> path.toString().endsWith(".class"))
                            .toList()) {
                        convert(file);
                    }
                }
            }
        }
    }

    private static void convert(Path file) throws IOException {
        ClassReader reader = new ClassReader(Files.readAllBytes(file));
        if (reader.readShort(MAJOR_VERSION) >= Opcodes.V1_7) {
            return;
        }
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
        reader.accept(
                new ClassVisitor(Opcodes.ASM9, writer) {
                    @Override
                    public void visit(
                            int version, int access, String name, String signature, String parent, String[] types) {
                        super.visit(Opcodes.V1_8, access, name, signature, parent, types);
                    }
                },
                ClassReader.SKIP_FRAMES);
        FileTime time = Files.getLastModifiedTime(file);
        Files.setLastModifiedTime(Files.write(file, writer.toByteArray()), time);
    }
}
