package vmpi.senderbased;

import vmpi.memory.Element;
import vmpi.memory.Region;
import vmpi.pml.Header;
import vmpi.pml.Host;
import vmpi.vprotocol.log.Journal;
import vmpi.vprotocol.log.Ledger;
import vmpi.vprotocol.log.MessageRecord;
import vmpi.vprotocol.log.RankLog;
import vmpi.vprotocol.replay.Divergence;
import vmpi.vprotocol.replay.SentMessages;
import vmpi.vprotocol.store.DiskFullException;
import vmpi.vprotocol.store.JournalReader;
import vmpi.vprotocol.store.JournalWriter;
import vmpi.vprotocol.store.PackedHead;

/**
 * The messages that this rank sends. Each is logged whole before any of it leaves, so a receiver can always get it
 * from here. A send that the log already holds is compared with it instead.
 */
final class PayloadLog implements SentMessages {
    private static final Region NO_BODY = new Region();

    private final Host host;
    private final RankLog log;
    private final Ledger ledger;
    private final Divergence divergence;
    private final PayloadTrimmer trimmer;
    private final PayloadIndex index;
    private final Regeneration regeneration;
    private final JournalWriter writer;
    private final JournalReader reader;
    private final PackedHead head = new PackedHead();
    private final boolean isRevised;
    private long position;
    private int digest;
    /** Of the latest message: the position of the entry that has its payload, and which repeat of that it is. */
    private long locator;

    private int repeat;

    /** Which collective it is part of, if any. */
    private long context;

    private int tag;

    PayloadLog(
            Host host,
            RankLog log,
            Divergence divergence,
            PayloadTrimmer trimmer,
            PayloadIndex index,
            Regeneration regeneration) {
        this.host = host;
        this.regeneration = regeneration;
        this.index = index;
        this.log = log;
        this.ledger = log.ledger();
        this.divergence = divergence;
        this.trimmer = trimmer;
        this.writer = log.writer(Journal.PAYLOADS);
        this.reader = log.reader(Journal.PAYLOADS);
        this.isRevised = ledger.revision() > 0;
    }

    @Override
    public void makeRoomFor(long length) {
        trimmer.makeRoomFor(length, true);
    }

    @Override
    public void start() {
        regeneration.start();
    }

    @Override
    public void onLive() {
        regeneration.end();
    }

    @Override
    public boolean isOwing() {
        return regeneration.isOwing();
    }

    @Override
    public boolean mayGetDemand() {
        return regeneration.hasCompanions();
    }

    @Override
    public boolean awaitDemand() {
        return regeneration.awaitDemand();
    }

    @Override
    public void makeDurable() {
        index.onSave(position);
        writer.makeDurable();
    }

    @Override
    public long firstUnseen() {
        return Math.min(position, trimmer.firstUnseen());
    }

    @Override
    public void makeDurableFrom(long from) {
        index.onSave(position);
        writer.makeDurableFrom(from);
    }

    @Override
    public void trim() {
        trimmer.trim();
    }

    @Override
    public long end() {
        return writer.end();
    }

    @Override
    public void append(Header message, Region payload) {
        log(message, payload);
        log.copies().sendRider(message.peer, host);
    }

    @Override
    public boolean useIdleTime() {
        if (!writer.hasIdleWork() || log.isStopped()) {
            return false;
        }
        try {
            writer.doIdleWork();
        } catch (DiskFullException e) {
            log.stop(e);
        }
        return true;
    }

    /** A message that has been trimmed away is checked later, by the digest in the first one that has not. */
    @Override
    public void check(Header message, Region payload) {
        if (position >= end() && regeneration.isActive()) {
            trimmer.makeRoomFor(message.length, false);
            log(message, payload);
            return;
        } else if (position >= end()) {
            throw divergence.found("it sends " + describe(message) + ", where it had sent no more");
        }
        Region body = encodeHead(message, payload);
        long next = position + reader.entryBytes(body.length());
        long retained = reader.retainedFrom(position);
        if (retained == position) {
            compare(message, body);
        } else if (next <= retained) {
            reader.computeChecksum(position, head.bytes(), body);
        } else {
            throw divergence.found("it has sent more than before, up to " + describe(message));
        }
        advance(message, next, reader.checksum());
    }

    @Override
    public String describeNext() {
        if (position >= end()) {
            return regeneration.describeNext();
        }
        reader.seek(position);
        return describe(MessageRecord.decode(reader, new Header()));
    }

    @Override
    public long position() {
        return position;
    }

    @Override
    public int digest() {
        return digest;
    }

    @Override
    public void jumpTo(long position, int digest) {
        this.position = position;
        this.digest = digest;
    }

    private void log(Header message, Region payload) {
        Region body = encodeHead(message, payload);
        if (log.isStopped()) {
            return;
        }
        try {
            writer.append(head, body);
            log.copies().beforeSend(message.peer);
            advance(message, writer.end(), writer.checksum());
        } catch (DiskFullException e) {
            log.stop(e);
        }
    }

    /** Returns the entry's body. The receiver is told what the log says, since it may get the message from either. */
    private Region encodeHead(Header message, Region payload) {
        if (!isRevised && message.contentCode == Element.OBJECTS_CODE) {
            message.contentCode = Element.BYTE.code();
        }
        if (message.repeated
                && isRevised
                && message.context == context
                && message.tag == tag
                && MessageRecord.mayRepeat(message, repeat)) {
            repeat++;
        } else {
            repeat = 0;
            locator = position;
            context = message.context;
            tag = message.tag;
        }
        message.locator = locator;
        MessageRecord.encode(head, message, digest, repeat);
        return repeat == 0 ? payload : NO_BODY;
    }

    private void compare(Header message, Region payload) {
        if (reader.isEntry(position, head.bytes(), payload)) {
            return;
        }
        reader.seek(position);
        reader.verifyBody();
        String sent = describe(message);
        String logged = describeNext();
        if (MessageRecord.digest(reader) != digest) {
            throw divergence.found("one of the messages before " + sent + " differs from the one first sent");
        }
        throw divergence.found(
                sent.equals(logged)
                        ? sent + " has other contents"
                        : "it sends " + sent + ", where it had sent " + logged);
    }

    /** The ledger's count is raised after the append. If a kill comes in between, the replay raises it as it checks. */
    private void advance(Header message, long next, int checksum) {
        index.note(message.peer, message.number, locator);
        position = next;
        digest = MessageRecord.nextDigest(digest, checksum);
        message.digest = digest;
        if (regeneration.isActive()) {
            regeneration.verify(message, digest);
        }
        ledger.raise(Ledger.Count.SENT, message.peer, message.number + 1);
    }

    private static String describe(Header message) {
        String what = message.context % 2 == 0 ? "tag " + message.tag : "part of a collective";
        return "message " + message.number + " to rank " + message.peer + " (" + what + ", " + message.length
                + " bytes)";
    }
}
