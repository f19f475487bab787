package vmpi.vprotocol.capture.rewrite;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ClassReader;

/** Finds the JDK's types that one of the program's classes inherits from. It reads class files, and loads no class. */
final class Supertypes {
    private final ClassLoader loader;
    private final ClassReader rewritten;
    private final Map<String, List<String>> known = new HashMap<>();

    /** @param rewritten the class that asks, which need not be in a file */
    Supertypes(ClassLoader loader, ClassReader rewritten) {
        this.loader = loader;
        this.rewritten = rewritten;
    }

    /** The nearest on each line of descent, or the type itself if it is the JDK's. */
    List<String> of(String type) {
        if (type.startsWith("java/")) {
            return List.of(type);
        }
        List<String> found = known.get(type);
        if (found == null) {
            found = new ArrayList<>();
            known.put(type, found);
            ClassReader reader = type.equals(rewritten.getClassName()) ? rewritten : Mentions.read(type, loader);
            if (reader != null) {
                found.addAll(of(reader.getSuperName()));
                for (String implemented : reader.getInterfaces()) {
                    found.addAll(of(implemented));
                }
            }
        }
        return found;
    }
}
