package vmpi.vprotocol.capture.files;

import java.nio.channels.FileChannel;

/** One call that opens a file, and the way to make it for real. */
public interface Opening {
    /** How the file is opened. {@code exclusive} means that it must not exist. */
    record Mode(
            boolean reads,
            boolean writes,
            boolean appends,
            boolean creates,
            boolean exclusive,
            boolean truncates,
            boolean syncs) {
        int bits() {
            return (reads ? 1 : 0)
                    | (writes ? 2 : 0)
                    | (appends ? 4 : 0)
                    | (creates ? 8 : 0)
                    | (exclusive ? 16 : 0)
                    | (truncates ? 32 : 0);
        }
    }

    /** A file that is really open. Its channel is not closed here, and no interrupt closes it. */
    record Real(FileChannel channel, FileFacts facts) {}

    /** The call has failed, now or when it was first made. */
    final class Failure extends Exception {
        private static final long serialVersionUID = 1;

        private final transient Answer answer;

        public Failure(Answer answer) {
            super(null, null, false, false);
            this.answer = answer;
        }

        public Answer answer() {
            return answer;
        }
    }

    Mode mode();

    /** Identifies the JDK method, since each reports a failure in its own form. */
    int caller();

    Real open() throws Failure;
}
