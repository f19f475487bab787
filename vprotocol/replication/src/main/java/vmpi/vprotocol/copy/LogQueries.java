package vmpi.vprotocol.copy;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** Takes a question to the {@link LogQueryHandler} of the host that has a peer's logs. */
public interface LogQueries {
    interface Part<S> {
        void run(S stream) throws IOException;
    }

    /** Returns once {@code answer} has read a complete answer. After a broken connection both parts are run again. */
    void ask(int peer, Part<DataOutput> question, Part<DataInput> answer);
}
