package vmpi.job;

import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import vmpi.mca.ConfigurationException;
import vmpi.memory.UninterruptibleFiles;

/**
 * The file {@code job.properties}.
 *
 * @param incarnations by rank, how often it has been restarted
 * @param status empty until {@code mpirun} has seen the job end
 * @param session the folder of its shared memory, which tells one run of it from another
 */
public record JobRecord(JobSpec spec, List<Integer> incarnations, OptionalInt status, String session, Places places) {
    /**
     * Where the logs are.
     *
     * @param hosts by rank, the name of the host that has them; empty if they are in this folder
     * @param folders by host, its folder
     * @param agreed by rank, its checkpoint in the last complete round, which its copy may have to start from
     */
    public record Places(List<String> hosts, Map<String, String> folders, Map<Integer, Long> agreed) {
        public static Places allHere(int ranks) {
            return new Places(Collections.nCopies(ranks, ""), Map.of(), Map.of());
        }
    }

    static final String NAME = "job.properties";

    private static final String FORMAT = "2";

    /** Its logs know nothing of the program's files. */
    private static final String FIRST_FORMAT = "1";

    /** Throws {@link ConfigurationException} unless the folder holds a job that this version can read. */
    public static JobRecord read(Path folder) {
        try {
            Properties properties = load(folder);
            String format = properties.getProperty("format", FIRST_FORMAT);
            if (!format.equals(FORMAT) && !format.equals(FIRST_FORMAT)) {
                throw new ConfigurationException(folder + " has format " + format
                        + ", and this vmpi reads formats up to " + FORMAT + "; use a newer vmpi.");
            }
            JobSpec spec = JobSpec.load(properties);
            int peers = JobFolder.dynamicPeers(folder).orElse(spec.ranks());
            String status = properties.getProperty("status");
            return new JobRecord(
                    spec,
                    IntStream.range(0, peers)
                            .mapToObj(rank -> Integer.valueOf(properties.getProperty("incarnation." + rank, "0")))
                            .toList(),
                    status == null ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(status)),
                    properties.getProperty("session", ""),
                    new Places(
                            IntStream.range(0, peers)
                                    .mapToObj(rank -> properties.getProperty("host." + rank, ""))
                                    .toList(),
                            JobSpec.section(properties, "folder."),
                            JobSpec.section(properties, "agreed.").entrySet().stream()
                                    .collect(Collectors.toMap(
                                            entry -> Integer.valueOf(entry.getKey()),
                                            entry -> Long.valueOf(entry.getValue())))));
        } catch (IOException | IllegalArgumentException e) {
            throw new ConfigurationException(
                    Files.exists(folder.resolve(NAME))
                            ? "cannot read " + folder.resolve(NAME) + ": " + e.getMessage() + "."
                            : folder + " is not a job's folder: it has no " + NAME + ".");
        }
    }

    public static boolean existsIn(Path folder) {
        return Files.exists(folder.resolve(NAME));
    }

    static boolean hasFirstFormat(Path folder) throws IOException {
        return load(folder).getProperty("format", FIRST_FORMAT).equals(FIRST_FORMAT);
    }

    private static Properties load(Path folder) throws IOException {
        Properties properties = new Properties();
        try (Reader in = Files.newBufferedReader(folder.resolve(NAME))) {
            properties.load(in);
        }
        return properties;
    }

    /** Replaces the file in one step, which a power cut cannot tear. */
    void write(Path folder) throws IOException {
        Properties properties = new Properties();
        spec.store(properties);
        properties.setProperty("format", FORMAT);
        properties.setProperty("session", session);
        places.folders().forEach((host, path) -> properties.setProperty("folder." + host, path));
        places.agreed().forEach((rank, checkpoint) -> properties.setProperty("agreed." + rank, checkpoint.toString()));
        status.ifPresent(value -> properties.setProperty("status", String.valueOf(value)));
        for (int rank = 0; rank < incarnations.size(); rank++) {
            properties.setProperty("incarnation." + rank, incarnations.get(rank).toString());
            properties.setProperty("host." + rank, places.hosts().get(rank));
        }
        Path unfinished = folder.resolve(NAME + ".new");
        try (Writer out = Files.newBufferedWriter(unfinished)) {
            properties.store(out, null);
        }
        UninterruptibleFiles.force(unfinished);
        Files.move(unfinished, folder.resolve(NAME), StandardCopyOption.ATOMIC_MOVE);
    }
}
