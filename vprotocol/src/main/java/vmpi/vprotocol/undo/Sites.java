package vmpi.vprotocol.undo;

import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;

/**
 * The hosts of a job.
 *
 * @param all those that answer
 * @param byRank one of them for each rank: where it has run, or else its new one
 */
public record Sites(List<Site> all, IntFunction<Site> byRank) {
    /** Those of a job that runs on this host alone. */
    public static Sites local(Path jobFolder, LongSupplier epochNs) {
        Site site = new LocalSite(jobFolder, epochNs);
        return new Sites(List.of(site), rank -> site);
    }
}
