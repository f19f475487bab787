package vmpi.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import vmpi.comm.Communicator;
import vmpi.datatype.TypeMap;
import vmpi.error.CallSite;
import vmpi.error.ErrorClass;

/**
 * Runs actions on the file system once. A result is stored as one byte, which is 0 or the code of an error class, and
 * then the action's answer or the error's text.
 */
final class FileActions {
    private static final byte[] NO_ANSWER = {};

    /** It may run again if the rank dies before its result is logged, so it must have the same effect then. */
    interface Action {
        byte[] run() throws IOException;
    }

    /** An action with no answer. */
    interface Change {
        void run() throws IOException;
    }

    private final Communicator comm;

    FileActions(Communicator comm) {
        this.comm = comm;
    }

    static Action silent(Change change) {
        return () -> {
            change.run();
            return NO_ANSWER;
        };
    }

    static byte[] answer(long value) {
        return ByteBuffer.allocate(Long.BYTES).putLong(value).array();
    }

    static long number(byte[] answer) {
        return ByteBuffer.wrap(answer).getLong();
    }

    byte[] once(Action action) {
        return decode(record(action));
    }

    /** Collective: rank 0 runs the action once all have arrived, and all get its result. */
    byte[] together(Action action) {
        comm.collectives().barrier().run();
        byte[] result = comm.rank() == 0 ? record(action) : NO_ANSWER;
        int[] length = {result.length};
        comm.collectives().bcast(length, 1, TypeMap.INT, 0).run();
        result = Arrays.copyOf(result, length[0]);
        comm.collectives().bcast(result, result.length, TypeMap.BYTE, 0).run();
        return decode(result);
    }

    /** Runs an action that changes nothing, also in a replay. If that answers differently, the replay has failed. */
    byte[] repeatable(String what, Action action) {
        byte[] result = attempt(action);
        if (!Arrays.equals(result, comm.world().engine().pml().once(() -> result))) {
            throw comm.world()
                    .rank()
                    .supervisor()
                    .replayFailed("rank " + comm.world().everyone().rank() + " cannot be replayed: " + what
                            + " has changed since the rank first read it, in " + CallSite.here());
        }
        return decode(result);
    }

    private byte[] record(Action action) {
        return comm.world().engine().pml().once(() -> attempt(action));
    }

    /** An interrupt is the program's business, and would close the file's channel. */
    private static byte[] attempt(Action action) {
        boolean interrupted = Thread.interrupted();
        try {
            return encode(0, action.run());
        } catch (IOException e) {
            return encode(classify(e).code(), e.toString().getBytes(UTF_8));
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static byte[] encode(int code, byte[] body) {
        return ByteBuffer.allocate(1 + body.length).put((byte) code).put(body).array();
    }

    private static byte[] decode(byte[] result) {
        byte[] body = Arrays.copyOfRange(result, 1, result.length);
        if (result[0] != 0) {
            throw ErrorClass.of(result[0]).error(new String(body, UTF_8));
        }
        return body;
    }

    /** The JDK tells the last three only by the system's text. */
    private static ErrorClass classify(IOException e) {
        String text = e instanceof FileSystemException failure
                ? String.valueOf(failure.getReason())
                : String.valueOf(e.getMessage());
        if (e instanceof NoSuchFileException) {
            return ErrorClass.NO_SUCH_FILE;
        } else if (e instanceof FileAlreadyExistsException) {
            return ErrorClass.FILE_EXISTS;
        } else if (e instanceof AccessDeniedException) {
            return ErrorClass.ACCESS;
        } else if (text.contains("No space left")) {
            return ErrorClass.NO_SPACE;
        } else if (text.contains("quota")) {
            return ErrorClass.QUOTA;
        } else if (text.contains("Read-only")) {
            return ErrorClass.READ_ONLY;
        }
        return e instanceof FileSystemException ? ErrorClass.BAD_FILE : ErrorClass.IO;
    }
}
