package vmpi.vprotocol.capture.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;

/** What a file operation returned or threw, encoded by its caller. An empty array means success with no value. */
@SuppressWarnings("ArrayRecordComponent")
public record Answer(boolean failed, byte[] bytes) {
    public static final Answer DONE = new Answer(false, new byte[0]);

    /** The real operation, which runs only if its answer is not in the log. */
    public interface Action {
        Answer run();
    }

    static Answer of(IOException failure) {
        return new Answer(true, String.valueOf(failure.getMessage()).getBytes(UTF_8));
    }

    IOException asFailure() {
        return new IOException(new String(bytes, UTF_8));
    }
}
