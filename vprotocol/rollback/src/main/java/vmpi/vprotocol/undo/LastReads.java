package vmpi.vprotocol.undo;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/** When a rank last looked at each of the paths that it has looked at most recently. */
final class LastReads {
    private static final int MOST = 1024;

    private final Map<Path, Long> timesNs = new LinkedHashMap<>(16, 0.75f, true);
    private long forgottenNs;

    void add(Path path, long nowNs) {
        timesNs.put(path, nowNs);
        if (timesNs.size() > MOST) {
            Iterator<Long> oldest = timesNs.values().iterator();
            forgottenNs = oldest.next();
            oldest.remove();
        }
    }

    /** The time of the last look that has been forgotten. */
    long forgottenNs() {
        return forgottenNs;
    }

    /** A look through a symbolic link counts for the link and for what it leads to. */
    Map<String, Long> byRealPath(RealPaths realPaths) {
        Map<String, Long> real = new HashMap<>();
        timesNs.forEach((path, timeNs) -> {
            real.merge(realPaths.ofEntry(path).toString(), timeNs, Math::max);
            real.merge(realPaths.ofContents(path).toString(), timeNs, Math::max);
        });
        return real;
    }
}
