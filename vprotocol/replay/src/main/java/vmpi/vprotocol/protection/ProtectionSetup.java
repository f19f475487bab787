package vmpi.vprotocol.protection;

import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import vmpi.control.Session;
import vmpi.control.Supervisor;
import vmpi.mca.Settings;
import vmpi.memory.OwnWork;
import vmpi.name.Directory;
import vmpi.net.Network;
import vmpi.pml.Interposer;
import vmpi.vprotocol.capture.files.FileState;
import vmpi.vprotocol.capture.hooks.Coverage;
import vmpi.vprotocol.capture.hooks.ProcessCapture;
import vmpi.vprotocol.capture.jdk.rewrite.FileCaptureSetup;
import vmpi.vprotocol.capture.rewrite.Rewriting;
import vmpi.vprotocol.capture.rewrite.RewrittenClasses;
import vmpi.vprotocol.capture.strand.Capture;
import vmpi.vprotocol.checkpoint.Snapshot;
import vmpi.vprotocol.checkpoint.StartingPoint;
import vmpi.vprotocol.classes.ClassWatch;
import vmpi.vprotocol.copy.Holder;
import vmpi.vprotocol.copy.JobDisk;
import vmpi.vprotocol.copy.Mirror;
import vmpi.vprotocol.file.FileDisk;
import vmpi.vprotocol.image.ProcessImages;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.remote.CopyLine;
import vmpi.vprotocol.remote.DaemonQueries;
import vmpi.vprotocol.replay.ProtectedState;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.ReadOnlyDisk;

/** Builds the {@link Protection} of a real process: its log on disk, and the hooks that fill it. */
final class ProtectionSetup {
    private ProtectionSetup() {}

    /** Runs in the agent, before the program's first class is loaded. */
    static Protection beforeMain(Session session, Instrumentation instrumentation, Coverage coverage) {
        return new Protection(session.directory().self(), session.supervisor(), () -> {
            RewrittenClasses earlier = new RewrittenClasses(System.getProperty("vmpi.rewritten.classes"));
            Rewriting rewriting = new Rewriting(session, instrumentation, coverage, earlier);
            rewriting.patchJdk();
            OwnWork.Mode before = OwnWork.begin();
            try {
                RankLog log = openLog(
                        session.logFolder().orElseThrow(),
                        session.directory(),
                        session.settings(),
                        session.supervisor());
                Capture capture = ProcessCapture.open(log, System::nanoTime);
                ClassWatch.install(log, session, instrumentation);
                rewriting.rewriteProgram(log, capture);
                FileState files =
                        FileCaptureSetup.install(log, session, instrumentation, earlier, ProcessCapture::strandId);
                earlier.saveAndClear();
                Snapshot start = ProcessImages.usable(log, session, StartingPoint.find(log, session.supervisor()));
                return new ProtectedState(
                        log,
                        capture,
                        files,
                        start,
                        ProcessImages.install(log, session, instrumentation, start)
                                .orElse(null));
            } finally {
                OwnWork.end(before);
            }
        });
    }

    /** For a process in which the agent has not run. It gets no hooks. */
    static Protection atInit(Interposer.Below below) {
        return new Protection(below.directory().self(), below.supervisor(), () -> {
            RankLog log =
                    openLog(below.folder().orElseThrow(), below.directory(), below.settings(), below.supervisor());
            return new ProtectedState(log, ProcessCapture.open(log, below.timer()), FileState.NONE, below.supervisor());
        });
    }

    private static RankLog openLog(Path folder, Directory directory, Settings settings, Supervisor supervisor) {
        LogLimits limits = LogLimits.of(settings);
        if (supervisor.isOfflineReplay()) {
            return new RankLog(
                    new ReadOnlyDisk(new FileDisk(folder), directory.self()), directory.self(), limits, supervisor);
        }
        Network network = supervisor.network().filter(Network::spansHosts).orElse(null);
        boolean isKept = !settings.get(LogLimits.FOLDER).isEmpty();
        Disk disk = network == null
                ? FileDisk.ofRank(folder, isKept)
                : new JobDisk(
                        FileDisk.ofRank(folder, isKept),
                        directory,
                        new DaemonQueries(network),
                        System::nanoTime,
                        network.settings().get(Network.TIMEOUT).toNanos() / 8);
        RankLog opened = new RankLog(disk, directory.self(), limits, supervisor);
        if (network != null && !network.copyServer().isEmpty()) {
            Mirror mirror = new Mirror(opened, directory, new CopyLine(network, directory));
            opened.keepCopies(mirror);
            network.onCopyWanted(mirror::stabilizeFromOutside);
        } else if (network != null) {
            opened.keepCopies(new Holder(opened, directory));
        }
        return opened;
    }
}
