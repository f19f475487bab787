package vmpi.vprotocol.checkpoint;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import vmpi.pml.Checkpointer;
import vmpi.pml.Header;
import vmpi.pml.HostState;
import vmpi.vprotocol.store.DamagedLogException;

/**
 * The runtime's part of a checkpoint, which comes first in it. Every number is stored as 64 bits, in the order of the
 * components, and every list after its length.
 *
 * @param isImage whether the rest is an image, whose set-up is empty, or the program's protected data; absent from format 1
 * @param setUp where the set-up ended
 * @param setUpSide how much of the clock log the set-up needs
 * @param setUpReplayable whether the whole job may restart from it; above all, the rank's logs must describe all that its set-up did
 * @param host has only the messages up to the last that the program has seen; later ones arrive again
 * @param output the mark of its place in the rank's output
 * @param files absent from format 1
 * @param durableFrom the payload log has been forced to disk from here on; absent from format 1
 * @param inFlightFrom the receivers' checkpoints of the same round need no message before this; 0 if that is not known
 * @param revision that of the rank's logs, in case its ledger is lost; absent from format 1, where it is 0
 * @param waitingSends the synchronous sends that are not complete; absent from format 1
 */
@SuppressWarnings("ArrayRecordComponent")
public record Snapshot(
        long sequence,
        boolean isImage,
        Point setUp,
        long setUpSide,
        boolean setUpReplayable,
        Point now,
        HostState host,
        Side side,
        long[] output,
        Files files,
        long durableFrom,
        long inFlightFrom,
        long revision,
        List<HostState.Send> waitingSends) {
    private static final int FORMAT = 2;

    /** The bit for {@link Header#saved}, above a message's content code. */
    private static final long SAVED = 1 << 16;

    /** A place in a rank's history: in its sequence of calls, its payload log and its event log. */
    public record Point(long calls, int callDigest, long payloads, int payloadDigest, long events) {
        private void write(Checkpointer.Sink out) {
            LongStream.of(calls, callDigest, payloads, payloadDigest, events).forEach(out::writeLong);
        }

        private static Point read(Checkpointer.Source in) {
            return new Point(in.readLong(), (int) in.readLong(), in.readLong(), (int) in.readLong(), in.readLong());
        }
    }

    /** A protocol's own part: the part of the clock log that a restore reads first, and whatever else it needs. */
    public record Side(long neededFrom, long end, byte[] state) {}

    /**
     * The state of the program's files.
     *
     * @param setUp how much of the file log the set-up needs
     * @param log the part of the file log that a restore reads first, and the files that are open
     * @param undo the mark in the undo log
     */
    public record Files(long setUp, Side log, byte[] undo) {
        public static final Files NONE = new Files(0, new Side(0, 0, new byte[0]), new byte[0]);

        private void write(Checkpointer.Sink out) {
            LongStream.of(setUp, log.neededFrom(), log.end()).forEach(out::writeLong);
            out.writeBytes(log.state());
            out.writeBytes(undo);
        }

        private static Files read(Checkpointer.Source in) {
            return new Files(in.readLong(), new Side(in.readLong(), in.readLong(), in.readBytes()), in.readBytes());
        }
    }

    void write(Checkpointer.Sink out) {
        LongStream.of(FORMAT, sequence, isImage ? 1 : 0).forEach(out::writeLong);
        setUp.write(out);
        LongStream.of(setUpSide, setUpReplayable ? 1 : 0).forEach(out::writeLong);
        now.write(out);
        out.writeLong(host.channels().size());
        for (HostState.Channel channel : host.channels()) {
            LongStream.of(channel.sent(), channel.arrived(), channel.lastLocator())
                    .forEach(out::writeLong);
        }
        LongStream.of(host.receives(), host.unmatched().size()).forEach(out::writeLong);
        for (Header m : host.unmatched()) {
            long contentAndMode = (long) m.contentCode << 1 | (m.synchronous ? 1 : 0) | (m.saved ? SAVED : 0);
            LongStream.of(m.peer, m.tag, m.context, m.number, m.length, contentAndMode, m.locator)
                    .forEach(out::writeLong);
        }
        LongStream.of(side.neededFrom(), side.end()).forEach(out::writeLong);
        out.writeBytes(side.state());
        LongStream.concat(LongStream.of(output.length), LongStream.of(output)).forEach(out::writeLong);
        files.write(out);
        out.writeLong(durableFrom);
        out.writeLong(inFlightFrom);
        out.writeLong(revision);
        out.writeLong(waitingSends.size());
        waitingSends.forEach(send -> LongStream.of(send.peer(), send.number()).forEach(out::writeLong));
    }

    static Snapshot read(Checkpointer.Source in) {
        long format = in.readLong();
        if (format < 1 || format > FORMAT) {
            throw new DamagedLogException("it has format " + format + ", and this vmpi reads formats up to " + FORMAT);
        }
        return new Snapshot(
                in.readLong(),
                format > 1 && in.readLong() != 0,
                Point.read(in),
                in.readLong(),
                in.readLong() != 0,
                Point.read(in),
                new HostState(
                        list(in, () -> new HostState.Channel(in.readLong(), in.readLong(), in.readLong())),
                        in.readLong(),
                        list(in, () -> readHeader(in))),
                new Side(in.readLong(), in.readLong(), in.readBytes()),
                list(in, in::readLong).stream().mapToLong(Long::longValue).toArray(),
                format == 1 ? Files.NONE : Files.read(in),
                format == 1 ? 0 : in.readLong(),
                format == 1 ? 0 : in.readLong(),
                format == 1 ? 0 : in.readLong(),
                format == 1 ? List.of() : list(in, () -> new HostState.Send((int) in.readLong(), in.readLong())));
    }

    private static Header readHeader(Checkpointer.Source in) {
        Header message = new Header();
        message.peer = (int) in.readLong();
        message.tag = (int) in.readLong();
        message.context = in.readLong();
        message.number = in.readLong();
        message.length = in.readLong();
        long contentAndMode = in.readLong();
        message.synchronous = (contentAndMode & 1) != 0;
        message.contentCode = (int) ((contentAndMode & ~SAVED) >> 1);
        message.saved = (contentAndMode & SAVED) != 0;
        message.locator = in.readLong();
        return message;
    }

    private static <T> List<T> list(Checkpointer.Source in, Supplier<T> element) {
        List<T> list = new ArrayList<>();
        for (long left = in.readLong(); left > 0; left--) {
            list.add(element.get());
        }
        return list;
    }
}
