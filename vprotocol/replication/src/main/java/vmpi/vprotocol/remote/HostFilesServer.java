package vmpi.vprotocol.remote;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import vmpi.net.Connection;
import vmpi.vprotocol.undo.FailureText;
import vmpi.vprotocol.undo.HostFiles;
import vmpi.vprotocol.undo.KeptTransfer;
import vmpi.vprotocol.undo.LocalHostFiles;
import vmpi.vprotocol.undo.UndoTarget;

/** Answers {@link HostFilesCall}s about this host's files. Work on files may take long, so it keeps the caller from giving up. */
final class HostFilesServer {
    static final int CLOCK_TRIPS = 8;

    private static final long SIGN_OF_LIFE_MS = 100;

    /** Writes the result of a call. */
    private interface Result {
        void write(DataOutputStream out) throws IOException;
    }

    private interface Work<T> {
        Result on(T argument) throws IOException;
    }

    private interface Order {
        void run() throws IOException;
    }

    private static final Result NOTHING = out -> {};

    private final Path folder;
    private final HostFiles hostFiles;

    HostFilesServer(Path folder) {
        this.folder = folder;
        this.hostFiles = new LocalHostFiles(folder, LocalHostFiles::epochNs);
    }

    void serve(Connection connection) throws IOException {
        DataInputStream in = connection.in();
        DataOutputStream out = connection.out();
        int index = in.readUnsignedByte();
        if (index >= HostFilesCall.ALL.size()) {
            throw new IOException("the unknown call " + index);
        }
        if (HostFilesCall.ALL.get(index) != HostFilesCall.CLOCK) {
            answer(read(HostFilesCall.ALL.get(index), in), out);
            return;
        }
        for (int trip = 0; trip < CLOCK_TRIPS; trip++) {
            in.readByte();
            out.writeLong(LocalHostFiles.epochNs());
            out.flush();
        }
    }

    /** Reads a call's arguments, and returns the work that it asks for. */
    private Callable<Result> read(HostFilesCall call, DataInputStream in) throws IOException {
        long undo = call == HostFilesCall.CHECK
                        || call == HostFilesCall.KEEP_FOR_REDO
                        || call == HostFilesCall.CAN_REDO
                        || call == HostFilesCall.REDO
                ? in.readLong()
                : HostFiles.NO_UNDO;
        return switch (call) {
            case IDENTIFY -> with(HostFilesCall.readTexts(in), paths -> texts(hostFiles.identify(paths).stream()));
            case SIZES ->
                with(
                        HostFilesCall.readTexts(in),
                        paths -> texts(hostFiles.sizes(paths).stream().map(String::valueOf)));
            case CHECK -> with(UndoTarget.readAll(in), targets -> texts(hostFiles.check(targets, undo).stream()));
            case KEEP_FOR_REDO -> with(UndoTarget.readAll(in), targets -> flag(hostFiles.keepForRedo(undo, targets)));
            case PUT_BACK -> putBack(UndoTarget.readAll(in), in);
            case CAN_REDO -> () -> flag(hostFiles.canRedo(undo));
            case REDO -> order(() -> hostFiles.redo(undo));
            case DROP_REDO -> order(hostFiles::dropRedo);
            case HAS_CHANGED -> with(in.readInt(), rank -> flag(hostFiles.hasChanged(rank)));
            case FORGET_CHANGES -> order(hostFiles::forgetChanges);
            case SEND_KEPT -> () -> out -> KeptTransfer.send(folder, out);
            case CLOCK -> throw new IllegalArgumentException();
        };
    }

    /** The patches are stored first, so that the caller is not kept waiting in the middle of them. */
    private Callable<Result> putBack(List<UndoTarget> targets, DataInputStream in) throws IOException {
        Path patches = folder.resolve("patches.new");
        try (OutputStream out = Files.newOutputStream(patches)) {
            KeptTransfer.copy(in, UndoTarget.patchBytes(targets), out);
        }
        return order(() -> {
            try {
                hostFiles.putBack(targets, out -> Files.copy(patches, out));
            } finally {
                Files.delete(patches);
            }
        });
    }

    private static void answer(Callable<Result> work, DataOutputStream out) throws IOException {
        FutureTask<Result> task = new FutureTask<>(work);
        Thread worker = new Thread(task, "vmpi-undo");
        worker.setDaemon(true);
        worker.start();
        try {
            while (!task.isDone()) {
                out.writeByte(HostFilesCall.WORKING);
                out.flush();
                worker.join(SIGN_OF_LIFE_MS);
            }
            Result result = task.get();
            out.writeByte(HostFilesCall.DONE);
            result.write(out);
        } catch (ExecutionException e) {
            out.writeByte(HostFilesCall.FAILED);
            out.writeUTF(FailureText.of(e.getCause() instanceof Exception cause ? cause : e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static <T> Callable<Result> with(T argument, Work<T> work) {
        return () -> work.on(argument);
    }

    private static Callable<Result> order(Order order) {
        return () -> {
            order.run();
            return NOTHING;
        };
    }

    private static Result texts(Stream<String> texts) {
        return out -> HostFilesCall.writeTexts(texts.toList(), out);
    }

    private static Result flag(boolean value) {
        return out -> out.writeBoolean(value);
    }
}
