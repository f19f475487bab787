package vmpi.vprotocol.classes;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import vmpi.error.Surroundings;

/**
 * The class files that a rank's processes have loaded, with their checksums. It is stored as lines of text, of which a
 * later one overrides an earlier one. A line of no known form is passed over.
 *
 * <pre>
 * format 1              the version
 * CRC TAB NAME TAB URL  a {@link ClassFile}, and its CRC-32 in hexadecimal
 * accepted              the user has said that changes to the files above are meant
 * </pre>
 */
public final class ClassList {
    public static final String ACCEPTED = "accepted";

    static final String FORMAT = "format 1";

    private static final Pattern ENTRY = Pattern.compile("(\\p{XDigit}{1,8})\t([^\t]+)\t([^\t]*)");

    /** Empty where any contents will do. */
    private final Map<ClassFile, OptionalLong> checksums = new LinkedHashMap<>();

    ClassList(String... lines) {
        for (String line : lines) {
            Matcher entry = ENTRY.matcher(line);
            if (entry.matches()) {
                put(new ClassFile(entry.group(2), entry.group(3)), Long.parseLong(entry.group(1), 16));
            } else if (line.equals(ACCEPTED)) {
                checksums.replaceAll((file, checksum) -> OptionalLong.empty());
            } else if (line.matches("format \\d+") && !line.equals(FORMAT)) {
                throw Surroundings.fault("its list of class files has " + line + "; use a newer vmpi", null);
            }
        }
    }

    static String line(ClassFile file, long checksum) {
        return Long.toHexString(checksum) + "\t" + file.name() + "\t" + file.source();
    }

    Collection<ClassFile> files() {
        return List.copyOf(checksums.keySet());
    }

    /** What the file must hold; empty if it is new, or may have changed. */
    OptionalLong checksum(ClassFile file) {
        return checksums.getOrDefault(file, OptionalLong.empty());
    }

    void put(ClassFile file, long checksum) {
        checksums.put(file, OptionalLong.of(checksum));
    }
}
