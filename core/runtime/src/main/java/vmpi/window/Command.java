package vmpi.window;

import java.util.Arrays;
import java.util.List;
import vmpi.datatype.Packing;
import vmpi.datatype.TypeMap;
import vmpi.memory.Element;
import vmpi.memory.Region;
import vmpi.op.Builtin;

/**
 * What an origin asks of a target, as words in native order: 0 kind, 1 operator, 2 offset in the window, 3 count,
 * 4 bytes of data, 5 words of the target's datatype; then the datatype, and then the packed data.
 *
 * <p>A command that is longer than {@link #SHORT_WORDS} is announced by its header alone, and follows whole under
 * {@link #LONG_TAG}.
 */
final class Command {
    enum Kind {
        PUT,
        GET,
        ACCUMULATE,
        GET_ACCUMULATE,
        /** Its data is the new value, and then the value to compare with. */
        COMPARE_AND_SWAP,
        FLUSH,
        LOCK_SHARED,
        LOCK_EXCLUSIVE,
        UNLOCK,
        COMPLETE
    }

    static final int TAG = 0;
    static final int LONG_TAG = 1;

    /** Replies come in the order of their commands, so they share one tag. */
    static final int REPLY_TAG = 2;

    static final int POSTED_TAG = 3;

    static final int SHORT_WORDS = 512;

    private static final int KIND = 0;
    private static final int OPERATOR = 1;
    private static final int OFFSET = 2;
    private static final int COUNT = 3;
    private static final int DATA_BYTES = 4;
    private static final int TYPE_WORDS = 5;
    private static final int HEADER_WORDS = 6;

    private static final List<Kind> KINDS = List.of(Kind.values());
    private static final List<Builtin> OPERATORS = List.of(Builtin.values());

    private final long[] words;

    Command(long[] words) {
        this.words = words;
    }

    /** A command that touches no memory. */
    static Command of(Kind kind) {
        long[] words = new long[HEADER_WORDS];
        words[KIND] = KINDS.indexOf(kind);
        return new Command(words);
    }

    /** A command on {@code count} items at {@code offset}, which carries a copy of {@code data}. */
    static Command of(Kind kind, Builtin operator, long offset, int count, TypeMap type, Region data) {
        long[] layout = type.encode();
        long[] header = {KINDS.indexOf(kind), OPERATORS.indexOf(operator), offset, count, data.length(), layout.length};
        Command command = startingWith(header, HEADER_WORDS);
        System.arraycopy(layout, 0, command.words, HEADER_WORDS, layout.length);
        data.copyTo(0, command.data(), 0, data.length());
        return command;
    }

    /** A command of the length that its header gives, of which the first {@code known} words are filled. */
    static Command startingWith(long[] start, int known) {
        long bytes = (HEADER_WORDS + start[TYPE_WORDS]) * Long.BYTES + start[DATA_BYTES];
        long[] words = (long[]) Packing.newArray(Element.LONG, bytes);
        System.arraycopy(start, 0, words, 0, known);
        return new Command(words);
    }

    long[] words() {
        return words;
    }

    boolean isLong() {
        return words.length > SHORT_WORDS;
    }

    Region header() {
        return Region.of(words).narrow(0, HEADER_WORDS * Long.BYTES);
    }

    Kind kind() {
        return KINDS.get((int) words[KIND]);
    }

    Builtin operator() {
        return OPERATORS.get((int) words[OPERATOR]);
    }

    long offset() {
        return words[OFFSET];
    }

    long count() {
        return words[COUNT];
    }

    TypeMap type() {
        return TypeMap.decode(Arrays.copyOfRange(words, HEADER_WORDS, HEADER_WORDS + (int) words[TYPE_WORDS]));
    }

    Region data() {
        return Region.of(words).narrow((HEADER_WORDS + words[TYPE_WORDS]) * Long.BYTES, words[DATA_BYTES]);
    }
}
