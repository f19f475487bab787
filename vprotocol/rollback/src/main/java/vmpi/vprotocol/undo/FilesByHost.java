package vmpi.vprotocol.undo;

import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;

/**
 * Access to the files on each host of a job.
 *
 * @param all those that answer
 * @param byRank one of them for each rank: where it has run, or else its new one
 */
public record FilesByHost(List<HostFiles> all, IntFunction<HostFiles> byRank) {
    /** Those of a job that runs on this host alone. */
    public static FilesByHost local(Path jobFolder, LongSupplier epochNs) {
        HostFiles hostFiles = new LocalHostFiles(jobFolder, epochNs);
        return new FilesByHost(List.of(hostFiles), rank -> hostFiles);
    }
}
