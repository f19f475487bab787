package vmpi.vprotocol.undo;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.JournalReader;

/** What one host must do to put its files back. It is valid while the disk with the undo logs is open. */
public final class Plan {
    private final HostFiles hostFiles;
    private final Disk disk;
    private final KeptFiles keptHere;
    private final List<UndoTarget> targets = new ArrayList<>();
    private final List<PathHistory.Source> sources = new ArrayList<>();

    Plan(HostFiles hostFiles, Disk disk, KeptFiles keptHere) {
        this.keptHere = keptHere;
        this.hostFiles = hostFiles;
        this.disk = disk;
    }

    public HostFiles hostFiles() {
        return hostFiles;
    }

    public List<UndoTarget> targets() {
        return targets;
    }

    /** Reads all the old bytes, so that damage to them shows before anything is changed. */
    public void verify() throws IOException {
        writePatches(OutputStream.nullOutputStream());
    }

    public void carryOut() throws IOException {
        hostFiles.putBack(targets, this::writePatches);
    }

    /** Paths must come in order. */
    void add(PathHistory path, long clockOffsetNs) {
        targets.add(path.target(
                clockOffsetNs,
                kept -> !(hostFiles instanceof LocalHostFiles)
                        && keptHere.findHere(kept).isPresent(),
                sources::add));
    }

    private void writePatches(OutputStream out) throws IOException {
        Map<Integer, JournalReader> journals = new HashMap<>();
        for (PathHistory.Source source : sources) {
            KeptLink kept = source.piece().kept();
            if (kept != null) {
                try (InputStream in = Files.newInputStream(keptHere.find(kept))) {
                    in.skipNBytes(source.patch().from());
                    KeptTransfer.copy(in, source.patch().length(), out);
                }
                continue;
            }
            JournalReader journal =
                    journals.computeIfAbsent(source.rank(), rank -> Journal.UNDO.readRegardless(disk, rank));
            out.write(
                    HistoryReader.bytesOf(source.piece(), journal),
                    (int) (source.patch().from() - source.piece().offset()),
                    (int) source.patch().length());
        }
    }
}
