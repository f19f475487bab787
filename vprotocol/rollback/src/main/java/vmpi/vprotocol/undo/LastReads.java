package vmpi.vprotocol.undo;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/** When a rank last read or examined each path, for the most recently used paths. */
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

    /** The time of the latest read that has been dropped from the table. */
    long forgottenNs() {
        return forgottenNs;
    }

    /** A read through a symbolic link counts for the link and for its target. */
    Map<String, Long> byRealPath(RealPaths realPaths) {
        Map<String, Long> real = new HashMap<>();
        timesNs.forEach((path, timeNs) -> {
            real.merge(realPaths.ofEntry(path).toString(), timeNs, Math::max);
            real.merge(realPaths.ofContents(path).toString(), timeNs, Math::max);
        });
        return real;
    }
}
