package vmpi.senderbased;

import org.jspecify.annotations.Nullable;
import vmpi.pml.Header;
import vmpi.vprotocol.log.MessageRecord;
import vmpi.vprotocol.store.DamagedLogException;
import vmpi.vprotocol.store.JournalReader;

/** Finds a message to this rank in its sender's logs, or in this rank's own copy of what its set-up received. */
final class MessageSearch {
    /** The head of the message that was found last. */
    final Header found = new Header();

    private final int self;
    private final Bookmarks bookmarks;
    private @Nullable JournalReader setUpCopy;
    private boolean wasHeld;

    MessageSearch(int self, Bookmarks bookmarks) {
        this.bookmarks = bookmarks;
        this.self = self;
    }

    /** With null, messages come from their senders again. */
    void readFrom(@Nullable JournalReader copy) {
        setUpCopy = copy;
    }

    boolean readsSetUpCopy() {
        return setUpCopy != null;
    }

    /** Whether the message that was found last is no longer in the payload log. */
    boolean wasHeld() {
        return wasHeld;
    }

    /** Returns a reader at the message, which in the payload log lies at or after {@code from}. */
    JournalReader find(PeerLog sender, long number, long from) {
        JournalReader held = setUpCopy == null ? sender.held() : null;
        wasHeld = held != null && seekHeld(sender, held, number);
        if (held != null && wasHeld) {
            return held;
        }
        JournalReader reader = reader(sender);
        long bookmark = setUpCopy == null ? bookmarks.find(sender.peer, number) : Bookmarks.NONE;
        if (bookmark > from) {
            reader.expectJump();
            if (skim(reader, self, number, bookmark)) {
                return reader;
            }
        }
        if (!skim(reader, addressee(sender), number, from)) {
            sender.refresh();
            if (!seek(reader, addressee(sender), number, from)) {
                throw new DamagedLogException(
                        "rank " + sender.peer + "'s log lacks its message " + number + " to rank " + self);
            }
        }
        return reader;
    }

    boolean has(PeerLog sender, long number, long from) {
        return seek(reader(sender), addressee(sender), number, from);
    }

    /** Checks every head on its way. */
    private boolean seek(JournalReader reader, int addressee, long number, long from) {
        for (long position = from; reader.seek(position); position = reader.next()) {
            if (MessageRecord.decode(reader, found).peer == addressee && found.number >= number) {
                return found.number == number;
            }
        }
        return false;
    }

    /** Reads only the heads of the messages to others. If that fails, a search that checks them all says why. */
    private boolean skim(JournalReader reader, int addressee, long number, long from) {
        try {
            for (long position = from;
                    reader.seek(MessageRecord.skimTo(reader, position, addressee));
                    position = reader.next()) {
                if (MessageRecord.decode(reader, found).peer == addressee && found.number >= number) {
                    return found.number == number;
                }
            }
        } catch (DamagedLogException e) {
            // The log may also have been trimmed meanwhile.
        }
        return false;
    }

    private boolean seekHeld(PeerLog sender, JournalReader held, long number) {
        long position = number < sender.heldWanted ? 0 : sender.heldRead;
        sender.heldWanted = number;
        for (sender.heldRead = position; held.seek(sender.heldRead); sender.heldRead = held.next()) {
            if (MessageRecord.decode(held, found).peer == self && found.number >= number) {
                found.locator = 0;
                return found.number == number;
            }
        }
        return false;
    }

    private int addressee(PeerLog sender) {
        return setUpCopy == null ? self : sender.peer;
    }

    private JournalReader reader(PeerLog sender) {
        return setUpCopy == null ? sender.payloads() : setUpCopy;
    }
}
