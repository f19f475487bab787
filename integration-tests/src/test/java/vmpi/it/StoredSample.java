package vmpi.it;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import vmpi.job.JobFolder;
import vmpi.job.JobRecord;
import vmpi.mca.Settings;
import vmpi.vprotocol.copy.Copier;
import vmpi.vprotocol.copy.Replica;
import vmpi.vprotocol.file.FileDisk;
import vmpi.vprotocol.job.JobLogs;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.store.Disk;

/** The folder that a run of {@link programs.Sample} left in format 1, with rank 1 killed once. */
public final class StoredSample {
    private StoredSample() {}

    public static Path unpack(Path folder) throws IOException {
        return unpack("/format-1.zip", folder);
    }

    /** The same job, with its logs copied as they are between hosts. Returns its folder, which is inside the given one. */
    public static Path unpackInCurrentFormat(Path folder) throws IOException {
        Path old = unpack(folder.resolve("old"));
        Path job = Files.createDirectory(folder.resolve("job"));
        LogLimits limits = LogLimits.of(Settings.DEFAULTS);
        try (Disk from = new FileDisk(old);
                Disk to = new FileDisk(job)) {
            for (int rank = 0; rank < 2; rank++) {
                try (Replica replica = new Replica(to, rank, limits)) {
                    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
                    replica.describe(new DataOutputStream(bytes));
                    Copier copier = new Copier(from, rank, limits, drain(bytes));
                    copier.cut(2, true);
                    copier.write(new DataOutputStream(bytes), true);
                    replica.apply(drain(bytes));
                }
            }
        }
        new JobLogs(() -> new FileDisk(job), 2, limits).settle();
        for (String name : List.of("job.properties", "history.txt", "timeline.txt")) {
            Files.copy(old.resolve(name), job.resolve(name));
        }
        try (JobFolder upgraded = JobFolder.reopen(withoutStatus(job))) {
            upgraded.save(JobRecord.read(old));
        }
        return job;
    }

    private static Path withoutStatus(Path job) throws IOException {
        Path record = job.resolve("job.properties");
        Files.writeString(record, Files.readString(record).replace("status=0", ""));
        return job;
    }

    private static DataInputStream drain(ByteArrayOutputStream bytes) {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes.toByteArray()));
        bytes.reset();
        return in;
    }

    /** Puts the job that ran in {@code /tmp/NAME} into {@code job}, as if it had run in the test's folder. */
    static Path unpackToResume(String name, Jobs jobs) throws IOException {
        Path folder = unpack("/format-1-" + name + ".zip", jobs.folder().resolve("job"));
        Path record = folder.resolve("job.properties");
        Files.writeString(
                record,
                Files.readString(record).replace("/tmp/" + name, jobs.folder().toString()));
        Files.createSymbolicLink(
                jobs.folder().resolve("cls"), Jobs.HOME.resolve("integration-tests/target/test-classes"));
        return folder;
    }

    /** Unpacks any stored folder. */
    static Path unpack(String resource, Path folder) throws IOException {
        try (ZipInputStream zip = new ZipInputStream(StoredSample.class.getResourceAsStream(resource))) {
            for (ZipEntry entry; (entry = zip.getNextEntry()) != null; ) {
                Path file = folder.resolve(entry.getName());
                if (!entry.isDirectory()) {
                    Files.createDirectories(file.getParent());
                    Files.copy(zip, file);
                }
            }
        }
        return folder;
    }
}
