package vmpi.vprotocol.copy;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import vmpi.vprotocol.log.Item;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.Ledger;

/**
 * The steps of a batch, which a {@link Copier} writes and a {@link Replica} applies: a byte for the step, and then its
 * values as {@link java.io.DataOutput} writes them. Nothing of a batch counts before its {@link #COMMIT}. Both ends run
 * from one jar, so there is no version.
 */
final class CopyStep {
    /** Byte: which journal. Int: the size of its tail's blocks. Longs: its end, and the start and end of its gap. */
    static final int JOURNAL = 0;
    /** Of that journal. Long: a position. Int: a length. The bytes. */
    static final int BYTES = 1;
    /** Text: its name. */
    static final int BLOB = 2;
    /** Of that blob. Int: a length. The bytes. */
    static final int PIECE = 3;
    /** Int: a count. Texts: the blobs that are to stay. */
    static final int RETAIN = 4;
    /** Byte: which of {@link #ITEMS}. Int: its size. Boolean: whether to clear it first. */
    static final int ITEM = 5;
    /** Of that item. Int: an offset. Int: a length. The words there. */
    static final int WORDS = 6;

    static final int COMMIT = 7;

    static final int LONGEST_PIECE = 256 << 10;
    static final Pattern BLOB_NAME = Pattern.compile("checkpoint-\\d{1,18}|sent-\\d{1,18}-\\d{1,18}");
    static final List<Journal> JOURNALS = List.of(Journal.values());
    static final List<String> ITEMS = Stream.concat(
                    Stream.of(Ledger.NAME), Arrays.stream(Item.values()).map(Item::fileName))
            .toList();

    private CopyStep() {}
}
