package vmpi.vprotocol.undo;

import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;
import vmpi.control.Report;
import vmpi.memory.Region;
import vmpi.memory.UninterruptibleFiles;
import vmpi.vprotocol.log.Item;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.LogLimits;
import vmpi.vprotocol.log.UndoRecord;
import vmpi.vprotocol.store.Disk;
import vmpi.vprotocol.store.JournalReader;
import vmpi.vprotocol.store.JournalWriter;
import vmpi.vprotocol.store.Quota;

/**
 * A rank's undo log as a plain file, which any file system can hold. As {@link DataOutput} writes it: the format, and then
 * frames, each after its length and its CRC-32C. A frame has the newest interval that cannot be undone and the reason for that,
 * and then entries: a head, the length of the body, and the body. A last frame that is torn was never confirmed.
 */
public final class GatheredUndo {
    private static final int FORMAT = 1;
    private static final String UNFINISHED = ".new";

    private GatheredUndo() {}

    /** Returns once the frame would survive this host. */
    public static void append(Path file, Report.UndoFrame frame) throws IOException {
        Path unfinished = file.resolveSibling(file.getFileName() + UNFINISHED);
        if (frame.anew()) {
            Files.createDirectories(requireNonNull(file.getParent()));
            Files.write(unfinished, Encoded.bytes(out -> out.writeInt(FORMAT)));
        }
        boolean replaces = Files.exists(unfinished);
        try (FileChannel channel = FileChannel.open(replaces ? unfinished : file, WRITE)) {
            ByteBuffer bytes = ByteBuffer.allocate(2 * Integer.BYTES + frame.bytes().length);
            UninterruptibleFiles.write(
                    channel,
                    bytes.putInt(frame.bytes().length)
                            .putInt(checksum(frame.bytes()))
                            .put(frame.bytes())
                            .flip(),
                    channel.size());
            channel.force(false);
        }
        if (replaces && !frame.more()) {
            Folders.commit(unfinished, file);
        }
    }

    /** Replaces a rank's undo log with the one in a file. */
    public static void restore(Path file, Disk disk, int rank, LogLimits limits) throws IOException {
        Stream.of(Item.UNDO_SLOTS.fileName(), Journal.UNDO.tailName(), Journal.UNDO.fileName())
                .forEach(name -> disk.delete(rank, name));
        UndoSlots slots = UndoSlots.create(disk, rank);
        JournalWriter journal = Journal.UNDO.write(disk, rank, limits, new Quota(Long.MAX_VALUE));
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
            if (in.readInt() != FORMAT) {
                throw new IOException(file + " is damaged, or has an unknown format");
            }
            for (byte[] frame; (frame = nextFrame(in, file)) != null; ) {
                apply(frame, slots, journal);
            }
        }
        slots.setJournalEnd(journal.makeDurable());
        disk.force(rank);
    }

    static byte[] entry(JournalReader journal) {
        byte[] body = HistoryReader.body(journal);
        return Encoded.bytes(out -> {
            out.write(journal.head().byteArray());
            out.writeInt(body.length);
            out.write(body);
        });
    }

    static byte[] frame(UndoSlots slots, byte[] entries) {
        return Encoded.bytes(out -> {
            out.writeLong(slots.lost());
            out.writeUTF(slots.reason());
            out.write(entries);
        });
    }

    private static byte @Nullable [] nextFrame(DataInputStream in, Path file) throws IOException {
        ByteBuffer head = ByteBuffer.wrap(in.readNBytes(2 * Integer.BYTES));
        if (head.remaining() < 2 * Integer.BYTES) {
            return null;
        }
        int length = head.getInt();
        byte[] frame = in.readNBytes(Math.max(0, length));
        if (length > 0 && frame.length == length && checksum(frame) == head.getInt()) {
            return frame;
        }
        if (in.read() >= 0) {
            throw new IOException(file + " is damaged");
        }
        return null;
    }

    private static void apply(byte[] frame, UndoSlots slots, JournalWriter journal) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(frame));
        slots.setLost(in.readLong(), in.readUTF());
        while (in.available() > 0) {
            journal.append(new UnsafeBuffer(in.readNBytes(UndoRecord.BYTES)), Region.of(in.readNBytes(in.readInt())));
        }
    }

    private static int checksum(byte[] bytes) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes);
        return (int) checksum.getValue();
    }
}
