package vmpi.vprotocol.capture.jdk;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Which paths are the program's. The others are left alone: the system's, the JDK's, vmpi's, and what holds classes. */
public final class Scope {
    private final List<String> foreign = new ArrayList<>(List.of("/proc", "/sys"));

    /** {@code own} are vmpi's folders. */
    public Scope(List<Path> own) {
        own.forEach(folder -> foreign.add(folder.toAbsolutePath().toString()));
        foreign.add(System.getProperty("java.home"));
    }

    /** Whether an operation on an absolute path is captured. */
    boolean covers(Path path, boolean changes) {
        String text = path.toString();
        for (int i = 0; i < foreign.size(); i++) {
            if (isIn(text, foreign.get(i))) {
                return false;
            }
        }
        if (isIn(text, "/dev") && !text.startsWith("/dev/shm/")) {
            return false;
        }
        return changes || !(text.endsWith(".class") || text.endsWith(".jar") || text.contains("/META-INF/"));
    }

    private static boolean isIn(String path, String folder) {
        return path.startsWith(folder) && (path.length() == folder.length() || path.charAt(folder.length()) == '/');
    }
}
