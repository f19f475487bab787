package vmpi.sim;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.Set;
import vmpi.vprotocol.capture.files.Answer;
import vmpi.vprotocol.capture.files.FileFacts;
import vmpi.vprotocol.capture.files.Opening;

/** A call that opens a file, as a hook of the JDK describes it. */
record FileOpening(Path path, Set<StandardOpenOption> options) implements Opening {
    static final Answer FAILURE = new Answer(true, new byte[0]);

    @Override
    public Opening.Mode mode() {
        boolean exclusive = options.contains(StandardOpenOption.CREATE_NEW);
        return new Opening.Mode(
                options.contains(StandardOpenOption.READ),
                options.contains(StandardOpenOption.WRITE),
                options.contains(StandardOpenOption.APPEND),
                exclusive || options.contains(StandardOpenOption.CREATE),
                exclusive,
                options.contains(StandardOpenOption.TRUNCATE_EXISTING),
                false);
    }

    @Override
    public int caller() {
        return 0;
    }

    @Override
    public Real open() throws Failure {
        try {
            FileChannel channel = FileChannel.open(path, options);
            Map<String, Object> found = Files.readAttributes(path, "unix:ino,lastModifiedTime");
            return new Real(
                    channel,
                    new FileFacts(
                            FileFacts.Type.FILE,
                            channel.size(),
                            ((Number) found.get("ino")).longValue(),
                            ((FileTime) found.get("lastModifiedTime")).toMillis()));
        } catch (IOException e) {
            throw new Failure(FAILURE);
        }
    }
}
