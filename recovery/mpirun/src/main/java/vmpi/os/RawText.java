package vmpi.os;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import vmpi.error.Shell;

/**
 * Arguments and variables are bytes, which must reach the ranks even if they are no text in this locale. Java would
 * replace such a byte, so here it becomes a character of Unicode's last private page.
 */
public final class RawText {
    static final Charset NATIVE = Charset.forName(System.getProperty("sun.jnu.encoding"));

    private static final int FIRST_BYTE = 0x10FE00;
    private static final String REPLACED = "\uFFFD";

    private RawText() {}

    /** {@code main}'s arguments, with the bytes that Java has replaced. */
    public static List<String> arguments(String[] given) {
        List<String> all = String.join("", given).contains(REPLACED) ? read("cmdline") : List.of();
        return all.size() < given.length || all.isEmpty()
                ? List.of(given)
                : all.subList(all.size() - given.length, all.size());
    }

    static Map<String, String> environment() {
        Map<String, String> variables = new HashMap<>(System.getenv());
        if (String.join("", variables.values()).contains(REPLACED)) {
            read("environ").stream()
                    .map(entry -> entry.split("=", 2))
                    .filter(parts -> parts.length == 2)
                    .forEach(parts -> variables.put(parts[0], parts[1]));
        }
        return variables;
    }

    /** Gives the builder this command and these variables: through a shell, if Java would not pass their bytes. */
    public static void apply(ProcessBuilder builder, List<String> command, Map<String, String> variables) {
        if (Stream.concat(command.stream(), variables.values().stream()).allMatch(RawText::isAscii)) {
            builder.command(command).environment().putAll(variables);
            return;
        }
        List<String> words = new ArrayList<>(List.of("env"));
        variables.forEach((name, value) -> words.add(name + "=" + value));
        // env would take a program whose path has an equals sign for one more variable.
        words.addAll(List.of("/bin/sh", "-c", "exec \"$@\"", "sh"));
        words.addAll(command);
        builder.command("/bin/sh", "-c", "eval \"exec $(printf %b \"$1\")\"", "sh", inOctal(Shell.quote(words)));
    }

    private static boolean isAscii(String text) {
        return text.getBytes(UTF_8).length == text.length();
    }

    private static String inOctal(String text) {
        StringBuilder escaped = new StringBuilder();
        text.codePoints().forEach(character -> {
            byte[] bytes = (character & ~0xFF) == FIRST_BYTE
                    ? new byte[] {(byte) character}
                    : Character.toString(character).getBytes(NATIVE);
            for (byte next : bytes) {
                escaped.append(next < 0 || next == '\\' ? "\\0" + Integer.toOctalString(next & 0xFF) : (char) next);
            }
        });
        return escaped.toString();
    }

    private static List<String> read(String file) {
        try {
            ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(Path.of("/proc/self", file)));
            CharBuffer text = CharBuffer.allocate(2 * bytes.remaining());
            for (CharsetDecoder decoder = NATIVE.newDecoder();
                    decoder.decode(bytes, text, true).isError(); ) {
                text.put(Character.toChars(FIRST_BYTE + (bytes.get() & 0xFF)));
            }
            List<String> words = List.of(text.flip().toString().split("\0", -1));
            return words.subList(0, words.size() - 1);
        } catch (IOException notLinux) {
            return List.of();
        }
    }
}
