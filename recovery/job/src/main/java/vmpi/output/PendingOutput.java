package vmpi.output;

import java.util.Arrays;

/** What a process has printed, and what has been neither shown nor found to be a repetition yet. */
final class PendingOutput {
    /** Returned in place of a length. */
    static final int INCOMPLETE = -1;

    static final int DIFFERS = -2;

    private byte[] bytes = {};
    private int start;
    private int end;

    /** No line ends between the start and here. */
    private int searched;

    byte[] bytes() {
        return bytes;
    }

    int offset() {
        return start;
    }

    int length() {
        return end - start;
    }

    byte[] copy() {
        return Arrays.copyOfRange(bytes, start, end);
    }

    void add(byte[] more) {
        if (end + more.length > bytes.length) {
            byte[] roomy = length() + more.length > bytes.length ? new byte[2 * length() + more.length] : bytes;
            System.arraycopy(bytes, start, roomy, 0, length());
            bytes = roomy;
            end -= start;
            searched -= start;
            start = 0;
        }
        System.arraycopy(more, 0, bytes, end, more.length);
        end += more.length;
    }

    void skip(int count) {
        start += count;
        searched = Math.max(searched, start);
    }

    boolean startsWith(byte[] text) {
        return text.length > 0
                && text.length <= length()
                && Arrays.equals(bytes, start, start + text.length, text, 0, text.length);
    }

    /** The length, with its newline, of the line that begins {@code from} bytes in; or {@link #INCOMPLETE}. */
    int lineLength(int from) {
        int at = from == 0 ? searched : start + from;
        while (at < end && bytes[at] != '\n') {
            at++;
        }
        searched = from == 0 ? at : searched;
        return at < end ? at + 1 - start - from : INCOMPLETE;
    }

    /** The piece's length if it is repeated {@code from} bytes in; or {@link #DIFFERS} or {@link #INCOMPLETE}. */
    int match(Piece piece, int from) {
        int length = piece.length();
        if (length() - from < length) {
            return lineLength(from) == INCOMPLETE ? INCOMPLETE : DIFFERS;
        }
        return length > 0 && fingerprint(from, length) == piece.fingerprint() ? length : DIFFERS;
    }

    long fingerprint(int from, int length) {
        return Piece.fingerprint(bytes, start + from, length);
    }
}
